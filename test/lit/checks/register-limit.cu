// DEFINE: %{run} = not rure-tidy %s --checks=-rure-missing-launch-bounds,-rure-local-memory,-rure-empty-kernel
// DEFINE: %{check} = FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: %{run} --arch=sm_80,sm_90 --compiler=clang -- -I%inputs | %{check} -DWHO=clang
// RUN: %{run} --arch=sm_80,sm_90 --compiler=nvcc -- -I%inputs | %{check} -DWHO=nvcc

#include "Heavy.cuh"

static __global__ void heavy(float *Data) { heavyWork(Data); }
static __global__ void light(float *Data) { hold<4>(Data); }
static __global__ void __launch_bounds__(1024) bounded(float *Data) {
  heavyWork(Data);
}
static __global__ void __maxnreg__(64) capped(float *Data) { heavyWork(Data); }

static __global__ void heavyOnHopper(float *Data) {
#if __CUDA_ARCH__ >= 900
  heavyWork(Data);
#endif
}

void run(float *Data, int Count) {
  heavy<<<1, 512>>>(Data);
  heavy<<<1, 1024>>>(Data);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'heavy' cannot launch with 1024 threads on sm_80, sm_90: {{.*}}it uses {{[0-9]+}} registers per thread ([[WHO]] {{.*}}), so a block may have at most {{[0-9]+}} threads [rure-register-limit]
  // CHECK: note: '__launch_bounds__(1024)' makes it fit: {{[0-9]+}} registers, {{[0-9]+}} bytes of spill stores
  // CHECK: note: a block of at most {{[0-9]+}} threads fits
  heavy<<<1, min(Count, 1024)>>>(Data);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'heavy' may fail to launch with up to 1024 threads{{.*}}[rure-register-limit]
  heavy<<<1, Count>>>(Data);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'heavy' cannot launch once 'Count' is {{[0-9]+}} or more{{.*}}[rure-unbounded-block]
  heavy<<<1, 2048>>>(Data);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}2048 threads{{.*}}[rure-block-size]
  light<<<1, 1024>>>(Data);
  bounded<<<1, 1024>>>(Data);
  capped<<<1, 1024>>>(Data);
  heavyOnHopper<<<1, 1024>>>(Data);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'heavyOnHopper' cannot launch with 1024 threads on sm_90: {{.*}}[rure-register-limit]
}
