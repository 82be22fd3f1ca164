// RUN: rure-tidy %s --arch=sm_80 --compiler=clang \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

__global__ void widensLate(float *Data, size_t Count) {
  size_t I = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this product is computed in 32 bits and then widened to 'size_t' on sm_80: it wraps in a grid of more than 2^32 threads, once 'Count' is 4294967297 or more [rure-index-overflow]
  // CHECK: :[[@LINE-2]]:{{[0-9]+}}: note: a cast widens it first
  if (I < Count)
    Data[I] = 0;
}

__global__ void widensFirst(float *Data) {
  size_t I = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  Data[I] = 0;
}

__global__ void staysNarrow(float *Data) {
  unsigned I = blockIdx.x * blockDim.x + threadIdx.x;
  Data[I] = 0;
}

__global__ void rowsCannotWrap(float *Data) {
  size_t Row = blockIdx.y * blockDim.y + threadIdx.y;
  Data[Row] = 0;
}

__global__ void coversAPlane(float *Data, size_t Width) {
  size_t Column = blockIdx.x * blockDim.x + threadIdx.x;
  size_t Row = blockIdx.y * blockDim.y + threadIdx.y;
  Data[Row * Width + Column] = 0;
}

static __global__ void smallGrid(float *Data) {
  size_t I = blockIdx.x * blockDim.x + threadIdx.x;
  Data[I] = 0;
}

void run(float *Data, size_t Count, size_t Width, size_t Height) {
  coversAPlane<<<dim3((Width + 15) / 16, (Height + 15) / 16), dim3(16, 16)>>>(
      Data, Width);
  widensLate<<<(Count + 255) / 256, 256>>>(Data, Count);
  smallGrid<<<1024, 256>>>(Data);
}
