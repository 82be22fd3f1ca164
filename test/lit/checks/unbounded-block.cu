// RUN: rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes | FileCheck %s %quiet

#include <stdexcept>

static __global__ void work() {}
static __global__ void __launch_bounds__(256) narrow() {}

void hidden(int Hidden) { work<<<1, Hidden>>>(); }
// CHECK: :[[@LINE-1]]:[[#]]: warning: 'work' cannot launch once 'Hidden' is 1025 or more on sm_80: a block holds at most 1024 threads [rure-unbounded-block]

void bounds(int Hidden) { narrow<<<1, Hidden / 4>>>(); }
// CHECK: :[[@LINE-1]]:[[#]]: warning: 'narrow' cannot launch once 'Hidden' is 1028 or more on sm_80: its launch bounds allow 256 threads

void depth(int Planes) { work<<<1, dim3(1, 1, Planes)>>>(); }
// CHECK: :[[@LINE-1]]:[[#]]: warning: 'work' cannot launch once 'Planes' is 65 or more on sm_80: blockDim.z may be at most 64

template <int Dim> static void merge(int Heads) {
  work<<<1, dim3(Dim / 8, Heads)>>>();
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'work' cannot launch once 'NumHeads' is 65 or more, with 'HeadDim' at 128 on
}
void dispatch(int HeadDim, int NumHeads) {
  switch (HeadDim) {
  case 64:
    return merge<64>(NumHeads);
  case 128:
    return merge<128>(NumHeads);
  }
}

void throws(int Hidden) {
  if (Hidden > 1024)
    throw std::invalid_argument("too wide");
  work<<<1, Hidden>>>();
}
void asserts(int Hidden) {
  assert(Hidden <= 1024);
  work<<<1, Hidden>>>();
}
void callersChoice(int BlockSize, dim3 Shape) {
  work<<<1, BlockSize>>>();
  work<<<1, Shape>>>();
}
void fallsBack(int Hidden) {
  work<<<1, Hidden>>>();
  if (cudaGetLastError() != cudaSuccess)
    work<<<1, 256>>>();
}

// RUN: rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes -- -DNDEBUG | FileCheck %s %quiet

static __global__ void asserted() {}
void withStaticAssertion(const int *Sizes) {
  static_assert(sizeof(int) == 4, "a message");
  asserted<<<1, Sizes[0]>>>();
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'asserted' cannot launch once 'Sizes[0]' is 1025
}
