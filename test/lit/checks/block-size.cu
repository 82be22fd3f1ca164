// RUN: not rure-tidy %s --arch=sm_80,sm_90 --compiler=clang \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

static __global__ void fill() {}
static __global__ void __launch_bounds__(256) bounded() {}

#if __CUDA_ARCH__ >= 900
#define MOST_THREADS 512
#else
#define MOST_THREADS 128
#endif
static __global__ void __launch_bounds__(MOST_THREADS) perArch() {}

void hardware(int Count, bool Wide) {
  fill<<<1, 1024>>>();
  fill<<<1, 1025>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'fill' cannot launch with 1025 threads on sm_80, sm_90: a block holds at most 1024 [rure-block-size]
  fill<<<1, dim3(32, 32)>>>();
  fill<<<1, dim3(32, 33)>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}1056 threads{{.*}}[rure-block-size]
  fill<<<1, dim3(1, 1, 64)>>>();
  fill<<<1, dim3(1, 1, 65)>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}65 threads in z{{.*}}stops at 64 [rure-block-size]
  fill<<<1, dim3(32, 0)>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}an empty block{{.*}}its y extent is 0 [rure-block-size]
  fill<<<1, dim3(65536, 65536)>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}a block holds at most 1024 [rure-block-size]
  fill<<<256, 4096>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}the grid and the block look swapped [rure-block-size]
  fill<<<1, Wide ? 2048 : 512>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'fill' may fail to launch with up to 2048 threads{{.*}}[rure-block-size]
  fill<<<1, Count>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'fill' cannot launch once 'Count' is 1025 or more{{.*}}[rure-unbounded-block]
}

void bounds() {
  bounded<<<1, 256>>>();
  bounded<<<1, 257>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'bounded' cannot launch with 257 threads{{.*}}its launch bounds allow 256 [rure-block-size]
  // CHECK: note: 'bounded' is declared here
  perArch<<<1, 128>>>();
  perArch<<<1, 512>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'perArch' cannot launch with 512 threads on sm_80: its launch bounds allow 128 [rure-block-size]
}

int warpSizeOfDevice();
static __global__ void __launch_bounds__(128) fourWarps() {}

void byTable(int Given) {
  int Warp = warpSizeOfDevice();
  fourWarps<<<1, dim3(Warp < 128 ? Warp : 128, 4)>>>();
  fourWarps<<<1, dim3(Given < 128 ? Given : 128, 4)>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'fourWarps' may fail to launch with up to 512 threads
}

void braces() { fill<<<{1, 2}, {32, 64}>>>(); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'fill' cannot launch with 2048 threads
