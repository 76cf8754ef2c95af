#include "rules/permanent_fix.h"

enum { MOST_COMPARED = 1000 };

typedef enum {
    SYSTEM_OTHER,
    SYSTEM_CMAKE,
    SYSTEM_FIND_CUDA,
    SYSTEM_PYTORCH,
    SYSTEM_COUNT
} BuildSystem;

// Where each build system takes an option from. The last row is for all other options.
static const struct {
    const char *options;
    const char *settings[SYSTEM_COUNT];
} settings[] = {
    {"ccbin", {NULL, "CMAKE_CUDA_HOST_COMPILER", "CUDA_HOST_COMPILER", "CC"}},
    {"arch gencode code",
     {NULL, "CMAKE_CUDA_ARCHITECTURES", "CUDA_NVCC_FLAGS", "TORCH_CUDA_ARCH_LIST"}},
    {"std", {NULL, "CMAKE_CUDA_STANDARD", "CUDA_NVCC_FLAGS", "extra_compile_args"}},
    {"*", {NULL, "CMAKE_CUDA_FLAGS", "CUDA_NVCC_FLAGS", "extra_compile_args"}},
};

static BuildSystem build_system(const Cmdline *line)
{
    const char *output = cmdline_value(line, OPTION_OUTPUT_FILE);
    if (output && str_contains(output, "CMakeFiles"))
        return str_contains(output, "_generated_") ? SYSTEM_FIND_CUDA : SYSTEM_CMAKE;
    return job_is_for_torch(line) ? SYSTEM_PYTORCH : SYSTEM_OTHER;
}

static const char *setting_of(const Plan *plan, OptionId option)
{
    const char *name = option >= FIRST_OPTION ? options[option].short_name : "other";
    size_t row = 0;
    while (!str_matches_any(name, settings[row].options))
        row++;
    return plan->job.has_cuda_source ? settings[row].settings[build_system(&plan->line)] : NULL;
}

static bool is_same(const Arg *a, const Arg *b)
{
    return a->option == b->option && str_equal(a->value, b->value) &&
           str_equal(a->words->text, b->words->text);
}

// The arguments of `line` that `other` lacks, as text. Sets *option to that of the first.
static StrList missing_from(Arena *arena, const Cmdline *line, const Cmdline *other,
                            OptionId *option)
{
    StrList texts = {0};
    LIST_EACH (const Arg, arg, line->args) {
        const Arg *match = other->first[arg->option];
        while (match && !is_same(arg, match))
            match = match->next;
        if (match)
            continue;
        *option = texts.count ? *option : arg->option;
        strlist_push(arena, &texts, arg_text(arena, arg));
    }
    return texts;
}

const char *permanent_fix_of_edit(const Plan *plan, const Cmdline *before)
{
    Arena *arena = plan->arena;
    if (before->args.count > MOST_COMPARED)
        return NULL;
    OptionId option = OPTION_UNKNOWN;
    const char *removed = str_join(arena, missing_from(arena, before, &plan->line, &option), " ");
    const char *added = str_join(arena, missing_from(arena, &plan->line, before, &option), " ");
    if ((!*removed && !*added) || str_contains(added, plan->facts->shim_dir) ||
        str_contains(added, plan->facts->library_dir))
        return NULL;
    const char *edit = !*added     ? str_format(arena, "remove %s", removed)
                       : !*removed ? str_format(arena, "add %s", added)
                                   : str_format(arena, "replace %s with %s", removed, added);
    const char *setting = setting_of(plan, option);
    return setting ? str_format(arena, "%s, through %s", edit, setting) : edit;
}

const char *permanent_fix_of_source(const Plan *plan, const Message *error)
{
    int line;
    const char *file = message_place(plan->arena, error, &line);
    return line ? str_format(plan->arena, "update the code at %s:%d", file, line)
                : "update the code that uses it";
}
