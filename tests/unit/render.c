#include "support.h"

#include "diag/render.h"

static const Topic topic = {.code = "NW999", .name = "test"};

static StrList lines_of(Report *report, Diagnostics diagnostics)
{
    return str_split(arena, render_report(arena, report, diagnostics), "\n");
}

Test(render, a_repair_is_one_line_and_is_said_once)
{
    Diagnostics list = {0};
    Diagnostic *note = diagnostics_add(arena, &list, SEVERITY_NOTE, &topic, "broken");
    note->change = "repairing it";
    strlist_push(arena, &note->details, "evidence");
    Report report = {0};
    EXPECT_WORDS(lines_of(&report, list), "nvccw: note NW999: broken; repairing it");
    EXPECT_WORDS(lines_of(&report, list), "");
}

Test(render, users_text_cannot_start_a_line)
{
    Diagnostics list = {0};
    diagnostics_add(arena, &list, SEVERITY_ERROR, &topic, "a\n#$ TOP=b");
    EXPECT_WORDS(lines_of(&(Report){0}, list), "nvccw: error NW999: a\\x0a#$ TOP=b");
}

Test(render, a_flood_of_notes_leaves_room_for_an_error_and_its_fix)
{
    Diagnostics list = {0};
    for (int i = 0; i < 30; i++)
        diagnostics_add(arena, &list, SEVERITY_NOTE, &topic, str_format(arena, "%d", i));
    Diagnostic *error = diagnostics_add(arena, &list, SEVERITY_ERROR, &topic, "fatal");
    for (int i = 0; i < 30; i++)
        strlist_push(arena, &error->details, "evidence");
    error->fix = "do this";

    StrList lines = lines_of(&(Report){0}, list);
    cr_assert_eq(lines.count, REPORT_MOST_LINES);
    cr_expect(strlist_contains(lines, "nvccw: error NW999: fatal"));
    cr_expect_str_eq(lines.items[lines.count - 1], "nvccw:   fix: do this");
}

Test(render, a_flood_of_notes_does_not_hide_a_warning)
{
    Diagnostics list = {0};
    for (int i = 0; i < 30; i++)
        diagnostics_add(arena, &list, SEVERITY_NOTE, &topic, str_format(arena, "%d", i));
    diagnostics_add(arena, &list, SEVERITY_WARNING, &topic, "another GPU");
    cr_expect(strlist_contains(lines_of(&(Report){0}, list), "nvccw: warning NW999: another GPU"));
}
