#include "diag/render.h"

#include "diag/topics.h"

#include <ctype.h>
#include <stdint.h>

enum { LONGEST_LINE = 1000 };

// Each severity leaves room for the more serious messages that may follow.
static const size_t line_limits[] = {
    [SEVERITY_NOTE] = 5, [SEVERITY_WARNING] = 7, [SEVERITY_ERROR] = REPORT_MOST_LINES};
enum { OMISSIONS_LINE_LIMIT = 9 };

static const char *render_up_to(Arena *arena, const char *text, size_t length)
{
    Buffer line = {0};
    text = str_replace(arena, text, "\xC2\xA0", "<no-break space>");
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        bool continues_character = (byte & 0xC0) == 0x80;
        if (line.count >= length && !continues_character)
            return str_format(arena, "%s...", buffer_text(&line));
        if (iscntrl(byte))
            buffer_add_text(arena, &line, str_format(arena, "\\x%02x", byte));
        else
            buffer_add_char(arena, &line, *text);
    }
    return buffer_text(&line);
}

const char *render_one_line(Arena *arena, const char *text)
{
    return render_up_to(arena, text, LONGEST_LINE);
}

const char *render_whole_line(Arena *arena, const char *text)
{
    return render_up_to(arena, text, SIZE_MAX);
}

static void add_indented(Arena *arena, StrList *lines, const char *label, const char *text)
{
    strlist_push(arena, lines,
                 str_format(arena, "nvccw:   %s%s", label, render_one_line(arena, text)));
}

const char *render_headline(Arena *arena, const Diagnostic *diagnostic)
{
    static const char *const labels[] = {"note", "note", "warning", "error"};
    const char *change = diagnostic->change;
    return str_format(arena, "%s %s: %s%s%s", labels[diagnostic->severity], diagnostic->topic->code,
                      render_one_line(arena, diagnostic->cause), change ? "; " : "",
                      render_one_line(arena, change ? change : ""));
}

StrList render_diagnostic(Arena *arena, const Diagnostic *diagnostic)
{
    StrList lines = {0};
    // "origin: error CODE: text" is the form that MSBuild's error list picks up.
    strlist_push(arena, &lines, str_format(arena, "nvccw: %s", render_headline(arena, diagnostic)));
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

static bool was_said(const Report *report, const Diagnostic *diagnostic)
{
    LIST_EACH (const Diagnostic, said, report->said)
        if (said->severity == diagnostic->severity && str_equal(said->cause, diagnostic->cause))
            return true;
    return false;
}

// One line that stands for the messages that there was no room for.
static Diagnostic list_omissions(Arena *arena, Diagnostics omitted)
{
    Diagnostic list = {SEVERITY_NOTE, &topics[TOPIC_MORE_MESSAGES]};
    StrList names = {0};
    LIST_EACH (const Diagnostic, each, omitted) {
        strlist_add_once(arena, &names,
                         str_format(arena, "%s (%s)", each->topic->code, each->topic->name));
        if (each->severity > list.severity)
            list.severity = each->severity;
    }
    list.cause = str_format(arena, "there is no room to show %s; see `nvccw help CODE`",
                            str_join(arena, names, ", "));
    return list;
}

static void add_lines(Arena *arena, Report *report, Buffer *text, StrList lines)
{
    report->lines += lines.count;
    buffer_add_text(arena, text, str_format(arena, "%s\n", str_join(arena, lines, "\n")));
}

const char *render_report(Arena *arena, Report *report, Diagnostics diagnostics)
{
    Severity least = report->is_quiet ? SEVERITY_WARNING : SEVERITY_NOTE;
    Diagnostics omitted = {0};
    Buffer text = {0};
    LIST_EACH (const Diagnostic, diagnostic, diagnostics) {
        if (diagnostic->severity < SEVERITY_NOTE || was_said(report, diagnostic))
            continue;
        LIST_PUSH(arena, &report->said, *diagnostic);
        if (diagnostic->severity < least)
            continue;
        size_t limit = line_limits[diagnostic->severity];
        if (report->lines >= limit) {
            LIST_PUSH(arena, &omitted, *diagnostic);
            continue;
        }
        StrList lines = render_diagnostic(arena, diagnostic);
        shorten(&lines, diagnostic->change ? 1 : limit - report->lines);
        add_lines(arena, report, &text, lines);
    }
    if (omitted.count && report->lines < OMISSIONS_LINE_LIMIT) {
        Diagnostic list = list_omissions(arena, omitted);
        add_lines(arena, report, &text, render_diagnostic(arena, &list));
    }
    return buffer_text(&text);
}
