// RUN: rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes \
// RUN:   --checks=-*,rure-bank-conflict | FileCheck %s %quiet

#include <cstdio>

#define GLOBAL (blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x)

template <typename T, int Row> __global__ void transpose(T *Data) {
  __shared__ T Tile[32][Row];
  Tile[threadIdx.y][threadIdx.x] = Data[GLOBAL];
  __syncthreads();
  Data[GLOBAL] = Tile[threadIdx.x][threadIdx.y];
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'transpose<float, 32>' reads 'Tile' with bank conflicts on sm_80: a warp takes 32 wavefronts, where 1 would do [rure-bank-conflict]
  // CHECK: note: threads (0, 0) and (1, 0) use 'Tile[0][0]' and 'Tile[1][0]', which are in the same bank
}

static __global__ void wide(float4 *Data) {
  __shared__ float4 Tile[32][32];
  float4 Value = Data[GLOBAL];
  for (int I = 0; I != 8; ++I) {
    Tile[threadIdx.x][threadIdx.y] = Value;
    // CHECK: :[[@LINE-1]]:[[#]]: warning: 'wide' writes 'Tile' {{.*}} takes 32 wavefronts, where 4 would do
    __syncthreads();
    Value = Tile[threadIdx.y][threadIdx.x];
    __syncthreads();
  }
  Data[GLOBAL] = Value;
}

static __global__ void strided(float *Data, int Stride) {
  extern __shared__ float Flat[];
  Flat[threadIdx.y * 32 + threadIdx.x] = Data[GLOBAL];
  __syncthreads();
  Data[GLOBAL] = Flat[threadIdx.x * Stride + threadIdx.y];
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'strided' reads 'Flat' {{.*}} takes 32 wavefronts
  // CHECK: note: a gap of 4 bytes after each 128 would remove the conflicts
}

static __global__ void anyStride(float *Data, int Stride) {
  extern __shared__ float Flat[];
  Flat[threadIdx.y * 32 + threadIdx.x] = Data[GLOBAL];
  __syncthreads();
  Data[GLOBAL] = Flat[(threadIdx.x * Stride + threadIdx.y) % 1024];
}

static __global__ void swizzled(float *Data) {
  __shared__ float Tile[32][32];
  Tile[threadIdx.y][threadIdx.x ^ threadIdx.y] = Data[GLOBAL];
  __syncthreads();
  Data[GLOBAL] = Tile[threadIdx.x][threadIdx.y ^ threadIdx.x];
}

static __global__ void broadcast(float *Data) {
  __shared__ float Tile[32][32];
  Tile[threadIdx.y][threadIdx.x] = Data[GLOBAL];
  __syncthreads();
  Data[GLOBAL] = Tile[threadIdx.y][0];
}

static __global__ void cold(float *Data) {
  __shared__ float Tile[32][32];
  Tile[threadIdx.y][threadIdx.x] = Data[GLOBAL];
  __syncthreads();
  float Value = Tile[threadIdx.x][threadIdx.y];
  for (int I = 0; I != 1000; ++I)
    Value = Value * Value + 1;
  Data[GLOBAL] = Value;
}

static __global__ void once(float *Data) {
  __shared__ float Tile[32][32];
  Tile[threadIdx.y][threadIdx.x] = Data[GLOBAL];
  __syncthreads();
  Data[GLOBAL] = Tile[threadIdx.x][threadIdx.y];
}

// The compiler reads it once.
static __global__ void invariant(float *Data) {
  __shared__ float Tile[32][32];
  Tile[threadIdx.y][threadIdx.x] = Data[GLOBAL];
  __syncthreads();
  float Sum = 0;
  for (int I = 0; I != 1000; ++I)
    Sum += Tile[threadIdx.x][threadIdx.y];
  Data[GLOBAL] = Sum;
}

static __global__ void prints(float *Data) {
  __shared__ float Tile[32][32];
  Tile[threadIdx.y][threadIdx.x] = Data[GLOBAL];
  __syncthreads();
  printf("%f", Tile[threadIdx.x][threadIdx.y]);
}

static __global__ void noRoom(float *Data) {
  __shared__ float Tile[384][32];
  for (int I = 0; I != 12; ++I)
    Tile[I * 32 + threadIdx.y][threadIdx.x] = Data[GLOBAL];
  __syncthreads();
  Data[GLOBAL] = Tile[threadIdx.x][threadIdx.y];
}

void run(float *Data, int Stride) {
  dim3 Block(32, 32);
  transpose<float, 32><<<4096, Block>>>(Data);
  transpose<float, 33><<<4096, Block>>>(Data);
  wide<<<4096, Block>>>(reinterpret_cast<float4 *>(Data));
  strided<<<4096, Block, 4096>>>(Data, 32);
  anyStride<<<4096, Block, 4096>>>(Data, Stride);
  swizzled<<<4096, Block>>>(Data);
  broadcast<<<4096, Block>>>(Data);
  cold<<<4096, Block>>>(Data);
  once<<<1, Block>>>(Data);
  invariant<<<4096, Block>>>(Data);
  prints<<<4096, Block>>>(Data);
  noRoom<<<4096, Block>>>(Data);
}
