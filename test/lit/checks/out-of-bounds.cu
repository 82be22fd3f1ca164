// RUN: not rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes \
// RUN:   --checks=-rure-low-occupancy,-rure-local-memory,-rure-missing-launch-bounds \
// RUN:   | FileCheck %s %quiet

template <class T> static T *allocated(size_t Count) {
  T *Data;
  cudaMalloc(&Data, Count * sizeof(T));
  return Data;
}

static __global__ void unguarded(float *Data) {
  Data[blockIdx.x * blockDim.x + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'unguarded' goes past the end of 'Data' on sm_80: thread 232 of block 3 writes 4 bytes at byte 4000, and it has 4000 bytes [rure-out-of-bounds]
  // CHECK: note: launched here with 256 threads
  // CHECK: note: 4000 bytes are allocated here
}
void tail() {
  unguarded<<<4, 256>>>(allocated<float>(1000));
  unguarded<<<4, 256>>>(allocated<float>(1024));
}

struct View {
  long Stride;
  int Rows, Columns;
  float *Data;
};
static __global__ void inStruct(View Of) {
  if (threadIdx.x <= Of.Columns)
    Of.Data[(Of.Rows - 1) * Of.Stride + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'inStruct' goes past the end of 'Of' {{.*}} thread 20 writes
}
static __global__ void inRegister(int2 Shape, float *Data) {
  Data[Shape.x * Shape.y] = 0;
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'inRegister' goes past {{.*}} at byte 48,
}
static __global__ void inArray(float *Data, int Last) { Data[Last] = 0; }
// CHECK: :[[@LINE-1]]:[[#]]: error: 'inArray' goes past {{.*}} at byte 40,
void passed() {
  inStruct<<<1, 32>>>({20, 3, 20, allocated<float>(60)});
  inRegister<<<1, 1>>>({3, 4}, allocated<float>(12));
  cudaLaunchConfig_t Config = {1, 1};
  cudaLaunchKernelEx(&Config, inArray, allocated<float>(10) + 2, 8);
}

// Only the last of many iterations is wrong.
static __global__ void longLoop(float *Data, int Count) {
  for (int I = threadIdx.x; I <= Count; I += blockDim.x)
    Data[I] = 0;
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'longLoop' goes past {{.*}} thread 0, in iteration 1048577, writes
}
void many() { longLoop<<<1, 64>>>(allocated<float>(1 << 26), 1 << 26); }

// The grid is larger than the work.
static __global__ void middle(float4 *To, const float4 *From, int Count) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I <= Count)
    To[I] = From[0];
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'middle' goes past {{.*}} thread 8 of block 781 writes
}
void wide(float4 *From) {
  middle<<<5000, 64>>>(allocated<float4>(49992), From, 49992);
}

static __global__ void local(float *Data) {
  float Own[8];
  for (int I = 0; I <= 8; ++I)
    Own[I] = Data[I];
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'local' goes past the end of 'Own' {{.*}} writes 'Own[8]', and its last element is 'Own[7]'
  Data[0] = Own[3];
}
static __global__ void before(float *Data) {
  __shared__ float Tile[32];
  Tile[threadIdx.x] = Data[threadIdx.x];
  __syncthreads();
  Data[threadIdx.x] = Tile[int(threadIdx.x) - 1];
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'before' goes before the start of 'Tile' {{.*}} reads 'Tile[-1]'
}
static __global__ void optional(float *Data, const float *Bias) {
  Data[0] = Bias[1];
  // CHECK: :[[@LINE-1]]:[[#]]: error: 'optional' uses a null pointer
}
static __global__ void staged(float *Data, int Count) {
  __shared__ float Tile[100];
  for (int I = threadIdx.x; I < Count; I += blockDim.x)
    Tile[I] = Data[I];
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'staged' may go past the end of 'Tile'
  // CHECK: note: it happens when 'Count' is 101
  __syncthreads();
  Data[0] = Tile[0];
}
void arrays(float *Data, int Count) {
  local<<<1, 1>>>(Data);
  before<<<1, 32>>>(Data);
  optional<<<1, 1>>>(Data, nullptr);
  staged<<<1, 32>>>(Data, Count);
}

static __global__ void byData(float *Data, const int *Where) {
  __shared__ float Tile[4];
  if (Where[0])
    Tile[threadIdx.x] = 1;
  for (int I = 0; I < Where[1]; ++I)
    Data[I + 100] = 0;
  Data[Where[threadIdx.x]] = Tile[0];
}
void quiet(int *Where) { byData<<<1, 32>>>(allocated<float>(4), Where); }
