// A program in several files, which the Makefile links in each way that builds do.
#pragma once

#include <cublas_v2.h>

// Each launches one thread, and takes pointers to the GPU's memory.
void make_handle(cublasHandle_t *handle);
void dot(const cublasHandle_t *handle, int n, const float *x, float *result);
void sum(const cublasHandle_t *handle, int n, const float *x, float *result);
