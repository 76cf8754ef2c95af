#include "diag/render.h"

#include <ctype.h>

enum { LONGEST_LINE = 1000 };

// Each severity leaves lines to the graver messages that may follow.
static const size_t most_lines[] = {
    [SEVERITY_NOTE] = 5, [SEVERITY_WARNING] = 8, [SEVERITY_ERROR] = REPORT_MOST_LINES};

const char *render_one_line(Arena *arena, const char *text)
{
    Buffer line = {0};
    text = str_replace(arena, text, "\xC2\xA0", "<no-break space>");
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        bool continues_character = (byte & 0xC0) == 0x80;
        if (line.count >= LONGEST_LINE && !continues_character)
            return str_format(arena, "%s...", buffer_text(&line));
        if (iscntrl(byte))
            buffer_add_text(arena, &line, str_format(arena, "\\x%02x", byte));
        else
            buffer_add_char(arena, &line, *text);
    }
    return buffer_text(&line);
}

static void add_indented(Arena *arena, StrList *lines, const char *label, const char *text)
{
    strlist_push(arena, lines,
                 str_format(arena, "nvccw:   %s%s", label, render_one_line(arena, text)));
}

StrList render_diagnostic(Arena *arena, const Diagnostic *diagnostic)
{
    static const char *const labels[] = {"note", "note", "warning", "error"};
    const char *change = diagnostic->change;
    StrList lines = {0};
    // "origin: error CODE: text" is the form that MSBuild's error list picks up.
    strlist_push(arena, &lines,
                 str_format(arena, "nvccw: %s %s: %s%s%s", labels[diagnostic->severity],
                            diagnostic->topic->code, render_one_line(arena, diagnostic->cause),
                            change ? "; " : "", render_one_line(arena, change ? change : "")));
    LIST_EACH (const char *, detail, diagnostic->details)
        add_indented(arena, &lines, "", *detail);
    if (diagnostic->fix)
        add_indented(arena, &lines, "fix: ", diagnostic->fix);
    return lines;
}

// Short of room, a message keeps its first lines and its last, which is the fix.
static void shorten(StrList *lines, size_t room)
{
    if (lines->count <= room)
        return;
    if (room > 1)
        lines->items[room - 1] = lines->items[lines->count - 1];
    lines->count = room;
}

const char *render_report(Arena *arena, Report *report, Diagnostics diagnostics)
{
    static const char *const more = "nvccw: there is more; `nvccw explain` with the same arguments "
                                    "shows it all";
    Severity least = report->is_quiet ? SEVERITY_WARNING : SEVERITY_NOTE;
    Buffer text = {0};
    LIST_EACH (const Diagnostic, diagnostic, diagnostics) {
        size_t limit = most_lines[diagnostic->severity];
        if (diagnostic->severity < least || report->lines >= limit)
            continue;
        StrList lines = render_diagnostic(arena, diagnostic);
        if (diagnostic->change)
            lines.count = 1;
        if (strlist_contains(report->said, lines.items[0]))
            continue;
        strlist_push(arena, &report->said, lines.items[0]);
        if (diagnostic->severity != SEVERITY_ERROR && report->lines + lines.count >= limit) {
            lines.items[0] = more;
            lines.count = 1;
            report->lines = limit - 1;
        }
        shorten(&lines, limit - report->lines);
        report->lines += lines.count;
        buffer_add_text(arena, &text, str_format(arena, "%s\n", str_join(arena, lines, "\n")));
    }
    return buffer_text(&text);
}
