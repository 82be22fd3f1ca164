// RUN: not rure-tidy %s --arch=sm_80,sm_86,sm_90 --compiler=clang -- -I%inputs \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

#include "OptIn.cuh"

template <int> static __global__ void tile() {}

static __global__ void mixed(int *Out) {
  __shared__ volatile int Fixed[8 * KiB];
  Fixed[threadIdx.x] = 1;
  *Out = Fixed[threadIdx.x];
}

void withoutOptIn(int *Out, int Bytes, bool Large) {
  tile<0><<<1, 128, 48 * KiB>>>();
  tile<0><<<1, 128, 48 * KiB + 1>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'tile<0>' cannot launch with 49153 bytes of dynamic shared memory on sm_80, sm_86, sm_90: a block gets 49152 in all without an opt-in [rure-shared-memory-limit]
  // CHECK: note: this call opts in
  tile<0><<<1, 128, Bytes>>>();
  tile<0><<<1, 128, Large ? 64 * KiB : KiB>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}may fail to launch with up to 65536 bytes{{.*}}[rure-shared-memory-limit]
  mixed<<<1, 128, 16 * KiB>>>(Out);
  mixed<<<1, 128, 16 * KiB + 1>>>(Out);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'mixed' cannot launch{{.*}}it has 32768 static bytes too{{.*}}[rure-shared-memory-limit]
}

void aboveTheOptIn() {
  OPT_IN(tile<1>, 64 * KiB);
  tile<1><<<1, 128, 64 * KiB>>>();
  tile<1><<<1, 128, 65 * KiB>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}its opt-in allows 65536 [rure-shared-memory-limit]
  // CHECK: :[[@LINE-4]]:{{[0-9]+}}: note: the opt-in is here
}

void aboveTheArchitecture() {
  OPT_IN(tile<2>, 99 * KiB);
  tile<2><<<1, 128, 99 * KiB>>>();
  OPT_IN(tile<3>, 100 * KiB);
  tile<3><<<1, 128, 100 * KiB>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}102400 bytes of dynamic shared memory on sm_86: a block gets at most 101376, even with an opt-in [rure-shared-memory-limit]
  OPT_IN(tile<4>, 227 * KiB);
  tile<4><<<1, 128, 227 * KiB>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}} on sm_80, sm_86: on sm_80, a block gets at most 166912{{.*}}[rure-shared-memory-limit]
  // CHECK: :[[@LINE-2]]:{{[0-9]+}}: note: on sm_86: a block gets at most 101376
}

void theCallItself() {
  OPT_IN(tile<5>, 163 * KiB);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'tile<5>' cannot opt in to 166912 bytes of dynamic shared memory on sm_86: {{.*}}[rure-shared-memory-limit]
  tile<5><<<1, 128, KiB>>>();
}
