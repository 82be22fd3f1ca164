// A launch of each kind that the plan tells apart.

#include "../../Inputs/Heavy.cuh"

extern __shared__ float Tile[];

static __global__ void heavy(float *Data) { heavyWork(Data); }
static __global__ void unopted(float *Data) { Data[threadIdx.x] = Tile[0] = 0; }
static __global__ void opted() {}
static __global__ void tall() {}
static __global__ void heads() {}

static __global__ void overrun(float *Data) {
  __shared__ float Small[64];
  Small[threadIdx.x] = Data[threadIdx.x];
  __syncthreads();
  Data[threadIdx.x] = Small[0];
}

void runHeavy(float *Data) {
  heavy<<<1, 256>>>(Data);
  heavy<<<1, 1024>>>(Data);
}
void runUnopted(float *Data) { unopted<<<1, 1, 60 * 1024>>>(Data); }
void runTall() { tall<<<dim3(1, 70000), 256>>>(); }
void runHeads(int Heads) { heads<<<1, dim3(32, Heads)>>>(); }
void runOverrun(float *Data) { overrun<<<1, 128>>>(Data); }

void runOpted() {
  cudaFuncSetAttribute(opted, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       120 * 1024);
  opted<<<1, 256, 120 * 1024>>>(); // </script><!--<img src=x>
}
