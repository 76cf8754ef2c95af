#include "rules/compat/removed.h"

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    if (!plan->job.has_cuda_source)
        return;
    StrList names = STRS("saturate", "mul24", "umul24", "mulhi", "mul64hi", "float_as_int",
                         "float_as_uint", "int_as_float", "uint_as_float", "float2int",
                         "float2uint", "int2float", "uint2float", "syncthreads", "trap");
    StrList missing = {0};
    LIST_EACH (const char *, name, names)
        if (removed_await(plan, STRS("*identifier \"@\" is undefined"), STRS(*name)))
            strlist_push(arena, &missing, *name);
    if (!missing.count)
        return;
    removed_use_header(plan, "plain_names.h");
    LIST_EACH (const char *, name, missing)
        cmdline_add(arena, &plan->line, STRS(str_format(arena, "-D%s=nvccw_%s", *name, *name)));
    removed_report(plan, SEVERITY_NOTE, str_join(arena, missing, ", "),
                   "using the intrinsics that begin with __");
}

const Rule rule_plain_intrinsics = {
    {"NW510", "plain-intrinsics", "device code calls an intrinsic by a name without underscores",
     "saturate, int_as_float, mul24 and their kin were second names for __saturatef,\n"
     "__int_as_float, __mul24 and so on. nvccw adds those that a file lacks.\n"},
    STAGE_BUILD,
    apply,
};
