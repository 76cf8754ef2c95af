#include "commands/commands.h"

#include "diag/topics.h"
#include "engine/pins.h"

#include <string.h>

enum { LARGEST_FILE = 1 << 20 };

// "gcc 12", or "msvc 19.44", whose major number has not changed since 2015.
static const char *pin_of(Arena *arena, const Compiler *compiler)
{
    if (compiler->family == FAMILY_MSVC)
        return str_format(arena, "msvc %s", version_text(arena, compiler->version));
    return str_format(arena, "%s %d", compiler_family_name(compiler->family),
                      compiler->version.major);
}

// The pin of the other platform stays.
static const char *compilers_to_write(const Invocation *invocation, const char *old,
                                      const char *pin)
{
    Arena *arena = invocation->arena;
    StrList before = str_split(arena, old ? old : "", ","), pins = {0};
    LIST_EACH (const char *, each, before)
        if (!pins_is_for(invocation->env.platform, *each))
            strlist_push(arena, &pins, *each);
    strlist_push(arena, &pins, pin);
    return str_join(arena, pins, ", ");
}

static size_t line_start(const char *text, int line)
{
    size_t at = 0;
    for (; line > 1 && text[at]; line--) {
        at += strcspn(text + at, "\r\n");
        at += text[at] == '\r';
        at += text[at] == '\n';
    }
    return at;
}

// Replaces the key's line, or adds one where the file's settings are. All other text stays.
static const char *with_setting(Arena *arena, const char *text, const char *key, const char *value)
{
    const char *end = str_contains(text, "\r\n") ? "\r\n" : "\n";
    const char *setting = str_format(arena, "%s = %s", key, value);
    IniFile file = inifile_parse(arena, text);
    int line = 0;
    bool is_in_other_section = false;
    LIST_EACH (const IniEntry, entry, file.entries) {
        is_in_other_section = *entry->section && !str_equal_ignoring_case(entry->section, "nvccw");
        if (!is_in_other_section && str_equal_ignoring_case(entry->key, key))
            line = entry->line;
    }
    if (line) {
        size_t start = line_start(text, line);
        return str_format(arena, "%.*s%s%s", (int)start, text, setting,
                          text + start + strcspn(text + start, "\r\n"));
    }
    return str_format(arena, "%s%s%s%s%s%s", text, *text && !str_ends_with(text, "\n") ? end : "",
                      is_in_other_section ? "[nvccw]" : "", is_in_other_section ? end : "", setting,
                      end);
}

Exit command_pin(Invocation *invocation, StrList args)
{
    Arena *arena = invocation->arena;
    if (args.count)
        return invocation_fail(
            invocation, &topics[TOPIC_USAGE], "`nvccw pin` takes no arguments",
            "to pin another pair, set NVCCW_TOOLKIT or NVCCW_COMPILER for this command");
    Planner planner;
    StrList compile = STRS("-c", "probe.cu");
    if (!planner_open(&planner, invocation, compile, true))
        return exit_failure;
    Plan plan = planner_plan(&planner, (Evidence){0});
    const Host *host = &plan.facts->host;
    const Compiler *compiler = host->choice ? host->choice : &host->current;
    if (diagnostics_have_error(plan.diagnostics) && !host->choice) {
        invocation_report(invocation, plan.diagnostics);
        return exit_failure;
    }
    if (!planner.toolkit.version.major || !compiler->family)
        return invocation_fail(invocation, &topics[TOPIC_PIN],
                               "the version of the toolkit or of its host compiler is unknown",
                               "`nvccw doctor` shows what was found");

    const char *path =
        path_join(arena, invocation->env.platform, invocation->env.folder, "nvccw.ini");
    const char *real = fs_real_path(arena, path),
               *release = version_text(arena, planner.toolkit.version);
    const char *hidden =
        settings_project_file(arena, invocation->env.platform, invocation->env.folder);
    Buffer old = {0};
    const char *failure = real ? fs_read(arena, real, LARGEST_FILE, &old) : NULL;
    Settings settings = settings_of_file(arena, &invocation->env, path);
    const char *text = with_setting(arena, buffer_text(&old), "toolkit", release);
    text = with_setting(arena, text, "compiler",
                        compilers_to_write(invocation, settings.of[SETTING_COMPILER].value,
                                           pin_of(arena, compiler)));
    if (failure || (failure = fs_update(arena, real ? real : path, text, strlen(text))))
        return invocation_fail(invocation, &topics[TOPIC_PIN],
                               str_format(arena, "cannot update %s: %s", path, failure), NULL);
    stream_print(STREAM_OUT, str_format(arena, "%s now pins CUDA %s and %s.\n", path, release,
                                        pin_of(arena, compiler)));
    if (hidden && !real)
        stream_print(
            STREAM_OUT,
            str_format(arena, "It hides %s here, with all the settings of that file.\n", hidden));
    if (settings.of[SETTING_NVCC].value)
        stream_print(STREAM_OUT,
                     "Its nvcc setting outranks the pin. Remove that before you share the file.\n");
    return exit_success;
}
