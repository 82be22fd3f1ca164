// The compiler's refusal is the finding, and the other launches are still
// judged.
// RUN: %inputs/exits 1 rure-tidy %s --arch=sm_80 --compiler=clang \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: %inputs/exits 1 rure-tidy %s --arch=sm_80 --compiler=nvcc \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

template <int Bytes> __device__ void use(char *Out) {
  __shared__ volatile char Tile[Bytes];
  Tile[threadIdx.x] = 1;
  *Out = Tile[threadIdx.x];
}

__global__ void atTheLimit(char *Out) { use<49152>(Out); }
__global__ void tooLarge(char *Out) { use<50000>(Out); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'tooLarge' does not compile on sm_80: its 50000 bytes of static shared memory {{.*}} are 848 over the limit of 49152{{.*}}[rure-shared-memory-limit]

void run(char *Out) {
  tooLarge<<<1, 128>>>(Out);
  atTheLimit<<<1, 128>>>(Out);
  atTheLimit<<<1, 2048>>>(Out);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}2048 threads{{.*}}[rure-block-size]
}
