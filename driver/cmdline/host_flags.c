#include "cmdline/host_flags.h"

#include "base/winline.h"

#include <string.h>

// nvcc cuts a value at commas, and the compiler's shell cuts it at blanks.
#define SEPARATORS ", \t"

static size_t word_end(const char *value, size_t at)
{
    for (bool is_quoted = false; value[at] && (is_quoted || !strchr(SEPARATORS, value[at])); at++)
        is_quoted ^= value[at] == '"';
    return at;
}

static const char *text_of(Arena *arena, Platform platform, const char *word, size_t length)
{
    const char *quoting = platform == PLATFORM_WINDOWS ? "\"" : "\"'\\";
    const char *text =
        str_join(arena, str_split(arena, str_slice(arena, word, length), quoting), "");
    return platform == PLATFORM_WINDOWS && *text == '-' ? str_format(arena, "/%s", text + 1) : text;
}

static bool names_pdb(Arena *arena, const char *text)
{
    return str_ends_with(str_lower(arena, text), ".pdb") || !*path_name(PLATFORM_WINDOWS, text);
}

// Extends /FdC:\my over the words that follow it, if they complete a path: files\vc143.pdb.
static void rejoin_pdb(Arena *arena, HostFlag *flag)
{
    const char *value = flag->arg->value, *text = flag->text;
    size_t end = flag->end;
    while (!names_pdb(arena, text) || str_equal(text, "/Fd:")) {
        size_t next = end + strspn(value + end, " ");
        if (next == end || strchr("/,", value[next]) ||
            (value[next] == '-' && value[next + 1] != ' '))
            return;
        end = word_end(value, next);
        text = text_of(arena, PLATFORM_WINDOWS, value + flag->start, end - flag->start);
    }
    flag->is_split = end != flag->end && !str_equal(flag->text, "/Fd:");
    flag->end = end;
    flag->text = text;
}

static void add_flags(Arena *arena, Platform platform, HostFlags *flags, Arg *arg)
{
    const char *value = arg->value;
    for (size_t at = 0; value[at += strspn(value + at, SEPARATORS)];) {
        HostFlag flag = {arg, at, word_end(value, at)};
        flag.text = text_of(arena, platform, value + at, flag.end - at);
        if (platform == PLATFORM_WINDOWS && str_starts_with(flag.text, "/Fd"))
            rejoin_pdb(arena, &flag);
        LIST_PUSH(arena, flags, flag);
        at = flag.end;
    }
}

HostFlags host_flags_of(Arena *arena, const Cmdline *line)
{
    HostFlags flags = {0};
    CMDLINE_EACH (arg, line, OPTION_UNKNOWN)
        add_flags(arena, line->platform, &flags, arg);
    CMDLINE_EACH (arg, line, OPTION_COMPILER_OPTIONS)
        add_flags(arena, line->platform, &flags, arg);
    return flags;
}

HostFlags host_flags_with_linker(Arena *arena, const Cmdline *line)
{
    HostFlags flags = host_flags_of(arena, line);
    CMDLINE_EACH (arg, line, OPTION_LINKER_OPTIONS)
        add_flags(arena, line->platform, &flags, arg);
    return flags;
}

const HostFlag *host_flags_find(HostFlags flags, const char *patterns)
{
    for (size_t i = flags.count; i > 0; i--)
        if (str_matches_any(flags.items[i - 1].text, patterns))
            return &flags.items[i - 1];
    return NULL;
}

static bool is_in_variable(Arena *arena, const Env *env, const char *name, const char *patterns)
{
    const char *value = env->platform == PLATFORM_WINDOWS ? env_get(env, name) : NULL;
    StrList words = winline_split(arena, value ? value : "");
    LIST_EACH (const char *, word, words)
        if (str_matches_any(text_of(arena, env->platform, *word, strlen(*word)), patterns))
            return true;
    return false;
}

bool host_flags_have(Arena *arena, const Cmdline *line, const Env *env, const char *patterns)
{
    return host_flags_find(host_flags_of(arena, line), patterns) ||
           is_in_variable(arena, env, "CL", patterns) ||
           is_in_variable(arena, env, "_CL_", patterns);
}

bool host_flags_define(Arena *arena, const Cmdline *line, const Env *env, const char *text)
{
    CMDLINE_EACH (arg, line, OPTION_DEFINE_MACRO)
        if (str_contains(arg->value, text))
            return true;
    return host_flags_have(arena, line, env, str_format(arena, "*%s*", text));
}

const char *host_flags_pdb(HostFlags flags)
{
    const HostFlag *flag = host_flags_find(flags, "/Fd*");
    const char *path = flag ? str_after(flag->text, "/Fd") : "";
    path += *path == ':' ? strspn(path, ": ") : 0;
    return *path ? path : NULL;
}

bool host_flags_write_pdb(HostFlags flags)
{
    return host_flags_find(flags, "/Zi /ZI") != NULL;
}

void host_flags_replace(Arena *arena, Cmdline *line, const HostFlag *flag, const char *text)
{
    const char *value = flag->arg->value, *rest = value + flag->end;
    size_t start = flag->start;
    if (!*text && *rest)
        rest++;
    else if (!*text && start)
        start--;
    value = str_format(arena, "%.*s%s%s", (int)start, value, text, rest);
    if (value[strspn(value, SEPARATORS)])
        cmdline_set_value(arena, line, flag->arg, value);
    else
        cmdline_remove(arena, line, flag->arg);
}
