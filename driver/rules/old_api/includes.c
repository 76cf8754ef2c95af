// Headers of the standard library and of CCCL that other headers no longer include by themselves.
#include "rules/old_api/old_api.h"

static bool has_no_c_source(const Plan *plan)
{
    CMDLINE_EACH (input, &plan->line, OPTION_INPUT)
        if (str_ends_with(input->value, ".c"))
            return false;
    return true;
}

static void include_header(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const char *header = match.symptom->header;
    if (plan->job.is_feature_probe || !plan_guess(plan, match.message))
        return;
    int line;
    const char *file = message_place(arena, match.message, &line);
    cmdline_add(arena, &plan->line, STRS("-include", header));
    // A source may set a library up with macros, such as THRUST_DEVICE_SYSTEM or _GLIBCXX_DEBUG.
    // nvcc itself includes the standard libraries ahead of a CUDA source.
    bool may_miss_macros =
        str_contains(header, "/") || (plan->job.has_host_source && !str_ends_with(header, ".h"));
    plan_repair(plan, may_miss_macros ? SEVERITY_WARNING : SEVERITY_NOTE,
                match.symptom->cause
                    ? match.symptom->cause
                    : str_format(arena, "the code uses %s without its header",
                                 str_summarize(arena, symptom_names(plan, match.symptom))),
                str_format(arena, "including <%s>%s", header,
                           may_miss_macros
                               ? " ahead of the source, so its macros cannot configure that library"
                               : ""))
        ->permanent_fix = str_format(arena, "add #include <%s> to %s", header,
                                     match.symptom->cause ? "the top of the source" : file);
}

#define ROW(patterns, file, list)                                                                  \
    {                                                                                              \
        patterns, list, .applies = has_no_c_source, .handle = include_header, .header = (file)     \
    }
#define FROM_C(file, list)                                                                         \
    ROW("*: error: '@' does not name a type*\n*: error: '@' *not*declared*\n"                      \
        "*: error: identifier '@' is undefined*\n*: error: *unknown type name '@'*\n"              \
        "*: error: *undeclared identifier '@'*",                                                   \
        file, list)
#define FROM(scope, file, list)                                                                    \
    ROW("*: error: '@' is not a member of '" scope "'*\n"                                          \
        "*: error: '@' in namespace '" scope "' does not name*\n"                                  \
        "*: error: namespace '" scope "' has no member*'@'*\n"                                     \
        "*: error: no * named '@' in namespace '" scope "'*",                                      \
        file, list)
#define INTEGERS                                                                                   \
    "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t"
#define CUDA_STD "cuda::std*"

const Rule rule_missing_include = {
    {"NW515", "missing-include", "the code relies on a header that used to come with another",
     "Each release of gcc's C++ library and of CUDA includes fewer headers from its own. When a file\n"
     "fails for a name such as uint32_t, std::numeric_limits or thrust::pair, nvccw includes its\n"
     "header, and keeps that only if it helps. If __assert_fail is undefined, the code has included\n"
     "assert.h inside a namespace before anything else did.\n"},
    STAGE_BUILD,
    SYMPTOMS(
        FROM_C("stdint.h", INTEGERS " UINT32_MAX UINT64_MAX INT32_MAX INT64_MAX SIZE_MAX"),
        FROM_C("float.h", "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON"),
        FROM_C("stdio.h", "printf fprintf snprintf stderr stdout"),
        FROM_C("string.h", "strlen strcmp strerror memcmp memmove"),
        {"*: error: identifier '__assert_fail' is undefined*", .header = "assert.h",
         .applies = has_no_c_source, .handle = include_header,
         .cause = "the code first includes assert.h inside a namespace"},
        FROM("std", "cstdint", INTEGERS), FROM("std", "cstdio", "printf fprintf snprintf"),
        FROM("std", "cstring", "memcpy memset memcmp strlen strcmp"),
        FROM("std", "algorithm", "sort find find_if any_of all_of transform remove_if clamp"),
        FROM("std", "array", "array"), FROM("std", "atomic", "atomic"),
        FROM("std", "functional", "function bind"),
        FROM("std", "iterator", "back_inserter istream_iterator ostream_iterator"),
        FROM("std", "limits", "numeric_limits"),
        FROM("std", "memory", "unique_ptr shared_ptr make_unique make_shared"),
        FROM("std", "numeric", "accumulate iota"),
        FROM("std", "stdexcept", "runtime_error logic_error invalid_argument out_of_range"),
        FROM("std", "tuple", "tuple make_tuple tie"), FROM("std", "utility", "exchange"),
        FROM("thrust", "thrust/pair.h", "pair make_pair"),
        FROM("thrust", "thrust/tuple.h", "tuple make_tuple get tie"),
        FROM("thrust", "thrust/distance.h", "distance"),
        FROM("thrust", "thrust/extrema.h", "min max"),
        FROM("thrust", "thrust/functional.h", "plus minus multiplies maximum minimum less greater"),
        FROM("thrust", "thrust/copy.h", "copy copy_n"),
        FROM("thrust", "thrust/fill.h", "fill fill_n"),
        FROM("thrust", "thrust/for_each.h", "for_each for_each_n"),
        FROM("thrust", "thrust/reduce.h", "reduce reduce_by_key"),
        FROM("thrust", "thrust/scan.h", "inclusive_scan exclusive_scan"),
        FROM("thrust", "thrust/transform.h", "transform"),
        FROM("thrust", "thrust/iterator/counting_iterator.h",
             "counting_iterator make_counting_iterator"),
        FROM("thrust", "thrust/iterator/reverse_iterator.h",
             "reverse_iterator make_reverse_iterator"),
        FROM("thrust", "thrust/iterator/transform_iterator.h",
             "transform_iterator make_transform_iterator"),
        FROM("thrust", "thrust/iterator/zip_iterator.h", "zip_iterator make_zip_iterator"),
        FROM(CUDA_STD, "cuda/std/functional", "plus minus identity"),
        FROM(CUDA_STD, "cuda/std/limits", "numeric_limits"),
        FROM(CUDA_STD, "cuda/std/tuple", "tuple make_tuple"),
        FROM(CUDA_STD, "cuda/std/utility", "pair make_pair"),
        FROM("cuda", "cuda/functional", "maximum minimum proclaim_return_type")),
    .serves_host = true,
};
