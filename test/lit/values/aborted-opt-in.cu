// An opt-in whose failure is passed on, and then aborts, is no probe.
// RUN: not rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes \
// RUN:   | FileCheck %s %quiet

#include <cstdlib>

static __global__ void tile() {}

static int prepare(int Bytes) {
  if (cudaFuncSetAttribute(tile, cudaFuncAttributeMaxDynamicSharedMemorySize,
                           Bytes) != cudaSuccess) {
    // CHECK: :[[@LINE-2]]:[[#]]: error: 'tile' cannot opt in to 262144 bytes
    cudaGetLastError();
    return 7;
  }
  return 0;
}

int check(const void *Workspace);

void run(const void *Workspace) {
  int Status = check(Workspace);
  if (Status == 0)
    Status = prepare(1 << 18);
  if (Status != 0)
    abort();
  tile<<<1, 32>>>();
}
