// A function that other files can call is judged for any 64-bit size.
// RUN: rure-tidy %s --config={} --arch=sm_80 --checks='-*,rure-index-overflow' \
// RUN:   | FileCheck %s --implicit-check-not=warning:

static __global__ void wide(char *Out, long Count) {
  // CHECK: :[[@LINE+1]]:[[#]]: warning: {{.*}} once 'Count' is 4294967297
  long I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < Count)
    Out[I] = 1;
}

static __global__ void own(char *Out, long Count) {
  long I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < Count)
    Out[I] = 1;
}

void exported(char *Out, long Count) {
  wide<<<(Count + 255) / 256, 256>>>(Out, Count);
}

static void internal(char *Out, long Count) {
  own<<<(Count + 255) / 256, 256>>>(Out, Count);
}

void run(char *Out) {
  exported(Out, 1000);
  internal(Out, 1000);
}
