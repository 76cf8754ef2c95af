#include "rules/windows/studio.h"

#include "cmdline/cl_flags.h"

// A header that comes ahead of the STL may lift its check.
static bool may_be_lifted_unseen(Plan *plan)
{
    return !plan->facts->host.current.is_out_of_range &&
           cl_flags_have(plan->arena, cl_flags_of(plan->arena, &plan->line), &plan->env, "/FI*");
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    const Compiler *current = &host->current, *choice = host->msvc.choice;
    if (host->msvc.fault != MSVC_UNSUPPORTED ||
        (may_be_lifted_unseen(plan) && !plan_await(plan, "*STL1002*")))
        return;
    const char *toolkit = toolkit_name(arena, &plan->facts->toolkit);
    const char *cause =
        current->is_out_of_range
            ? str_format(arena, "%s does not support %s", toolkit, studio_current(plan))
            : str_format(arena, "%s is too old for the STL (STL1002) of %s", toolkit,
                         studio_current(plan));
    // A linker reads the objects of older toolsets, but not always those of newer ones.
    bool is_newer = choice && version_compare(choice->version, current->version) > 0;
    studio_replace(plan, is_newer ? SEVERITY_WARNING : SEVERITY_NOTE, cause);
}

const Rule rule_msvc_version = {
    {"NW301", "msvc-version", "the toolkit and Visual Studio's compiler do not go together",
     "The toolkit's host_config.h refuses compilers that it does not know, and Microsoft's STL\n"
     "refuses old toolkits with STL1002. nvccw reads both headers, and takes the newest installed\n"
     "toolset that passes; the host_compiler setting, such as 14.29, comes first.\n"
     "\n"
     "It swaps only among Visual Studio 2015 and later, whose objects link with each other, and\n"
     "never under /GL. -allow-unsupported-compiler keeps your compiler.\n"},
    STAGE_BUILD,
    apply,
};
