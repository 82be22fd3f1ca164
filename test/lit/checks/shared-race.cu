// RUN: not rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes \
// RUN:   --checks=-rure-low-occupancy,-rure-local-memory,-rure-missing-launch-bounds \
// RUN:   | FileCheck %s %quiet

#include <cooperative_groups.h>
#include <cuda_pipeline.h>

static __global__ void missing(float *Data) {
  __shared__ float Tile[64];
  Tile[threadIdx.x] = Data[threadIdx.x];
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'missing' has a race in 'Tile' on sm_80: thread 32 writes 'Tile[32]' here and thread 31 reads it, with no barrier between them [rure-shared-race]
  Data[threadIdx.x] = Tile[63 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:[[#]]: note: the read is here
}

static __global__ void nextRound(float *Data, int Rounds) {
  __shared__ float Tile[64];
  float Sum = 0;
  for (int I = 0; I < Rounds; ++I) {
    Tile[threadIdx.x] = Data[I * 64 + threadIdx.x];
    // CHECK: :[[@LINE-1]]:[[#]]: warning: 'nextRound' may have a race {{.*}}, in iteration 2, writes
    // CHECK: note: it happens when 'Rounds' is 2
    __syncthreads();
    Sum += Tile[63 - threadIdx.x];
  }
  Data[threadIdx.x] = Sum;
}

static __global__ void counter(int *Data) {
  __shared__ int Count;
  if (threadIdx.x == 0)
    Count = 0;
  atomicAdd(&Count, 1);
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'counter' has a race in 'Count'
  __syncthreads();
  Data[0] = Count;
}

template <bool Syncs> __global__ void inWarp(float *Data) {
  __shared__ float Tile[64];
  Tile[threadIdx.x] = Data[threadIdx.x];
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'inWarp<false>' may have a race in 'Tile' within a warp
  if (Syncs)
    cooperative_groups::tiled_partition<4>(
        cooperative_groups::this_thread_block())
        .sync();
  Data[threadIdx.x] = Tile[threadIdx.x ^ 3];
}

static __global__ void sameValue(float *Data) {
  __shared__ float First, OfWarp[2];
  First = Data[blockIdx.x];
  float Sum = Data[threadIdx.x] + First;
  for (int Step = 16; Step; Step /= 2)
    Sum += __shfl_xor_sync(~0U, Sum, Step);
  OfWarp[threadIdx.x / 32] = Sum;
  __syncthreads();
  Data[64 + threadIdx.x] = OfWarp[0] + OfWarp[1];
}

static __global__ void twoBuffers(float *Data) {
  __shared__ float Tile[2][64];
  for (int I = 0; I < 100000; ++I) {
    Tile[I % 2][threadIdx.x] = Data[threadIdx.x] + I;
    __syncthreads();
    Data[threadIdx.x] = Tile[I % 2][63 - threadIdx.x];
  }
}

template <bool Spins> __global__ void flag(float *Data) {
  __shared__ volatile int IsReady;
  __shared__ float Value;
  IsReady = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    Value = Data[0];
    __threadfence_block();
    IsReady = 1;
  } else if (threadIdx.x == 32 && (Spins || IsReady)) {
    while (Spins && !IsReady)
      ;
    __threadfence_block();
    Data[1] = Value;
  }
}

static __global__ void roles(float *Data) {
  __shared__ float Slots[32];
  if (threadIdx.x >= 32) {
    Slots[threadIdx.x - 32] = Data[threadIdx.x];
    asm volatile("bar.arrive %0, 64;" ::"n"(3) : "memory");
  } else {
    asm volatile("bar.sync 3, %0;" ::"r"(64) : "memory");
    Data[threadIdx.x] = Slots[threadIdx.x];
  }
}

static __global__ void copies(float *Data) {
  __shared__ float Tile[64];
  __pipeline_memcpy_async(Tile + threadIdx.x, Data + threadIdx.x, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  Data[threadIdx.x] = Tile[63 - threadIdx.x];
}

static __global__ void maybe(float *Data, const int *Rounds) {
  __shared__ float Tile[64];
  Tile[threadIdx.x] = Data[threadIdx.x];
  for (int I = 0; I < *Rounds; ++I)
    __syncthreads();
  Data[threadIdx.x] = Tile[63 - threadIdx.x];
}

void run(float *Data, int *Numbers, int Rounds) {
  missing<<<1, 64>>>(Data);
  nextRound<<<1, 64>>>(Data, Rounds);
  counter<<<1, 64>>>(Numbers);
  inWarp<false><<<1, 64>>>(Data);
  inWarp<true><<<1, 64>>>(Data);
  sameValue<<<1, 64>>>(Data);
  twoBuffers<<<1, 64>>>(Data);
  flag<true><<<1, 64>>>(Data);
  flag<false><<<1, 64>>>(Data);
  roles<<<1, 64>>>(Data);
  copies<<<1, 64>>>(Data);
  maybe<<<1, 64>>>(Data, Numbers);
}
