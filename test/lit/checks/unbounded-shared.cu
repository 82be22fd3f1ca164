// RUN: rure-tidy %s --arch=sm_86 --compiler=clang --no-fixes | FileCheck %s %quiet

template <int> static __global__ void work() {}
constexpr auto Most = cudaFuncAttributeMaxDynamicSharedMemorySize;

void row(int Columns) { work<0><<<1, 128, Columns * sizeof(float)>>>(); }
// CHECK: :[[@LINE-1]]:[[#]]: warning: 'work<0>' cannot launch once 'Columns' is 12289 or more on sm_86: it gets 49152 bytes of dynamic shared memory without an opt-in [rure-unbounded-shared]

void fixedOptIn(int Columns) {
  cudaFuncSetAttribute(work<1>, Most, 65536);
  work<1><<<1, 128, Columns * sizeof(float)>>>();
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'work<1>' cannot launch once 'Columns' is 16385 or more on sm_86: it gets 65536 bytes of dynamic shared memory from its opt-in
}

cudaError_t tile(unsigned Side) {
  unsigned Bytes = Side * Side * sizeof(float);
  if (cudaError_t Status = cudaFuncSetAttribute(work<2>, Most, Bytes))
    // CHECK: :[[@LINE-1]]:[[#]]: warning: 'work<2>' cannot launch once 'Side' is 160 or more on sm_86: it gets at most 101376 bytes of dynamic shared memory, even with an opt-in
    return Status;
  work<2><<<1, 128, Bytes>>>();
  return cudaGetLastError();
}

// It takes all that the GPU has, which holds any usual row.
void optsIn(int Columns) {
  cudaFuncSetAttribute(work<3>, Most, Columns * sizeof(float));
  work<3><<<1, 128, Columns * sizeof(float)>>>();
}

void asksDevice(int Columns) {
  int Room = 0;
  cudaDeviceGetAttribute(&Room, cudaDevAttrMaxSharedMemoryPerBlock, 0);
  if (Columns * sizeof(float) <= size_t(Room))
    work<4><<<1, 128, Columns * sizeof(float)>>>();
}

void callersChoice(size_t SharedBytes) { work<5><<<1, 128, SharedBytes>>>(); }

void inKibibytes(int Columns) {
  if (Columns * 4 / 1024.0F > 48)
    return;
  work<0><<<1, 32, Columns * 4>>>();
}
void asksFirst(int Columns) {
  int Blocks = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&Blocks, work<0>, 32,
                                                Columns * 4);
  if (Blocks != 0)
    work<0><<<1, 32, Columns * 4>>>();
}
