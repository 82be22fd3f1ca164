// A bad first value is no finding once other code may have replaced it.
// RUN: not rure-tidy %s --arch=sm_80 --compiler=clang --checks=-rure-kernel-argument \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

#include <csetjmp>
#include <cstdio>
#include <cstring>
#include <pthread.h>

static __global__ void work() {}
static __global__ void count(int *Out) { *Out = 4; }

void chooseElsewhere(int &Threads);
void remember(int *Threads);
void reload();

void byOtherCode(const char *Text, const int *Saved) {
  int A = 0, B = 0, C = 0, D = 0;
  chooseElsewhere(A);
  work<<<1, A>>>();
  std::sscanf(Text, "%d", &B);
  work<<<1, B>>>();
  std::memcpy(&C, Saved, sizeof C);
  work<<<1, C>>>();
  remember(&D);
  D = 0;
  reload();
  work<<<1, D>>>();
}

__managed__ int ManagedBlocks = 0;
static __device__ int DeviceBlocks = 0;
static __global__ void countManaged() { ManagedBlocks = DeviceBlocks = 4; }

void byTheDevice(int *OnDevice) {
  int Blocks = 0;
  cudaMemcpy(&Blocks, OnDevice, sizeof Blocks, cudaMemcpyDeviceToHost);
  work<<<Blocks, 32>>>();

  ManagedBlocks = 0;
  countManaged<<<1, 1>>>();
  cudaDeviceSynchronize();
  work<<<ManagedBlocks, 32>>>();

  Blocks = 0;
  cudaMemcpyFromSymbol(&Blocks, DeviceBlocks, sizeof Blocks);
  work<<<Blocks, 32>>>();
}

void throughManagedMemory() {
  int *Blocks;
  cudaMallocManaged(&Blocks, sizeof(int));
  *Blocks = 0;
  count<<<1, 1>>>(Blocks);
  cudaDeviceSynchronize();
  work<<<*Blocks, 32>>>();
}

struct Result {
  int *Blocks;
};
static __global__ void countInto(Result Out) { *Out.Blocks = 4; }

void throughAStructParameter() {
  int Blocks = 0;
  countInto<<<1, 1>>>({&Blocks});
  cudaDeviceSynchronize();
  work<<<Blocks, 32>>>();
}

static void *setOnThread(void *Threads) {
  *static_cast<int *>(Threads) = 64;
  return nullptr;
}

void byAnotherThread() {
  int Threads = 0;
  pthread_t Other;
  pthread_create(&Other, nullptr, setOnThread, &Threads);
  pthread_join(Other, nullptr);
  work<<<1, Threads>>>();
}

static int SetAtStart = 0;
static struct Starter {
  Starter() { SetAtStart = 128; }
} Start;
__attribute__((weak)) int defaultThreads() { return 0; }

void beforeMain() {
  work<<<1, SetAtStart>>>();
  work<<<1, defaultThreads()>>>();
}

void onFirstUse() {
  static int Threads = 0;
  if (Threads == 0)
    chooseElsewhere(Threads);
  work<<<1, Threads>>>();
}

struct Policy {
  virtual int threads() const { return 0; }
};

void byAnOverride(const Policy &Chosen) { work<<<1, Chosen.threads()>>>(); }

void afterALongJump(std::jmp_buf Back) {
  volatile int Threads = 0;
  if (setjmp(Back)) {
    work<<<1, Threads>>>();
    return;
  }
  Threads = 64;
  reload();
}

void nothingWritesIt() {
  int Threads = 0;
  reload();
  work<<<1, Threads>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'work' cannot launch with an empty block{{.*}}[rure-block-size]
}
