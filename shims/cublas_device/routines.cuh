// The routines of one precision: their arguments are checked and become views. The including file
// defines NUMBER, how cuBLAS spells the names, and for complex numbers MIXED_NAME.
#pragma once

#include "givens.cuh"
#include "solve.cuh"

namespace nvccw
{

using T = NUMBER;
using R = Real<T>;
using Status = cublasStatus_t;
using Handle = cublasHandle_t;
using Operation = cublasOperation_t;
using Fill = cublasFillMode_t;

constexpr Status OK = CUBLAS_STATUS_SUCCESS;

// Returns from the routine if the call is invalid, or there is nothing to compute.
#define BEGIN_CALL(handle, valid, empty)                                                           \
    if (Status status = begin_call(handle, valid); status != OK || (empty))                        \
    return status

// Scalars are needed only when there is something to do.
#define NEED(given)                                                                                \
    if (!(given))                                                                                  \
    return CUBLAS_STATUS_INVALID_VALUE

INLINE bool known(Operation op)
{
    return unsigned(op) <= CUBLAS_OP_C;
}

// For the enumerations with two values: side, fill and diagonal.
INLINE bool either(unsigned choice)
{
    return choice <= 1;
}

// Whether op(a), which is rows x columns, can be stored with this leading dimension.
INLINE bool fits(int rows, int columns, int ld, Operation op = CUBLAS_OP_N)
{
    return known(op) && rows >= 0 && columns >= 0 &&
           ld >= most(op == CUBLAS_OP_N ? rows : columns, 1);
}

} // namespace nvccw

#include "level1.cuh"
#include "level2.cuh"
#include "level3.cuh"
