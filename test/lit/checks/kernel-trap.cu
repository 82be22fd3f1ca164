// RUN: not rure-tidy %s --arch=sm_80,sm_90 --compiler=clang --no-fixes \
// RUN:   --checks=-rure-low-occupancy,-rure-local-memory,-rure-missing-launch-bounds \
// RUN:   | FileCheck %s %quiet

#include <cassert>

static __global__ void shaped(float *Data, int Count) {
  assert(Data[0] > 0 && Count % 4 == 0);
  assert(blockDim.x == 128);
}
static __global__ void hopper(float *Data) {
#if __CUDA_ARCH__ >= 900
  Data[0] = 0;
#else
  __trap();
#endif
}
bool isHopper();

void run(float *Data, int Count) {
  shaped<<<1, 128>>>(Data, Count);
  shaped<<<1, 64>>>(Data, Count);
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'shaped' stops at an assertion on sm_80, sm_90: thread 0 gets there [rure-kernel-trap]
  // CHECK: :[[@LINE-15]]:[[#]]: note: this assertion fails
  hopper<<<1, 1>>>(Data);
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'hopper' stops at a trap on sm_80: thread
  if (isHopper())
    hopper<<<1, 1>>>(Data);
}
