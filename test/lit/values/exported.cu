// RUN: not rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes | FileCheck %s %quiet

static __global__ void __launch_bounds__(128) work() {}

// A binding calls it behind tests that are not followed, and so may any file.
void exported() { work<<<1, 2048>>>(); }
// CHECK: :[[@LINE-1]]:[[#]]: error: 'work' cannot launch with 2048 threads

void invoke(void (*)());
int countOf(const void *, int Most);
void binding(const void *Arguments) {
  if (countOf(Arguments, 64) % 16 == 3)
    invoke(exported);
}
