// What a command of gcc's own lacks to use the toolkit. nvcc would have added each of these.
#include "rules/old_api/old_api.h"

static void add_headers(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const char *folder = old_api_include_folder(plan);
    if (!folder || !plan_guess(plan, match.message))
        return;
    cmdline_add(arena, &plan->line,
                STRS("-isystem", folder, "-isystem", str_format(arena, "%s/cccl", folder)));
    plan_repair(plan, SEVERITY_NOTE, "the host compiler does not find the toolkit's headers",
                str_format(arena, "using those of %s", plan_toolkit(plan)));
}

static void add_libraries(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const char *headers = old_api_include_folder(plan);
    if (!headers || !plan_guess(plan, match.message))
        return;
    const char *top = path_parent(arena, PLATFORM_POSIX, headers);
    const char *folder =
        str_format(arena, "%s/%s", top, str_contains(top, "/targets/") ? "lib" : "lib64");
    // The stubs are for the link alone: the driver supplies those libraries.
    cmdline_add(arena, &plan->line,
                STRS("-L", folder, "-L", str_format(arena, "%s/stubs", folder), "-Xlinker",
                     "-rpath", "-Xlinker", folder));
    plan_repair(plan, SEVERITY_NOTE, "the linker does not find the toolkit's libraries",
                str_format(arena, "using those of %s", plan_toolkit(plan)));
}

// Old builds relied on another library to bring the runtime in.
static void add_runtime(Plan *plan, Match match)
{
    size_t before = plan->diagnostics.count;
    add_libraries(plan, match);
    if (plan->diagnostics.count == before)
        return;
    cmdline_add(plan->arena, &plan->line, STRS("-lcudart"));
    plan->diagnostics.items[before].cause = "the link lacks the CUDA runtime";
}

static void add_empty_cublas_device(Plan *plan, Match match)
{
    (void)match;
    cmdline_add(plan->arena, &plan->line, STRS("-L", plan_use_shim(plan, "compat/root/lib")));
    plan_repair(plan, SEVERITY_NOTE,
                str_format(plan->arena, "%s has no cublas_device", plan_toolkit(plan)),
                "linking an empty one, since nvccw puts its own in the objects")
        ->permanent_fix = "remove -lcublas_device";
}

#define NO_LIBRARY "*ld*: *find *-l@*"

const Rule rule_toolkit_paths = {
    {"NW114", "toolkit-paths", "gcc's -I or -L does not lead to the toolkit",
     "Old builds name folders that are gone, such as /usr/local/cuda-8.0/include, or that have moved:\n"
     "Thrust and CUB are in include/cccl from CUDA 13. Under `nvccw run`, a gcc command that fails\n"
     "for one of the toolkit's headers or libraries gets the right folders.\n"},
    STAGE_HOST,
    SYMPTOMS(
        {"*fatal error: @*: No such file*\n*fatal error: '@*' file not found",
         "cuda cublas cufft curand cusparse cusolver cuComplex cufile cupti npp nvJitLink nvjpeg nvml.h nvrtc nvtx3/ thrust/ cub/ vector_types.h "
         "vector_functions.h driver_types.h builtin_types.h device_launch_parameters.h",
         .handle = add_headers},
        {"*undefined reference to '@'*",
         "cudaMalloc cudaSetDevice cudaGetDeviceCount __cudaRegisterFatBinary",
         .handle = add_runtime},
        {NO_LIBRARY, "cublas_device", .handle = add_empty_cublas_device},
        {NO_LIBRARY,
         "cuda cublas: cublas_s cublasLt cufft curand cusparse cusolver cufile culibos cupti npp nvJitLink nvjpeg nvrtc nvidia-ml",
         .handle = add_libraries}),
};

static void add_cxx_runtime(Plan *plan, Match match)
{
    if (!plan_guess(plan, match.message))
        return;
    cmdline_add(plan->arena, &plan->line, STRS("-lstdc++", "-lm"));
    plan_repair(plan, SEVERITY_NOTE, "the objects need the C++ runtime, which gcc does not link",
                "adding -lstdc++ -lm");
}

const Rule rule_host_link_runtime = {
    {"NW115", "host-link-runtime", "a gcc link of CUDA objects lacks the C++ runtime",
     "CUDA sources are C++, and today's toolkits guard a static in each kernel launch with\n"
     "__cxa_guard_acquire. Under `nvccw run`, a link that fails for that gets -lstdc++.\n"},
    STAGE_HOST,
    SYMPTOMS({"*undefined reference to *'@*\n*undefined symbol: @*",
              "__cxa_guard_ __gxx_personality_v0 _ZNSt std:: operator", .handle = add_cxx_runtime}),
};
