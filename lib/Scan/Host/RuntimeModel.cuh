// The CUDA runtime's launch and query calls, in terms of a few markers that the
// scan reads. A call of F is replaced by one of __rure_model_F, which declares
// as many of F's leading parameters as it needs. Writing them in C++ leaves
// struct layouts and calling conventions to the compiler.

#pragma clang system_header

#define __RURE_MODEL __attribute__((nodebug))
#define __RURE_CONST __attribute__((const))

extern "C" {

// The members are those of rure::LaunchAttributes.
struct __rure_attributes {
  unsigned __x, __y, __z, __preferred_x, __preferred_y, __preferred_z;
  int __cooperative, __cluster_mode, __shared_mode, __starts_early, __newer;
};
#define __RURE_ATTRIBUTE_TYPES                                                 \
  unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, int, int, int,   \
      int, int
#define __RURE_ATTRIBUTES(__a)                                                 \
  __a.__x, __a.__y, __a.__z, __a.__preferred_x, __a.__preferred_y,             \
      __a.__preferred_z, __a.__cooperative, __a.__cluster_mode,                \
      __a.__shared_mode, __a.__starts_early, __a.__newer

// These two are numbered as rure::LaunchForm and rure::KernelQuery are.
enum { __rure_host, __rure_graph_node, __rure_driver };
enum {
  __rure_max_threads,
  __rure_registers,
  __rure_static_shared,
  __rure_local_bytes,
  __rure_binary_version,
  __rure_ptx_version,
  __rure_best_block,
  __rure_active_blocks
};

int __rure_launch(const void *, int __form, unsigned, unsigned, unsigned,
                  unsigned, unsigned, unsigned, size_t, const void *__stream,
                  const void *__updated_node, __RURE_ATTRIBUTE_TYPES);
int __rure_setting(const void *, int __attribute_id, int __value);
__RURE_CONST __attribute__((returns_nonnull)) void *__rure_node(int __status);
int __rure_node_attribute(void *, __RURE_ATTRIBUTE_TYPES);
__RURE_CONST int __rure_device(int __attribute_id);
__RURE_CONST int __rure_kernel(int __query, const void *, size_t, size_t);
__RURE_CONST void *__rure_kernel_named(const char *);
// Values that the scan cannot know.
int __rure_status();
int __rure_unknown();
void *__rure_pointer(size_t __allocated = 0);

// Under --default-stream per-thread, stream 0 is the thread's own.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __rure_launch(__k, __f, __a, __b, __c, __x, __y, __z, __n, __s, ...)   \
  __rure_launch(__k, __f, __a, __b, __c, __x, __y, __z, __n,                   \
                (__s) ? (const void *)(__s) : cudaStreamPerThread,             \
                __VA_ARGS__)
#endif

__RURE_MODEL int __rure_launch_dims(const void *__k, int __form, dim3 __g,
                                    dim3 __b, size_t __bytes,
                                    const void *__stream, int __cooperative,
                                    const void *__node = 0) {
  return __rure_launch(__k, __form, __g.x, __g.y, __g.z, __b.x, __b.y, __b.z,
                       __bytes, __stream, __node, 0, 0, 0, 0, 0, 0,
                       __cooperative, 0, 0, 0, 0);
}

// The arguments of __cudaPushCallConfiguration, then the kernel.
__RURE_MODEL int __rure_chevrons(dim3 __g, dim3 __b, size_t __bytes,
                                 void *__stream, const void *__k) {
  return __rure_launch_dims(__k, __rure_host, __g, __b, __bytes, __stream, 0);
}

__RURE_MODEL int __rure_model_cudaLaunchKernel(const void *__k, dim3 __g,
                                               dim3 __b, void **,
                                               size_t __bytes, void *__stream) {
  return __rure_launch_dims(__k, __rure_host, __g, __b, __bytes, __stream, 0);
}

__RURE_MODEL int __rure_model_cudaLaunchCooperativeKernel(const void *__k,
                                                          dim3 __g, dim3 __b,
                                                          void **,
                                                          size_t __bytes,
                                                          void *__stream) {
  return __rure_launch_dims(__k, __rure_host, __g, __b, __bytes, __stream, 1);
}

// By number, which the runtime and the driver share, since older toolkits lack
// the names. Each value starts at the union's first word.
__RURE_MODEL void __rure_read_attribute(__rure_attributes *__a, int __id,
                                        const cudaLaunchAttributeValue *__v) {
  unsigned __x = __v->clusterDim.x, __y = __v->clusterDim.y,
           __z = __v->clusterDim.z;
  __a->__cooperative = __id == 2 ? __x : __a->__cooperative;
  __a->__x = __id == 4 ? __x : __a->__x;
  __a->__y = __id == 4 ? __y : __a->__y;
  __a->__z = __id == 4 ? __z : __a->__z;
  __a->__preferred_x = __id == 11 ? __x : __a->__preferred_x;
  __a->__preferred_y = __id == 11 ? __y : __a->__preferred_y;
  __a->__preferred_z = __id == 11 ? __z : __a->__preferred_z;
  __a->__cluster_mode = __id == 17 ? __x : __a->__cluster_mode;
  __a->__shared_mode = __id == 18 ? __x : __a->__shared_mode;
  __a->__starts_early = __id == 6 ? __x : __a->__starts_early;
  __a->__newer = __id == 15 || __id > 18 ? __id : __a->__newer;
}

// The first loop is unrolled even where the count is unknown.
#define __RURE_READ_ATTRIBUTES(__c, __value)                                   \
  __rure_attributes __a = {};                                                  \
  for (unsigned __i = 0; __i < 8 && __i < __c->numAttrs; ++__i)                \
    __RURE_READ_ATTRIBUTE(__c->attrs[__i], __value);                           \
  for (unsigned __i = 8; __i < __c->numAttrs; ++__i)                           \
  __RURE_READ_ATTRIBUTE(__c->attrs[__i], __value)
#define __RURE_READ_ATTRIBUTE(__given, __value)                                \
  __rure_read_attribute(&__a, __given.id,                                      \
                        (const cudaLaunchAttributeValue *)&__given.__value)

__RURE_MODEL int __rure_model_cudaLaunchKernelExC(const cudaLaunchConfig_t *__c,
                                                  const void *__k) {
  __RURE_READ_ATTRIBUTES(__c, val);
  return __rure_launch(__k, __rure_host, __c->gridDim.x, __c->gridDim.y,
                       __c->gridDim.z, __c->blockDim.x, __c->blockDim.y,
                       __c->blockDim.z, __c->dynamicSmemBytes, __c->stream, 0,
                       __RURE_ATTRIBUTES(__a));
}

__RURE_MODEL int __rure_model_cuLaunchKernelEx(const CUlaunchConfig *__c,
                                               const void *__k) {
  __RURE_READ_ATTRIBUTES(__c, value);
  return __rure_launch(__k, __rure_driver, __c->gridDimX, __c->gridDimY,
                       __c->gridDimZ, __c->blockDimX, __c->blockDimY,
                       __c->blockDimZ, __c->sharedMemBytes, __c->hStream, 0,
                       __RURE_ATTRIBUTES(__a));
}

#define __RURE_DRIVER_LAUNCH(__name, __cooperative)                            \
  __RURE_MODEL int __rure_model_##__name(                                      \
      const void *__k, unsigned __gx, unsigned __gy, unsigned __gz,            \
      unsigned __bx, unsigned __by, unsigned __bz, unsigned __bytes,           \
      void *__stream) {                                                        \
    return __rure_launch_dims(__k, __rure_driver, dim3(__gx, __gy, __gz),      \
                              dim3(__bx, __by, __bz), __bytes, __stream,       \
                              __cooperative);                                  \
  }
__RURE_DRIVER_LAUNCH(cuLaunchKernel, 0)
__RURE_DRIVER_LAUNCH(cuLaunchCooperativeKernel, 1)

// A call that is not in sight may make a graph node cooperative.
#define __RURE_RUNTIME_NODE(__p, __node)                                       \
  __rure_launch_dims((__p).func, __rure_graph_node, (__p).gridDim,             \
                     (__p).blockDim, (__p).sharedMemBytes, __rure_pointer(),   \
                     __rure_unknown(), __node)
#define __RURE_DRIVER_NODE(__p, __node)                                        \
  __rure_launch_dims(                                                          \
      (__p).func ? (void *)(__p).func : (__p).kern, __rure_graph_node,         \
      dim3((__p).gridDimX, (__p).gridDimY, (__p).gridDimZ),                    \
      dim3((__p).blockDimX, (__p).blockDimY, (__p).blockDimZ),                 \
      (__p).sharedMemBytes, __rure_pointer(), __rure_unknown(), __node)

// The calls for kernel nodes, with the prefix and the struct of one API.
#define __RURE_KERNEL_NODE_CALLS(__api, __params, __LAUNCH)                    \
  __RURE_MODEL int __rure_model_##__api##GraphAddKernelNode(                   \
      void **__node, void *, void *, size_t, const __params *__p) {            \
    int __status = __LAUNCH(*__p, 0);                                          \
    *__node = __rure_node(__status);                                           \
    return __status;                                                           \
  }                                                                            \
  __RURE_MODEL int __rure_model_##__api##GraphKernelNodeSetParams(             \
      void *__node, const __params *__p) {                                     \
    return __LAUNCH(*__p, __node);                                             \
  }                                                                            \
  __RURE_MODEL int __rure_model_##__api##GraphExecKernelNodeSetParams(         \
      void *, void *__node, const __params *__p) {                             \
    return __LAUNCH(*__p, __node);                                             \
  }
__RURE_KERNEL_NODE_CALLS(cuda, cudaKernelNodeParams, __RURE_RUNTIME_NODE)
__RURE_KERNEL_NODE_CALLS(cu, CUDA_KERNEL_NODE_PARAMS, __RURE_DRIVER_NODE)

// The same for the calls that take any kind of node. The other kinds answer in
// the struct.
#define __RURE_ANY_NODE_CALLS(__api, __params, __LAUNCH)                       \
  __RURE_MODEL int __rure_model_##__api##GraphNodeSetParams(void *__node,      \
                                                            __params *__p) {   \
    if ((int)__p->type == (int)cudaGraphNodeTypeKernel)                        \
      return __LAUNCH(__p->kernel, __node);                                    \
    __asm__ volatile("" : "+m"(*__p));                                         \
    return __rure_status();                                                    \
  }                                                                            \
  __RURE_MODEL int __rure_model_##__api##GraphExecNodeSetParams(               \
      void *, void *__node, __params *__p) {                                   \
    return __rure_model_##__api##GraphNodeSetParams(__node, __p);              \
  }                                                                            \
  __RURE_MODEL int __rure_model_##__api##GraphAddNode(                         \
      void **__node, void *, void *, size_t, __params *__p) {                  \
    int __status = __rure_model_##__api##GraphNodeSetParams(0, __p);           \
    *__node = __rure_node(__status);                                           \
    return __status;                                                           \
  }                                                                            \
  __RURE_MODEL int __rure_model_##__api##GraphAddNode_v2(                      \
      void **__node, void *, void *, void *, size_t, __params *__p) {          \
    return __rure_model_##__api##GraphAddNode(__node, 0, 0, 0, __p);           \
  }
#if CUDA_VERSION >= 12020
__RURE_ANY_NODE_CALLS(cuda, cudaGraphNodeParams, __RURE_RUNTIME_NODE)
__RURE_ANY_NODE_CALLS(cu, CUgraphNodeParams, __RURE_DRIVER_NODE)
#endif

__RURE_MODEL int __rure_model_cudaGraphKernelNodeSetAttribute(
    void *__node, int __id, const cudaLaunchAttributeValue *__v) {
  __rure_attributes __a = {};
  __rure_read_attribute(&__a, __id, __v);
  return __rure_node_attribute(__node, __RURE_ATTRIBUTES(__a));
}

__RURE_MODEL int __rure_model_cudaFuncSetAttribute(const void *__k, int __id,
                                                   int __value) {
  return __rure_setting(__k, __id, __value);
}

__RURE_MODEL int __rure_model_cuKernelSetAttribute(int __id, int __value,
                                                   const void *__k) {
  return __rure_setting(__k, __id, __value);
}

__RURE_MODEL int __rure_model_cudaFuncSetCacheConfig(const void *__k,
                                                     int __preference) {
  return __rure_setting(__k, cudaFuncAttributePreferredSharedMemoryCarveout,
                        __preference == cudaFuncCachePreferL1      ? 0
                        : __preference == cudaFuncCachePreferEqual ? 50
                                                                   : 100);
}

// A query succeeds, since the GPU being judged is there.
__RURE_MODEL int __rure_model_cudaDeviceGetAttribute(int *__value, int __id) {
  *__value = __rure_device(__id);
  return 0;
}

// Unlike the GPU's other answers, this one says nothing of its architecture.
__RURE_MODEL int __rure_model_cudaGetDeviceCount(int *__count) {
  *__count = __rure_status();
  return 0;
}

__RURE_MODEL int __rure_model_cudaFuncGetAttributes(cudaFuncAttributes *__a,
                                                    const void *__k) {
  __asm__ volatile("" : "=m"(*__a));
  __a->maxThreadsPerBlock = __rure_kernel(__rure_max_threads, __k, 0, 0);
  __a->numRegs = __rure_kernel(__rure_registers, __k, 0, 0);
  __a->sharedSizeBytes = __rure_kernel(__rure_static_shared, __k, 0, 0);
  __a->localSizeBytes = __rure_kernel(__rure_local_bytes, __k, 0, 0);
  __a->binaryVersion = __rure_kernel(__rure_binary_version, __k, 0, 0);
  __a->ptxVersion = __rure_kernel(__rure_ptx_version, __k, 0, 0);
  return 0;
}

__RURE_MODEL int __rure_model_cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    int *__blocks, const void *__k, int __threads, size_t __bytes) {
  *__blocks = __rure_kernel(__rure_active_blocks, __k, __threads, __bytes);
  return 0;
}

__RURE_MODEL int
__rure_model_cudaOccupancyMaxPotentialBlockSize(int *__blocks, int *__threads,
                                                const void *__k, size_t __bytes,
                                                int __limit) {
  int __best = __rure_kernel(__rure_best_block, __k, __bytes, __limit);
  *__blocks = __rure_kernel(__rure_active_blocks, __k, __best, __bytes) *
              __rure_device(cudaDevAttrMultiProcessorCount);
  *__threads = __best;
  return 0;
}

__RURE_MODEL int __rure_model_cudaOccupancyMaxPotentialBlockSizeVariableSMem(
    int *__blocks, int *__threads, const void *__k) {
  return __rure_model_cudaOccupancyMaxPotentialBlockSize(
      __blocks, __threads, __k, __rure_unknown(), __rure_unknown());
}

__RURE_MODEL int __rure_model_cuModuleGetFunction(void **__k, void *,
                                                  const char *__name) {
  *__k = __rure_kernel_named(__name);
  return __rure_status();
}

__RURE_MODEL int __rure_model_cudaGetKernel(const void **__handle,
                                            const void *__k) {
  *__handle = __k;
  return __rure_status();
}

// So that a struct does not escape when one of its pointers is allocated.
__RURE_MODEL int __rure_model_cudaMalloc(void **__address, size_t __bytes) {
  *__address = __rure_pointer(__bytes);
  return __rure_status();
}

__RURE_MODEL int __rure_model_cudaStreamCreate(void **__handle) {
  *__handle = __rure_pointer();
  return __rure_status();
}

} // extern "C"
