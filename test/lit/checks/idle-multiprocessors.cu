// RUN: rure-tidy %s --gpu="H100 SXM" --compiler=clang \
// RUN:   --checks=-*,rure-idle-multiprocessors | FileCheck %s %quiet
// Without a named GPU, the count of multiprocessors is unknown.
// RUN: rure-tidy %s --arch=sm_90 --compiler=clang \
// RUN:   --checks=-*,rure-idle-multiprocessors | count 0

static __global__ void iterate(float *Data, int Rounds) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  float Value = Data[I];
  for (int Round = 0; Round != Rounds; ++Round)
    Value = Value * Value + 1;
  Data[I] = Value;
}

static __global__ void stride(float *Data, int Count) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < Count;
       I += gridDim.x * blockDim.x)
    Data[I] *= 2;
}

static __global__ void mirror(float *Data) {
  Data += (gridDim.x - 1 - blockIdx.x) * blockDim.x + threadIdx.x;
  for (int Round = 0; Round != 100000; ++Round)
    *Data = *Data * *Data + 1;
}

static __global__ void finish(float *Data) {
  for (int I = threadIdx.x; I < 1 << 22; I += blockDim.x)
    Data[I] *= 2;
  __syncthreads();
}

void run(float *Data, int Count, cudaStream_t Stream) {
  const int Block = 1024;
  iterate<<<16384 / Block, Block>>>(Data, 100000);
  // CHECK: :[[@LINE-1]]:3: warning: 'iterate' leaves 116 of 132 multiprocessors idle on sm_90: its grid has 16 blocks [rure-idle-multiprocessors]
  // CHECK: note: a block of 128 threads computes the same

  stride<<<8, 256>>>(Data, Count);
  // CHECK: :[[@LINE-1]]:3: warning: 'stride' leaves 124 of 132
  // CHECK: note: it runs long enough to matter with 'Count' at 4194304
  // CHECK: note: a grid of 1056 blocks would fill sm_90

  mirror<<<8, 256>>>(Data);
  // CHECK: :[[@LINE-1]]:3: warning: 'mirror' leaves 124 of 132
  // CHECK-NOT: would fill

  iterate<<<266, 1024>>>(Data, 100000);
  // CHECK: :[[@LINE-1]]:3: warning: the last wave of 'iterate' has 2 of 264 blocks on sm_90

  iterate<<<16, 1024>>>(Data, 10);
  iterate<<<16, 1024, 0, Stream>>>(Data, 100000);
  iterate<<<264, 1024>>>(Data, 100000);
  iterate<<<100 * 264 + 2, 1024>>>(Data, 100000);
  stride<<<8, 256>>>(Data, 4096);
  finish<<<1, 1024>>>(Data);
}
