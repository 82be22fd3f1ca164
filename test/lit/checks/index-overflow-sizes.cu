// RUN: rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes --checks='-*,rure-index-overflow' | FileCheck %s %quiet

#include <climits>

static __global__ void narrowRow(float *Data, int Width) {
  float *Row = Data + blockIdx.x * Width;
  Row[threadIdx.x] = 0;
}
static __global__ void wideRow(float *Data, int Width) {
  float *Row = Data + size_t(blockIdx.x) * Width;
  Row[threadIdx.x] = 0;
}
static __global__ void fill(float *Data, int Count) {
  if (int I = blockIdx.x * blockDim.x + threadIdx.x; I < Count)
    Data[I] = 0;
}

void stride(float *Data, long Rows, int Width) {
  narrowRow<<<Rows, 256>>>(Data, Width);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'narrowRow' accesses the wrong memory once 'Rows' is 1048577 or more, with 'Width' at 4096 on sm_80: a 32-bit offset wraps at 2^32 elements, or 16 GiB [rure-index-overflow]
  // CHECK: :6:34: note: this product wraps
  wideRow<<<Rows, 256>>>(Data, Width);
}

void narrowed(float *Data, size_t Count) {
  fill<<<(Count + 255) / 256, 256>>>(Data, Count);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'fill' gets a wrong 'Count' once 'Count' is 2147483648 or more on sm_80: a 64-bit count is narrowed to 32 bits, and wraps at 2^31
}

void roundsUp(float *Data, long Count) {
  if (Count < 1 || Count > INT_MAX)
    return;
  int N = Count;
  fill<<<(N + 255) / 256, 256>>>(Data, N);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: the grid of 'fill' is wrong once 'Count' is 2147483393 or more on sm_80: the sum that rounds it up wraps at 2^31
}

void roundsUpWide(float *Data, long Count) {
  if (Count >= 1 && Count <= INT_MAX)
    fill<<<(Count + 255) / 256, 256>>>(Data, Count);
}
void tested(float *Data, long Rows, int Width) {
  if (Rows <= 65536 && Width <= 16384)
    narrowRow<<<Rows, 256>>>(Data, Width);
}
// An interface of ints promises no large sizes.
void ints(float *Data, int Rows, int Width) {
  narrowRow<<<Rows, 256>>>(Data, Width);
  fill<<<(Rows + 255) / 256, 256>>>(Data, Rows);
}

// The product passes 2^31 long before a side does.
static __global__ void sides(int Width, int Total) {}
void image(long Width, long Height) {
  sides<<<(Width * Height + 255) / 256, 256>>>(Width, Width * Height);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'sides' gets a wrong 'Total' once 'Width' is 524288 or more, with 'Height' at 4096
}
