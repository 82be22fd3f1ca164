// RUN: rure-tidy %s --arch=sm_80 --compiler=clang --plan | FileCheck %s
// RUN: rure-tidy %s --arch=sm_80 --compiler=nvcc --plan=json --kernel=looped \
// RUN:   | FileCheck %s --check-prefix=JSON

// CHECK-LABEL: widths (
static __global__ void widths(float2 *Out) {
  __shared__ float4 Wide[64];
  __shared__ double Pairs[64];
  __shared__ char Bytes[256];
  float4 Value = Wide[threadIdx.x];
  // CHECK-DAG: :[[@LINE-1]]:[[#]]: reads 'Wide' 1 time, in 4 wavefronts (at best 4)
  Value.x += Pairs[2 * threadIdx.x];
  // CHECK-DAG: :[[@LINE-1]]:[[#]]: reads 'Pairs' 1 time, in 4 wavefronts (at best 2)
  Value.y += Pairs[threadIdx.x / 2];
  // CHECK-DAG: :[[@LINE-1]]:[[#]]: reads 'Pairs' 1 time, in 1 wavefront (at best 1)
  Value.z += Bytes[threadIdx.x];
  // CHECK-DAG: :[[@LINE-1]]:[[#]]: reads 'Bytes' 1 time, in 1 wavefront (at best 1)
  Out[threadIdx.x + 1] = make_float2(Value.x + Value.y, Value.z + Value.w);
  // CHECK-DAG: :[[@LINE-1]]:[[#]]: writes 'Out' 1 time, in 9 sectors (at best 8)
}

// CHECK-LABEL: looped (
// CHECK: accesses of one block, with Count = 1024:
static __global__ void looped(float *Data, int Count) {
  for (int I = 0; I < Count; ++I)
    Data[threadIdx.x * Count + I] = 0;
  // CHECK: :[[@LINE-1]]:[[#]]: writes 'Data' 2048 times, in 65536 sectors (at best 8192)
}
// JSON: "accessCosts": {
// JSON-NEXT: "complete": true,
// JSON: "Count": 1024
// JSON: "object": "Data",
// JSON-NEXT: "space": "global",
// JSON-NEXT: "writes": true,
// JSON-NEXT: "bytes": 4,
// JSON-NEXT: "requests": 2048,
// JSON-NEXT: "cost": 65536,
// JSON-NEXT: "idealCost": 8192

// CHECK-LABEL: scatter (
// CHECK: accesses of one block, as far as they are known:
// CHECK-NEXT: reads 'Where'
// CHECK-NOT: writes
static __global__ void scatter(float *Data, const int *Where) {
  Data[Where[threadIdx.x]] = 0;
}

void run(float *Data, float2 *Out, int *Where, int Count) {
  widths<<<1, 32>>>(Out);
  looped<<<1, 64>>>(Data, Count);
  scatter<<<1, 32>>>(Data, Where);
}
