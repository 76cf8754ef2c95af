// C = A B by a call to cuBLAS from inside a kernel, which then reads the result. NVIDIA's toolkits
// have not built such code since CUDA 9.2. With nvccw the whole command is: nvccw device_gemm.cu
#include "sample.h"

#include <cmath>
#include <random>

#include <cublas_v2.h>

static const char usage[] = "usage: device_gemm [OPTION]... [SIZE]\n"
                            "Multiplies two square matrices, 1024 by 1024 by default.\n";

// The limit on an element's error, divided by the sum of its terms' magnitudes.
constexpr double TOLERANCE = 2e-6;

struct Outcome {
    cublasStatus_t status;
    float last; // C's last element, as the calling thread sees it
};

__global__ void multiply(int n, const float *a, const float *b, float *c, Outcome *outcome)
{
    const float one = 1, zero = 0;
    cublasHandle_t handle;
    outcome->status = cublasCreate(&handle);
    if (outcome->status != CUBLAS_STATUS_SUCCESS)
        return;
    outcome->status =
        cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, b, n, &zero, c, n);
    outcome->last = c[(size_t)n * n - 1];
    cublasDestroy(handle);
}

static std::vector<float> fill_at_random(DeviceArray<float> &array, unsigned seed)
{
    std::mt19937 generator(seed);
    std::uniform_real_distribution<float> uniform(-1, 1);
    std::vector<float> values(array.count);
    for (float &value : values)
        value = uniform(generator);
    CHECK(cudaMemcpy(array.data, values.data(), array.bytes(), cudaMemcpyHostToDevice));
    return values;
}

// Recomputes eight elements of every row and column in double precision, and counts the wrong ones.
static size_t count_errors(size_t n, const std::vector<float> &a, const std::vector<float> &b,
                           const std::vector<float> &c)
{
    size_t errors = 0;
    for (size_t i = 0; i < 8 * n; i++) {
        size_t row = i % n, column = (row + i / n * (n / 8 + 1)) % n;
        double sum = 0, magnitude = 0;
        for (size_t k = 0; k < n; k++) {
            double term = (double)a[row + k * n] * b[k + column * n];
            sum += term;
            magnitude += std::fabs(term);
        }
        errors += !(std::fabs(c[row + column * n] - sum) <= TOLERANCE * magnitude);
    }
    return errors;
}

int main(int argc, char **argv)
{
    CommonOptions options;
    int n = 1024;
    for (int i = 1; i < argc; i++)
        if (!options.take(argv[i], usage))
            n = (int)parse_number(argv[i], argv[i], 1, 1 << 15);
    cudaDeviceProp device = open_device(options.device);

    size_t count = (size_t)n * n;
    DeviceArray<float> a(count), b(count), c(count);
    DeviceArray<Outcome> outcomes(1);
    std::vector<float> host_a = fill_at_random(a, 1), host_b = fill_at_random(b, 2);
    // C starts as NaNs, so that an element that is written late or never fails the check.
    auto work = [&] {
        CHECK(cudaMemsetAsync(c.data, 0xFF, c.bytes()));
        multiply<<<1, 1>>>(n, a.data, b.data, c.data, outcomes.data);
        CHECK(cudaGetLastError());
    };
    double seconds = median_seconds(options.repeats, work);

    Outcome outcome = outcomes.download()[0];
    if (outcome.status != CUBLAS_STATUS_SUCCESS) {
        fprintf(stderr, "error: cuBLAS returned status %d\n", (int)outcome.status);
        return EXIT_FAILURE;
    }
    std::vector<float> host_c = c.download();
    size_t errors = count_errors(n, host_a, host_b, host_c) + (outcome.last != host_c.back());
    printf("%s: cublasSgemm from one thread, n = %d: %.3f ms, %.0f GFLOP/s, %s\n", device.name, n,
           seconds * 1e3, 2e-9 * n * count / seconds, errors ? "WRONG" : "correct");
    return errors ? EXIT_FAILURE : EXIT_SUCCESS;
}
