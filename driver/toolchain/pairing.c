#include "toolchain/pairing.h"

const char *pairing_objection(Arena *arena, Need need, const Compiler *candidate)
{
    static const char *const objections[] = {
        [VERDICT_UNKNOWN] = "does not work",
        [VERDICT_REJECTED] = "unsupported",
        [VERDICT_NO_CXX] = "has no C++",
        [VERDICT_ABSENT] = "not found",
    };
    const Compiler *original = need.original;
    if (candidate->verdict != VERDICT_ACCEPTED)
        return objections[candidate->verdict];
    if (!candidate->processor || !original->processor)
        return "its target cannot be compared";
    if (!str_equal(candidate->processor, original->processor))
        return str_format(arena, "builds for %s", candidate->processor);
    if (candidate->targets_linux != original->targets_linux)
        return "builds for another system";
    if (candidate->version.major < compiler_first_with_dialect(candidate->family, need.dialect))
        return str_format(arena, "too old for C++%02d", need.dialect % 100);
    return NULL;
}

bool pairing_shares_sysroot(const Compiler *a, const Compiler *b)
{
    return !a->libc_headers || !b->libc_headers || str_equal(a->libc_headers, b->libc_headers);
}

static int likeness(const Compiler *original, const Compiler *candidate)
{
    return 2 * (candidate->family == original->family) +
           pairing_shares_sysroot(original, candidate);
}

static bool is_better(const Compiler *original, const Compiler *candidate, const Compiler *best)
{
    if (best->is_preferred || candidate->is_preferred)
        return !best->is_preferred;
    int lead = likeness(original, candidate) - likeness(original, best);
    return lead ? lead > 0 : version_compare(candidate->version, best->version) > 0;
}

const Compiler *pairing_choose(Arena *arena, Need need, Compilers candidates)
{
    const Compiler *best = NULL;
    LIST_EACH (const Compiler, candidate, candidates)
        if (!pairing_objection(arena, need, candidate) &&
            (!best || is_better(need.original, candidate, best)))
            best = candidate;
    return best;
}
