// RUN: rure-tidy %s --arch=sm_75,sm_80 --compiler=clang --plan | FileCheck %s
// RUN: rure-tidy %s --arch=sm_80 --compiler=clang --plan --format=json | tr -d ' \n' | FileCheck %s --check-prefix=JSON

static __global__ void __launch_bounds__(512) work() {}
int lost();

void run(int Batch, int Heads, int Columns) {
  cudaFuncSetAttribute(work, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       Columns * 4);
  work<<<dim3(1, Batch / 4), dim3(32, Heads), Columns * 4>>>();
  // CHECK: == sm_75
  // CHECK: contract.cu:[[@LINE-2]]:3
  // CHECK-NEXT: valid for 4 <= Batch <= 262143 (gridDim.y) and 1 <= Heads <= 16 (launch bounds) and Columns <= 16384 (shared memory){{$}}
  // JSON: "contract":{"satisfiable":true,"complete":true,"inputs":[{"name":"Batch","min":4,"max":262143,"limit":"gridDim.y","with":{}},
}

void never() { work<<<1, 1024>>>(); }
// CHECK: contract.cu:[[@LINE-1]]:16
// CHECK-NEXT: error:
// CHECK-NEXT: valid for no input
// JSON: "contract":{"satisfiable":false,

void partly(int Heads) { work<<<lost(), Heads>>>(); }
// CHECK: contract.cu:[[@LINE-1]]:26
// CHECK-NEXT: valid for 1 <= Heads <= 512 (launch bounds), as far as its sizes were followed
// JSON: "contract":{"satisfiable":true,"complete":false,

// CHECK: == sm_80
// CHECK: Columns <= 41728 (shared memory)
