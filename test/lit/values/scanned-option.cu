// RUN: not rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes | FileCheck %s %quiet

#include <cstdio>

static __global__ void work() {}

// An option's default says nothing of the GPU.
int main(int Count, char **Words) {
  char Layout = 'N';
  if (Count > 1)
    sscanf(Words[1], "%c", &Layout);
  if (Layout == 'N')
    work<<<1, 32, 200 * 1024>>>();
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'work' cannot launch with 204800 bytes
}
