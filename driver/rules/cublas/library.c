#include "rules/cublas/cublas.h"

#include "base/assets.h"

// Our library keeps calls in order with child kernels by counting launches, which its header
// arranges. Returns an object that launches without that header, or NULL.
static const char *find_uncounted_launch(Plan *plan)
{
    if (!cublas_links_device_code(plan))
        return NULL;
    const Message *launch = output_find(cublas_try_link(plan, STRS("-cudadevrt", "none")),
                                        "*Undefined reference to '__cudaCDP2Launch* in '*");
    return launch ? str_until(plan->arena, str_after(launch->text, " in '"), "'") : NULL;
}

static void warn_of_uncounted_launch(Plan *plan, const char *object)
{
    const char *cause = str_format(
        plan->arena,
        "%s launches kernels from device code but was compiled without cublas_device's header, so "
        "each cuBLAS call is slower, and waits only for the default stream and its handle's",
        object);
    plan_warn(plan, cause, "compile its source with -D" CUBLAS_REQUEST);
}

// A link gets no -D, so it cannot tell whether the user's compiles overrode the STL's check.
static StrList msvc_overrides(const Plan *plan)
{
    StrList words = {0};
    if (plan->env.platform != PLATFORM_WINDOWS)
        return words;
    strlist_push(plan->arena, &words, "-D" STL_OVERRIDE);
    if (plan->facts->host.msvc.overrides_toolkit_check &&
        !cmdline_has(&plan->line, OPTION_ALLOW_UNSUPPORTED_COMPILER))
        strlist_push(plan->arena, &words, "-D__NV_NO_HOST_COMPILER_CHECK");
    return words;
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
    strlist_extend(arena, &args, msvc_overrides(plan));
    const char *uncounted = find_uncounted_launch(plan);
    if (uncounted) {
        warn_of_uncounted_launch(plan, uncounted);
        strlist_push(arena, &args, "-DNVCCW_UNCOUNTED_LAUNCHES");
    }

    plan_use_shim(plan, "cublas_device");
    Assets files = assets_at(arena, "shims/cublas_device");
    LIST_EACH (const Asset, asset, files)
        if (str_ends_with(asset->path, ".cu"))
            strlist_push(arena, &args, plan_shim_path(plan, str_after(asset->path, "shims/")));
    bool is_windows = plan->env.platform == PLATFORM_WINDOWS;
    return plan_use_library(plan, is_windows ? CUBLAS_LIBRARY ".lib" : "lib" CUBLAS_LIBRARY ".a",
                            args);
}

StrList cublas_library_words(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList words = {0};
    if (cublas_provider(plan->facts) == PROVIDER_NVIDIA) {
        strlist_push(arena, &words, "-lcublas_device");
    } else {
        const char *folder = path_parent(arena, plan->env.platform, use_our_library(plan));
        strlist_extend(arena, &words, STRS("-L", folder, "-l" CUBLAS_LIBRARY));
    }
    strlist_push(arena, &words, "-lcudadevrt");
    return words;
}
