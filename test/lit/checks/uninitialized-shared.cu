// RUN: not rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes \
// RUN:   --checks=-rure-low-occupancy,-rure-local-memory,-rure-missing-launch-bounds \
// RUN:   | FileCheck %s %quiet

template <bool Clears> __global__ void total(float *Data, int Count) {
  __shared__ float Sums[64];
  if (Clears || threadIdx.x < Count)
    Sums[threadIdx.x] = threadIdx.x < Count ? Data[threadIdx.x] : 0;
  for (unsigned Half = 32; Half; Half /= 2) {
    __syncthreads();
    if (threadIdx.x < Half)
      Sums[threadIdx.x] += Sums[threadIdx.x + Half];
    // CHECK: :[[@LINE-1]]:[[#]]: error: 'total<false>' uses a part of 'Sums' that nothing wrote on sm_80: thread {{[0-9]+}} reads 'Sums[{{[56][0-9]}}]' [rure-uninitialized-shared]
  }
  if (threadIdx.x == 0)
    Data[0] = Sums[0];
  // CHECK: :[[@LINE-1]]:[[#]]: note: the value is used here
}

// The lanes that read what nothing wrote have no part in the result.
static __global__ void idleLanes(float *Data) {
  __shared__ float OfWarp[32];
  if (threadIdx.x % 32 == 0)
    OfWarp[threadIdx.x / 32] = Data[threadIdx.x];
  __syncthreads();
  float Sum = OfWarp[threadIdx.x % 32];
  Sum += __shfl_down_sync(~0U, Sum, 1);
  if (threadIdx.x == 0)
    Data[0] = Sum;
}

struct Padded {
  char Tag;
  double Value;
};
static __global__ void padding(Padded *Out) {
  __shared__ Padded Kept[64];
  Kept[threadIdx.x].Tag = 1;
  Kept[threadIdx.x].Value = 2;
  __syncthreads();
  Out[threadIdx.x] = Kept[63 - threadIdx.x];
}

static __global__ void bits(unsigned *Out) {
  __shared__ unsigned Words[2];
  Words[0] = Out[0];
  Out[1] = (Words[0] | static_cast<size_t>(Words[1]) << 32) >> 8 & 255;
}

static __global__ void counts(unsigned *Out) {
  __shared__ unsigned Bins[64];
  atomicAdd(&Bins[Out[threadIdx.x]], 1);
  __syncthreads();
  Out[threadIdx.x] = Bins[threadIdx.x];
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'counts' uses a part of 'Bins' that nothing wrote
}

void run(float *Data, Padded *Out, unsigned *Numbers) {
  bits<<<1, 1>>>(Numbers);
  counts<<<1, 64>>>(Numbers);
  total<false><<<1, 64>>>(Data, 50);
  total<true><<<1, 64>>>(Data, 50);
  idleLanes<<<1, 64>>>(Data);
  padding<<<1, 64>>>(Out);
}
