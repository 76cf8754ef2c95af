#include "rules/compat/removed.h"

static const char *await_member(Plan *plan, const char *library, StrList names)
{
    Arena *arena = plan->arena;
    const char *complaint = str_format(arena, "*namespace \"%s\" has no member *\"@\"*", library);
    const char *name = removed_await(plan, STRS(complaint), names);
    return name ? str_format(arena, "%s::%s", library, name) : NULL;
}

static void restore_thrust(Plan *plan)
{
    const char *removed = await_member(
        plan, "thrust", STRS("unary_function", "binary_function", "identity", "not1", "not2"));
    // The front end does not say which name it took for a namespace, but echoes the line.
    if (!removed && plan_await(plan, "*thrust::*experimental::normal_distribution*"))
        removed = "thrust::random::experimental";
    const char *unseen = await_member(
        plan, "thrust",
        STRS("sort", "sort_by_key", "stable_sort", "stable_sort_by_key", "sequence", "count",
             "count_if", "copy_if", "remove", "remove_if", "unique", "unique_by_key", "gather",
             "min_element", "max_element", "minmax_element", "lower_bound", "upper_bound",
             "transform_reduce", "host_vector", "device_vector", "device_ptr", "device_malloc",
             "device_free", "device_malloc_allocator", "constant_iterator",
             "make_constant_iterator", "device", "host"));
    if (removed || unseen)
        removed_use_header(plan, "thrust.h");
    if (removed)
        removed_report(plan, SEVERITY_NOTE, removed, "adding Thrust's removed names");
    else if (unseen)
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(plan->arena, "the code uses %s without its header", unseen),
                    "including Thrust's common headers");
}

static void restore_cub(Plan *plan)
{
    const char *removed =
        await_member(plan, "cub",
                     STRS("Sum", "Max", "Min", "Equality", "Inequality", "ConstantInputIterator",
                          "CountingInputIterator", "TransformInputIterator"));
    if (!removed || plan->facts->toolkit.version.major < 13)
        return;
    removed_use_header(plan, "cub.h");
    removed_report(plan, SEVERITY_NOTE, removed, "adding CUB's removed operators and iterators");
}

static void apply(Plan *plan)
{
    if (!plan->job.has_cuda_source)
        return;
    restore_thrust(plan);
    restore_cub(plan);
}

const Rule rule_old_thrust = {
    {"NW511", "old-thrust", "the code was written for an older Thrust or CUB",
     "CUDA 13 removed thrust::unary_function, thrust::identity, cub::Sum and others, and Thrust's\n"
     "headers include fewer of one another than they did. nvccw adds the common names and\n"
     "headers to a .cu file that fails without them.\n"},
    STAGE_BUILD,
    apply,
};
