// The folders that nvcc writes in.
#include "rules/rule.h"

#include <string.h>

static void use_output_directory(Plan *plan)
{
    Arena *arena = plan->arena;
    Platform platform = plan->env.platform;
    Arg *output = cmdline_last(&plan->line, OPTION_OUTPUT_FILE);
    // Only these name each output after its source.
    bool is_per_source =
        (plan->job.phase == PHASE_COMPILE || plan->job.phase == PHASE_DEVICE_CODE) &&
        !cmdline_has(&plan->line, OPTION_LIB);
    if (!output || !*output->value || *path_name(platform, output->value) || !is_per_source ||
        plan->job.is_dry_run)
        return;
    const char *folder = path_without_trailing_separators(arena, platform, output->value);
    cmdline_replace(arena, &plan->line, output, STRS("-odir", folder));
    plan_repair(plan, SEVERITY_NOTE,
                str_format(arena, "%s names a folder", arg_text(arena, output)), "using -odir");
}

const Rule rule_folder_as_output = {
    {"NW112", "folder-as-output", "-o names a folder",
     "cl.exe's /Fo takes a folder, and nvcc's -o does not. If the value ends in a separator,\n"
     "nvccw writes -odir, which names each output after its source.\n"},
    STAGE_SPELLING,
    use_output_directory,
};

static void make_or_refuse(Plan *plan, const Folder *folder)
{
    Arena *arena = plan->arena;
    const char *need = str_format(arena, "%s needs the folder %s", folder->named_by, folder->path);
    if (folder->state == FOLDER_ABSENT && !strlist_contains(plan->folders, folder->path)) {
        strlist_push(arena, &plan->folders, folder->path);
        plan_repair(plan, SEVERITY_NOTE, str_format(arena, "%s, which does not exist", need),
                    "creating it");
    } else if (folder->state == FOLDER_READ_ONLY) {
        const char *where =
            str_equal(folder->obstacle, ".")
                ? plan->env.folder
                : path_join(arena, plan->env.platform, plan->env.folder, folder->obstacle);
        plan_refuse(plan, str_format(arena, "%s, but %s is not writable", need, where),
                    "build in a folder of your own, or get permission to write in that one");
    } else if (folder->state == FOLDER_BLOCKED) {
        plan_refuse(plan, str_format(arena, "%s, but %s is not a folder", need, folder->obstacle),
                    "move it out of the way, or choose another path");
    }
}

static void check_output_folders(Plan *plan)
{
    if (plan->job.is_dry_run)
        return;
    LIST_EACH (const Folder, folder, plan->facts->outputs)
        if (plan->env.platform == PLATFORM_WINDOWS || !strpbrk(folder->path, "$`"))
            make_or_refuse(plan, folder); // or nvcc's shell expands the path
}

const Rule rule_output_folders = {
    {"NW110", "output-folders", "a folder that nvcc must write in is absent or not writable",
     "nvcc creates no folders. nvccw creates those of -o, -odir, -MF, /Fd and --keep-dir when the\n"
     "job will write there, and names one that cannot be written.\n"},
    STAGE_BUILD,
    check_output_folders,
};

// It is outside ASCII on Windows, or a shell may expand it. Such a name may still work.
static const char risky_name[] = "has a name that nvcc's tools may misread";

// Why nvcc cannot use a temp folder for this job, or NULL.
static const char *temp_fault(const Plan *plan, const Folder *folder)
{
    const Job *job = &plan->job;
    bool runs_fatbinary =
        job->phase >= PHASE_DEVICE_LINK || (job->has_cuda_source && job->phase == PHASE_COMPILE);
    bool holds_intermediates =
        !job->keeps_intermediates && !cmdline_has(&plan->line, OPTION_OBJDIR_AS_TEMPDIR);

    if (!*folder->path)
        return job->has_cuda_source && holds_intermediates ? "is empty" : NULL;
    if (folder->state != FOLDER_USABLE)
        return folder_fault(folder);
    if (plan->env.platform == PLATFORM_WINDOWS) // nvcc gives cmd.exe the path without quotes
        return strpbrk(folder->path, " ,\"&^") ? "has a space, a comma, & or ^ in its name"
               : str_is_ascii(folder->path)    ? NULL
                                               : risky_name;
    if (str_contains(folder->path, "\"") && runs_fatbinary && holds_intermediates)
        return "has a quote in its name";
    if (str_contains(folder->path, ",") && runs_fatbinary && holds_intermediates)
        return "has a comma in its name, where fatbinary would cut it";
    return strpbrk(folder->path, "$`") ? risky_name : NULL;
}

// nvcc's own folder comes first. cl.exe quotes the name of its TMP, and need only write there.
static void check_temp_folder(Plan *plan, const Folder *named)
{
    Arena *arena = plan->arena;
    Folders temps = plan->facts->temps;
    bool is_nvccs = named == temps.items;
    const char *fault = is_nvccs || named->state != FOLDER_USABLE ? temp_fault(plan, named) : NULL;
    if (!fault)
        return;
    const char *cause =
        str_format(arena, "the temp folder [%s] (%s) %s", named->path, named->named_by, fault);
    bool is_certain = is_nvccs ? fault != risky_name || plan_printed(plan, "*open*tmpxft*")
                               : plan_printed(plan, "*D8037*") != NULL;
    LIST_EACH (const Folder, spare, temps) {
        if (temp_fault(plan, spare))
            continue;
        env_set(arena, &plan->env, named->named_by, spare->path);
        plan->is_certain |= is_certain && plan->job.has_cuda_source; // it fails only at its end
        plan_repair(plan, is_certain ? SEVERITY_NOTE : SEVERITY_DETAIL, cause,
                    str_format(arena, "using %s", spare->path));
        return;
    }
    if (is_certain)
        plan_refuse(plan, cause,
                    str_format(arena, "set %s to a folder that you can write in", named->named_by));
}

static void check_temp_folders(Plan *plan)
{
    LIST_EACH (const Folder, folder, plan->facts->temps)
        if (folder->named_by)
            check_temp_folder(plan, folder);
}

const Rule rule_temp_folder = {
    {"NW111", "temp-folder", "nvcc cannot use the temp folder",
     "nvcc writes its intermediate files in TMPDIR, and fails if that is absent, not writable\n"
     "or has a comma or a quote in its name. nvccw gives it the first usable one of /tmp,\n"
     "/var/tmp, XDG_RUNTIME_DIR, /dev/shm and the working folder.\n"
     "\n"
     "On Windows the variable is TEMP, where a space or a character outside ASCII is a fault\n"
     "too. nvccw tries TMP, %LOCALAPPDATA%\\Temp, %SystemRoot%\\Temp, %PUBLIC% and the\n"
     "working folder.\n"},
    STAGE_BUILD,
    check_temp_folders,
};
