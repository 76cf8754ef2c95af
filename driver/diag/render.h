// The one renderer of diagnostics.
#pragma once

#include "diag/diagnostic.h"

enum { REPORT_MOST_LINES = 12 };

// The messages of one call of nvccw. It keeps them from repeating, and from flooding a log.
typedef struct {
    bool is_quiet;    // leaves out notes
    Diagnostics said; // all of them, shown or not
    size_t lines;     // that were shown
} Report;

// Users' text can hold anything. It must not start a line of its own, nor hide a fault, as the
// no-break space of a command pasted from a web page would.
const char *render_one_line(Arena *arena, const char *text);
// The same, but never cut short, for a command that is to be pasted.
const char *render_whole_line(Arena *arena, const char *text);
// "note NW103: cause; change"
const char *render_headline(Arena *arena, const Diagnostic *diagnostic);
// All the lines of one diagnostic, each beginning "nvccw:", with no line ends.
StrList render_diagnostic(Arena *arena, const Diagnostic *diagnostic);
// Adds the diagnostics that are new to `report`, and returns the text to print for them.
const char *render_report(Arena *arena, Report *report, Diagnostics diagnostics);
