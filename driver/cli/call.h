// One call of nvccw: what every command starts from.
#pragma once

#include "cli/settings.h"
#include "diag/render.h"
#include "os/process.h"
#include "probe/prober.h"

typedef struct {
    Arena *arena;
    Env env;
    Settings settings;
    Releases releases;
    Report report;
} Call;

extern const Exit exit_success, exit_failure;

// Loads the settings. False, after saying why, if they cannot be used.
bool call_load_settings(Call *call);
Prober call_prober(const Call *call, bool may_write_cache);
StrList call_skipped_rules(const Call *call);
// Prints on stderr what has not been said yet.
void call_report(Call *call, Diagnostics diagnostics);
// Prints one error, and returns exit_failure.
Exit call_fail(Call *call, const Topic *topic, const char *cause, const char *fix);
