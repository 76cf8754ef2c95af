// For a host function that a __host__ __device__ one calls, nvcc only warns, and leaves the call
// out of the device code. It warns whether or not a kernel gets there, and -w silences it.
#include "rules/cublas/cublas.h"

#include "cmdline/gencode.h"

#define HEADER "cublas_device/trial.h"
#define WARNING(function) "*: warning*calling a __host__ function('" function "*"

bool cublas_warns_of_dropped_call(const Message *message)
{
    return message_matches(message, WARNING("cublas") "\n" WARNING("cudaDeviceSynchronize'"));
}

static bool scan_has_seen_one(const Plan *plan)
{
    const DeviceCall *call = &plan->facts->sources.call;
    return call->is_dropped && facts_release(plan->facts, str_starts_with(call->routine, "cublas")
                                                              ? RELEASE_CUBLAS_IS_HOST_ONLY
                                                              : RELEASE_HAS_NEW_DEVICE_RUNTIME);
}

static int newest_target(const Plan *plan)
{
    int newest = 0;
    Gencodes gencodes = gencodes_of(plan->arena, &plan->line);
    LIST_EACH (const Gencode, gencode, gencodes)
        newest = gencode->arch.number > newest ? gencode->arch.number : newest;
    return newest;
}

// With -ewp, nvcc removes all that no kernel reaches, and still allows launches and externs.
static Output ptx_with_calls(Plan *plan, const Arg *source)
{
    Arena *arena = plan->arena;
    StrList words = cublas_tool_words(plan);
    strlist_extend(arena, &words, STRS("-include", plan_shim_path(plan, HEADER)));
    LIST_EACH (const Arg, arg, plan->line.args)
        for (size_t i = 0; options[arg->option].affects_parsing && i < arg->word_count; i++)
            strlist_push(arena, &words, arg->words[i].text);
    if (newest_target(plan))
        strlist_push(arena, &words, str_format(arena, "-arch=compute_%d", newest_target(plan)));
    strlist_extend(arena, &words, STRS("-w", "-ewp", "-ptx", source->value, "-o", "-"));
    return plan_try(plan, words, HEADER);
}

// The warning about a routine that the PTX refers to, or else the scan's call.
static const char *reached_call(const Plan *plan, Output ptx)
{
    Arena *arena = plan->arena;
    LIST_EACH (const Message, warning, plan->output) {
        if (!cublas_warns_of_dropped_call(warning))
            continue;
        const char *name = message_quoted(arena, str_after(warning->text, "function("));
        if (output_find(ptx, str_format(arena, "*.extern .func*%s", name)))
            return cublas_front_end_cause(arena, warning);
    }
    bool has_call = output_find(ptx, "*.extern .func* cublas*\n"
                                     "*.extern .func* nvccw_cudaDeviceSynchronize*") != NULL;
    return has_call && scan_has_seen_one(plan)
               ? cublas_call_text(arena, &plan->facts->sources.call, "calls")
               : NULL;
}

const char *cublas_dropped_call(Plan *plan)
{
    bool is_suspected = scan_has_seen_one(plan);
    LIST_EACH (const Message, message, plan->output)
        is_suspected |= cublas_warns_of_dropped_call(message);
    CMDLINE_EACH (input, &plan->line, OPTION_INPUT) {
        if (!is_suspected || job_language(&plan->line, input) != LANGUAGE_CUDA)
            continue;
        Output ptx = ptx_with_calls(plan, input);
        const char *cause = reached_call(plan, ptx);
        if (!output_find(ptx, ".target *") && scan_has_seen_one(plan)) // nvcc gave no answer
            cause = cublas_call_text(plan->arena, &plan->facts->sources.call, "calls");
        if (cause) {
            plan->is_certain = true;
            return cause;
        }
    }
    return NULL;
}
