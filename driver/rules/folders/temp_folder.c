#include "rules/rule.h"

#include <string.h>

// It is outside ASCII on Windows, or a shell may expand it. That need not fail.
static const char doubtful_name[] = "has a name that nvcc's tools may misread";

// Why nvcc cannot use a temp folder for this job, or NULL.
static const char *fault_of(const Plan *plan, const Folder *folder)
{
    static const char *const faults[] = {
        [FOLDER_ABSENT] = "does not exist",
        [FOLDER_READ_ONLY] = "is not writable",
        [FOLDER_BLOCKED] = "is not a folder",
    };
    const Job *job = &plan->job;
    bool runs_fatbinary =
        job->phase >= PHASE_DEVICE_LINK || (job->has_cuda_source && job->phase == PHASE_COMPILE);
    bool holds_intermediates =
        !job->keeps_intermediates && !cmdline_has(&plan->line, OPTION_OBJDIR_AS_TEMPDIR);

    if (!*folder->path)
        return job->has_cuda_source && holds_intermediates ? "is empty" : NULL;
    if (folder->state != FOLDER_USABLE)
        return faults[folder->state];
    if (plan->env.platform == PLATFORM_WINDOWS) // nvcc gives cmd.exe the path without quotes
        return strpbrk(folder->path, " ,\"&^") ? "has a space, a comma, & or ^ in its name"
               : str_is_ascii(folder->path)    ? NULL
                                               : doubtful_name;
    if (str_contains(folder->path, "\"") && runs_fatbinary && holds_intermediates)
        return "has a quote in its name";
    if (str_contains(folder->path, ",") && runs_fatbinary && holds_intermediates)
        return "has a comma in its name, where fatbinary would cut it";
    return strpbrk(folder->path, "$`") ? doubtful_name : NULL;
}

// nvcc's own folder comes first. cl.exe quotes the name of its TMP, and need only write there.
static void mend(Plan *plan, const Folder *named)
{
    Arena *arena = plan->arena;
    Folders temps = plan->facts->temps;
    bool is_nvccs = named == temps.items;
    const char *fault = is_nvccs || named->state != FOLDER_USABLE ? fault_of(plan, named) : NULL;
    if (!fault)
        return;
    const char *cause =
        str_format(arena, "the temp folder [%s] (%s) %s", named->path, named->named_by, fault);
    bool is_certain = is_nvccs ? fault != doubtful_name || plan_await(plan, "*open*tmpxft*")
                               : plan_await(plan, "*D8037*") != NULL;
    LIST_EACH (const Folder, spare, temps) {
        if (fault_of(plan, spare))
            continue;
        env_set(arena, &plan->env, named->named_by, spare->path);
        plan_repair(plan, is_certain ? SEVERITY_NOTE : SEVERITY_DETAIL, cause,
                    str_format(arena, "using %s", spare->path));
        return;
    }
    if (is_certain)
        plan_refuse(plan, cause,
                    str_format(arena, "set %s to a folder that you can write in", named->named_by));
}

static void apply(Plan *plan)
{
    LIST_EACH (const Folder, folder, plan->facts->temps)
        if (folder->named_by)
            mend(plan, folder);
}

const Rule rule_temp_folder = {
    {"NW111", "temp-folder", "nvcc cannot use the temp folder",
     "nvcc writes its intermediate files in TMPDIR, and fails if that is absent, not writable or\n"
     "has a comma or a quote in its name. nvccw gives it the first usable one of /tmp, /var/tmp,\n"
     "XDG_RUNTIME_DIR, /dev/shm and the working folder.\n"
     "\n"
     "On Windows the variable is TEMP, where a space or a character outside ASCII is a fault too.\n"
     "The spares are TMP, %LOCALAPPDATA%\\Temp, %SystemRoot%\\Temp, %PUBLIC% and the working folder.\n"},
    STAGE_BUILD,
    apply,
};
