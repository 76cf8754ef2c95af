#include "toolchain/msvc.h"

#include "toolchain/gate.h"

enum { FIRST_COMPATIBLE = 1900 }; // objects of 2015 and later link with each other

bool msvc_toolkit_stops(Arena *arena, const char *host_config, int number)
{
    const char *version = str_format(arena, "_MSC_VER=%d", number);
    return gate_stops(arena, host_config, "Microsoft", STRS("_WIN32", "__CUDACC__", version));
}

Version msvc_stl_demand(Arena *arena, const char *yvals_core, Version cuda)
{
    StrList macros = STRS("__CUDACC__", str_format(arena, "__CUDACC_VER_MAJOR__=%d", cuda.major),
                          str_format(arena, "__CUDACC_VER_MINOR__=%d", cuda.minor),
                          str_format(arena, "__CUDACC_VER_BUILD__=%d", cuda.patch));
    if (!gate_stops(arena, yvals_core, "STL1002", macros))
        return (Version){0};
    return version_parse(str_after(yvals_core, "expected CUDA "));
}

MsvcFault msvc_fault(const Compiler *current, bool is_named, MsvcNeed need)
{
    if (current->verdict == VERDICT_ABSENT)
        return is_named ? MSVC_STALE : MSVC_ABSENT;
    if (current->verdict == VERDICT_REJECTED && need.is_checked)
        return MSVC_UNSUPPORTED;
    if (current->processor && !str_equal(current->processor, need.processor))
        return MSVC_WRONG_TARGET;
    return MSVC_SOUND;
}

static bool is_same_folder(const char *a, const char *b)
{
    return a && b && str_equal_ignoring_case(a, b);
}

const char *msvc_objection(Arena *arena, const Compiler *current, MsvcNeed need,
                           const Compiler *candidate)
{
    int from = toolset_number(current->version), to = toolset_number(candidate->version);
    if (candidate->verdict == VERDICT_ABSENT)
        return "not found";
    if (candidate->family != FAMILY_MSVC || !candidate->processor)
        return "not part of a Visual Studio";
    if (candidate->verdict == VERDICT_REJECTED && need.is_checked)
        return candidate->complaint;
    if (!str_equal(candidate->processor, need.processor))
        return str_format(arena, "builds for %s", candidate->toolset.target);
    if (is_same_folder(current->toolset.home, candidate->toolset.home))
        return NULL;
    if (from && from != to && (from < FIRST_COMPATIBLE || to < FIRST_COMPATIBLE))
        return str_format(arena, "supported, but its objects do not link with those of %d",
                          toolset_year(from));
    if (need.is_whole_program && current->verdict != VERDICT_ABSENT)
        return "supported, but /GL objects need the linker of their own toolset";
    if (need.dialect >= 2020 && toolset_year(to) < 2022)
        return str_format(arena, "too old for C++%d", need.dialect % 100);
    return NULL;
}

// Each merit outweighs all those after it.
static int merit(const Compiler *current, MsvcNeed need, const Compiler *candidate)
{
    int from = toolset_number(current->version), to = toolset_number(candidate->version);
    bool is_gone = current->verdict == VERDICT_ABSENT;
    const bool merits[] = {
        is_same_folder(current->toolset.home, candidate->toolset.home),
        candidate->is_preferred,
        candidate->verdict == VERDICT_ACCEPTED,
        !need.newest_known || to <= need.newest_known, // a patched header takes anything
        is_gone && str_equal(candidate->found_by, "PATH"),
        is_gone && from && toolset_year(from) == toolset_year(to),
        is_gone && is_same_folder(current->toolset.studio, candidate->toolset.studio),
    };
    int sum = 0;
    for (size_t i = 0; i < COUNT_OF(merits); i++)
        sum = 2 * sum + merits[i];
    return sum;
}

const Compiler *msvc_choose(Arena *arena, const Compiler *current, MsvcNeed need,
                            Compilers candidates)
{
    const Compiler *best = NULL;
    LIST_EACH (const Compiler, candidate, candidates) {
        if (msvc_objection(arena, current, need, candidate))
            continue;
        int lead = best ? merit(current, need, candidate) - merit(current, need, best) : 1;
        if (lead > 0 || (lead == 0 && version_compare(candidate->version, best->version) > 0))
            best = candidate;
    }
    return best;
}
