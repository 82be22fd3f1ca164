// Comes before every file, as cuda_runtime.h does under nvcc.
//
// A stand-in function is a template even where it need not be: it costs nothing
// until it is used, and yields to a function of the same name from the user or
// from a later clang.

#pragma once
#pragma clang system_header

#include "rure_builtin_variables.h"

// CUDA 13.2 defines this in a header that clang skips, and clang 22.1.0 does
// not make up for it. It must agree with glibc's rsqrt, which came in 2.42.
#include <features.h>
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 42
#define _NV_RSQRT_SPECIFIER noexcept(true)
#else
#define _NV_RSQRT_SPECIFIER
#endif

#define __RURE_IN_PRELUDE__
#include <__clang_cuda_runtime_wrapper.h>
#undef __RURE_IN_PRELUDE__

// A launch of a __block_size__ kernel or a tile kernel may omit the block.
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3 = 1, size_t, void *);

// Under nvcc it does nothing to include one of these headers by hand.
#define __SM_20_ATOMIC_FUNCTIONS_H__
#define __SM_32_ATOMIC_FUNCTIONS_H__
#define __SM_60_ATOMIC_FUNCTIONS_H__
#define __SM_20_INTRINSICS_H__
#define __SM_61_INTRINSICS_H__

// nvcc's cuda_runtime.h brings these in.
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>
#ifdef __CUDACC_EXTENDED_LAMBDA__
#include <functional>
#endif

#include "rure_atomics.h"
#include "rure_attributes.h"
#include "rure_cache_hints.h"
#include "rure_host_math.h"
#include "rure_intrinsics.h"
#include "rure_lambda_traits.h"
#include "rure_operators.h"
