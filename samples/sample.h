// What the samples share: checked CUDA calls, options, device memory and timing.
#pragma once

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <cuda_runtime.h>

// 77 is the status that Automake, CMake and Meson users know as "skipped".
enum { EXIT_USAGE = 2, EXIT_NO_GPU = 77 };

#define CHECK(call) check(call, #call, __FILE__, __LINE__)

inline void check(cudaError_t status, const char *call, const char *file, int line)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "%s:%d: %s: %s\n", file, line, call, cudaGetErrorString(status));
    exit(EXIT_FAILURE);
}

[[noreturn]] inline void refuse(const char *argument, const char *cause)
{
    fprintf(stderr, "error: '%s': %s (see --help)\n", argument, cause);
    exit(EXIT_USAGE);
}

// The VALUE of an argument that reads NAME=VALUE, or null.
inline const char *value_of(const char *argument, const char *name)
{
    size_t length = strlen(name);
    if (strcmp(argument, name) == 0)
        refuse(argument, "the value must follow an = sign");
    return strncmp(argument, name, length) == 0 && argument[length] == '=' ? argument + length + 1
                                                                           : nullptr;
}

// `text` is the part of `argument` that holds the number. K, M and G stand for powers of 1024.
inline long long parse_number(const char *argument, const char *text, long long least,
                              long long most)
{
    static const char units[] = "KMG";
    char *end;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    const char *unit = *end ? strchr(units, *end) : nullptr;
    long long scale = unit ? 1LL << 10 * (unit - units + 1) : 1;
    if (errno || end == text || end[unit ? 1 : 0] || number < 0 || number > most / scale ||
        number * scale < least) {
        char cause[80];
        snprintf(cause, sizeof cause, "expected a whole number from %lld to %lld", least, most);
        refuse(argument, cause);
    }
    return number * scale;
}

struct CommonOptions {
    int device = 0;
    int repeats = 11;

    // Returns whether the argument is one that every sample takes.
    bool take(const char *argument, const char *usage)
    {
        if (strcmp(argument, "--help") == 0) {
            printf("%s"
                   "  --device=N       the GPU to use (0)\n"
                   "  --repeats=N      timed runs, of which the median counts (11)\n",
                   usage);
            exit(EXIT_SUCCESS);
        } else if (const char *value = value_of(argument, "--device")) {
            device = (int)parse_number(argument, value, 0, INT_MAX);
        } else if (const char *value = value_of(argument, "--repeats")) {
            repeats = (int)parse_number(argument, value, 1, 1000000);
        } else {
            return false;
        }
        return true;
    }
};

inline cudaDeviceProp open_device(int device)
{
    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorNoDevice || status == cudaErrorInsufficientDriver ||
        status == cudaErrorStubLibrary) {
        fprintf(stderr, "no GPU to run on: %s\n", cudaGetErrorString(status));
        exit(EXIT_NO_GPU);
    }
    check(status, "cudaGetDeviceCount", __FILE__, __LINE__);
    if (device >= count) {
        fprintf(stderr, "error: there is no GPU %d; the last is %d\n", device, count - 1);
        exit(EXIT_USAGE);
    }
    cudaDeviceProp properties;
    CHECK(cudaSetDevice(device));
    CHECK(cudaGetDeviceProperties(&properties, device));
    return properties;
}

template <class T> struct DeviceArray {
    T *data;
    size_t count;

    explicit DeviceArray(size_t count) : count(count)
    {
        CHECK(cudaMalloc(&data, bytes()));
    }
    DeviceArray(const DeviceArray &) = delete;
    ~DeviceArray()
    {
        CHECK(cudaFree(data));
    }
    size_t bytes() const
    {
        return count * sizeof(T);
    }
    std::vector<T> download() const
    {
        std::vector<T> copy(count);
        CHECK(cudaMemcpy(copy.data(), data, bytes(), cudaMemcpyDeviceToHost));
        return copy;
    }
};

// Times `work` on the default stream, after one run that warms up.
template <class Work> double median_seconds(int repeats, Work work)
{
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    work();
    std::vector<float> milliseconds(repeats);
    for (float &elapsed : milliseconds) {
        CHECK(cudaEventRecord(start));
        work();
        CHECK(cudaEventRecord(stop));
        CHECK(cudaEventSynchronize(stop));
        CHECK(cudaEventElapsedTime(&elapsed, start, stop));
    }
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    std::sort(milliseconds.begin(), milliseconds.end());
    return milliseconds[repeats / 2] / 1e3;
}
