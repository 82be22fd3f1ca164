// RUN: not rure-tidy %s --arch=sm_80 --compiler=clang \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

extern __shared__ float Tile[];

static __global__ void each(float *Data) {
  Tile[threadIdx.x] = Data[threadIdx.x];
  __syncthreads();
  Data[threadIdx.x] = Tile[0];
}

static __global__ void perWarp(float *Data) {
  if (threadIdx.x % 32 == 0)
    Tile[threadIdx.x / 32] = Data[threadIdx.x];
  __syncthreads();
  Data[threadIdx.x] = Tile[0];
}

static __global__ void firstFew(float *Data, unsigned Count) {
  if (threadIdx.x < Count)
    Tile[threadIdx.x] = Data[threadIdx.x];
  __syncthreads();
  Data[threadIdx.x] = Tile[0];
}

static __global__ void gather(float *Data, const int *Where) {
  Data[threadIdx.x] = Tile[Where[threadIdx.x]];
}

void run(float *Data, int *Where, int Threads, int Bytes) {
  each<<<1, 256, 256 * sizeof(float)>>>(Data);
  each<<<1, 256, 256>>>(Data);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'each' goes past the end of its dynamic shared memory on sm_80: the launch gives 256 bytes, and it uses 1024; {{.*}}count of elements [rure-dynamic-shared-size]
  // CHECK: note: 'Tile' is indexed here
  each<<<1, 256>>>(Data);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}the launch gives 0 bytes{{.*}}[rure-dynamic-shared-size]

  // The allocation is rounded up, so this one does not fault.
  each<<<1, 256, 255 * sizeof(float)>>>(Data);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'each' may go past{{.*}}[rure-dynamic-shared-size]
  each<<<1, Threads, Threads * sizeof(float)>>>(Data);
  each<<<1, Threads, Threads>>>(Data);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}the launch gives 1 byte, and it uses 4; {{.*}}[rure-dynamic-shared-size]
  // CHECK: note: it happens for each input that was tried, as when 'Threads' is 1
  each<<<1, Threads, Bytes>>>(Data);

  perWarp<<<1, 1024, 32 * sizeof(float)>>>(Data);
  firstFew<<<1, 1024, 64 * sizeof(float)>>>(Data, 64);
  firstFew<<<1, 1024, 64 * sizeof(float)>>>(Data, Threads);
  firstFew<<<1, 1024, 64 * sizeof(float)>>>(Data, 512);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'firstFew' goes past{{.*}}it uses 2048 [rure-dynamic-shared-size]
  gather<<<1, 1024, 16>>>(Data, Where);
}

void kept(float *Data, int Count) {
  static size_t Bytes = Count * sizeof(float);
  firstFew<<<1, 1024, Bytes>>>(Data, Count);
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'firstFew' keeps the dynamic shared memory of the first call
  // CHECK: note: 'Bytes' is static
}
