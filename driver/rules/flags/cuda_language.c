// CUDA C++ in a file that nvcc gives to the host compiler: the repair, and the advice without it.
#include "rules/rule.h"

// A syntax error says nothing of CUDA, so the code that it points at must.
static bool is_about_cuda(Arena *arena, const Message *error)
{
    // Not blockDim or gridDim, which host code often has as variables of its own.
    static const char keywords[] = "threadIdx blockIdx __syncthreads __global__ __device__ "
                                   "__host__ __shared__ __constant__";
    if (message_matches(error, "*: error: expected *expression*\n*: error: expected*void*"))
        return str_matches(error->code, "*<<<*>>>*") ||
               str_contains(error->code, "__global__ void");
    if (message_matches(error, "*: error: *texture*"))
        return str_starts_with(error->code, " texture<");
    return str_matches_any(message_quoted(arena, error->text), keywords) &&
           message_matches(error, "*error*declared*\n*: error: *does not name a type*\n"
                                  "*: error: unknown type name*");
}

// -x covers every input, so it would compile C as C++, and an object as source.
static bool has_only_cxx_sources(const Plan *plan)
{
    CMDLINE_EACH (input, &plan->line, OPTION_INPUT)
        if (job_language(&plan->line, input) == LANGUAGE_NONE || str_ends_with(input->value, ".c"))
            return false;
    return plan->job.has_host_source && !cmdline_has(&plan->line, OPTION_X);
}

static void compile_as_cuda(Plan *plan, Match match)
{
    if (!is_about_cuda(plan->arena, match.message))
        return;
    cmdline_add(plan->arena, &plan->line, STRS("-x", "cu"));
    plan_repair(plan, SEVERITY_NOTE, "a C++ source has CUDA code, which needs the suffix .cu",
                "adding -x cu");
}

const Rule rule_cuda_language = {
    {"NW650", "cuda-language", "a .cpp file has kernels, and is compiled as CUDA",
     "nvcc gives a .cpp, .cc or .cxx file straight to the host compiler. If that stops at\n"
     "threadIdx, __global__ or a <<<launch>>>, nvccw runs the command again with -x cu. It\n"
     "does not when the command has its own -x, a C source or an object, since -x applies to\n"
     "every input.\n"},
    STAGE_SPELLING, // so that the rules about CUDA sources see the result
    SYMPTOMS({"*error*", .applies = has_only_cxx_sources, .handle = compile_as_cuda}),
};

static void explain_host_source(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    if (!plan->job.has_host_source || !is_about_cuda(arena, match.message))
        return;
    StrList sources = {0};
    CMDLINE_EACH (input, &plan->line, OPTION_INPUT)
        if (job_language(&plan->line, input) == LANGUAGE_HOST)
            strlist_push(arena, &sources, input->value);
    const char *place = message_place(arena, match.message, NULL);
    const Arg *forced = cmdline_last(&plan->line, OPTION_X);
    plan_refuse(
        plan,
        str_format(arena, "%s has CUDA code, but %s sends it to the host compiler alone",
                   strlist_contains(sources, place) ? place : str_join(arena, sources, " or "),
                   forced ? arg_text(arena, forced) : "its suffix"),
        "rename it to .cu, or compile it by itself with -x cu");
}

const Rule rule_host_source = {
    {"NW604", "host-source", "CUDA code is in a file that is not compiled as CUDA",
     "Only a .cu file, or any file under -x cu, can have kernels and launches; that goes for\n"
     "the headers that it includes, too. In CMake, set the file's LANGUAGE property to CUDA.\n"
     "The cuda-language rule adds -x cu where that is safe.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"*error*declared*\n"
              "*: error: *does not name a type*\n"
              "*: error: unknown type name*\n"
              "*: error: expected *",
              .handle = explain_host_source}),
};
