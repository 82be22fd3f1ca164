// RUN: rure-tidy %s --arch=sm_80,sm_90 --compiler=clang --no-fixes \
// RUN:   --checks=-rure-low-occupancy,-rure-local-memory,-rure-missing-launch-bounds \
// RUN:   | FileCheck %s %quiet

static __global__ void produce(float *Out) { Out[threadIdx.x] = 1; }
static __global__ void never(float *Data) { Data[threadIdx.x] *= 2; }
static __global__ void later(const float *Early, float *Data) {
  float Weight = Early[threadIdx.x];
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
  Data[threadIdx.x] *= Weight;
}

void run(float *Data, float *Weights) {
  cudaLaunchAttribute Early = {
      cudaLaunchAttributeProgrammaticStreamSerialization};
  Early.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t Config = {1, 32, 0, nullptr, &Early, 1};
  cudaLaunchKernelEx(&Config, produce, Data);
  cudaLaunchKernelEx(&Config, later, Weights, Data);
  cudaLaunchKernelEx(&Config, produce, Weights);
  cudaLaunchKernelEx(&Config, later, Weights, Data);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'later' may read 'Early' before the grid ahead has written it on sm_90: {{.*}} only later [rure-dependent-launch]
  cudaLaunchKernelEx(&Config, never, Data);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'never' may read 'Data' {{.*}} on sm_90: {{.*}} never calls
  Early.val.programmaticStreamSerializationAllowed = 0;
  cudaLaunchKernelEx(&Config, never, Data);
}
