#include "rules/cublas/cublas.h"

#include "base/assets.h"

// Our library keeps calls in order with child kernels by counting launches, which its header
// arranges. Returns an object that launches without that header, or NULL.
static const char *find_uncounted_launch(Plan *plan)
{
    if (!cublas_links_device_code(plan))
        return NULL;
    const char *output = cublas_try_link(plan, STRS("-cudadevrt", "none"));
    const char *launch = str_after(output, "Undefined reference to '__cudaCDP2Launch");
    const char *object = launch ? str_after(launch, " in '") : NULL;
    return object ? str_until(plan->arena, object, "'\n") : NULL;
}

static void warn_of_uncounted_launch(Plan *plan, const char *object)
{
    const char *cause = str_format(
        plan->arena,
        "%s launches kernels from device code but was compiled without cublas_device's header, so "
        "each cuBLAS call is slower, and waits only for the default stream and its handle's",
        object);
    diagnostics_add(plan->arena, &plan->diagnostics, SEVERITY_WARNING, plan->topic, cause)->fix =
        "compile its source with -D" CUBLAS_REQUEST;
}

static const char *use_our_library(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList args = cublas_toolchain_words(plan);
    strlist_extend(arena, &args,
                   STRS("-lib", "-rdc=true", "-O3", "-std=c++17",
                        str_format(arena, "-maxrregcount=%d", CUBLAS_REGISTERS)));
    if (plan->facts->sources.cublas_headers)
        strlist_extend(arena, &args, STRS("-I", plan->facts->sources.cublas_headers));
    const char *uncounted = find_uncounted_launch(plan);
    if (uncounted) {
        warn_of_uncounted_launch(plan, uncounted);
        strlist_push(arena, &args, "-DNVCCW_UNCOUNTED_LAUNCHES");
    }

    plan_use_shim(plan, "cublas_device");
    for (const Asset *asset = assets; asset->path; asset++)
        if (str_matches(asset->path, "shims/cublas_device/*.cu"))
            strlist_push(arena, &args, plan_shim_path(plan, str_after(asset->path, "shims/")));
    bool is_windows = plan->env.platform == PLATFORM_WINDOWS;
    return plan_use_product(plan, is_windows ? CUBLAS_LIBRARY ".lib" : "lib" CUBLAS_LIBRARY ".a",
                            args);
}

StrList cublas_library_words(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList words = {0};
    if (cublas_maker(plan->facts) == MAKER_NVIDIA) {
        strlist_push(arena, &words, "-lcublas_device");
    } else {
        const char *folder = path_parent(arena, plan->env.platform, use_our_library(plan));
        strlist_extend(arena, &words, STRS("-L", folder, "-l" CUBLAS_LIBRARY));
    }
    strlist_push(arena, &words, "-lcudadevrt");
    return words;
}
