#include "rules/host/host.h"

#include "toolchain/pairing.h"

enum { CANDIDATES_PER_LINE = 3 };

// The flag does no more than define a macro, and users also fake the version by hand.
static bool overrides_check(const Arg *arg)
{
    if (arg->option == OPTION_ALLOW_UNSUPPORTED_COMPILER)
        return true;
    return (arg->option == OPTION_DEFINE_MACRO || arg->option == OPTION_COMPILER_OPTIONS) &&
           (str_contains(arg->value, "__NV_NO_HOST_COMPILER_CHECK") ||
            str_contains(arg->value, "__GNUC__=") || str_contains(arg->value, "__clang_major__="));
}

bool host_is_unsupported(const Plan *plan)
{
    const Compiler *current = &plan->facts->host.current;
    if (current->verdict != VERDICT_REJECTED || current->family == FAMILY_MSVC)
        return false;
    LIST_EACH (const Arg, arg, plan->line.args)
        if (overrides_check(arg))
            return false;
    return true;
}

static Need need_of(const Plan *plan)
{
    return (Need){&plan->facts->host.current, plan->job.dialect};
}

const Compiler *host_replacement(Plan *plan)
{
    return pairing_choose(plan->arena, need_of(plan), plan->facts->host.candidates);
}

Diagnostic *host_replace(Plan *plan, const Compiler *compiler, const char *cause)
{
    Arena *arena = plan->arena;
    plan_set_ccbin(plan, compiler->path);
    // CMake links mixed targets with its C++ compiler, which then meets both C libraries.
    bool is_alike = pairing_shares_sysroot(&plan->facts->host.current, compiler);
    return plan_repair(plan, is_alike ? SEVERITY_NOTE : SEVERITY_WARNING, cause,
                       str_format(arena, "using %s%s", compiler_name(arena, compiler),
                                  is_alike ? "" : ", from another sysroot"));
}

const char *host_description(Plan *plan)
{
    const Compiler *current = &plan->facts->host.current;
    return str_format(plan->arena, "%s, from %s", compiler_name(plan->arena, current),
                      current->found_by);
}

void host_list_candidates(Plan *plan, StrList *details)
{
    Arena *arena = plan->arena;
    Compilers candidates = plan->facts->host.candidates;
    StrList row = {0};
    for (size_t i = 0; i < candidates.count; i++) {
        const Compiler *candidate = &candidates.items[i];
        const char *objection = pairing_objection(arena, need_of(plan), candidate);
        strlist_push(arena, &row,
                     str_format(arena, "%s: %s", compiler_name(arena, candidate),
                                objection ? objection : "fits"));
        if (row.count == CANDIDATES_PER_LINE || i + 1 == candidates.count) {
            strlist_push(arena, details, str_format(arena, "tried %s", str_join(arena, row, "; ")));
            row.count = 0;
        }
    }
    if (!candidates.count)
        strlist_push(arena, details, "no other g++ or clang++ is on PATH or in the usual folders");
}
