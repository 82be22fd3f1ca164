"""Correct kernels with their launches. A fault can be planted at each marker.

@SYNC and @WARPSYNC are barriers. @IF(c) is a guard, @TILE(n) the length of an
array, @COUNT(n) that of an allocation, @BYTES(n) dynamic shared memory, and
@BLOCK(n) the launch's block. B is a power of two, and T a tile's side.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kernel:
    name: str
    parameters: str
    body: str
    launch: str
    # What 'n' must be a multiple of.
    multiple: str = "1"


BUFFERS = "float *in = ones<float>(@COUNT({0})), *out = ones<float>(@COUNT({1}));\n"
PLAIN = "const float *in, float *out, int n"
INDEX = "int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;\n"
COVER = "int blocks = (n + B - 1) / B;\n"
LINEAR = "kernel<<<blocks, @BLOCK(B)>>>(in, out, n);"
SQUARE = """int side = (n % 5 + 2) * T;
float *in = ones<float>(@COUNT(side * side)), *out = ones<float>(@COUNT(side * side));
kernel<<<dim3(side / T, side / T), dim3(T, @BLOCK(T))>>>(in, out, side);"""

KERNELS = [
    Kernel(
        "scale",
        PLAIN,
        INDEX + "@IF(i < n) out[i] = 2 * in[i];",
        COVER + BUFFERS.format("n", "n") + LINEAR,
    ),
    Kernel(
        "strided",
        PLAIN,
        INDEX
        + """for (; i < n; i += gridDim.x * blockDim.x)
  @IF(i + 1 < n) out[i] = in[i + 1] - in[i];""",
        BUFFERS.format("n", "n") + "kernel<<<2, @BLOCK(B)>>>(in, out, n);",
    ),
    Kernel(
        "vector",
        PLAIN,
        INDEX
        + """@IF(4 * i + 3 < n)
  reinterpret_cast<float4 *>(out)[i] = reinterpret_cast<const float4 *>(in)[i];""",
        COVER + BUFFERS.format("n", "n") + LINEAR,
    ),
    Kernel(
        "reverse",
        PLAIN,
        INDEX
        + """__shared__ float tile[@TILE(B)];
tile[t] = in[i];
@SYNC
out[i] = tile[blockDim.x - 1 - t];""",
        COVER + BUFFERS.format("n", "n") + LINEAR,
        "B",
    ),
    Kernel(
        "tree",
        PLAIN,
        INDEX
        + """extern __shared__ float sums[];
sums[t] = 0;
@IF(i < n) sums[t] = in[i];
@SYNC
for (int d = blockDim.x / 2; d > 0; d >>= 1) {
  @IF(t < d) sums[t] += sums[t + d];
  @SYNC
}
if (t == 0) out[blockIdx.x] = sums[0];""",
        COVER
        + BUFFERS.format("n", "blocks")
        + "kernel<<<blocks, @BLOCK(B), @BYTES(B)>>>(in, out, n);",
    ),
    Kernel(
        "warps",
        PLAIN,
        INDEX
        + """__shared__ float partial[@TILE(B / 32)];
float v = 0;
@IF(i < n) v = in[i];
for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
@IF(t % 32 == 0) partial[t / 32] = v;
@SYNC
if (t < 32) {
  v = 0;
  @IF(t < blockDim.x / 32) v = partial[t];
  for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
  if (t == 0) out[blockIdx.x] = v;
}""",
        COVER + BUFFERS.format("n", "blocks") + LINEAR,
    ),
    Kernel(
        "stencil",
        PLAIN,
        INDEX
        + """__shared__ float halo[@TILE(B + 4)];
halo[t + 2] = in[i];
if (t < 2) {
  halo[t] = halo[t + B + 2] = 0;
  @IF(i >= 2) halo[t] = in[i - 2];
  @IF(i + B < n) halo[t + B + 2] = in[i + B];
}
@SYNC
float sum = 0;
for (int k = 0; k <= 4; ++k) sum += halo[t + k];
out[i] = sum;""",
        COVER + BUFFERS.format("n", "n") + LINEAR,
        "B",
    ),
    Kernel(
        "scan",
        PLAIN,
        INDEX
        + """__shared__ float run[@TILE(B)];
run[t] = in[i];
for (int d = 1; d < blockDim.x; d *= 2) {
  @SYNC
  float before = 0;
  @IF(t >= d) before = run[t - d];
  @SYNC
  run[t] += before;
}
out[i] = run[t];""",
        COVER + BUFFERS.format("n", "n") + LINEAR,
        "B",
    ),
    Kernel(
        "histogram",
        PLAIN,
        INDEX
        + """__shared__ int bins[@TILE(24)];
@IF(t < 24) bins[t] = 0;
@SYNC
@IF(i < n) atomicAdd(&bins[(int(in[i]) + t) % 24], 1);
@SYNC
@IF(t < 24) atomicAdd(&out[t], bins[t]);""",
        COVER + BUFFERS.format("n", "24") + LINEAR,
    ),
    Kernel(
        "lanes",
        PLAIN,
        INDEX
        + """__shared__ float rows[@TILE(B / 32)][32];
float *row = rows[t / 32];
row[t % 32] = in[i];
@WARPSYNC
float next = row[(t + 1) % 32];
@WARPSYNC
row[t % 32] = next + t;
@SYNC
out[i] = rows[0][t % 32];""",
        COVER + BUFFERS.format("n", "n") + LINEAR,
        "B",
    ),
    Kernel(
        "softmax",
        PLAIN,
        """__shared__ float cells[@TILE(B)], total;
int t = threadIdx.x;
float own = 0;
for (int k = t; k < n; k += blockDim.x) own += expf(in[blockIdx.x * n + k]);
cells[t] = own;
@SYNC
@IF(t == 0) {
  float sum = 0;
  for (int k = 0; k < blockDim.x; ++k) sum += cells[k];
  total = sum;
}
@SYNC
for (int k = t; k < n; k += blockDim.x)
  out[blockIdx.x * n + k] = expf(in[blockIdx.x * n + k]) / total;""",
        "int blocks = 3;\n" + BUFFERS.format("3 * n", "3 * n") + LINEAR,
    ),
    Kernel(
        "transpose",
        PLAIN,
        """__shared__ float tile[@TILE(T)][T + 1];
int x = threadIdx.x, y = threadIdx.y;
tile[y][x] = in[(blockIdx.y * T + y) * n + blockIdx.x * T + x];
@SYNC
out[(blockIdx.x * T + y) * n + blockIdx.y * T + x] = tile[x][y];""",
        SQUARE,
    ),
    Kernel(
        "product",
        PLAIN,
        """__shared__ float left[@TILE(T)][T], right[@TILE(T)][T];
int x = threadIdx.x, y = threadIdx.y;
int row = blockIdx.y * T + y, column = blockIdx.x * T + x;
float sum = 0;
for (int start = 0; start < n; start += T) {
  left[y][x] = in[row * n + start + x];
  right[y][x] = in[(start + y) * n + column];
  @SYNC
  for (int k = 0; k < T; ++k) sum += left[y][k] * right[k][x];
  @SYNC
}
out[row * n + column] = sum;""",
        SQUARE,
    ),
]
