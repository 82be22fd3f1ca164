// Under __block_size__ a launch may omit the block, and its grid counts
// clusters.
// DEFINE: %{run} = not rure-tidy %s --arch=sm_90 --no-fixes
// DEFINE: %{check} = FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: %{run} --compiler=clang | %{check}
// RUN: %{run} --compiler=nvcc | %{check}

// Each block takes an equal share of 512 slots.
__block_size__((128, 1, 1), (4, 1, 1)) __global__ void share(int *Out) {
  extern __shared__ int Slots[];
  Slots[512 / gridDim.x - 1] = 1;
  __syncthreads();
  Out[threadIdx.x] = Slots[512 / gridDim.x - 1];
}

__block_size__((128, 1, 1), (4, 1, 1)) __global__ void zero(int *Out, int N) {
  int Index = blockIdx.x * blockDim.x + threadIdx.x;
  if (Index < N)
    Out[Index] = 0;
}

void run(int *Out) {
  share<<<1, 1, 128 * sizeof(int)>>>(Out);
  share<<<1, 1, 127 * sizeof(int)>>>(Out);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: {{.*}}gives 508 bytes, and it uses 512
  zero<<<1001>>>(Out, 1001 * 128 + 5);
  zero<<<1001, 128>>>(Out, 1001 * 512);
  zero<<<1001, 64>>>(Out, 64);
  // CHECK: :[[@LINE-1]]:[[#]]: error: {{.*}}its __block_size__ takes 128 threads, or else 1
}
