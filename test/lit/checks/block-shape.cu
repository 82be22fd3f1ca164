// RUN: not rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes \
// RUN:   --checks=-rure-low-occupancy,-rure-local-memory,-rure-missing-launch-bounds \
// RUN:   | FileCheck %s %quiet

#include <cub/block/block_reduce.cuh>

template <bool Counts> __global__ void library(float *Data) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ typename Reduce::TempStorage Scratch;
  float Own = Data[threadIdx.x];
  float Sum =
      Counts ? Reduce(Scratch).Sum(Own, blockDim.x) : Reduce(Scratch).Sum(Own);
  if (threadIdx.x == 0)
    Data[0] = Sum;
}

static __global__ void lanes(float *Data) {
  Data[threadIdx.x] = __shfl_xor_sync(~0U, Data[threadIdx.x], 16);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'lanes' may shuffle from a lane that takes no part on sm_80: thread 32 reads lane 16 of its warp
}

static __global__ void ownLane(float *Data) {
  __syncwarp(0xFFFF);
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'ownLane' has a mask that does not match {{.*}} thread 16 passes the mask 0x0000ffff, which lacks its own lane
}

static __global__ void otherLane(float *Data) {
  if (threadIdx.x < 8)
    Data[threadIdx.x] = __shfl_sync(~0U, Data[threadIdx.x], 0);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'otherLane' {{.*}} which names thread 8
  __syncthreads();
}

static __global__ void voted(float *Data) {
  unsigned Mask = __ballot_sync(~0U, threadIdx.x < 8);
  if (threadIdx.x < 8)
    Data[threadIdx.x] = __shfl_xor_sync(Mask, Data[threadIdx.x], 4);
  __syncthreads();
}

static __global__ void tree(float *Data) {
  __shared__ float Sums[128];
  Sums[threadIdx.x] = Data[threadIdx.x];
  for (unsigned Half = blockDim.x / 2; Half; Half /= 2) {
    __syncthreads();
    if (threadIdx.x < Half)
      Sums[threadIdx.x] += Sums[threadIdx.x + Half];
  }
  if (threadIdx.x == 0)
    Data[0] = Sums[0];
}

void run(float *Data) {
  lanes<<<1, 48>>>(Data);
  lanes<<<1, 64>>>(Data);
  ownLane<<<1, 32>>>(Data);
  otherLane<<<1, 32>>>(Data);
  voted<<<1, 32>>>(Data);
  library<false><<<1, 128>>>(Data);
  library<true><<<1, 64>>>(Data);
  library<false><<<1, 64>>>(Data);
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'library<false>' is written for blocks of 128 threads on sm_80: the launch has 64 threads [rure-block-shape]
  library<true><<<1, 256>>>(Data);
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'library<true>' is written for blocks of 128
  tree<<<1, 128>>>(Data);
  tree<<<1, 96>>>(Data);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'tree' may lose a partial result in 'Sums' on sm_80: with 96 threads nothing reads 'Sums[2]', and with 64 every such result is read
}
