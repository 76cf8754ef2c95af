#include "engine/invocation.h"

#include "facts/cache.h"

const Exit exit_success = {.status = 0}, exit_failure = {.status = 1};

bool invocation_load_settings(Invocation *invocation)
{
    Diagnostics problems = {0};
    invocation->settings = settings_load(invocation->arena, &invocation->env, &problems);
    invocation->releases = settings_load_releases(invocation->arena, &invocation->env, &problems);
    invocation->report.is_quiet = settings_equal(&invocation->settings, SETTING_QUIET, "true");
    // NVCCW_MODE=off must work even when nvccw.ini is invalid.
    if (env_get_filled(&invocation->env, "NVCCW_MODE") && invocation_is_off(invocation))
        return true;
    invocation_report(invocation, problems);
    return !diagnostics_have_error(problems);
}

bool invocation_is_off(const Invocation *invocation)
{
    return settings_equal(&invocation->settings, SETTING_MODE, "off");
}

Prober invocation_prober(const Invocation *invocation, bool may_write_cache)
{
    const char *folder = invocation->settings.of[SETTING_CACHE_DIR].value;
    return (Prober){invocation->arena, &invocation->env,
                    folder && !cache_is_foreign(folder) ? folder : NULL,
                    .is_read_only = !may_write_cache};
}

void invocation_report(Invocation *invocation, Diagnostics diagnostics)
{
    const char *text = render_report(invocation->arena, &invocation->report, diagnostics);
    if (*text && !invocation->is_silent)
        stream_print(STREAM_ERR, text);
}

Exit invocation_fail(Invocation *invocation, const Topic *topic, const char *cause, const char *fix)
{
    Diagnostics errors = {0};
    diagnostics_add(invocation->arena, &errors, SEVERITY_ERROR, topic, cause)->fix = fix;
    invocation_report(invocation, errors);
    return exit_failure;
}

StrList invocation_skipped_rules(const Invocation *invocation)
{
    const char *skip = invocation->settings.of[SETTING_SKIP].value;
    return str_split(invocation->arena, skip ? skip : "", ",");
}
