// RUN: rure-tidy %s --arch=sm_80 --compiler=clang \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

static __global__ void clear(float *Data, int Count) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < Count)
    Data[I] = 0;
}

static __global__ void strides(float *Data, int Count) {
  int First = blockIdx.x * blockDim.x + threadIdx.x;
  for (int I = First; I < Count; I += gridDim.x * blockDim.x)
    Data[I] = 0;
}

void anyCount(float *Data, int Count) {
  clear<<<Count / 256, 256>>>(Data, Count);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the grid of 'clear' is rounded down in x on sm_80: the tail is never computed unless 'Count' is a multiple{{.*}}[rure-grid-truncation]
  // CHECK: note: the kernel expects indexes past 'Count'
}

void knownCount(float *Data) {
  clear<<<1000 / 256, 256>>>(Data, 1000);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}the last 232 of 'Count' are never computed{{.*}}[rure-grid-truncation]
  clear<<<1024 / 256, 256>>>(Data, 1024);
}

void roundedUp(float *Data, int Count) {
  clear<<<(Count + 255) / 256, 256>>>(Data, Count);
  clear<<<Count / 256 + 1, 256>>>(Data, Count);
  strides<<<Count / 256, 256>>>(Data, Count);
}

void onlyMultiples(float *Data, int Count) {
  if (Count % 256 == 0)
    clear<<<Count / 256, 256>>>(Data, Count);
}

void tailApart(float *Data, int Count) {
  clear<<<Count / 256, 256>>>(Data, Count);
  if (int Tail = Count % 256)
    clear<<<1, Tail>>>(Data + Count - Tail, Tail);
}

void clamped(float *Data, int Count) {
  clear<<<min((Count + 255) / 256, 100), 256>>>(Data, Count);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: the grid of 'clear' is too small in x on sm_80: once 'Count' is 25601 or more, it covers 25600 of the 25601 indexes that 'Count' asks for
  strides<<<min((Count + 255) / 256, 100), 256>>>(Data, Count);
}

static __global__ void plane(float *Data, int Width, int Height) {
  int X = blockIdx.x * 16 + threadIdx.x, Y = blockIdx.y * 16 + threadIdx.y;
  if (X >= Width || Y >= Height)
    return;
  Data[Y * Width + X] = 0;
}

void swapped(float *Data) {
  plane<<<dim3(4, 8), dim3(16, 16)>>>(Data, 128, 64);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: the grid of 'plane' is too small in x on sm_80: it covers 64 of the 128 indexes that 'Width' asks for
}
void upright(float *Data) {
  plane<<<dim3(8, 4), dim3(16, 16)>>>(Data, 128, 64);
}

void callersGrid(float *Data, int Count, int Parts) {
  clear<<<Parts, 256>>>(Data, Count);
}
