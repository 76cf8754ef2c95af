// Measures copies to, from and within a GPU, and checks every byte that arrives.
#include "sample.h"

#include <cstdint>

static const char usage[] =
    "usage: bandwidthTest [OPTION]...\n"
    "  --direction=D    to, from or within the device, or all (all)\n"
    "  --memory=M       pinned or pageable host memory, or all (all)\n"
    "  --min=BYTES      the first size; K, M and G are powers of 1024 (4K)\n"
    "  --max=BYTES      the last size (256M)\n"
    "  --factor=N       each size is N times the one before (4)\n"
    "  --csv            print CSV instead of a table\n";

enum class Memory { PINNED, PAGEABLE, DEVICE };

struct Route {
    const char *direction, *memory;
    Memory source, target;
};

static const Route routes[] = {
    {"to", "pinned", Memory::PINNED, Memory::DEVICE},
    {"to", "pageable", Memory::PAGEABLE, Memory::DEVICE},
    {"from", "pinned", Memory::DEVICE, Memory::PINNED},
    {"from", "pageable", Memory::DEVICE, Memory::PAGEABLE},
    {"within", "device", Memory::DEVICE, Memory::DEVICE},
};

struct Options : CommonOptions {
    const char *direction = "all", *memory = "all";
    size_t min = 4 << 10, max = 256 << 20, factor = 4;
    bool csv = false;
};

static void *allocate_pageable(size_t bytes)
{
    void *data = malloc(bytes);
    if (!data) {
        fprintf(stderr, "error: cannot allocate %zu bytes of host memory\n", bytes);
        exit(EXIT_FAILURE);
    }
    return data;
}

struct Buffer {
    Memory memory;
    void *data;

    Buffer(Memory memory, size_t bytes) : memory(memory)
    {
        if (memory == Memory::PAGEABLE)
            data = allocate_pageable(bytes);
        else
            CHECK(memory == Memory::PINNED ? cudaMallocHost(&data, bytes)
                                           : cudaMalloc(&data, bytes));
    }
    Buffer(const Buffer &) = delete;
    ~Buffer()
    {
        if (memory == Memory::PAGEABLE)
            free(data);
        else
            CHECK(memory == Memory::PINNED ? cudaFreeHost(data) : cudaFree(data));
    }
};

// Never zero, which is what the target holds before the copy.
static unsigned char pattern_at(size_t index)
{
    return (unsigned char)(index * UINT64_C(0x9E3779B97F4A7C15) >> 56 | 1);
}

struct Result {
    double seconds;
    bool is_intact;
};

static Result measure(const Route &route, size_t bytes, int repeats)
{
    Buffer source(route.source, bytes), target(route.target, bytes);
    Buffer scratch(Memory::PAGEABLE, bytes);
    unsigned char *seen = (unsigned char *)scratch.data;
    for (size_t i = 0; i < bytes; i++)
        seen[i] = pattern_at(i);
    CHECK(cudaMemcpy(source.data, seen, bytes, cudaMemcpyDefault));
    memset(seen, 0, bytes);
    CHECK(cudaMemcpy(target.data, seen, bytes, cudaMemcpyDefault));

    double seconds = median_seconds(repeats, [&] {
        CHECK(cudaMemcpyAsync(target.data, source.data, bytes, cudaMemcpyDefault));
    });

    CHECK(cudaMemcpy(seen, target.data, bytes, cudaMemcpyDefault));
    size_t right = 0;
    while (right < bytes && seen[right] == pattern_at(right))
        right++;
    return {seconds, right == bytes};
}

static bool selects(const char *choice, const char *name)
{
    return strcmp(choice, "all") == 0 || strcmp(choice, name) == 0;
}

static Options parse_options(char **arguments)
{
    Options options;
    while (const char *argument = *arguments++) {
        const char *value;
        if (strcmp(argument, "--csv") == 0) {
            options.csv = true;
        } else if ((value = value_of(argument, "--direction"))) {
            if (!selects(value, "to") && !selects(value, "from") && !selects(value, "within"))
                refuse(argument, "expected to, from, within or all");
            options.direction = value;
        } else if ((value = value_of(argument, "--memory"))) {
            if (!selects(value, "pinned") && !selects(value, "pageable"))
                refuse(argument, "expected pinned, pageable or all");
            options.memory = value;
        } else if ((value = value_of(argument, "--min"))) {
            options.min = parse_number(argument, value, 1, 1LL << 40);
        } else if ((value = value_of(argument, "--max"))) {
            options.max = parse_number(argument, value, 1, 1LL << 40);
        } else if ((value = value_of(argument, "--factor"))) {
            options.factor = parse_number(argument, value, 2, 1 << 20);
        } else if (!options.take(argument, usage)) {
            refuse(argument, "no such option");
        }
    }
    if (options.min > options.max)
        refuse("--min", "must not be more than --max");
    return options;
}

// Prints a row for each size, and returns whether all the data arrived.
static bool run_route(const Route &route, const Options &options)
{
    bool is_intact = true;
    for (size_t bytes = options.min;; bytes = std::min(bytes * options.factor, options.max)) {
        Result result = measure(route, bytes, options.repeats);
        printf(options.csv ? "%s,%s,%zu,%.2f,%.3f,%s\n" : "%-9s  %-8s  %12zu  %12.2f  %9.3f  %s\n",
               route.direction, route.memory, bytes, result.seconds * 1e6,
               bytes / result.seconds / 1e9, result.is_intact ? "ok" : "WRONG");
        is_intact &= result.is_intact;
        if (bytes == options.max)
            return is_intact;
    }
}

int main(int, char **argv)
{
    Options options = parse_options(argv + 1);
    cudaDeviceProp device = open_device(options.device);
    if (options.csv)
        puts("direction,memory,bytes,microseconds,gigabytes_per_second,data");
    else
        printf("%s\n%-9s  %-8s  %12s  %12s  %9s  %s\n", device.name, "direction", "memory", "bytes",
               "microseconds", "GB/s", "data");

    bool is_intact = true;
    for (const Route &route : routes)
        if (selects(options.direction, route.direction) &&
            (route.source == route.target || selects(options.memory, route.memory)))
            is_intact &= run_route(route, options);
    return is_intact ? EXIT_SUCCESS : EXIT_FAILURE;
}
