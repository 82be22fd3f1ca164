// The host scan and the queries on it, through their dumps.
// RUN: rure-tidy %s --arch=sm_80 --compiler=clang --dump-facts | FileCheck %s
// RUN: rure-tidy %s --arch=sm_80 --compiler=clang --dump-queries 2>&1 \
// RUN:   | FileCheck %s --check-prefix=QUERY

static __global__ void fill(float *Data, int Count) {
  extern __shared__ float Tile[];
  int Index = blockIdx.x * blockDim.x + threadIdx.x;
  if (Index < Count)
    Tile[threadIdx.x] = Data[Index];
  __syncthreads();
  Data[0] = Tile[3];
}

bool isLarge();

void run(float *Data, int Count) {
  cudaFuncSetAttribute(fill, cudaFuncAttributeMaxDynamicSharedMemorySize, 4096);
  if (Count > 0)
    fill<<<(Count + 255) / 256, isLarge() ? 512 : 256, 4096>>>(Data, Count);
  for (int I = 0; I < Count; ++I)
    if (I > 3)
      fill<<<I, 32, 4096>>>(Data, I);
}

// CHECK:      kernel #0 'fill' host.cu:6:24 internal
// CHECK:      entry run (root)
// CHECK-NEXT:   set #0 host.cu:18:3 'fill' attribute 8 to 4096
// CHECK-NEXT:   %[[#COUNT:]] = parameter i32 #1
// CHECK-NEXT:   %[[#SUM:]] = add i32 %[[#COUNT]], 255
// CHECK-NEXT:   %[[#GRID:]] = lshr i32 %[[#SUM]], 8
// CHECK-NEXT:   %[[#LARGE:]] = unknown i1 external-call host.cu:20:33
// CHECK-NEXT:   %[[#BLOCK:]] = select i32 %[[#LARGE]], 512, 256
// CHECK-NEXT:   %[[#SOME:]] = slt i1 0, %[[#COUNT]]
// CHECK-NEXT:   launch host.cu:20:5 'fill' grid %[[#GRID]], 1, 1 block %[[#BLOCK]], 1, 1 shared 4096
// CHECK-NEXT:     if %[[#SOME]]
// CHECK-NEXT:     'Count' is %[[#COUNT]]
// CHECK-NEXT:     argument 1 is %[[#COUNT]]
// CHECK-NEXT:     after set #0

// The first iteration does not get to the second launch.
// CHECK-NEXT:   %[[#I:]] = unknown i32 loop-iteration host.cu:21:3
// CHECK:        launch host.cu:23:7 'fill' grid %[[#I]], 1, 1 block 32, 1, 1
// CHECK:          first if 0

// CHECK:      body _ZL4fillPfi on sm_80
// CHECK-NEXT:   dynamic shared @Tile of ? bytes
// CHECK:        %[[#BOUND:]] = parameter #1+0
// CHECK:        %[[#INSIDE:]] = slt %[[#]], %[[#BOUND]]
// CHECK-NEXT:   if %[[#INSIDE]] to 1 else 2
// CHECK:        store 4 bytes {{.*}} at host.cu:10:23
// CHECK:        barrier 0 at host.cu:11:3
// CHECK:        load 4 bytes %[[#]] at host.cu:12:13

// Neither 512 nor 256 is above 1024.
// QUERY: launch host.cu:20:5 on sm_80
// QUERY:   rure-block-size: unsat (not (bvule (ite {{.*}}) #b10000000000))
