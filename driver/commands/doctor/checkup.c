#include "commands/doctor/checkup.h"

Finding *checkup_add(Checkup *checkup, Section section, const char *subject)
{
    Finding *finding = arena_alloc(checkup->arena, sizeof *finding);
    *finding = (Finding){section, STATUS_INFO, subject, .summary = ""};
    LIST_PUSH(checkup->arena, &checkup->findings, finding);
    return finding;
}

void checkup_text(Checkup *checkup, Finding *finding, const char *name, const char *text)
{
    LIST_PUSH(checkup->arena, &finding->fields, (Field){name, FIELD_TEXT, .text = text});
}

void checkup_truth(Checkup *checkup, Finding *finding, const char *name, bool truth)
{
    LIST_PUSH(checkup->arena, &finding->fields, (Field){name, FIELD_TRUTH, .truth = truth});
}

void checkup_list(Checkup *checkup, Finding *finding, const char *name, StrList list)
{
    LIST_PUSH(checkup->arena, &finding->fields, (Field){name, FIELD_LIST, .list = list});
}

size_t checkup_count(const Checkup *checkup, Status status)
{
    size_t count = 0;
    LIST_EACH (Finding *const, finding, checkup->findings)
        count += (*finding)->status == status;
    return count;
}

void finding_set(Finding *finding, Status status, const char *summary, const char *fix)
{
    finding->status = status;
    finding->summary = summary;
    finding->fix = fix;
}
