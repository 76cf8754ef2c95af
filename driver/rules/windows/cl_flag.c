#include "cmdline/cl_flags.h"
#include "rules/line/line.h"

#include <string.h>

// The words that take `text`, which begins with a slash, where it was meant to go; none if unknown.
static StrList forwarded(Arena *arena, const char *text)
{
    StrList words = {0};
    const char *quoted = strpbrk(text, " ,") ? str_format(arena, "\"%s\"", text) : text;
    if (cl_flag_is_linkers(arena, text))
        strlist_extend(arena, &words, STRS("-Xlinker", quoted));
    else if (str_matches_any(text, "/std:c++14 /std:c++17 /std:c++20")) // device code needs it too
        strlist_push(arena, &words, str_replace(arena, text, "/std:", "-std="));
    else if (str_starts_with(text, "/Fo"))
        strlist_extend(arena, &words, STRS("-o", text + strspn(text + 3, ":") + 3));
    else if (str_matches_any(text, "/c /D* /I* /U*"))
        strlist_push(arena, &words, str_format(arena, "-%s", text + 1));
    else if (cl_flag_is_compilers(text))
        strlist_extend(arena, &words, STRS("-Xcompiler", quoted));
    return words;
}

// NULL if nvcc would not stop at it. /Users/k.cu is a file, and /FoDebug/k.obj a flag.
static const char *leaked_text(const Plan *plan, const Arg *arg)
{
    const char *word = arg->words->text;
    if (arg->kind == ARG_INPUT && *word == '/') {
        bool is_source =
            cmdline_has(&plan->line, OPTION_X) && str_matches(word, "/*/*.*") && !strchr(word, '=');
        bool is_file = (is_source || str_matches_any(word, NVCC_INPUTS)) &&
                       !str_matches_any(word, "/Fo* /Fd* /FI* /Fp* /*:*");
        return is_file || cmdline_has(&plan->line, OPTION_FORWARD_SLASH_PREFIX_OPTS) ? NULL : word;
    }
    if (!line_is_foreign(plan, arg) ||
        (arg->kind == ARG_UNKNOWN_OPTION && line_passes_unknown(plan)))
        return NULL;
    return str_format(plan->arena, "/%s", word + 1);
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    if (plan->env.platform != PLATFORM_WINDOWS || line_is_query(plan))
        return;
    LIST_EACH (Arg, arg, plan->line.args) {
        const char *text = arg->replacement ? NULL : leaked_text(plan, arg);
        if (text && str_matches_any(text, "/FI /external:I /wd /we /Fo /Fo: /Fd:")) {
            const char *value = line_take_value(plan, arg);
            text = str_format(arena, "%s%s", text, value ? value : "");
        }
        StrList words = text ? forwarded(arena, text) : (StrList){0};
        if (!words.count)
            continue;
        cmdline_replace(arena, &plan->line, arg, words);
        strlist_push(arena, &texts, arg_text(arena, arg));
    }
    line_report(plan, "nvcc does not take Visual Studio's", texts, "forwarding each as it needs");
}

const Rule rule_cl_flag = {
    {"NW311", "cl-flag", "a flag for cl.exe or link.exe was given to nvcc",
     "Flags such as /EHsc, /bigobj, /utf-8 and /MP reach nvcc from add_compile_options or a\n"
     "library's CMake target, and it takes them for files. nvccw passes them on with -Xcompiler or\n"
     "-Xlinker. /D, /I, /U, /c, /Fo and /std become nvcc's own options.\n"},
    STAGE_SPELLING,
    apply,
};
