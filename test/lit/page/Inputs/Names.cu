// Kernels that are hard to tell apart.

template <int> struct AShapeWithANameThatTakesUpMostOfALine {};
template <int N> using Shape = AShapeWithANameThatTakesUpMostOfALine<N>;

template <class A, class B, class C> __global__ void gemm() {}
template __global__ void gemm<Shape<1>, Shape<64>, Shape<1>>();
template __global__ void gemm<Shape<1>, Shape<128>, Shape<1>>();

__global__ void fill(int *Data) { *Data = 0; }
__global__ void fill(float *Data) { *Data = 0; }
