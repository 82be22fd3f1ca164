// A generated source, with the options of nvrtcCompileProgram.
// DEFINE: %{options} = -arch=compute_80 --use_fast_math \
// DEFINE:   --device-as-default-execution-space --maxrregcount=128 -I%inputs
// DEFINE: %{traced} = env LD_DEBUG=files LD_DEBUG_OUTPUT=%t/loaded rure-tidy
// RUN: rm -rf %t && mkdir %t
// RUN: %{traced} %s --compiler=nvrtc --plan -- %{options} \
// RUN:   | FileCheck %s --check-prefix=PLAN
// RUN: grep -rq libnvrtc %t
// RUN: rure-tidy %s --compiler=nvrtc -- %{options} | FileCheck %s %quiet
// RUN: not rure-tidy %s --compiler=nvrtc --checks='-*,rure-constant-memory' \
// RUN:   -- %{options} -DWEIGHTS=20000 | FileCheck %s %quiet --check-prefix=FULL

// No other run loads the library.
// RUN: rm -rf %t && mkdir %t
// RUN: %{traced} %inputs/Quiet.cu --arch=sm_80 --compiler=clang
// RUN: grep -rq libz3 %t && not grep -rq libnvrtc %t

#include "Heavy.cuh"

#ifndef WEIGHTS
#define WEIGHTS 1000
#endif
__constant__ float Weights[WEIGHTS];
// FULL: error: {{.*}}80000 bytes{{.*}}[rure-constant-memory]

float weigh(unsigned Index) { return Weights[Index]; }

extern "C" __global__ void generated(float *Data) {
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'generated' spills registers{{.*}}128 registers per thread (NVRTC
  hold<160>(Data);
  *Data = weigh(threadIdx.x);
}
// PLAN: generated
// PLAN-NEXT: NVRTC [[#]].[[#]]: 128 registers, {{.*}}at most 512 threads
// PLAN: constant memory: its image uses 4000 bytes, which leaves 61536
