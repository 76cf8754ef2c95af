#include "cli/call.h"

const Exit exit_success = {.status = 0}, exit_failure = {.status = 1};

bool call_load_settings(Call *call)
{
    Diagnostics problems = {0};
    call->settings = settings_load(call->arena, &call->env, &problems);
    call->releases = settings_load_releases(call->arena, &call->env, &problems);
    call->report.is_quiet = settings_say(&call->settings, SETTING_QUIET, "true");
    // The way out must always be open.
    if (env_get_filled(&call->env, "NVCCW_MODE") &&
        settings_say(&call->settings, SETTING_MODE, "off"))
        return true;
    call_report(call, problems);
    return !diagnostics_have_error(problems);
}

Prober call_prober(const Call *call, bool may_write_cache)
{
    const char *folder = call->settings.of[SETTING_CACHE_DIR].value;
    return (Prober){call->arena, &call->env,
                    .cache = cache_open(call->env.platform, folder, !may_write_cache)};
}

void call_report(Call *call, Diagnostics diagnostics)
{
    stream_print(STREAM_ERR, render_report(call->arena, &call->report, diagnostics));
}

Exit call_fail(Call *call, const Topic *topic, const char *cause, const char *fix)
{
    Diagnostics errors = {0};
    diagnostics_add(call->arena, &errors, SEVERITY_ERROR, topic, cause)->fix = fix;
    call_report(call, errors);
    return exit_failure;
}

StrList call_skipped_rules(const Call *call)
{
    const char *skip = call->settings.of[SETTING_SKIP].value;
    return str_split(call->arena, skip ? skip : "", ",");
}
