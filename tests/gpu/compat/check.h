// A test is a program that counts its checks. It exits 77 without a GPU.
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <vector>

static int checks, failures;

#define EXPECT_NEAR(seen, wanted, slack) expect(seen, wanted, slack, #seen, __FILE__, __LINE__)
#define EXPECT(seen, wanted) EXPECT_NEAR(seen, wanted, 0)
#define OK(call) EXPECT(call, 0)

static void expect(double seen, double wanted, double slack, const char *what, const char *file,
                   int line)
{
    checks++;
    if (!(fabs(seen - wanted) <= slack) && failures++ < 40)
        printf("%s:%d: %s is %.9g, not %.9g\n", file, line, what, seen, wanted);
}

static void require_gpu()
{
    int count;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess) {
        fprintf(stderr, "no GPU to run on: %s\n", cudaGetErrorString(status));
        exit(77);
    }
}

static int verdict(const char *name)
{
    printf("%s: %d checks, %d failed\n", name, checks, failures);
    return failures != 0;
}

// Device memory that lasts as long as the test.
template <class T> T *upload(const std::vector<T> &values)
{
    T *copy = 0;
    OK(cudaMalloc(&copy, values.size() * sizeof(T)));
    OK(cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return copy;
}

template <class T> std::vector<T> download(const T *data, size_t count)
{
    std::vector<T> copy(count);
    OK(cudaGetLastError());
    OK(cudaMemcpy(copy.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
    return copy;
}
