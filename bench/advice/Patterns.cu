// Kernels that make one pattern of accesses over and over, to hold the costs of
// the plan against a clock. Prints the cycles that a request takes.

#include <cstdio>

constexpr int Rounds = 2048, Threads = 1024, Slots = 1024;

enum Pattern { Strided, Pairs, Quads, Halves, Swizzled };

template <Pattern Which, int Step> __device__ int slotOf(int Lane) {
  switch (Which) {
  case Strided:
    return Lane * Step;
  case Pairs:
    return Lane / 2 * Step;
  case Quads:
    return Lane / 4 * Step;
  case Halves:
    return Lane % 16 * Step;
  case Swizzled:
    return Lane * Step + ((Lane ^ 5) & (Step - 1));
  }
  return 0;
}

__device__ int fold(int Value) { return Value; }
__device__ int fold(int2 Value) { return Value.x ^ Value.y; }
__device__ int fold(int4 Value) {
  return Value.x ^ Value.y ^ Value.z ^ Value.w;
}

// Zero keeps the compiler from moving an access out of its loop.
template <typename T, Pattern Which, int Step, bool Writes>
__global__ void inShared(long long *Cycles, int *Out, T Value, int Zero) {
  __shared__ T Data[Slots];
  Data[threadIdx.x] = Value;
  int Slot = slotOf<Which, Step>(threadIdx.x % 32), Sum = 0;
  __syncthreads();
  long long Start = clock64();
#pragma unroll 16
  for (int Round = 0; Round != Rounds; ++Round, Slot += Zero)
    if (Writes)
      Data[Slot] = Value;
    else
      Sum ^= fold(T(Data[Slot]));
  __syncthreads();
  if (threadIdx.x == 0)
    *Cycles = clock64() - Start;
  Out[threadIdx.x] = Sum + fold(T(Data[threadIdx.x]));
}

template <int Step> __global__ void inGlobal(const int *Data, int *Out) {
  size_t Index = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  int Sum = 0;
  for (size_t Part = 0; Part != 16; ++Part)
    Sum ^= Data[(Part * gridDim.x * blockDim.x + Index) * Step];
  if (Sum == 1)
    *Out = Sum;
}

static long long *Cycles;
static int *Out, *Large;

template <typename T, Pattern Which, int Step, bool Writes> void timeShared() {
  inShared<T, Which, Step, Writes><<<1, Threads>>>(Cycles, Out, T(), 0);
  cudaDeviceSynchronize();
  printf("inShared %zu %d %d %d %.2f\n", sizeof(T), Which, Step, Writes,
         *Cycles / double(Rounds * Threads / 32));
}

template <typename T, Pattern Which, int... Steps> void timeSteps() {
  (timeShared<T, Which, Steps, false>(), ...);
  (timeShared<T, Which, Steps, true>(), ...);
}

template <typename T> void timeWidth() {
  timeSteps<T, Strided, 0, 1, 2, 3, 4, 8, 16, 32>();
  timeSteps<T, Pairs, 1, 4, 16>();
  timeSteps<T, Quads, 1, 4, 32>();
  timeSteps<T, Halves, 1, 2>();
  timeSteps<T, Swizzled, 8, 32>();
}

template <int Step> void timeGlobal() {
  cudaEvent_t Start, End;
  cudaEventCreate(&Start);
  cudaEventCreate(&End);
  float Milliseconds = 0;
  for (int Pass = 0; Pass != 2; ++Pass) {
    cudaEventRecord(Start);
    inGlobal<Step><<<16384, 256>>>(Large, Out);
    cudaEventRecord(End);
    cudaEventSynchronize(End);
    cudaEventElapsedTime(&Milliseconds, Start, End);
  }
  printf("inGlobal %d %.4f\n", Step, Milliseconds);
}

int main() {
  cudaMallocManaged(&Cycles, sizeof *Cycles);
  cudaMalloc(&Out, Threads * sizeof *Out);
  cudaMalloc(&Large, sizeof *Large * 16 << 26);
  cudaMemset(Large, 0, sizeof *Large * 16 << 26);
  timeWidth<int>();
  timeWidth<int2>();
  timeWidth<int4>();
  timeGlobal<1>();
  timeGlobal<2>();
  timeGlobal<4>();
  timeGlobal<8>();
  timeGlobal<16>();
}
