#include "engine/invocation.h"

#include "engine/journal.h"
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
    return (Prober){
        invocation->arena, &invocation->env, folder && !cache_is_foreign(folder) ? folder : NULL,
        invocation->settings.of[SETTING_DATA_DIR].value, .is_read_only = !may_write_cache};
}

void invocation_report(Invocation *invocation, Diagnostics diagnostics)
{
    Arena *arena = invocation->arena;
    size_t said_before = invocation->report.said.count;
    const char *text = render_report(arena, &invocation->report, diagnostics);
    Diagnostics said = invocation->report.said;
    if (invocation->is_silent || said.count == said_before)
        return;
    if (journal_write(invocation)) {
        Diagnostics errors = {0};
        for (size_t i = said_before; i < said.count; i++)
            if (said.items[i].severity == SEVERITY_ERROR &&
                journal_is_first(invocation, &said.items[i]))
                LIST_PUSH(arena, &errors, said.items[i]);
        text = render_report(arena, &(Report){0}, errors);
    }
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
