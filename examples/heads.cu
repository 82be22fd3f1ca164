// The block has a row of threads for each head, and nothing bounds the heads.

constexpr int Lanes = 16;

__global__ void merge(float *States) {
  size_t Head = size_t(blockIdx.x) * blockDim.y + threadIdx.y;
  States[Head * Lanes + threadIdx.x] *= 0.5f;
}

void mergeAll(float *States, int Tokens, int Heads) {
  merge<<<Tokens, dim3(Lanes, Heads)>>>(States);
}
