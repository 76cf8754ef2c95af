#include "rules/rule.h"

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

static void apply(Plan *plan)
{
    if (plan->job.is_rehearsal)
        return;
    LIST_EACH (const Folder, folder, plan->facts->outputs)
        make_or_refuse(plan, folder);
}

const Rule rule_output_folders = {
    {"NW110", "output-folders", "a folder that nvcc must write in is absent or not writable",
     "nvcc creates no folders. nvccw creates those of -o, -odir, -MF, /Fd and --keep-dir when the\n"
     "job will write there, and names one that cannot be written.\n"},
    STAGE_BUILD,
    apply,
};
