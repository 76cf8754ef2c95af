// Relative paths, when nvcc's tools start in another folder than nvcc.
#include "cmdline/host_flags.h"
#include "rules/rule.h"

#include <string.h>

static const char *anchored(const Plan *plan, const char *path)
{
    return path_join(plan->arena, PLATFORM_WINDOWS, plan->env.folder, path);
}

// cl.exe names the file that it could not open by its whole path.
static bool has_missed_folder(Plan *plan)
{
    const char *pdb = host_flags_pdb(host_flags_of(plan->arena, &plan->line));
    const Message *error = NULL;
    const Arg *output = cmdline_last(&plan->line, OPTION_OUTPUT_FILE);
    if (!pdb || !path_is_absolute(PLATFORM_WINDOWS, pdb))
        error = plan_printed(plan, "*C1041*:\\*");
    if (!error && (!output || !path_is_absolute(PLATFORM_WINDOWS, output->value)))
        error = plan_printed(plan, "*C1083*compiler generated file*:\\*\n*C1083*'*:\\*.obj'*");
    return error && str_is_ascii(plan->env.folder) &&
           !str_contains(str_lower(plan->arena, error->text),
                         str_lower(plan->arena, plan->env.folder));
}

// Why nvcc's tools will start in another folder than nvcc, or NULL.
static const char *reason_to_move(Plan *plan)
{
    const Shell *shell = &plan->facts->shell;
    if (str_starts_with(plan->env.folder, "\\\\"))
        return "cmd.exe cannot start nvcc's tools in a network folder";
    if (shell->state == SHELL_MOVES)
        return str_format(plan->arena,
                          "the AutoRun [%s] in %s moves nvcc's tools to another folder",
                          shell->autorun, shell->autorun_key);
    return has_missed_folder(plan) ? "cl.exe ran in another folder than nvcc" : NULL;
}

static bool names_place(const Arg *arg)
{
    bool is_searched =
        str_ends_with(arg->value, ".lib") && path_is_bare(PLATFORM_WINDOWS, arg->value);
    bool is_place =
        options[arg->option].takes_path || (arg->option == OPTION_INPUT && !is_searched);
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

static const char *anchored_flag(const Plan *plan, const char *name, const char *path)
{
    path = anchored(plan, path);
    return str_format(plan->arena, strpbrk(path, " ,") ? "%s\"%s\"" : "%s%s", name, path);
}

// False once none is left. An argument takes one edit at a time.
static bool anchor_cl_flag(Plan *plan)
{
    Arena *arena = plan->arena;
    HostFlags flags = host_flags_of(arena, &plan->line);
    StrList names = STRS("/Fd", "/Fa", "/Fp", "/I", "/external:I");
    LIST_EACH (const HostFlag, flag, flags) {
        LIST_EACH (const char *, name, names) {
            const char *path = str_starts_with(flag->text, *name) ? flag->text + strlen(*name) : "";
            path += strspn(path, ": ");
            if (!*path || path_is_absolute(PLATFORM_WINDOWS, path))
                continue;
            host_flags_replace(arena, &plan->line, flag, anchored_flag(plan, *name, path));
            cmdline_commit(arena, &plan->line);
            return true;
        }
    }
    return false;
}

// nvcc's default outputs are in the working folder, too.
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
    HostFlags flags = host_flags_of(arena, line);
    if (host_flags_write_pdb(flags) && !host_flags_pdb(flags))
        cmdline_add(arena, line, STRS("-Xcompiler", anchored_flag(plan, "/Fd", "")));
    // A build tool knows the target by the name that it gave.
    if (output && !path_is_absolute(PLATFORM_WINDOWS, output->value) &&
        cmdline_has(line, OPTION_DEPENDENCY_OUTPUT) &&
        !cmdline_has(line, OPTION_DEPENDENCY_TARGET_NAME))
        cmdline_add(arena, line, STRS("-MT", output->value));
}

static void anchor_paths(Plan *plan)
{
    const char *cause = plan->env.platform == PLATFORM_WINDOWS ? reason_to_move(plan) : NULL;
    if (!cause)
        return;
    bool has_changed = false;
    while (path_is_absolute(PLATFORM_WINDOWS, plan->env.folder) && anchor_cl_flag(plan))
        has_changed = true;
    LIST_EACH (Arg, arg, plan->line.args)
        if (names_place(arg) && (arg->option != OPTION_KEEP_DIR || plan->job.keeps_intermediates))
            anchor_argument(plan, arg);
    anchor_defaults(plan);
    if (has_changed || plan->line.has_pending_edits)
        plan_repair(plan, SEVERITY_NOTE, cause,
                    str_format(plan->arena, "making the command's paths absolute, from %s",
                               plan->env.folder));
}

const Rule rule_moved_folder = {
    {"NW315", "moved-folder", "nvcc's tools would start in another folder",
     "nvcc starts each tool through cmd.exe, which first runs the AutoRun command in the\n"
     "registry. If that changes folder, or the working folder is on a network share, the pdb\n"
     "and the object go elsewhere, often under C:\\Windows. nvccw then makes the inputs, -I,\n"
     "-L, -o, --keep-dir and cl.exe's /Fd, /Fa, /Fp and /I absolute. Otherwise relative paths\n"
     "stay as they are.\n"},
    STAGE_BUILD,
    anchor_paths,
};
