// RUN: rure-tidy %s --arch=sm_80 --compiler=clang -- -I%inputs \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: rure-tidy %s --arch=sm_80 --compiler=nvcc -- -I%inputs \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

#include "Heavy.cuh"

#include <cstdio>

__global__ void __launch_bounds__(1024) squeezed(float *Data) {
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'squeezed' spills registers to local memory on sm_80: {{[0-9]+}} bytes of stores and {{[0-9]+}} of loads{{.*}}[rure-local-memory]
  // CHECK: Heavy.cuh:{{[0-9]+}}:{{[0-9]+}}: note: registers spill around this line
  heavyWork(Data);
}

__global__ void histogram(const int *In, int *Out, int Count) {
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'histogram' keeps 'Bins' in local memory on sm_80: it is 256 bytes{{.*}}[rure-local-memory]
  int Bins[64] = {};
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: 'Bins' is indexed at run time
  for (int I = 0; I < Count; ++I)
    ++Bins[In[I] & 63];
  *Out = Bins[*Out & 63];
}

__global__ void fewWords(const int *In, int *Out, int Count) {
  int Bins[8] = {};
  for (int I = 0; I < Count; ++I)
    ++Bins[In[I] & 7];
  *Out = Bins[*Out & 7];
}

__global__ void unrolled(float *Data) { hold<16>(Data); }
__global__ void prints(int A, double B) { printf("%d %f\n", A, B); }
__global__ void slowPath(double *Data) { *Data = sin(*Data); }

// The functions behind a pointer save registers, with many to spare.
struct Shape {
  __device__ virtual void grow(float *Data) {}
};
struct Pair : Shape {
  __device__ void grow(float *Data) override {
    float Kept[12];
    for (int I = 0; I < 12; ++I)
      Kept[I] = Data[I];
    Inner->grow(Data);
    for (int I = 0; I < 12; ++I)
      Data[I] *= Kept[I];
  }
  Shape *Inner = nullptr;
};
__global__ void virtualCalls(Shape **Made, float *Data) {
  Made[0] = new Pair;
  Made[1]->grow(Data);
}
