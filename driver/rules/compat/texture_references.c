#include "rules/compat/removed.h"

// Apart, since a project that uses one of these names as a template may use the other for a
// variable.
static void restore(Plan *plan, const char *kind, StrList names)
{
    Arena *arena = plan->arena;
    if (!removed_await(plan, STRS("*: @ is not a template*"), STRS(kind)) &&
        !removed_await(plan, STRS("*identifier \"@*\" is undefined*"), names))
        return;
    removed_use_header(plan, str_format(arena, "%s.h", kind));
    removed_report(plan, SEVERITY_NOTE, str_format(arena, "%s references", kind), "adding them");
}

static void apply(Plan *plan)
{
    if (!plan->job.has_cuda_source)
        return;
    restore(plan, "texture", STRS("textureReference", "cudaBindTexture", "cudaUnbindTexture"));
    restore(plan, "surface", STRS("surfaceReference", "cudaBindSurface"));
}

const Rule rule_texture_references = {
    {"NW504", "texture-references", "the code uses texture or surface references",
     "CUDA 12 removed texture<>, surface<> and the calls that bind them. nvccw adds them to a .cu\n"
     "file that fails without them. They bind through the driver, which still has references, so\n"
     "they keep their meaning. New code should use texture and surface objects.\n"},
    STAGE_BUILD,
    apply,
};
