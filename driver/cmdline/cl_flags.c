#include "cmdline/cl_flags.h"

#include "base/winline.h"

#include <string.h>

// nvcc cuts at commas and cl.exe at blanks. On Windows a backslash escapes neither.
#define SEPARATORS ", \t"

bool cl_flag_is_compilers(const char *text)
{
    return str_matches_any(
        text,
        "/EH* /FA* /FC /FI* /FS /Fd* /Fp* /GA /GF /GL* /GR* /GS* /Gd /Gm* /Gw* /Gy* /JMC* /MD "
        "/MDd /MP* /MT /MTd /O1 /O2 /Ob* /Od /Oi* /Os /Ot /Ox /Oy* /Q* /RTC* /W0 /W1 /W2 /W3 "
        "/W4 /Wall /WX* /Wv:* /Y- /Yc* /Yu* /Z7 /ZH:* /ZI /Za /Zc:* /Zf /Zi /Zl /Zm* /Zo* "
        "/Zp* /Brepro /analyze* /arch:* /await* /bigobj /constexpr:* /d1* /d2* /diagnostics:* "
        "/errorReport:* /*-charset* /experimental:* /external:* /favor:* /fp:* /fsanitize=* "
        "/guard:* /nologo /openmp* /permissive* /sdl* /showIncludes /std:* /utf-8 /vd2 /vmg "
        "/volatile:* /w /J /TP /Gr /Gv /Gz /w1* /w2* /w3* /w4* /wd* /we* /wo*");
}

// link.exe ignores letter case, but /Debug would be a macro to cl.exe.
bool cl_flag_is_linkers(Arena *arena, const char *text)
{
    return str_matches_any(text, "/DEBUG /debug") ||
           str_matches_any(
               str_lower(arena, text),
               "/debug:* /def:* /defaultlib:* /delayload:* /dll /dynamicbase* /ignore:* "
               "/implib:* /incremental* /libpath:* /ltcg* /machine:* /manifest* "
               "/nodefaultlib* /nxcompat* /opt:* /pdb:* /stack:* /subsystem:* "
               "/wholearchive*");
}

static size_t word_end(const char *value, size_t at)
{
    for (bool is_quoted = false; value[at] && (is_quoted || !strchr(SEPARATORS, value[at])); at++)
        is_quoted ^= value[at] == '"';
    return at;
}

static const char *text_of(Arena *arena, const char *word, size_t length)
{
    const char *text = str_replace(arena, str_slice(arena, word, length), "\"", "");
    return *text == '-' ? str_format(arena, "/%s", text + 1) : text;
}

static bool names_pdb(Arena *arena, const char *text)
{
    return str_ends_with(str_lower(arena, text), ".pdb") || !*path_name(PLATFORM_WINDOWS, text);
}

// Extends /FdC:\my over the words that follow it, if they complete a path: files\vc143.pdb.
static void rejoin_pdb(Arena *arena, ClFlag *flag)
{
    const char *value = flag->arg->value, *text = flag->text;
    size_t end = flag->end;
    while (!names_pdb(arena, text) || str_equal(text, "/Fd:")) {
        size_t next = end + strspn(value + end, " ");
        if (next == end || strchr("/,", value[next]) ||
            (value[next] == '-' && value[next + 1] != ' '))
            return;
        end = word_end(value, next);
        text = text_of(arena, value + flag->start, end - flag->start);
    }
    flag->is_torn = end != flag->end && !str_equal(flag->text, "/Fd:");
    flag->end = end;
    flag->text = text;
}

ClFlags cl_flags_of(Arena *arena, const Cmdline *line)
{
    ClFlags flags = {0};
    LIST_EACH (Arg, arg, line->args) {
        const char *value = arg->option == OPTION_COMPILER_OPTIONS ? arg->value : "";
        for (size_t at = 0; value[at += strspn(value + at, SEPARATORS)];) {
            ClFlag flag = {arg, at, word_end(value, at)};
            flag.text = text_of(arena, value + at, flag.end - at);
            if (str_starts_with(flag.text, "/Fd"))
                rejoin_pdb(arena, &flag);
            LIST_PUSH(arena, &flags, flag);
            at = flag.end;
        }
    }
    return flags;
}

const ClFlag *cl_flags_find(ClFlags flags, const char *pattern)
{
    for (size_t i = flags.count; i > 0; i--)
        if (str_matches(flags.items[i - 1].text, pattern))
            return &flags.items[i - 1];
    return NULL;
}

bool cl_flags_have(Arena *arena, ClFlags flags, const Env *env, const char *pattern)
{
    const char *before = env_get(env, "CL"), *after = env_get(env, "_CL_");
    StrList words =
        winline_split(arena, str_format(arena, "%s %s", before ? before : "", after ? after : ""));
    LIST_EACH (const char *, word, words)
        if (str_matches(text_of(arena, *word, strlen(*word)), pattern))
            return true;
    return cl_flags_find(flags, pattern) != NULL;
}

const char *cl_flags_pdb(ClFlags flags)
{
    const ClFlag *flag = cl_flags_find(flags, "/Fd*");
    const char *path = flag ? str_after(flag->text, "/Fd") : "";
    path += *path == ':' ? strspn(path, ": ") : 0;
    return *path ? path : NULL;
}

bool cl_flags_write_pdb(ClFlags flags)
{
    return cl_flags_find(flags, "/Zi") || cl_flags_find(flags, "/ZI");
}

void cl_flags_replace(Arena *arena, Cmdline *line, const ClFlag *flag, const char *text)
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
