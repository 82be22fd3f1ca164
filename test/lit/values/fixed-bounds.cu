// A test that may select by device weakens a failure only where the bounds may
// differ by device.
// RUN: not rure-tidy %s --arch=sm_80 --compiler=clang --no-fixes | FileCheck %s %quiet

#if __CUDA_ARCH__ >= 900
#define WIDEST 1024
constexpr int Widest = 1024;
#else
#define WIDEST 256
constexpr int Widest = 256;
#endif
constexpr int Half = Widest / 2;
template <int Warps> struct Traits {
  static constexpr int Threads = 32 * Warps;
};

template <class T> __global__ void __launch_bounds__(T::Threads) fixed() {}
__global__ void __launch_bounds__(WIDEST) byMacro() {}
__global__ void __launch_bounds__(2 * Half) byConstant() {}

void run(bool IsHopper) {
  if (!IsHopper)
    return;
  fixed<Traits<8>><<<1, 512>>>();
  // CHECK: :[[@LINE-1]]:3: error: 'fixed<Traits<8>>' cannot launch with 512 threads
  byMacro<<<1, 512>>>();
  // CHECK: :[[@LINE-1]]:3: warning: 'byMacro' may fail to launch
  byConstant<<<1, 512>>>();
  // CHECK: :[[@LINE-1]]:3: warning: 'byConstant' may fail to launch
}
