#include "rules/rule.h"

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    Platform platform = plan->env.platform;
    Arg *output = cmdline_last(&plan->line, OPTION_OUTPUT_FILE);
    // Only these name each output after its source.
    bool is_per_source =
        (plan->job.phase == PHASE_COMPILE || plan->job.phase == PHASE_DEVICE_CODE) &&
        !cmdline_has(&plan->line, OPTION_LIB);
    if (!output || !*output->value || *path_name(platform, output->value) || !is_per_source ||
        plan->job.is_rehearsal)
        return;
    const char *folder = path_without_trailing_separators(arena, platform, output->value);
    cmdline_replace(arena, &plan->line, output, STRS("-odir", folder));
    plan_repair(plan, SEVERITY_NOTE,
                str_format(arena, "%s names a folder", arg_text(arena, output)), "using -odir");
}

const Rule rule_folder_as_output = {
    {"NW112", "folder-as-output", "-o names a folder",
     "cl.exe's /Fo takes a folder, and nvcc's -o does not. If the value ends in a separator, nvccw\n"
     "writes -odir, which names each output after its source.\n"},
    STAGE_SPELLING,
    apply,
};
