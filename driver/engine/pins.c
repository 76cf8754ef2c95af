#include "engine/pins.h"

#include "diag/topics.h"
#include "facts/toolkit/probe.h"

bool pins_is_for(Platform platform, const char *pin)
{
    return str_starts_with(pin, "msvc") == (platform == PLATFORM_WINDOWS);
}

static const char *compiler_in(const Invocation *invocation, const Settings *settings)
{
    const char *list = settings->of[SETTING_COMPILER].value;
    StrList pins = str_split(invocation->arena, list ? list : "", ",");
    LIST_EACH (const char *, pin, pins)
        if (pins_is_for(invocation->env.platform, *pin))
            return *pin;
    return NULL;
}

const char *pins_compiler(const Invocation *invocation)
{
    return compiler_in(invocation, &invocation->settings);
}

// A variable that the user sets is meant to overrule a pin. `nvccw run` sets them by itself.
static bool is_overruled_on_purpose(const Invocation *invocation, SettingId id)
{
    return env_get_filled(&invocation->env, settings_variable(id)) &&
           !env_get_filled(&invocation->env, RUN_VARIABLE);
}

// The toolkit that the settings pin, as "CUDA 12.4", unless it is the one in use.
static const char *other_toolkit(const Planner *planner, const Settings *settings)
{
    Arena *arena = planner->invocation->arena;
    const char *nvcc = settings->of[SETTING_NVCC].value,
               *release = settings->of[SETTING_TOOLKIT].value;
    Toolkit pinned;
    if (nvcc && toolkits_find(&planner->prober, (ToolkitRequest){nvcc, .origin = ""}, &pinned,
                              &(Diagnostics){0}))
        return version_compare(pinned.version, planner->toolkit.version)
                   ? toolkit_name(arena, &pinned)
                   : NULL;
    if (nvcc || !release)
        return nvcc;
    return version_has_prefix(planner->toolkit.version, release)
               ? NULL
               : str_format(arena, "CUDA %s", release);
}

static void warn(const Planner *planner, Diagnostics *warnings, const char *file,
                 const char *pinned, const char *used)
{
    Arena *arena = planner->invocation->arena;
    diagnostics_add(arena, warnings, SEVERITY_WARNING, &topics[TOPIC_PIN],
                    str_format(arena, "%s pins %s, but this command gets %s", file, pinned, used))
        ->fix = str_format(arena, "start the build with `nvccw run` from %s",
                           path_parent(arena, planner->invocation->env.platform, file));
}

Diagnostics pins_not_in_force(const Planner *planner, const Plan *plan)
{
    const Invocation *invocation = planner->invocation;
    Arena *arena = invocation->arena;
    const Env *env = &invocation->env;
    const Arg *source = plan->line.first[OPTION_INPUT];
    Diagnostics warnings = {0};
    if (!source || !plan->job.has_cuda_source || invocation_is_off(invocation))
        return warnings;
    const char *folder = path_join(arena, env->platform, env->folder,
                                   path_parent(arena, env->platform, source->value));
    const char *real = str_contains(folder, "..") ? fs_real_path(arena, folder) : folder;
    const char *file = real ? settings_project_file(arena, env->platform, real) : NULL;
    if (!file)
        return warnings;

    Settings settings = settings_of_file(arena, env, file);
    const char *toolkit = other_toolkit(planner, &settings),
               *compiler = compiler_in(invocation, &settings);
    if (toolkit && !is_overruled_on_purpose(invocation, SETTING_NVCC) &&
        !is_overruled_on_purpose(invocation, SETTING_TOOLKIT))
        warn(planner, &warnings, file, toolkit,
             str_format(arena, "%s, from %s", plan_toolkit(plan), planner->toolkit.found_by));
    const Host *host = &plan->facts->host;
    const Compiler *used = host->choice ? host->choice : &host->current;
    if (compiler && used->family && !compiler_meets_pin(used, compiler) &&
        !pins_compiler(invocation))
        warn(planner, &warnings, file, compiler, compiler_title(arena, used));
    return warnings;
}
