#include "rules/cublas/cublas.h"

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    if (!strlist_contains(plan->shims, "cublas_device"))
        return;
    StrList missing = {0};
    LIST_EACH (const char *, line, plan->failure.lines) {
        const char *routine = cublas_undefined_routine(arena, *line);
        if (routine && !strlist_contains(missing, routine))
            strlist_push(arena, &missing, routine);
    }
    if (missing.count)
        plan_refuse(
            plan,
            str_format(arena, "device code calls %s, which nvccw's cublas_device lacks",
                       str_join(arena, missing, ", ")),
            "make that call from host code, or use a routine that device-routines.md lists");
}

const Rule rule_cublas_routine = {
    {"NW405", "cublas-routine", "device code calls a routine that nvccw's cublas_device lacks",
     "The library has the routines that kernels are known to call, and not all of cuBLAS. Host code\n"
     "can still call any of them.\n"},
    STAGE_FAILURE,
    apply,
};
