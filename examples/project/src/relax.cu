#include "relax.cuh"

__global__ void __launch_bounds__(1024)
    relax(float *Rings, int Count, int Steps) {
  int Ring = blockIdx.x * blockDim.x + threadIdx.x;
  if (Ring >= Count)
    return;
  float Point[Points];
#pragma unroll
  for (int I = 0; I < Points; ++I)
    Point[I] = Rings[I * Count + Ring];

  for (int Step = 0; Step < Steps; ++Step)
#pragma unroll
    for (int I = 0; I < Points; ++I)
      Point[I] = 0.5f * (Point[I] + Point[(I + 1) % Points]);

#pragma unroll
  for (int I = 0; I < Points; ++I)
    Rings[I * Count + Ring] = Point[I];
}

void relaxRings(float *Rings, int Count, int Steps) {
  relax<<<(Count + 1023) / 1024, 1024>>>(Rings, Count, Steps);
}
