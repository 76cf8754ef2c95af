// Arguments that are written for cl.exe, or that Windows' quoting has damaged.
#include "base/winline.h"
#include "rules/flags/flags.h"

#include <string.h>

// nvcc stops at a lone quote, and no value holds a quote that an option follows.
static const char *find_damaged(Arena *arena, StrList words)
{
    LIST_EACH (const char *, word, words) {
        size_t quotes = strlen(*word) - strlen(str_replace(arena, *word, "\"", ""));
        if (quotes % 2 || str_matches(*word, "*\" -*\"*"))
            return *word;
    }
    return NULL;
}

static StrList without_first(StrList words, size_t count)
{
    return (StrList){words.items + count, words.count - count, 0};
}

static void close_trailing_quote(Plan *plan)
{
    Arena *arena = plan->arena;
    const char *raw = plan->env.command_line;
    const char *repaired = raw ? winline_close_folders(arena, raw) : NULL;
    if (!repaired || str_equal(repaired, raw))
        return;
    // The raw line may begin with our own word, explain.
    StrList argv = cmdline_render(arena, (StrList){0}, &plan->line, &(Env){0}),
            all = winline_split(arena, raw);
    size_t ours = all.count > argv.count;
    const char *damaged = find_damaged(arena, argv);
    if (!damaged || !strlist_equal(without_first(all, ours), argv))
        return;

    const Env *variables =
        facts_release(plan->facts, RELEASE_READS_FLAG_VARIABLES) ? &plan->env : NULL;
    plan->line =
        cmdline_parse(arena, PLATFORM_WINDOWS, without_first(winline_split(arena, repaired), ours),
                      variables, plan->line.read);
    plan_repair(plan, SEVERITY_NOTE,
                str_format(arena, "the backslash that ends %s\\ hides its closing quote",
                           str_until(arena, damaged, "\"")),
                "ending the path there");
}

const Rule rule_trailing_quote = {
    {"NW310", "trailing-quote", "a quoted folder ends in a backslash",
     "MSBuild's folders end in a backslash, and Windows reads the \\\" of \"$(IntDir)\" as a\n"
     "quote within the argument, which then runs on into those after it. nvccw reads the\n"
     "command again as it was meant. To fix the project, write \"$(IntDir).\"\n"},
    STAGE_SPELLING,
    close_trailing_quote,
};

// Whether `text`, which begins with a slash, is known as a flag of cl.exe's.
static bool is_compiler_flag(const char *text)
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
static bool is_linker_flag(Arena *arena, const char *text)
{
    return str_matches_any(text, "/DEBUG /debug") ||
           str_matches_any(
               str_lower(arena, text),
               "/debug:* /debugtype:* /delay:* /dependentloadflag:* /driver /include:* /integritycheck "
               "/def:* /defaultlib:* /delayload:* /dll /dynamicbase* /ignore:* "
               "/implib:* /incremental* /libpath:* /ltcg* /machine:* /manifest* "
               "/nodefaultlib* /nxcompat* /opt:* /pdb:* /stack:* /subsystem:* "
               "/wholearchive*");
}

// The words that take `text`, which begins with a slash, where it was meant to go; none if unknown.
static StrList forwarded(Arena *arena, const char *text)
{
    StrList words = {0};
    const char *quoted = strpbrk(text, " ,") ? str_format(arena, "\"%s\"", text) : text;
    if (is_linker_flag(arena, text))
        strlist_extend(arena, &words, STRS("-Xlinker", quoted));
    else if (str_matches_any(text, "/std:c++14 /std:c++17 /std:c++20")) // device code needs it too
        strlist_push(arena, &words, str_replace(arena, text, "/std:", "-std="));
    else if (str_starts_with(text, "/Fo"))
        strlist_extend(arena, &words, STRS("-o", text + strspn(text + 3, ":") + 3));
    else if (str_matches_any(text, "/c /D* /I* /U*"))
        strlist_push(arena, &words, str_format(arena, "-%s", text + 1));
    else if (is_compiler_flag(text))
        strlist_extend(arena, &words, STRS("-Xcompiler", quoted));
    return words;
}

// NULL if nvcc would not stop at it. /Users/k.cu is a file, and /FoDebug/k.obj a flag.
static const char *foreign_text(const Plan *plan, const Arg *arg)
{
    const char *word = arg->words->text;
    if (arg->option == OPTION_INPUT && *word == '/') {
        bool is_source =
            cmdline_has(&plan->line, OPTION_X) && str_matches(word, "/*/*.*") && !strchr(word, '=');
        bool is_file = (is_source || str_matches_any(word, NVCC_INPUTS)) &&
                       !str_matches_any(word, "/Fo* /Fd* /FI* /Fp* /*:*");
        return is_file || cmdline_has(&plan->line, OPTION_FORWARD_SLASH_PREFIX_OPTS) ? NULL : word;
    }
    if (!flag_is_foreign(plan, arg) || (arg->option == OPTION_UNKNOWN && flags_reach_host(plan)))
        return NULL;
    return str_format(plan->arena, "/%s", word + 1);
}

static void forward_cl_flags(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    if (plan->env.platform != PLATFORM_WINDOWS || plan->job.is_query)
        return;
    LIST_EACH (Arg, arg, plan->line.args) {
        const char *text = arg->replacement ? NULL : foreign_text(plan, arg);
        if (text && str_matches_any(text, "/FI /external:I /wd /we /Fo /Fo: /Fd:")) {
            const char *value = flag_take_value(plan, arg);
            text = str_format(arena, "%s%s", text, value ? value : "");
        }
        StrList words = text ? forwarded(arena, text) : (StrList){0};
        if (!words.count)
            continue;
        cmdline_replace(arena, &plan->line, arg, words);
        strlist_push(arena, &texts, arg_text(arena, arg));
    }
    flags_report(plan, "nvcc does not take Visual Studio's", texts,
                 "forwarding with -Xcompiler or -Xlinker, or using nvcc's own option");
}

const Rule rule_cl_flag = {
    {"NW311", "cl-flag", "a flag for cl.exe or link.exe was given to nvcc",
     "Flags such as /EHsc, /bigobj, /utf-8 and /MP reach nvcc from add_compile_options or a\n"
     "library's CMake target, and it takes them for files. nvccw passes them on with -Xcompiler\n"
     "or -Xlinker. /D, /I, /U, /c, /Fo and /std become nvcc's own options.\n"},
    STAGE_SPELLING,
    forward_cl_flags,
};

// cl.exe's own -Wall turns on thousands of warnings in Microsoft's headers.
static const struct {
    const char *patterns, *for_cl; // NULL where Windows needs no flag
} gcc_flags[] = {
    {"-fPIC -fpic -fPIE -fpie -pthread -pipe", NULL},
    {"-Wall", "/W3"},
    {"-Wextra", "/W4"},
    {"-fopenmp", "/openmp"},
};

static void translate_gcc_flags(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    if (plan->env.platform != PLATFORM_WINDOWS || plan->job.is_query || flags_reach_host(plan))
        return;
    CMDLINE_EACH (arg, &plan->line, OPTION_UNKNOWN)
        for (size_t i = 0; i < COUNT_OF(gcc_flags); i++) {
            const char *for_cl = gcc_flags[i].for_cl;
            if (!str_matches_any(arg->value, gcc_flags[i].patterns))
                continue;
            cmdline_replace(arena, &plan->line, arg,
                            for_cl ? STRS("-Xcompiler", for_cl) : (StrList){0});
            strlist_push(arena, &texts, arg_text(arena, arg));
        }
    flags_report(plan, "nvcc does not take gcc's", texts,
                 "using cl.exe's flag, or none where Windows needs none");
}

const Rule rule_gcc_flag = {
    {"NW320", "gcc-flag", "a flag for gcc was given to nvcc on Windows",
     "A build that was written for Linux may pass -fPIC or -pthread, which Windows does not need, so\n"
     "nvccw drops them. -Wall becomes /W3, -Wextra /W4, and -fopenmp /openmp.\n"},
    STAGE_SPELLING,
    translate_gcc_flags,
};
