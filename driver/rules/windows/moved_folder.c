#include "cmdline/cl_flags.h"
#include "rules/rule.h"

#include <string.h>

static const char *anchored(const Plan *plan, const char *path)
{
    return path_join(plan->arena, PLATFORM_WINDOWS, plan->env.folder, path);
}

// cl.exe names the file that it could not open by its whole path.
static bool has_missed_folder(Plan *plan)
{
    const char *line = plan_await(plan, "*C1041*:\\*");
    line = line ? line : plan_await(plan, "*C1083*compiler generated file*:\\*");
    const char *pdb = cl_flags_pdb(cl_flags_of(plan->arena, &plan->line));
    return line && !(pdb && path_is_absolute(PLATFORM_WINDOWS, pdb)) &&
           !str_contains(str_lower(plan->arena, line), str_lower(plan->arena, plan->env.folder));
}

// Why nvcc's tools will start in another folder than nvcc, or NULL.
static const char *reason_to_move(Plan *plan)
{
    const Shell *shell = &plan->facts->shell;
    if (str_starts_with(plan->env.folder, "\\\\"))
        return "cmd.exe cannot start nvcc's tools in a network folder";
    if (shell->state == SHELL_AWAY)
        return str_format(plan->arena,
                          "the AutoRun [%s] in %s moves nvcc's tools to another folder",
                          shell->autorun, shell->autorun_key);
    return has_missed_folder(plan) ? "cl.exe ran in another folder than nvcc" : NULL;
}

static bool names_place(const Arg *arg)
{
    static const OptionId places[] = {
        OPTION_OUTPUT_FILE,  OPTION_OUTPUT_DIRECTORY, OPTION_KEEP_DIR,    OPTION_DEPENDENCY_OUTPUT,
        OPTION_INCLUDE_PATH, OPTION_SYSTEM_INCLUDE,   OPTION_LIBRARY_PATH};
    bool is_searched =
        str_ends_with(arg->value, ".lib") && path_is_bare(PLATFORM_WINDOWS, arg->value);
    bool is_place = arg->kind == ARG_INPUT && !is_searched;
    for (size_t i = 0; i < COUNT_OF(places); i++)
        is_place |= arg->option == places[i];
    return is_place && !str_equal(arg->value, "-") && !str_equal_ignoring_case(arg->value, "NUL");
}

static void anchor_argument(Plan *plan, Arg *arg)
{
    Arena *arena = plan->arena;
    bool is_list = options[arg->option].shape == SHAPE_PATHS;
    StrList paths = is_list ? option_values(arena, arg->option, arg->value) : STRS(arg->value);
    bool is_relative = false;
    LIST_EACH (const char *, path, paths) {
        is_relative |= !path_is_absolute(PLATFORM_WINDOWS, *path);
        *path = anchored(plan, *path);
        if (is_list && strchr(*path, ','))
            *path = str_format(arena, "\"%s\"", *path);
    }
    if (is_relative)
        cmdline_set_value(arena, &plan->line, arg, str_join(arena, paths, ","));
}

static void anchor_pdb(Plan *plan)
{
    Arena *arena = plan->arena;
    ClFlags flags = cl_flags_of(arena, &plan->line);
    const char *pdb = cl_flags_pdb(flags);
    if (pdb ? path_is_absolute(PLATFORM_WINDOWS, pdb) : !cl_flags_write_pdb(flags))
        return;
    const char *path = anchored(plan, pdb ? pdb : "");
    const char *flag = str_format(arena, strpbrk(path, " ,") ? "/Fd\"%s\"" : "/Fd%s", path);
    if (pdb)
        cl_flags_replace(arena, &plan->line, cl_flags_find(flags, "/Fd*"), flag);
    else
        cmdline_add(arena, &plan->line, STRS("-Xcompiler", flag));
}

// What the line leaves unsaid means the working folder, too.
static void anchor_defaults(Plan *plan)
{
    Arena *arena = plan->arena;
    Cmdline *line = &plan->line;
    const Arg *output = cmdline_last(line, OPTION_OUTPUT_FILE);
    if (!output && plan->job.phase == PHASE_LINK)
        cmdline_add(arena, line, STRS("-o", anchored(plan, "a.exe")));
    else if (!output && !plan->job.writes_stdout && !cmdline_has(line, OPTION_OUTPUT_DIRECTORY))
        cmdline_add(arena, line, STRS("-odir", plan->env.folder));
    if (plan->job.keeps_intermediates && !cmdline_has(line, OPTION_KEEP_DIR))
        cmdline_add(arena, line, STRS("--keep-dir", plan->env.folder));
    // A build tool knows the target by the name that it gave.
    if (output && !path_is_absolute(PLATFORM_WINDOWS, output->value) &&
        cmdline_has(line, OPTION_DEPENDENCY_OUTPUT) &&
        !cmdline_has(line, OPTION_DEPENDENCY_TARGET_NAME))
        cmdline_add(arena, line, STRS("-MT", output->value));
}

static void apply(Plan *plan)
{
    const char *cause = plan->env.platform == PLATFORM_WINDOWS ? reason_to_move(plan) : NULL;
    if (!cause)
        return;
    LIST_EACH (Arg, arg, plan->line.args)
        if (names_place(arg))
            anchor_argument(plan, arg);
    anchor_pdb(plan);
    anchor_defaults(plan);
    if (plan->line.has_pending_edits)
        plan_repair(plan, SEVERITY_NOTE, cause,
                    str_format(plan->arena, "anchoring the line's paths to %s", plan->env.folder));
}

const Rule rule_moved_folder = {
    {"NW315", "moved-folder", "nvcc's tools would start in another folder",
     "nvcc starts each tool through cmd.exe, which first runs the AutoRun command in the registry.\n"
     "If that changes folder, or the working folder is on a network share, the pdb and the object\n"
     "go elsewhere, often under C:\\Windows. nvccw then makes the inputs, -I, -L, -o, --keep-dir\n"
     "and /Fd absolute. Otherwise relative paths stay as they are.\n"},
    STAGE_BUILD,
    apply,
};
