// The timings behind the advice are of launches from the host.
// RUN: rure-tidy %s --compiler=nvcc -- -arch=sm_80 -rdc=true \
// RUN:   | FileCheck %s --implicit-check-not=warning:

__global__ void clear(float *Data) {
  Data[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}

__global__ void parent(float *Data) { clear<<<65536, 32>>>(Data); }

void run(float *Data) {
  clear<<<65536, 32>>>(Data);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'clear' reaches 50% occupancy
}
