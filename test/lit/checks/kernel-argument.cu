// RUN: not rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes \
// RUN:   --checks=-rure-low-occupancy,-rure-local-memory,-rure-missing-launch-bounds \
// RUN:   | FileCheck %s %quiet

#include <cstdlib>

static __global__ void fill(float *Data, size_t Count, float Value) {
  Data[Count - 1] = Value;
}
static __global__ void unused(float *Data) {}

void arrays(float *Data, size_t Count, int Narrow, float Value, double Wide) {
  void *Right[] = {&Data, &Count, &Value};
  cudaLaunchKernel(fill, 1, 1, Right);
  void *Few[] = {&Data, &Count};
  cudaLaunchKernel(fill, 1, 1, Few);
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'fill' gets too few arguments on sm_80: the array has 2, and it takes 3 [rure-kernel-argument]
  void *Short[] = {&Data, &Narrow, &Value};
  cudaLaunchKernel(fill, 1, 1, Short);
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'fill' gets a wrong 'Count' on sm_80: element 1 of the array points to 4 bytes, and 8 are read
  void *Other[] = {&Data, &Count, &Wide};
  cudaLaunchKernel(fill, 1, 1, Other);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'fill' may get a wrong 'Value' {{.*}} which is not converted
  void *Changed[] = {&Data, &Narrow, &Value};
  Changed[1] = &Count;
  cudaLaunchKernel(fill, 1, 1, Changed);
}

void pointers() {
  float *Heap = static_cast<float *>(malloc(64)), *Managed;
  cudaMallocManaged(&Managed, 64);
  fill<<<1, 1>>>(Managed, 4, 0);
  unused<<<1, 1>>>(Heap);
  fill<<<1, 1>>>(Heap, 4, 0);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'fill' may get a pointer to host memory for 'Data'
  // CHECK: note: it is allocated here
}
