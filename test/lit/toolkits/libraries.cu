// The libraries that come with a toolkit, under clang and under nvcc.
// DEFINE: %{run} = not rure-tidy %s --arch=sm_80 --no-fixes
// RUN: %{run} --compiler=clang -- -std=c++17 | FileCheck %s %quiet
// RUN: %{run} --compiler=nvcc -- -std=c++17 | FileCheck %s %quiet

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>
#include <thrust/complex.h>
#include <thrust/device_vector.h>

namespace cg = cooperative_groups;

__global__ void __launch_bounds__(128)
    sum(const __half *A, const __nv_bfloat16 *B,
        cuda::atomic<int, cuda::thread_scope_device> *Total) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage Storage;
  thrust::complex<float> Mine(__half2float(A[threadIdx.x]),
                              __bfloat162float(B[threadIdx.x]));
  auto Warp = cg::tiled_partition<32>(cg::this_thread_block());
  float OfWarp = cg::reduce(Warp, thrust::norm(Mine), cg::plus<float>());
  Total->fetch_add(Reduce(Storage).Sum(OfWarp));
}

void run(const __half *A, const __nv_bfloat16 *B,
         cuda::atomic<int, cuda::thread_scope_device> *Total) {
  sum<<<1024, 128>>>(A, B, Total);
  sum<<<1024, 256>>>(A, B, Total);
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'sum' cannot launch with 256 threads on sm_80: its launch bounds allow 128
}
