// A cache with an element for each device holds the same in each.
// RUN: rure-tidy %s --arch=sm_75,sm_80 --compiler=clang --no-fixes | FileCheck %s %quiet

static __global__ void work() {}

struct Limits {
  int Multiprocessors, Major;
};

static Limits limits() {
  static Limits Cache[8];
  int Device = 0;
  cudaGetDevice(&Device);
  if (!Cache[Device].Multiprocessors) {
    Limits Asked;
    cudaDeviceGetAttribute(&Asked.Multiprocessors,
                           cudaDevAttrMultiProcessorCount, Device);
    cudaDeviceGetAttribute(&Asked.Major, cudaDevAttrComputeCapabilityMajor,
                           Device);
    Cache[Device] = Asked;
  }
  return Cache[Device];
}

void optIn(int Bytes) {
  cudaFuncSetAttribute(work, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       Bytes);
}

void fromAmpere() {
  if (limits().Major >= 8)
    work<<<1, 32, 70 << 10>>>();
}

void fromTuring() {
  if (limits().Major >= 7)
    work<<<1, 32, 70 << 10>>>();
  // CHECK: :[[@LINE-1]]:5: warning: 'work' may fail to launch with 71680 bytes of dynamic shared memory on sm_75:
}
