// Standard headers that other headers no longer include by themselves.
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
    plan_repair(plan, SEVERITY_NOTE,
                str_format(arena, "the code uses %s without its header",
                           str_summarize(arena, symptom_names(plan, match.symptom))),
                str_format(arena, "including <%s>", header))
        ->permanent_fix = str_format(arena, "add #include <%s> to %s", header, file);
}

#define UNKNOWN                                                                                    \
    "*: error: '@' does not name a type*\n*: error: '@' *not*declared*\n*: error: identifier '@' is undefined*\n*: error: *unknown type name '@'*\n*: error: *undeclared identifier '@'*"
#define FROM_C(file, list)                                                                         \
    {                                                                                              \
        UNKNOWN, list, .applies = has_no_c_source, .handle = include_header, .header = (file)      \
    }
#define FROM_STD(file, list)                                                                          \
    {                                                                                                 \
        "*: error: '@' is not a member of 'std'*\n*: error: '@' in namespace 'std' does not name*\n"  \
        "*: error: namespace 'std' has no member*'@'*\n*: error: no * named '@' in namespace 'std'*", \
            list, .applies = has_no_c_source, .handle = include_header, .header = (file)              \
    }
#define INTEGERS "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uintptr_t"

const Rule rule_missing_include = {
    {"NW515", "missing-include", "the code relies on a header that used to come with another",
     "Each release of gcc's C++ library and of CUDA includes fewer headers from its own. When a file\n"
     "fails for a standard name such as uint32_t or std::numeric_limits, nvccw includes its header,\n"
     "and keeps that only if it helps.\n"},
    STAGE_BUILD,
    SYMPTOMS(FROM_C("stdint.h", INTEGERS),
             FROM_C("float.h", "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON"),
             FROM_STD("cstdint", INTEGERS), FROM_STD("limits", "numeric_limits"),
             FROM_STD("stdexcept", "runtime_error logic_error invalid_argument out_of_range"),
             FROM_STD("functional", "function"), FROM_STD("memory", "unique_ptr shared_ptr")),
    .serves_host = true,
};
