// C = A B in single precision: a register-tiled kernel beside cuBLAS, both checked against a
// double-precision reference. Matrices are column-major; A is m by k, and B is k by n.
#include "sample.h"

#include <cmath>
#include <random>

#include <cublas_v2.h>

static const char usage[] = "usage: gemm [OPTION]... [SIZE | M N K]\n"
                            "Without sizes, it runs a range of shapes.\n";

struct Shape {
    int m, n, k;
};

// A block computes a TILE by TILE part of C, taking DEPTH steps along k at a time. Each of its
// threads keeps 8 by 8 sums in registers: two runs of 4 each way, half a tile apart, so that a
// warp's 16-byte reads of shared memory do not collide.
constexpr int TILE = 128, DEPTH = 8, THREADS = 256, SUMS = 8, RUN = 4;
constexpr int THREADS_ACROSS = TILE / SUMS, LOADS = TILE * DEPTH / THREADS;
constexpr int MOST_SIZE = 1 << 30;

// The limit on an element's error, divided by the sum of its terms' magnitudes. On random data,
// rounding stays under a third of this, and one missing term in 4096 is a hundred times larger.
constexpr double TOLERANCE = 2e-6;

// DEPTH columns of A's tile, or DEPTH rows of B's. The padding spreads the stores over the banks.
typedef float Slab[DEPTH][TILE + RUN];

__host__ __device__ static int tiles_in(int size)
{
    return (size + TILE - 1) / TILE;
}

// Where in the tile a thread's sum number `i` lies.
__device__ static int offset_of(int thread, int i)
{
    return i / RUN * (TILE / 2) + thread * RUN + i % RUN;
}

__device__ static void read_runs(const float *line, int thread, float (&values)[SUMS])
{
    for (int i = 0; i < SUMS; i += RUN) {
        float4 run = *(const float4 *)&line[offset_of(thread, i)];
        values[i] = run.x, values[i + 1] = run.y, values[i + 2] = run.z, values[i + 3] = run.w;
    }
}

// Copies a thread's share of each pair of slabs from global to shared memory: a run of steps
// from one row of A, and the same steps from one column of B.
struct Loader {
    const float *a_next, *b_next;
    int steps_left;
    float a[LOADS], b[LOADS];

    // Rows and columns past the edge repeat the last one, and their sums are never stored.
    __device__ Loader(Shape shape, const float *A, const float *B, int top, int left)
        : a_next(A + (size_t)depth() * shape.m + min(top + line(), shape.m - 1)),
          b_next(B + (size_t)min(left + line(), shape.n - 1) * shape.k + depth()),
          steps_left(shape.k - depth())
    {
    }
    __device__ static int line()
    {
        return threadIdx.x / (DEPTH / LOADS);
    }
    __device__ static int depth()
    {
        return threadIdx.x % (DEPTH / LOADS) * LOADS;
    }
    __device__ void load(size_t m)
    {
        for (int i = 0; i < LOADS; i++) {
            a[i] = i < steps_left ? a_next[i * m] : 0;
            b[i] = i < steps_left ? b_next[i] : 0;
        }
        a_next += DEPTH * m, b_next += DEPTH, steps_left -= DEPTH;
    }
    __device__ void store(Slab &a_slab, Slab &b_slab) const
    {
        for (int i = 0; i < LOADS; i++) {
            a_slab[depth() + i][line()] = a[i];
            b_slab[depth() + i][line()] = b[i];
        }
    }
};

__global__ static void __launch_bounds__(THREADS, 2)
    multiply_tiled(Shape shape, const float *__restrict__ A, const float *__restrict__ B, float *C)
{
    // With two buffers for each matrix, one barrier for each step is enough.
    __shared__ __align__(16) Slab a_slabs[2], b_slabs[2];
    int top = blockIdx.x % tiles_in(shape.m) * TILE, left = blockIdx.x / tiles_in(shape.m) * TILE;
    int down = threadIdx.x % THREADS_ACROSS, across = threadIdx.x / THREADS_ACROSS;
    float sums[SUMS][SUMS] = {};

    Loader loader(shape, A, B, top, left);
    loader.load(shape.m);
    for (int step = 0, turn = 0; step < shape.k; step += DEPTH, turn ^= 1) {
        loader.store(a_slabs[turn], b_slabs[turn]);
        __syncthreads();
        loader.load(shape.m);
#pragma unroll
        for (int depth = 0; depth < DEPTH; depth++) {
            float a[SUMS], b[SUMS];
            read_runs(a_slabs[turn][depth], down, a);
            read_runs(b_slabs[turn][depth], across, b);
            for (int j = 0; j < SUMS; j++)
                for (int i = 0; i < SUMS; i++)
                    sums[j][i] += a[i] * b[j];
        }
    }

#pragma unroll
    for (int j = 0; j < SUMS; j++)
        for (int i = 0; i < SUMS; i++) {
            int row = top + offset_of(down, i), column = left + offset_of(across, j);
            if (row < shape.m && column < shape.n)
                C[(size_t)column * shape.m + row] = sums[j][i];
        }
}

struct Exact {
    double sum, magnitude;
};

__global__ static void multiply_exactly(Shape shape, const float *A, const float *B, Exact *C)
{
    size_t at = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t row = at % shape.m, column = at / shape.m;
    if (column >= (size_t)shape.n)
        return;
    Exact exact = {0, 0};
    for (size_t step = 0; step < (size_t)shape.k; step++) {
        double term = (double)A[step * shape.m + row] * B[column * shape.k + step];
        exact.sum += term;
        exact.magnitude += fabs(term);
    }
    C[at] = exact;
}

static void check(cublasStatus_t status, const char *call, const char *file, int line)
{
    if (status == CUBLAS_STATUS_SUCCESS)
        return;
    fprintf(stderr, "%s:%d: %s: %s\n", file, line, call, cublasGetStatusString(status));
    exit(EXIT_FAILURE);
}

static void fill_randomly(DeviceArray<float> &matrix, std::mt19937 &random)
{
    std::uniform_real_distribution<float> uniform(-1, 1);
    std::vector<float> values(matrix.count);
    for (float &value : values)
        value = uniform(random);
    CHECK(cudaMemcpy(matrix.data, values.data(), matrix.bytes(), cudaMemcpyHostToDevice));
}

static double worst_error(const std::vector<float> &product, const std::vector<Exact> &reference)
{
    double worst = 0;
    for (size_t i = 0; i < product.size(); i++) {
        double error = std::fabs(product[i] - reference[i].sum);
        if (std::isnan(error))
            return error;
        if (error > 0)
            worst = std::max(worst, error / reference[i].magnitude);
    }
    return worst;
}

// Prints a row for each method, and returns whether both were right.
static bool run_shape(Shape shape, cublasHandle_t cublas, int repeats)
{
    size_t m = shape.m, n = shape.n, k = shape.k;
    DeviceArray<float> A(m * k), B(k * n), C(m * n);
    DeviceArray<Exact> exact(m * n);
    std::mt19937 random(std::random_device{}());
    fill_randomly(A, random);
    fill_randomly(B, random);
    multiply_exactly<<<unsigned((m * n + THREADS - 1) / THREADS), THREADS>>>(shape, A.data, B.data,
                                                                             exact.data);
    CHECK(cudaGetLastError());
    std::vector<Exact> reference = exact.download();

    auto time_and_check = [&](const char *method, auto multiply) {
        CHECK(cudaMemset(C.data, 0xFF, C.bytes())); // NaN, so an unwritten element fails
        double seconds = median_seconds(repeats, multiply);
        double error = worst_error(C.download(), reference);
        printf("%7zu %7zu %7zu  %-7s %10.3f %10.1f  %8.1e  %s\n", m, n, k, method, seconds * 1e3,
               2.0 * m * n * k / seconds / 1e9, error, error <= TOLERANCE ? "ok" : "WRONG");
        return error <= TOLERANCE;
    };
    bool is_right = time_and_check("tiled", [&] {
        int blocks = tiles_in(shape.m) * tiles_in(shape.n);
        multiply_tiled<<<blocks, THREADS>>>(shape, A.data, B.data, C.data);
        CHECK(cudaGetLastError());
    });
    is_right &= time_and_check("cuBLAS", [&] {
        const float one = 1, zero = 0;
        CHECK(cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, shape.m, shape.n, shape.k, &one, A.data,
                          shape.m, B.data, shape.k, &zero, C.data, shape.m));
    });
    return is_right;
}

static std::vector<Shape> parse_shapes(char **arguments, CommonOptions &options)
{
    std::vector<int> sizes;
    const char *last = nullptr;
    while (const char *argument = *arguments++) {
        if (strncmp(argument, "--", 2) != 0)
            sizes.push_back((int)parse_number(argument, last = argument, 1, MOST_SIZE));
        else if (!options.take(argument, usage))
            refuse(argument, "no such option");
    }
    if (sizes.empty())
        return {{1, 1, 1},       {127, 129, 7},      {1, 3000, 500},     {3000, 1, 500},
                {33, 65, 20001}, {1000, 1001, 1003}, {2048, 2048, 2048}, {4096, 4096, 4096}};
    if (sizes.size() == 1)
        return {{sizes[0], sizes[0], sizes[0]}};
    if (sizes.size() != 3)
        refuse(last, "expected one size, or three: M N K");
    return {{sizes[0], sizes[1], sizes[2]}};
}

int main(int, char **argv)
{
    CommonOptions options;
    std::vector<Shape> shapes = parse_shapes(argv + 1, options);
    printf("%s\n%7s %7s %7s  %-7s %10s %10s  %8s  %s\n", open_device(options.device).name, "m", "n",
           "k", "method", "ms", "GFLOP/s", "error", "result");

    cublasHandle_t cublas;
    CHECK(cublasCreate(&cublas));
    bool is_right = true;
    for (Shape shape : shapes)
        is_right &= run_shape(shape, cublas, options.repeats);
    CHECK(cublasDestroy(cublas));
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
