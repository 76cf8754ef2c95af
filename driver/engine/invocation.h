// One call of nvccw: what every command starts from.
#pragma once

#include "diag/render.h"
#include "engine/settings.h"
#include "facts/probe.h"
#include "os/process.h"

typedef struct {
    Arena *arena;
    Env env;
    Settings settings;
    Releases releases;
    Report report;
    StrList subjects;    // the files that its messages are about
    const char *journal; // its file in the folder of a `nvccw run`, once it has one
    bool is_silent;      // nothing is printed, because the caller reads the report
} Invocation;

extern const Exit exit_success, exit_failure;

// False, after saying why, if the settings cannot be used.
bool invocation_load_settings(Invocation *invocation);
bool invocation_is_off(const Invocation *invocation);
Prober invocation_prober(const Invocation *invocation, bool may_write_cache);
StrList invocation_skipped_rules(const Invocation *invocation);
// The one exit for messages. Adds the new ones to the report, and prints them on stderr. Under
// `nvccw run` it keeps them for the summary instead, and prints only an error that is new to the
// build.
void invocation_report(Invocation *invocation, Diagnostics diagnostics);
// Reports one error, and returns exit_failure.
Exit invocation_fail(Invocation *invocation, const Topic *topic, const char *cause,
                     const char *fix);
