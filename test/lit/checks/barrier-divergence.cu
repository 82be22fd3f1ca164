// RUN: not rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes \
// RUN:   --checks=-rure-low-occupancy,-rure-local-memory,-rure-missing-launch-bounds \
// RUN:   | FileCheck %s %quiet

static __global__ void skips(float *Data, int Count) {
  if (threadIdx.x < Count)
    __syncthreads();
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'skips' has a barrier that not all threads reach on sm_80: thread 39 waits here while thread 40 has gone on to a later barrier [rure-barrier-divergence]
  Data[threadIdx.x] = 0;
  __syncthreads();
  // CHECK: :[[@LINE-1]]:[[#]]: note: the other thread waits here
}

static __global__ void strides(float *Data, int Count) {
  for (int I = threadIdx.x; I < Count; I += blockDim.x) {
    Data[I] = 0;
    __syncthreads();
    // CHECK: :[[@LINE-1]]:[[#]]: warning: 'strides' may have a barrier {{.*}} has left the loop
    // CHECK: note: it happens when 'Count' is 1
  }
}

static __global__ void worksOn(float *Data) {
  if (threadIdx.x < 16)
    __syncthreads();
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'worksOn' {{.*}} thread 16 goes round it and works on
  Data[threadIdx.x] = 0;
}

template <int Split> __global__ void sides(float *Data) {
  if (threadIdx.x < Split) {
    Data[threadIdx.x] = 0;
    __syncthreads();
    // CHECK: :[[@LINE-1]]:[[#]]: warning: 'sides<8>' {{.*}} of the same warp waits at another
  } else {
    __syncthreads();
    Data[threadIdx.x] = 1;
  }
}

static __global__ void lastRound(float *Data) {
  for (int Round = 0; Round != 4; ++Round)
    if (Round * 64 + threadIdx.x < 240)
      __syncthreads();
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'lastRound' {{.*}} in iteration 4, waits here while thread 48 goes round it
  if (threadIdx.x == 0)
    Data[0] = 0;
}

static __global__ void returns(float *Data) {
  for (unsigned Half = 32; Half; Half /= 2) {
    if (threadIdx.x >= Half)
      return;
    Data[threadIdx.x] += Data[threadIdx.x + Half];
    __syncthreads();
  }
}

void run(float *Data, int Count) {
  skips<<<1, 64>>>(Data, 40);
  skips<<<1, 64>>>(Data, 64);
  strides<<<1, 64>>>(Data, Count);
  worksOn<<<1, 64>>>(Data);
  sides<8><<<1, 64>>>(Data);
  sides<32><<<1, 64>>>(Data);
  lastRound<<<1, 64>>>(Data);
  returns<<<1, 64>>>(Data);
}
