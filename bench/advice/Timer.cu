// Linked into a program with --wrap, it times one launch and ends the program.
//
// ADVICE_KERNEL and ADVICE_THREADS pick the first launch of that kernel with so
// many threads in a block. ADVICE_SWAP names an axis to exchange with x, and
// ADVICE_GRID replaces the count of blocks. ADVICE_MORE_SHARED makes room for
// gaps in dynamic shared memory. It prints the median time, and a
// digest of device memory before and after the first run.

#include <cxxabi.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <regex>
#include <string>
#include <string_view>
#include <vector>

extern "C" {
cudaError_t __real_cudaMalloc(void **, size_t);
cudaError_t __real_cudaMallocManaged(void **, size_t, unsigned);
cudaError_t __real_cudaFree(void *);
cudaError_t __real___cudaGetKernel(cudaKernel_t *, const void *);
cudaError_t __real___cudaLaunchKernel(cudaKernel_t, dim3, dim3, void **, size_t,
                                      cudaStream_t);
}

namespace {

std::vector<std::pair<void *, size_t>> Allocations;
std::map<cudaKernel_t, const void *> Functions;

unsigned numberIn(const char *Variable) {
  const char *Text = getenv(Variable);
  return Text ? atoi(Text) : 0;
}

cudaError_t remember(cudaError_t Status, void **Address, size_t Bytes) {
  if (Status == cudaSuccess) {
    cudaMemset(*Address, 0, Bytes);
    Allocations.emplace_back(*Address, Bytes);
  }
  return Status;
}

size_t digestOfMemory() {
  size_t Digest = 0;
  for (auto [Address, Bytes] : Allocations) {
    std::string Copy(Bytes, 0);
    cudaMemcpy(Copy.data(), Address, Bytes, cudaMemcpyDefault);
    Digest = 31 * Digest + std::hash<std::string_view>()(Copy);
  }
  return Digest;
}

bool isWanted(cudaKernel_t Kernel, dim3 Block) {
  const char *Symbol = "";
  cudaFuncGetName(&Symbol, Functions[Kernel]);
  const char *Name = abi::__cxa_demangle(Symbol, nullptr, nullptr, nullptr);
  return Block.x * Block.y * Block.z == numberIn("ADVICE_THREADS") &&
         std::regex_search(Name ? Name : Symbol,
                           std::regex(std::string("\\b") +
                                      getenv("ADVICE_KERNEL") + "($|[<(])"));
}

/// Short kernels are timed in batches, which hide the gap between launches.
template <typename Launch> float medianMilliseconds(Launch Run) {
  cudaEvent_t Start, End;
  cudaEventCreate(&Start);
  cudaEventCreate(&End);
  auto Time = [&](int Batch) {
    float Taken = 0;
    cudaEventRecord(Start);
    for (int I = 0; I != Batch; ++I)
      Run();
    cudaEventRecord(End);
    cudaEventSynchronize(End);
    cudaEventElapsedTime(&Taken, Start, End);
    return Taken / Batch;
  };
  float First = Time(1);
  std::vector<float> Times(First > 20 ? 3 : 11);
  for (float &Each : Times)
    Each = Time(std::clamp(int(1 / First), 1, 20));
  std::sort(Times.begin(), Times.end());
  return Times[Times.size() / 2];
}

} // namespace

extern "C" {

// Both versions of a program must get the same random numbers.
void __wrap_srand(unsigned) {}

cudaError_t __wrap_cudaMalloc(void **Address, size_t Bytes) {
  return remember(__real_cudaMalloc(Address, Bytes), Address, Bytes);
}

cudaError_t __wrap_cudaMallocManaged(void **Address, size_t Bytes,
                                     unsigned Flags) {
  return remember(__real_cudaMallocManaged(Address, Bytes, Flags), Address,
                  Bytes);
}

cudaError_t __wrap_cudaFree(void *Address) {
  Allocations.erase(
      std::remove_if(Allocations.begin(), Allocations.end(),
                     [&](auto Each) { return Each.first == Address; }),
      Allocations.end());
  return __real_cudaFree(Address);
}

cudaError_t __wrap___cudaGetKernel(cudaKernel_t *Kernel, const void *Function) {
  cudaError_t Status = __real___cudaGetKernel(Kernel, Function);
  Functions[*Kernel] = Function;
  return Status;
}

cudaError_t __wrap___cudaLaunchKernel(cudaKernel_t Kernel, dim3 Grid,
                                      dim3 Block, void **Arguments,
                                      size_t Bytes, cudaStream_t Stream) {
  // Programs are run side by side, and must have the GPU to themselves.
  static int Lock = open(getenv("ADVICE_LOCK"), O_CREAT | O_RDWR, 0600);
  bool IsWanted = isWanted(Kernel, Block);
  auto Run = [&] {
    return __real___cudaLaunchKernel(Kernel, Grid, Block, Arguments, Bytes,
                                     IsWanted ? nullptr : Stream);
  };
  if (!IsWanted) {
    flock(Lock, LOCK_SH);
    cudaError_t Status = Run();
    cudaDeviceSynchronize();
    flock(Lock, LOCK_UN);
    return Status;
  }
  if (unsigned Axis = numberIn("ADVICE_SWAP"))
    for (dim3 *Each : {&Grid, &Block})
      std::swap(Each->x, Axis == 1 ? Each->y : Each->z);
  if (unsigned Blocks = numberIn("ADVICE_GRID"))
    Grid = Blocks;
  if (numberIn("ADVICE_MORE_SHARED"))
    Bytes += Bytes / 16;
  cudaDeviceSynchronize();
  size_t Before = digestOfMemory();
  flock(Lock, LOCK_EX);
  cudaError_t Status = Run();
  if (Status == cudaSuccess)
    Status = cudaDeviceSynchronize();
  size_t After = digestOfMemory();
  printf("\nadvice: %s %g %zx %zx\n", cudaGetErrorName(Status),
         Status == cudaSuccess ? medianMilliseconds(Run) : 0, Before, After);
  fflush(stdout);
  _exit(0);
}
}
