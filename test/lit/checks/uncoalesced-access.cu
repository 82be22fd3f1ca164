// RUN: rure-tidy %s --arch=sm_80 --compiler=clang \
// RUN:   --checks=-*,rure-uncoalesced-access | FileCheck %s %quiet

#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

static __global__ void byColumns(float *Data, int Size) {
  if (X < Size && Y < Size)
    Data[X * Size + Y] = 1;
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'byColumns' writes 'Data' uncoalesced on sm_80: a warp takes 32 sectors, where 4 would do [rure-uncoalesced-access]
  // CHECK: note: that is with 'Size' at 1024
  // CHECK: note: threads (0, 0) and (1, 0) use addresses that are 4096 bytes apart
  // CHECK: note: it would take 4 if x and y changed places in the kernel's indexes and in the launch, with a block of 8 by 32 threads
}

static __global__ void byDepth(double *Data) {
  Data[(blockIdx.x * 16 + threadIdx.x) * 512 + threadIdx.z] = 1;
  // CHECK: :[[@LINE-1]]:[[#]]: warning: 'byDepth' writes 'Data' uncoalesced
  // CHECK: note: it would take 8 if x and z changed places
}

static __global__ void byRows(float *Data, int Size) {
  if (X < Size && Y < Size)
    Data[Y * Size + X] = 1;
}

static __global__ void transpose(const float *From, float *To, int Size) {
  To[X * Size + Y] = From[Y * Size + X];
}

static __global__ void gather(float *Data, const int *Where, int Size) {
  Data[Where[Y * Size + X]] = 1;
}

static __global__ void heavy(float *Data, int Size) {
  float Value = X;
  for (int I = 0; I != 1000; ++I)
    Value = Value * Value + 1;
  Data[X * Size + Y] = Value;
}

// Its threads along z do the same, so a warp of them would only seem cheap.
static __global__ void repeats(float *Data, int Size) {
  Data[threadIdx.x * Size + blockIdx.x] = 1;
}

static __global__ void small(float *Data) { Data[X * 32 + Y] = 1; }

void run(float *Data, float *Other, int *Where, int Size) {
  dim3 Block(32, 8), Grid((Size + 31) / 32, (Size + 7) / 8);
  byColumns<<<Grid, Block>>>(Data, Size);
  byDepth<<<8192, dim3(16, 1, 16)>>>(reinterpret_cast<double *>(Data));
  byRows<<<Grid, Block>>>(Data, Size);
  transpose<<<dim3(64, 64), dim3(32, 32)>>>(Data, Other, 2048);
  gather<<<Grid, Block>>>(Data, Where, Size);
  heavy<<<Grid, Block>>>(Data, Size);
  repeats<<<Size, dim3(32, 1, 32)>>>(Data, Size);
  small<<<1, dim3(32, 32)>>>(Data);
}
