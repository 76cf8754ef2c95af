#include "rules/cublas/cublas.h"

// Every toolset from Visual Studio 2015 on stamps 1900.
static int stamp_of(const Compiler *compiler)
{
    return compiler->family == FAMILY_MSVC ? compiler->version.major * 100 : 0;
}

static const char *studio_of(int stamp)
{
    static const char *const years[] = {"2010", "2012", "2013", "2015 or later"};
    size_t index = (size_t)(stamp / 100 - 16);
    return index < COUNT_OF(years) ? years[index] : "of that version";
}

static bool is_overridden(const Cmdline *line)
{
    LIST_EACH (const Arg, arg, line->args)
        if (str_contains(arg->value, "_ALLOW_MSC_VER_MISMATCH"))
            return true;
    return false;
}

// A link that names the library but calls nothing in it takes no member, and works.
static bool takes_from_library(Plan *plan)
{
    if (cublas_need(plan).cause)
        return true;
    if (!cublas_links_device_code(plan) || !cublas_names_library(plan, "cublas_device"))
        return false;
    return plan->facts->sources.call.certainty == CALL_CERTAIN ||
           plan_await(plan, "*cublas_device.lib*LNK2038*_MSC_VER*") ||
           str_contains(cublas_try_link(plan, (StrList){0}), "Undefined reference to 'cublas");
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    int theirs = plan->facts->sources.library_stamp, ours = stamp_of(&plan->facts->host.current);
    if (!theirs || !ours || theirs == ours || is_overridden(&plan->line) ||
        !takes_from_library(plan))
        return;
    plan_refuse(
        plan,
        str_format(arena,
                   "device code calls cuBLAS, but the cublas_device.lib of %s is stamped "
                   "_MSC_VER=%d and this compiler stamps %d, so the link would fail with LNK2038",
                   toolkit_name(arena, &plan->facts->toolkit), theirs, ours),
        str_format(arena,
                   "use CUDA 12 or later, where nvccw supplies its own library; or rebuild "
                   "everything with Visual Studio %s; or make the call from host code",
                   studio_of(theirs)));
}

const Rule rule_cublas_stamp = {
    {"NW403", "cublas-stamp", "NVIDIA's cublas_device.lib was built by another Visual Studio",
     "Microsoft's linker refuses each member of a library whose _MSC_VER stamp differs from that of\n"
     "your objects. CUDA 9.2's is stamped 1600, for Visual Studio 2010; another toolkit's may\n"
     "differ, so nvccw reads the file. -D_ALLOW_MSC_VER_MISMATCH turns off both the linker's check\n"
     "and this one, but the library still needs its own C runtime.\n"},
    STAGE_BUILD,
    apply,
};
