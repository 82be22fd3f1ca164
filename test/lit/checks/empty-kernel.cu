// RUN: rure-tidy %s --arch=sm_80,sm_90 --compiler=clang --no-fixes \
// RUN:   --checks=-rure-low-occupancy,-rure-local-memory,-rure-missing-launch-bounds \
// RUN:   | FileCheck %s %quiet

static __global__ void hopper(float *Data) {
#if __CUDA_ARCH__ >= 900
  Data[0] = 0;
#endif
}
static __global__ void warmUp() {}

void run(float *Data) {
  warmUp<<<1, 1>>>();
  hopper<<<1, 1>>>(Data);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'hopper' does nothing on sm_80: its body is compiled out, and the launch still succeeds [rure-empty-kernel]
  int Major = 0;
  cudaDeviceGetAttribute(&Major, cudaDevAttrComputeCapabilityMajor, 0);
  if (Major >= 9)
    hopper<<<1, 1>>>(Data);
}
