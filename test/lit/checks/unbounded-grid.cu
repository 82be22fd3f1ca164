// RUN: rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes | FileCheck %s %quiet

static __global__ void work() {}

struct Shape {
  int Rows, Groups;
};
void log(const Shape *);
bool fits(int);

void rows(int Rows) { work<<<dim3(1, Rows), 256>>>(); }
// CHECK: :[[@LINE-1]]:[[#]]: warning: 'work' cannot launch once 'Rows' is 65536 or more on sm_80: gridDim.y may be at most 65535 [rure-unbounded-grid]
// CHECK: :[[@LINE-2]]:15: note: 'Rows' comes from here

void rounded(int Batch) { work<<<dim3(1, 1, (Batch + 7) / 8), 256>>>(); }
// CHECK: :[[@LINE-1]]:[[#]]: warning: 'work' cannot launch once 'Batch' is 524281 or more on sm_80: gridDim.z

void product(const Shape &S) { work<<<dim3(1, S.Rows * S.Groups), 256>>>(); }
// CHECK: :[[@LINE-1]]:[[#]]: warning: 'work' cannot launch once 'S.{{Rows|Groups}}' is 65536 or more, with 'S.{{Rows|Groups}}' at 1 on

void multiples(int Rows) {
  if (Rows % 48 == 0)
    work<<<dim3(1, Rows), 256>>>();
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'work' cannot launch once 'Rows' is 65568 or more
}

void once(int Rows) {
  work<<<dim3(1, Rows), 256>>>();
  work<<<dim3(1, 2 * Rows), 256>>>();
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'work' cannot launch once 'Rows' is 32768 or more
  work<<<dim3(1, 1, Rows), 256>>>();
}

void tooHigh(int Rows) { work<<<dim3(1, min(Rows, 100000)), 256>>>(); }
// CHECK: :[[@LINE-1]]:[[#]]: warning: {{.*}}up to 100000 blocks in y{{.*}}[rure-grid-size]
// CHECK: note: it happens once 'Rows' is 65536 or more

void bounded(int Rows, unsigned short Few, int Other) {
  work<<<Rows, 256>>>();
  work<<<dim3(1, Few), 256>>>();
  work<<<dim3(1, min(Rows, 65535)), 256>>>();
  if (Rows <= 65535)
    work<<<dim3(1, Rows), 256>>>();
  if (fits(Other))
    work<<<dim3(1, Other), 256>>>();
}

void testedBeforeACall(const Shape *S) {
  if (S->Rows > 65535)
    return;
  log(S);
  work<<<dim3(1, S->Rows), 256>>>();
}

void model(int NumHeads) { work<<<dim3(1, NumHeads), 256>>>(); }
void callersChoice(int NumBlocks) { work<<<dim3(1, NumBlocks), 256>>>(); }

// None of these would fit a GPU at the size that fails.
void image(int Width, int Height) {
  work<<<dim3((Width + 15) / 16, (Height + 15) / 16), dim3(16, 16)>>>();
}
void square(int Side) { work<<<dim3(Side, Side), 1024>>>(); }
void allocated(int Rows) {
  void *Data;
  cudaMalloc(&Data, size_t(Rows) << 24);
  work<<<dim3(1, Rows), 256>>>();
}
