// The folders, the settings, and whether builds reach nvccw at all.
#include "commands/doctor/examine.h"

#include "diag/topics.h"
#include "facts/cache.h"
#include "facts/toolkit/probe.h"

static Finding *add_folder(Checkup *checkup, const char *role, Folder folder, const char *variable)
{
    Arena *arena = checkup->arena;
    Finding *finding = checkup_add(checkup, SECTION_FOLDERS, role);
    const char *path = folder.path ? folder.path : "";
    if (folder.state == FOLDER_USABLE)
        finding_set(finding, STATUS_OK, path, NULL);
    else
        finding_set(finding, STATUS_WARNING,
                    str_format(arena, "%s %s", path, folder_fault(&folder)),
                    str_format(arena, "set %s to a folder of your own", variable));
    checkup_text(checkup, finding, "role", role);
    checkup_text(checkup, finding, "path", folder.path);
    return finding;
}

// nvccw makes these folders when it needs them. `cost` is what follows if it cannot.
static void add_own_folder(Doctor *doctor, const char *role, SettingId id, const char *variable,
                           const char *cost)
{
    const Invocation *invocation = doctor->invocation;
    Arena *arena = invocation->arena;
    const char *path = invocation->settings.of[id].value;
    Folder folder = {.state = FOLDER_BLOCKED};
    if (path)
        folder = folders_examine(arena, invocation->env.platform, path, NULL);
    Finding *finding = add_folder(doctor->checkup, role, folder, variable);
    if (!path)
        finding->summary = "there is none, since no home folder is set";
    else if (cache_is_foreign(path))
        finding_set(finding, STATUS_WARNING, str_format(arena, "%s belongs to another user", path),
                    str_format(arena, "set %s to a folder of your own", variable));
    else if (folder.state == FOLDER_ABSENT)
        finding_set(finding, STATUS_OK, str_format(arena, "%s, once it is needed", path), NULL);
    if (finding->status == STATUS_WARNING)
        strlist_push(arena, &finding->details, cost);
}

void examine_folders(Doctor *doctor)
{
    const Invocation *invocation = doctor->invocation;
    Folder temp = folders_for_temporaries(invocation->arena, &invocation->env, false).items[0];
    add_folder(doctor->checkup, "temp", temp, temp.named_by);
    add_own_folder(doctor, "cache", SETTING_CACHE_DIR, "NVCCW_CACHE_DIR",
                   "each compile will ask the compilers again");
    add_own_folder(doctor, "data", SETTING_DATA_DIR, "NVCCW_DATA_DIR",
                   "the headers that repairs add will go in a temp folder");
}

static void add_setting(Checkup *checkup, const Setting *setting)
{
    Finding *finding = checkup_add(checkup, SECTION_SETTINGS, setting->key);
    finding->summary =
        str_format(checkup->arena, "%s, %s %s", setting->value, setting->rank ? "from" : "by",
                   setting->rank ? setting->origin : "default");
    checkup_text(checkup, finding, "name", setting->key);
    checkup_text(checkup, finding, "value", setting->value);
    checkup_text(checkup, finding, "origin", setting->rank ? setting->origin : NULL);
}

void examine_settings(Doctor *doctor)
{
    static const char *const variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",
                                            "NVCC_CCBIN"};
    const Invocation *invocation = doctor->invocation;
    for (int id = 0; id < SETTING_COUNT; id++)
        if (invocation->settings.of[id].value)
            add_setting(doctor->checkup, &invocation->settings.of[id]);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        Setting setting = {variables[i], env_get_filled(&invocation->env, variables[i]),
                           "the environment", 1};
        if (setting.value)
            add_setting(doctor->checkup, &setting);
    }

    LIST_EACH (const Diagnostic, problem, doctor->problems)
        if (problem->topic == &topics[TOPIC_SETTINGS])
            finding_set(checkup_add(doctor->checkup, SECTION_SETTING_PROBLEMS, ""),
                        problem->severity == SEVERITY_ERROR ? STATUS_ERROR : STATUS_WARNING,
                        problem->cause, "correct or remove it; `nvccw help` lists the settings");
}

// Under a probe nvccw fails with a known code, behind whatever copy, script or launcher.
static bool leads_here(const Doctor *doctor, const char *program)
{
    Answer answer = prober_ask(&doctor->planner.prober, STRS(program, "--version"));
    return str_contains(answer.output, topics[TOPIC_LOOP].code);
}

// The variables from which build systems take nvcc in preference to PATH.
static StrList bypassing_variables(const Doctor *doctor)
{
    static const char *const names[] = {"CUDACXX", "CUDA_HOME", "CUDA_PATH", "CUDA_ROOT",
                                        "CUDAToolkit_ROOT"};
    Arena *arena = doctor->invocation->arena;
    const Env *env = &doctor->invocation->env;
    StrList bypassing = {0};
    for (size_t i = 0; i < COUNT_OF(names) && !env_get_filled(env, RUN_VARIABLE); i++) {
        const char *nvcc = env_get_filled(env, names[i]);
        if (!nvcc || !path_is_absolute(env->platform, nvcc))
            continue;
        if (fs_info(nvcc).kind == FILE_FOLDER)
            nvcc =
                fs_find_program(arena, STRS(path_join(arena, env->platform, nvcc, "bin")), "nvcc");
        if (nvcc && fs_is_program(nvcc) && !leads_here(doctor, nvcc))
            strlist_push(arena, &bypassing, names[i]);
    }
    return bypassing;
}

void examine_path(Doctor *doctor)
{
    Checkup *checkup = doctor->checkup;
    Arena *arena = checkup->arena;
    const Env *env = &doctor->invocation->env;
    const char *first = fs_find_program(arena, env_path(arena, env), "nvcc");
    bool is_nvccw = first && leads_here(doctor, first);
    StrList bypassing = bypassing_variables(doctor);
    const char *fix = "start builds with `nvccw run`, or activate a root from `nvccw setup`";

    Finding *finding = checkup_add(checkup, SECTION_PATH, "PATH");
    const char *summary =
        first ? str_format(arena, "`nvcc` is %s, which is %snvccw", first, is_nvccw ? "" : "not ")
              : "has no `nvcc`, so builds must call nvccw by name";
    bool is_in_every_build = is_nvccw && !bypassing.count;
    finding_set(finding, is_in_every_build ? STATUS_OK : STATUS_WARNING, summary,
                is_in_every_build ? NULL : fix);
    if (bypassing.count)
        strlist_push(arena, &finding->details,
                     str_format(arena, "%s %s to the real nvcc, so builds that use %s skip nvccw",
                                str_join(arena, bypassing, " and "),
                                bypassing.count > 1 ? "point" : "points",
                                bypassing.count > 1 ? "them" : "it"));
    const char *behind =
        first ? root_nvcc_behind(arena, env->platform, fs_real_path(arena, first)) : NULL;
    if (behind && doctor->toolkit && !toolkits_are_same(arena, &(Toolkit){behind}, doctor->toolkit))
        finding_set(finding, STATUS_WARNING,
                    str_format(arena, "`nvcc` is an active root for %s, and not the chosen toolkit",
                               behind),
                    "start builds with `nvccw run`, which applies the settings");
    checkup_text(checkup, finding, "nvcc", first);
    checkup_truth(checkup, finding, "is_nvccw", is_nvccw);
    checkup_list(checkup, finding, "bypassed_by", bypassing);
}
