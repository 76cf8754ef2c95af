// The one renderer of diagnostics.
#pragma once

#include "diag/diagnostic.h"

enum { REPORT_MOST_LINES = 12 };

// What one call of nvccw has said so far, so that it neither repeats itself nor floods a log.
typedef struct {
    bool is_quiet; // leaves out notes
    StrList said;
    size_t lines;
} Report;

// Users' text can hold anything. It must not start a line of its own, nor hide a fault, as the
// no-break space of a line pasted from a web page would.
const char *render_one_line(Arena *arena, const char *text);
// All the lines of one diagnostic, each beginning "nvccw:", with no line ends.
StrList render_diagnostic(Arena *arena, const Diagnostic *diagnostic);
// The text to print for the diagnostics that `report` has not yet seen and has room for.
const char *render_report(Arena *arena, Report *report, Diagnostics diagnostics);
