// A grid that is a multiple of the multiprocessors fails whatever their number.
// RUN: not rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes | FileCheck %s %quiet

#include <initializer_list>

static __global__ void work() {}

int main() {
  int Count = 0;
  cudaDeviceGetAttribute(&Count, cudaDevAttrMultiProcessorCount, 0);
  cudaLaunchCooperativeKernel((void *)work, 2 * Count, 1024, nullptr);
  for (int Each : {1, 3})
    if (cudaLaunchCooperativeKernel((void *)work, Each * Count, 1024, nullptr))
      // CHECK: :[[@LINE-1]]:9: error: 'work' cannot launch cooperatively with
      return 1;
}
