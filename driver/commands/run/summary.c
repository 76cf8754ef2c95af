// The messages of a whole build, each once. No name in the JSON may ever change.
#include "commands/run/run.h"

#include "commands/commands.h"
#include "diag/json.h"
#include "diag/topics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { REPORT_FORMAT = 1, MOST_FIXES_SHOWN = 3 };

// One repair, or one other message, with all the calls that had it.
typedef struct {
    const JournalEntry *first;
    StrList causes, fixes, files;
} Group;

typedef LIST(Group) Groups;

// A repair's cause may name a file or a flag, and so differ from call to call.
static bool is_same_message(const JournalEntry *a, const JournalEntry *b)
{
    return a->severity == b->severity && str_equal(a->code, b->code) &&
           str_equal(a->change, b->change) && (*a->change || str_equal(a->cause, b->cause));
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_without_repeats(StrList *list)
{
    size_t count = 0;
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_texts);
    LIST_EACH (const char *, item, *list)
        if (!count || !str_equal(*item, list->items[count - 1]))
            list->items[count++] = *item;
    list->count = count;
}

static void add_to_group(Arena *arena, Groups *groups, const JournalEntry *entry)
{
    size_t i = 0;
    while (i < groups->count && !is_same_message(groups->items[i].first, entry))
        i++;
    if (i == groups->count)
        LIST_PUSH(arena, groups, (Group){entry});
    Group *group = &groups->items[i];
    strlist_push(arena, &group->causes, entry->cause);
    strlist_extend(arena, &group->files, entry->subjects);
    if (*entry->fix)
        strlist_push(arena, &group->fixes, entry->fix);
}

// The most serious come last, where the reader looks.
static Groups groups_of(Arena *arena, Journal journal, bool has_failed)
{
    Groups groups = {0};
    const JournalEntry *unknown = NULL;
    for (Severity severity = SEVERITY_NOTE;
         severity <= (has_failed ? SEVERITY_ERROR : SEVERITY_WARNING); severity++)
        LIST_EACH (const JournalEntry, entry, journal) {
            if (str_equal(entry->code, topics[TOPIC_UNKNOWN_FAILURE].code))
                unknown = unknown ? unknown : entry;
            else if (entry->severity == severity)
                add_to_group(arena, &groups, entry);
        }
    if (unknown && has_failed)
        add_to_group(arena, &groups, unknown);
    LIST_EACH (Group, group, groups) {
        sort_without_repeats(&group->causes);
        sort_without_repeats(&group->fixes);
        sort_without_repeats(&group->files);
    }
    return groups;
}

static void add_lines(Arena *arena, StrList *lines, const Group *group)
{
    const JournalEntry *first = group->first;
    Diagnostic message = {first->severity, &(Topic){first->code}, first->cause,
                          *first->change ? first->change : NULL};
    size_t files = group->files.count;
    const char *count =
        files ? str_format(arena, " (%zu file%s)", files, files == 1 ? "" : "s") : "";
    strlist_push(arena, lines,
                 str_format(arena, "nvccw: %s%s", render_headline(arena, &message), count));
    const char *label = message.change ? "permanent fix" : "fix";
    for (size_t i = 0; i < group->fixes.count && i < MOST_FIXES_SHOWN; i++)
        strlist_push(arena, lines,
                     str_format(arena, "nvccw:   %s: %s", label,
                                render_whole_line(arena, group->fixes.items[i])));
    if (group->fixes.count > MOST_FIXES_SHOWN)
        strlist_push(arena, lines,
                     str_format(arena, "nvccw:   and %zu more, which --report FILE lists",
                                group->fixes.count - MOST_FIXES_SHOWN));
}

const char *summary_as_text(Arena *arena, Journal journal, bool has_failed, bool is_quiet)
{
    StrList lines = {0};
    Groups groups = groups_of(arena, journal, has_failed);
    LIST_EACH (const Group, group, groups)
        if (!is_quiet || group->first->severity > SEVERITY_NOTE)
            add_lines(arena, &lines, group);
    if (!lines.count)
        return "";
    return str_format(arena,
                      "nvccw: summary of this build (`nvccw help CODE` explains a message):\n%s\n",
                      str_join(arena, lines, "\n"));
}

static const char *text_member(Arena *arena, const char *name, const char *text)
{
    return json_member(arena, name, json_string(arena, text && *text ? text : NULL));
}

static const char *message_object(Arena *arena, const Group *group)
{
    static const char *const severities[] = {"note", "note", "warning", "error"};
    const JournalEntry *first = group->first;
    return json_block(arena, "{}",
                      STRS(text_member(arena, "code", first->code),
                           text_member(arena, "name", first->name),
                           text_member(arena, "severity", severities[first->severity]),
                           json_member(arena, "causes", json_strings(arena, group->causes)),
                           text_member(arena, "repair", first->change),
                           json_member(arena, "fixes", json_strings(arena, group->fixes)),
                           json_member(arena, "files", json_strings(arena, group->files))));
}

const char *summary_as_json(Arena *arena, Journal journal, StrList command, const Toolkit *toolkit,
                            int64_t status)
{
    StrList messages = {0};
    Groups groups = groups_of(arena, journal, status != 0);
    LIST_EACH (const Group, group, groups)
        strlist_push(arena, &messages, message_object(arena, group));
    StrList members =
        STRS(json_member(arena, "format", str_format(arena, "%d", REPORT_FORMAT)),
             text_member(arena, "nvccw", NVCCW_VERSION),
             json_member(arena, "command", json_strings(arena, command)),
             json_member(arena, "status", str_format(arena, "%" PRId64, status)),
             text_member(arena, "nvcc", toolkit->nvcc),
             text_member(arena, "toolkit",
                         toolkit->version.major ? version_text(arena, toolkit->version) : NULL),
             json_member(arena, "messages", json_block(arena, "[]", messages)));
    return str_format(arena, "%s\n", json_block(arena, "{}", members));
}
