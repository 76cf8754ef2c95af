#include "engine/journal.h"

#include "cmdline/words.h"
#include "diag/render.h"
#include "diag/topics.h"
#include "os/system.h"

#include <string.h>

// A file holds, for each message, these fields and then its subjects, each ending in NUL. An empty
// subject ends the message.
enum { FIELD_SEVERITY, FIELD_CODE, FIELD_NAME, FIELD_CAUSE, FIELD_CHANGE, FIELD_FIX, FIELD_COUNT };
enum { LARGEST_FILE = 16 << 20 };

#define SUFFIX ".messages"

StrList journal_subjects(const Plan *plan)
{
    Arena *arena = plan->arena;
    StrList files = {0};
    if (!env_get_filled(&plan->env, RUN_VARIABLE) || plan->job.is_feature_probe)
        return files;
    CMDLINE_EACH (input, &plan->line, OPTION_INPUT)
        if (job_language(&plan->line, input) != LANGUAGE_NONE)
            strlist_push(arena, &files, input->value);
    if (!files.count && plan->job.phase >= PHASE_COMPILE)
        strlist_push(arena, &files, job_output(arena, &plan->line, "a", ".out"));
    LIST_EACH (const char *, file, files)
        *file = path_join(arena, plan->env.platform, plan->env.folder, *file);
    return strlist_find(files, "*CMakeCUDACompilerId*") ? (StrList){0} : files;
}

static void add_fields(Arena *arena, Buffer *bytes, StrList fields)
{
    LIST_EACH (const char *, field, fields)
        buffer_add(arena, bytes, *field ? *field : "", *field ? strlen(*field) + 1 : 1);
}

bool journal_write(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    const char *folder = env_get_filled(&invocation->env, RUN_VARIABLE);
    if (!folder)
        return false;
    if (!invocation->journal)
        invocation->journal = path_join(arena, invocation->env.platform, folder,
                                        str_format(arena, "%s" SUFFIX, system_unique_name(arena)));
    Buffer bytes = {0};
    LIST_EACH (const Diagnostic, said, invocation->report.said) {
        add_fields(arena, &bytes,
                   STRS(str_format(arena, "%d", said->severity), said->topic->code,
                        said->topic->name, said->cause, said->change,
                        said->change ? said->permanent_fix : said->fix));
        add_fields(arena, &bytes, invocation->subjects);
        add_fields(arena, &bytes, STRS(""));
    }
    return !fs_write(arena, invocation->journal, bytes.items, bytes.count);
}

void journal_unknown_failure(Invocation *invocation, StrList argv)
{
    Arena *arena = invocation->arena;
    Platform platform = invocation->env.platform;
    if (!invocation->subjects.count || invocation->is_silent)
        return;
    StrList words = {0};
    LIST_EACH (const char *, word, argv)
        strlist_push(arena, &words, word_for_shell(arena, platform, *word));
    diagnostics_add(arena, &invocation->report.said, SEVERITY_NOTE, &topics[TOPIC_UNKNOWN_FAILURE],
                    "nvcc failed for a reason that nvccw does not know")
        ->fix = str_format(
        arena, "to try the other toolchains, run: cd %s && nvccw explain --try %s",
        word_for_shell(arena, platform, invocation->env.folder), str_join(arena, words, " "));
    journal_write(invocation);
}

// Only one call can make a link of a given name.
bool journal_is_first(const Invocation *invocation, const Diagnostic *diagnostic)
{
    Arena *arena = invocation->arena;
    Platform platform = invocation->env.platform;
    const char *folder = path_parent(arena, platform, invocation->journal);
    return !fs_link(invocation->journal,
                    path_join(arena, platform, folder, str_hash(arena, diagnostic->cause)));
}

static const char *take_field(const Buffer *bytes, size_t *at)
{
    const char *field = *at < bytes->count ? bytes->items + *at : "";
    *at += strlen(field) + 1;
    return field;
}

static void read_entries(Arena *arena, const Buffer *bytes, Journal *journal)
{
    for (size_t at = 0; at < bytes->count;) {
        const char *fields[FIELD_COUNT];
        for (size_t i = 0; i < FIELD_COUNT; i++)
            fields[i] = take_field(bytes, &at);
        int severity = version_parse(fields[FIELD_SEVERITY]).major;
        JournalEntry entry = {severity < SEVERITY_ERROR ? (Severity)severity : SEVERITY_ERROR,
                              fields[FIELD_CODE],
                              fields[FIELD_NAME],
                              fields[FIELD_CAUSE],
                              fields[FIELD_CHANGE],
                              fields[FIELD_FIX]};
        for (const char *subject; *(subject = take_field(bytes, &at));)
            strlist_push(arena, &entry.subjects, subject);
        LIST_PUSH(arena, journal, entry);
    }
}

Journal journal_read(Arena *arena, Platform platform, const char *folder)
{
    Journal journal = {0};
    StrList names = fs_list(arena, folder);
    LIST_EACH (const char *, name, names) {
        Buffer bytes = {0};
        if (str_ends_with(*name, SUFFIX) &&
            !fs_read(arena, path_join(arena, platform, folder, *name), LARGEST_FILE, &bytes))
            read_entries(arena, &bytes, &journal);
    }
    return journal;
}

bool journal_forward(Arena *arena, Platform platform, const char *from, const char *to)
{
    StrList names = fs_list(arena, from);
    LIST_EACH (const char *, name, names)
        if (str_ends_with(*name, SUFFIX) && fs_copy(arena, path_join(arena, platform, from, *name),
                                                    path_join(arena, platform, to, *name)))
            return false;
    return true;
}
