// Messages as values. Any layer can make one; only diag/render.c decides how it looks.
#pragma once

#include "base/str.h"

// What a message is about. Users' scripts and settings depend on `code` and `name`.
typedef struct {
    const char *code;    // "NW105"
    const char *name;    // "host-compiler"
    const char *summary; // one line, for `nvccw help`
    const char *help;    // the full text, for `nvccw help NAME`
} Topic;

typedef LIST(const Topic *) Topics;

typedef enum {
    SEVERITY_DETAIL, // shown by `nvccw explain` alone
    SEVERITY_NOTE,
    SEVERITY_WARNING,
    SEVERITY_ERROR,
} Severity;

typedef struct {
    Severity severity;
    const Topic *topic;
    const char *cause;
    const char *change; // of a repair, what nvccw does about the cause: "using -G"
    StrList details;    // the evidence; a repair keeps it for `nvccw explain` and check mode
    const char *fix;    // what the user can do
    // Of a repair: the edit of the build or the source that would make it needless. May be NULL.
    const char *permanent_fix;
} Diagnostic;

typedef LIST(Diagnostic) Diagnostics;

// The result stays valid until the list next grows.
Diagnostic *diagnostics_add(Arena *arena, Diagnostics *list, Severity severity, const Topic *topic,
                            const char *cause);
bool diagnostics_have_error(Diagnostics list);
// Whether `list` has one with this cause.
bool diagnostics_have(Diagnostics list, const char *cause);
// By its name or its code, in any letter case.
bool topic_is_called(const Topic *topic, const char *name);
// Likewise; NULL if there is none.
const Topic *topics_find(Topics list, const char *name);
// The name or code that `name` is most likely a misspelling of.
const char *topics_nearest(Arena *arena, Topics list, const char *name);
