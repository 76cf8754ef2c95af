// CUDA C++ in a file that nvcc gives to the host compiler: the repair, and the advice without it.
#include "rules/failures/failure.h"

// Not blockDim or gridDim, which host code often has as variables of its own.
static bool is_cuda_word(const char *name)
{
    return failure_fits(name, STRS("threadIdx", "blockIdx", "__syncthreads", "__global__",
                                   "__device__", "__host__", "__shared__", "__constant__"));
}

// `echoes` holds the source that the compiler showed with its error.
static bool shows_cuda(Arena *arena, const char *error, StrList echoes)
{
    if (failure_fits(error, STRS("*: error: expected *expression*", "*: error: expected*void*")))
        return failure_find(echoes, STRS("*<<<*>>>*", "*__global__ void*")) != NULL;
    if (str_matches(error, "*: error: *texture*"))
        return failure_find(echoes, STRS("*| texture<*", "texture<*")) != NULL;
    return is_cuda_word(failure_quoted(arena, error)) &&
           failure_fits(error, STRS("*error*declared*", "*: error: *does not name a type*",
                                    "*: error: unknown type name*"));
}

void explain_host_source(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    StrList sources = {0};
    LIST_EACH (const Arg, arg, plan->line.args)
        if (failure_language(plan, arg) == LANGUAGE_HOST)
            strlist_push(arena, &sources, arg->value);
    if (!sources.count || !shows_cuda(arena, clue.text, clue.sequel))
        return;
    const char *source = str_join(arena, sources, " or ");
    LIST_EACH (const char *, each, sources)
        if (str_starts_with(clue.text, *each))
            source = *each;
    const Arg *forced = cmdline_last(&plan->line, OPTION_X);
    plan_refuse(plan,
                str_format(arena, "%s has CUDA code, but %s sends it to the host compiler alone",
                           source, forced ? arg_text(arena, forced) : "its suffix"),
                "rename it to .cu, or compile it by itself with -x cu");
}

// -x covers every input, and would make C into C++ and objects into nonsense.
static bool has_only_cxx_sources(const Plan *plan)
{
    LIST_EACH (const Arg, arg, plan->line.args)
        if (arg->kind == ARG_INPUT &&
            (failure_language(plan, arg) == LANGUAGE_NONE || str_ends_with(arg->value, ".c")))
            return false;
    return plan->job.has_host_source;
}

static void apply(Plan *plan)
{
    if (cmdline_has(&plan->line, OPTION_X) || !has_only_cxx_sources(plan))
        return;
    StrList symptoms =
        STRS("*error*threadIdx*", "*error*blockIdx*", "*error*__syncthreads*", "*error*__global__*",
             "*: error: expected *expression*", "*<<<*>>>*", "*: error: *texture*", "*texture<*");
    LIST_EACH (const char *, symptom, symptoms)
        plan_await(plan, *symptom);
    LIST_EACH (const char *, line, plan->evidence) {
        if (!shows_cuda(plan->arena, *line, plan->evidence))
            continue;
        cmdline_add(plan->arena, &plan->line, STRS("-x", "cu"));
        plan_repair(plan, SEVERITY_NOTE, "a C++ source has CUDA code, which needs the suffix .cu",
                    "adding -x cu");
        return;
    }
}

const Rule rule_cuda_language = {
    {"NW650", "cuda-language", "a .cpp file has kernels, and is compiled as CUDA",
     "nvcc gives a .cpp, .cc or .cxx file straight to the host compiler. If that stops at\n"
     "threadIdx, __global__ or a <<<launch>>>, nvccw runs the command again with -x cu. It\n"
     "does not when the line has its own -x, a C source or an object, since -x applies to\n"
     "every input.\n"},
    STAGE_SPELLING, // so that the rules about CUDA sources see the result
    apply,
};
