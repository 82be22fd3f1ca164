// Sums each block of 256 values. A barrier is missing from the loop, so a
// thread may read a partial sum before its neighbour has written it.

__global__ void sum(const float *Values, float *Sums) {
  __shared__ float Part[256];
  unsigned Me = threadIdx.x;
  Part[Me] = Values[blockIdx.x * 256 + Me];
  __syncthreads();
  for (unsigned Step = 128; Step > 0; Step /= 2) {
    if (Me < Step)
      Part[Me] += Part[Me + Step];
  }
  if (Me == 0)
    Sums[blockIdx.x] = Part[0];
}

void sumAll(const float *Values, float *Sums) {
  sum<<<64, 256>>>(Values, Sums);
}
