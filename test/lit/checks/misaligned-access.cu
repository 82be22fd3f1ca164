// RUN: not rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes \
// RUN:   --checks=-rure-low-occupancy,-rure-local-memory,-rure-missing-launch-bounds \
// RUN:   | FileCheck %s %quiet

static __global__ void rows(float *Data, int Width) {
  *reinterpret_cast<float4 *>(Data + threadIdx.x * Width) = {};
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'rows' makes a misaligned access to 'Data' on sm_80: thread 1 writes at byte 24, and the type needs a multiple of 16 [rure-misaligned-access]
}
static __global__ void shifted(float *Data) {
  *reinterpret_cast<float2 *>(Data + 1) = {};
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'shifted' may make a misaligned access
  // CHECK: note: not an error, since where the memory starts is not known
}
static __global__ void tested(float *Data) {
  if (reinterpret_cast<size_t>(Data) % 16 == 0)
    *reinterpret_cast<float4 *>(Data) = {};
  else
    *Data = 0;
}
static __global__ void padded(float4 *Data) {
  __shared__ __align__(16) float Tile[32][33];
  *reinterpret_cast<float4 *>(&Tile[threadIdx.x][0]) = Data[threadIdx.x];
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'padded' makes a misaligned access to 'Tile' on sm_80: thread 1 writes at byte 132
}

void run(float *Given, float4 *Vectors) {
  padded<<<1, 32>>>(Vectors);
  float *Data;
  cudaMalloc(&Data, 4096);
  rows<<<1, 32>>>(Data, 6);
  rows<<<1, 32>>>(Data, 8);
  shifted<<<1, 1>>>(Given);
  shifted<<<1, 1>>>(Data + 1);
  tested<<<1, 1>>>(Data + 1);
}
