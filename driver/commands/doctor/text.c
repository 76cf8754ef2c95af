// The checkup for a person: a mark, a subject and a summary on each line.
#include "commands/doctor/checkup.h"

#include "diag/render.h"

#include <string.h>

enum { MARK_WIDTH = 5, WIDEST_SUBJECT = 24 };

#define PLAIN ""
#define BOLD "1"
#define FAINT "2"

typedef struct {
    Arena *arena;
    bool has_colour;
    int subject_width;
    StrList lines;
} Page;

// A section without a heading goes on from the one before.
static const char *const headings[SECTION_COUNT] = {
    [SECTION_TOOLKITS] = "Toolkits", [SECTION_COMPILERS] = "Host compilers",
    [SECTION_PAIRS] = "Pairs",       [SECTION_DRIVER] = "GPU",
    [SECTION_FOLDERS] = "Folders",   [SECTION_SETTINGS] = "Settings",
    [SECTION_CHOSEN] = "Builds",     [SECTION_WINDOWS] = "Windows",
};

// Words, so that nothing rests on colour or on the terminal's font.
static const struct {
    const char *word, *style;
} marks[] = {
    [STATUS_INFO] = {"", PLAIN},
    [STATUS_OK] = {"ok", "32"},
    [STATUS_WARNING] = {"warn", "1;33"},
    [STATUS_ERROR] = {"error", "1;31"},
};

static const char *styled(const Page *page, const char *style, const char *text)
{
    text = render_one_line(page->arena, text);
    if (!page->has_colour || !*style || !*text)
        return text;
    return str_format(page->arena, "\033[%sm%s\033[0m", style, text);
}

static const char *cell(const Page *page, const char *style, const char *text, int width)
{
    int padding = width - (int)strlen(text);
    return str_format(page->arena, "%s%*s", styled(page, style, text), padding > 0 ? padding : 0,
                      "");
}

static void add_row(Page *page, Status status, const char *subject, const char *rest)
{
    strlist_push(page->arena, &page->lines,
                 str_format(page->arena, "  %s %s  %s",
                            cell(page, marks[status].style, marks[status].word, MARK_WIDTH),
                            cell(page, PLAIN, subject, page->subject_width), rest));
}

static void add_finding(Page *page, const Finding *finding)
{
    add_row(page, finding->status, finding->subject, styled(page, PLAIN, finding->summary));
    LIST_EACH (const char *, detail, finding->details)
        add_row(page, STATUS_INFO, "", styled(page, FAINT, *detail));
    if (finding->fix)
        add_row(page, STATUS_INFO, "",
                str_format(page->arena, "%s %s", styled(page, marks[finding->status].style, "fix:"),
                           styled(page, PLAIN, finding->fix)));
}

static const char *verdict(const Page *page, const Checkup *checkup)
{
    size_t warnings = checkup_count(checkup, STATUS_WARNING);
    if (checkup_count(checkup, STATUS_ERROR))
        return styled(page, marks[STATUS_ERROR].style,
                      "No build can work until the errors are fixed.");
    if (!warnings)
        return styled(page, marks[STATUS_OK].style, "Builds work.");
    return styled(page, marks[STATUS_WARNING].style,
                  str_format(page->arena, "Builds work, with %zu warning%s.", warnings,
                             warnings == 1 ? "" : "s"));
}

const char *checkup_as_text(const Checkup *checkup, bool has_colour)
{
    Arena *arena = checkup->arena;
    Page page = {arena, .has_colour = has_colour};
    LIST_EACH (Finding *const, finding, checkup->findings) {
        int width = (int)strlen((*finding)->subject);
        if (width > page.subject_width && width <= WIDEST_SUBJECT)
            page.subject_width = width;
    }

    const char *heading = NULL; // waits for its first finding
    for (Section section = 0; section < SECTION_COUNT; section++) {
        heading = headings[section] ? headings[section] : heading;
        LIST_EACH (Finding *const, finding, checkup->findings) {
            if ((*finding)->section != section)
                continue;
            if (heading)
                strlist_push(arena, &page.lines, styled(&page, BOLD, heading));
            heading = NULL;
            add_finding(&page, *finding);
        }
    }
    return str_format(arena, "%s\n\n%s\n", str_join(arena, page.lines, "\n"),
                      verdict(&page, checkup));
}
