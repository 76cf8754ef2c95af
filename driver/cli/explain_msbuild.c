// MSBuild schedules the device link before it compiles, and runs link.exe without nvccw. So our
// import lists the project's sources in a file, and we answer with KEY=VALUE lines.
#include "cli/commands.h"

#include "base/winline.h"
#include "cli/planner.h"
#include "cmdline/gencode.h"
#include "cmdline/words.h"
#include "diag/topics.h"
#include "probe/sources.h"
#include "rules/cublas/cublas.h"

// The file has these for each source. A field may hold line ends, and is never empty.
enum { FIELD_SOURCE, FIELD_FOLDERS, FIELD_MACROS, FIELD_OPTIONS, FIELD_RELOCATABLE, FIELD_COUNT };
#define FIELD_SEPARATOR "\x1F"

enum { LARGEST_FILE = 64 << 20 };

static bool may_apply(const Call *call, const char *rule)
{
    StrList skipped = call_skipped_rules(call);
    LIST_EACH (const char *, name, skipped)
        if (topic_is_called(&rules_find(rule)->topic, *name))
            return false;
    return settings_say(&call->settings, SETTING_MODE, "repair");
}

static void answer(Arena *arena, const char *key, const char *value)
{
    stream_print(STREAM_OUT, str_format(arena, "%s=%s\n", key, value));
}

// In `shape`, @ stands for an item of MSBuild's `list`.
static void add_options(Arena *arena, StrList *words, const char *shape, const char *list)
{
    StrList values = str_split(arena, list, ";");
    LIST_EACH (const char *, value, values) {
        const char *text = str_unquote(arena, str_trim(arena, *value));
        if (*text)
            strlist_push(arena, words, str_replace(arena, shape, "@", text));
    }
}

static Cmdline line_of(const Call *call, const char **fields)
{
    Arena *arena = call->arena;
    StrList words = winline_split(arena, fields[FIELD_OPTIONS]);
    add_options(arena, &words, "-I\"@\"", fields[FIELD_FOLDERS]);
    add_options(arena, &words, "-D@", fields[FIELD_MACROS]);
    strlist_extend(arena, &words, STRS("-x", "cu", fields[FIELD_SOURCE]));
    return cmdline_parse(arena, call->env.platform, words, &call->env, fs_read);
}

// Returns whether the source needs the libraries.
static bool answer_for_source(const Planner *planner, const char **fields, Diagnostics *notes)
{
    Arena *arena = planner->call->arena;
    Cmdline line = line_of(planner->call, fields);
    DeviceCall call = sources_scan(&planner->prober, &line);
    if (call.certainty < CALL_LIKELY && !cublas_is_requested(arena, &line))
        return false;
    if (str_equal_ignoring_case(fields[FIELD_RELOCATABLE], "true"))
        return true;

    answer(arena, "relocatable", fields[FIELD_SOURCE]);
    StrList targets = gencodes_words(arena, gencodes_of(arena, &line));
    LIST_EACH (const char *, target, targets)
        answer(arena, "target", word_for_shell(arena, line.platform, *target));
    if (call.certainty >= CALL_LIKELY)
        diagnostics_add(arena, notes, SEVERITY_NOTE, &rules_find("device-cublas")->topic,
                        cublas_call_text(arena, &call, "calls"))
            ->change = "adding relocatable device code and a device link";
    return true;
}

static void answer_for_project(const Planner *planner, Maker maker, StrList fields)
{
    Arena *arena = planner->call->arena;
    Diagnostics notes = {0};
    bool has_caller = false;
    LIST_EACH (const char *, field, fields)
        *field = str_trim(arena, *field);
    for (size_t i = 0; i + FIELD_COUNT <= fields.count; i += FIELD_COUNT)
        has_caller |= answer_for_source(planner, &fields.items[i], &notes);
    if (has_caller && maker == MAKER_NVIDIA) // ours travels in the device link's output
        answer(arena, "library", "cublas_device.lib");
    if (has_caller)
        answer(arena, "library", "cudadevrt.lib");
    call_report(planner->call, notes);
}

Exit command_explain_msbuild(Call *call, const char *file)
{
    Arena *arena = call->arena;
    Planner planner;
    Buffer text = {0};
    if (!planner_open(&planner, call, (StrList){0}, true))
        return exit_failure;
    const char *failure = fs_read(arena, file, LARGEST_FILE, &text);
    if (failure)
        return call_fail(call, &topics[TOPIC_USAGE],
                         str_format(arena, "cannot read %s: %s", file, failure), NULL);

    Maker maker = cublas_maker(&(Facts){.toolkit = planner.toolkit});
    if (maker != MAKER_NVIDIA && may_apply(call, "cublas-name"))
        answer(arena, "removed", "cublas_device.lib");
    if (maker != MAKER_NOBODY && may_apply(call, "device-cublas"))
        answer_for_project(&planner, maker, str_split(arena, buffer_text(&text), FIELD_SEPARATOR));
    return exit_success;
}
