#include "rules/cublas/cublas.h"

#include <string.h>

enum { REMOVED_IN = 10, OURS_FROM = 12, DECLARED_HOST_ONLY_FROM = 13 };

#define HOST_CALL(function) "*: error*calling a __host__ function(\"" function "*"

static bool is_before(const Facts *facts, int major)
{
    return facts->toolkit.version.major && facts->toolkit.version.major < major;
}

Maker cublas_maker(const Facts *facts)
{
    if (is_before(facts, REMOVED_IN))
        return MAKER_NVIDIA;
    return is_before(facts, OURS_FROM) ? MAKER_NOBODY : MAKER_NVCCW;
}

const char *cublas_call_text(Arena *arena, const DeviceCall *call, const char *verb)
{
    return str_format(arena, "%s:%d %s %s in device code", call->file, call->line, verb,
                      call->routine);
}

// As the user spelled it: the header adds the _v2.
static const char *routine_at(Arena *arena, const char *text)
{
    return str_replace(arena, str_until(arena, text, "\"'"), "_v2", "");
}

const char *cublas_undefined_routine(Arena *arena, const char *line)
{
    const char *symbol = str_after(line, "Undefined reference to '");
    return symbol && str_starts_with(symbol, "cublas") ? routine_at(arena, symbol) : NULL;
}

bool cublas_is_requested(Arena *arena, const Cmdline *line)
{
    LIST_EACH (const Arg, arg, line->args) {
        if (arg->option != OPTION_DEFINE_MACRO || !str_contains(arg->value, CUBLAS_REQUEST))
            continue;
        StrList macros = option_values(arena, arg->option, arg->value);
        if (strlist_contains(macros, CUBLAS_REQUEST) ||
            strlist_contains(macros, CUBLAS_REQUEST "=1"))
            return true;
    }
    return false;
}

// Older headers let device code make the call, and only ptxas or nvlink finds that nothing answers.
static bool cannot_compile_a_call(const Plan *plan)
{
    return !is_before(plan->facts, DECLARED_HOST_ONLY_FROM) ||
           (plan->job.phase >= PHASE_COMPILE && !cublas_is_relocatable(&plan->line) &&
            !cmdline_has(&plan->line, OPTION_EXTENSIBLE_WHOLE_PROGRAM));
}

static bool would_be_dropped(const Plan *plan)
{
    const DeviceCall *call = &plan->facts->sources.call;
    return call->is_dropped && !is_before(plan->facts, str_starts_with(call->routine, "cublas")
                                                           ? DECLARED_HOST_ONLY_FROM
                                                           : OURS_FROM);
}

// From: k.cu(3): error: calling a __host__ function("cublasSdot_v2") from...
static const char *front_end_cause(Arena *arena, const char *line)
{
    const char *place = str_slice(arena, line, (size_t)(strstr(line, ": error") - line));
    const char *number = strrchr(place, '(');
    DeviceCall call = {
        .routine = routine_at(arena, str_after(line, "function(\"")),
        .file = number ? str_slice(arena, place, (size_t)(number - place)) : place,
        .line = number ? version_parse(number + 1).major : 0,
    };
    return cublas_call_text(arena, &call, "calls");
}

static const char *cause_in_source(Plan *plan)
{
    Arena *arena = plan->arena;
    const DeviceCall *call = &plan->facts->sources.call;
    if ((call->certainty == CALL_CERTAIN && cannot_compile_a_call(plan)) || would_be_dropped(plan))
        return cublas_call_text(arena, call, "calls");

    const char *line = plan_await(plan, HOST_CALL("cublas"));
    if (!line && cublas_maker(plan->facts) == MAKER_NVCCW) // it left with the old device runtime
        line = plan_await(plan, HOST_CALL("cudaDeviceSynchronize\""));
    if (line)
        return front_end_cause(arena, line);

    line = plan_await(plan, "*Unresolved extern function 'cublas*");
    if (line && call->certainty >= CALL_LIKELY)
        return cublas_call_text(arena, call, "calls");
    return line ? str_format(arena, "device code calls %s",
                             routine_at(arena, str_after(line, "function '")))
                : NULL;
}

static const char *cause_in_link(Plan *plan)
{
    Arena *arena = plan->arena;
    const char *line = plan_await(plan, "*Undefined reference to 'cublas*");
    const DeviceCall *call = &plan->facts->sources.call;
    if (line && call->certainty >= CALL_LIKELY)
        return cublas_call_text(arena, call, "calls");
    if (line)
        return str_format(arena, "device code calls %s", cublas_undefined_routine(arena, line));
    return plan_await(plan, "*Undefined reference to 'nvccw_*")
               ? "device code was compiled for nvccw's cublas_device"
               : NULL;
}

CublasNeed cublas_need(Plan *plan)
{
    const Job *job = &plan->job;
    if (job->phase < PHASE_DEVICE_CODE || cmdline_has(&plan->line, OPTION_CLEAN_TARGETS))
        return (CublasNeed){0};
    if (job->has_cuda_source && cublas_is_requested(plan->arena, &plan->line))
        return (CublasNeed){"the line defines " CUBLAS_REQUEST, true, true};
    const char *cause = job->has_cuda_source ? cause_in_source(plan) : NULL;
    if (cause)
        return (CublasNeed){cause, .is_in_source = true};
    return (CublasNeed){.cause = cublas_links_device_code(plan) ? cause_in_link(plan) : NULL};
}
