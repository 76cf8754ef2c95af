// Values that nvcc would cut at their commas.
#include "cmdline/gencode.h"
#include "rules/flags/flags.h"

#include <ctype.h>
#include <string.h>

static bool starts_name(const char *text)
{
    unsigned char first = (unsigned char)text[strspn(text, " \t")];
    return isalpha(first) || first > 127 || strchr("_$\"", first);
}

static bool is_unbalanced(const char *text)
{
    int depth = 0;
    for (; *text; text++)
        depth += (strchr("(<[{", *text) != NULL) - (strchr(")>]}", *text) != NULL);
    return depth != 0;
}

// -DA=1,B=2 defines two macros, but -DA=1,2 and -DA=f(x,y) are one. gcc takes the pieces of the
// last, and only a source that uses A fails.
static bool is_one_macro(Plan *plan, StrList pieces)
{
    for (size_t i = 1; i < pieces.count; i++)
        if (!starts_name(pieces.items[i]) &&
            (plan->job.has_cuda_source || plan->job.has_host_source))
            return true;
    bool is_suspect = is_unbalanced(pieces.items[0]) || !starts_name(pieces.items[1]);
    return is_suspect && plan_guess(plan, output_first_error(plan->output));
}

static const char *last_word(const char *text)
{
    const char *blank = strrchr(text, ' ');
    return blank ? blank + 1 : text;
}

// Whether `piece` belongs to the flag that begins as `flag` does.
static bool continues(Arena *arena, const char *flag, const char *previous, const char *piece)
{
    const char *word = str_until(arena, piece, " ");
    if (str_matches_any(flag, "-Wl -Wp -Wa"))
        return flag == last_word(previous) ||
               !str_matches_any(word, "-W* -f* -pthread -std=* -march=* -mtune=* -g");
    return *flag == '-' && strchr(flag, '=') && isalnum((unsigned char)*word) &&
           !str_matches_any(word, NVCC_INPUTS " *.so.* */*");
}

static void add_escaped(Arena *arena, Buffer *value, const char *piece)
{
    bool is_quoted = false;
    for (; *piece; piece++) {
        is_quoted ^= *piece == '"';
        if (*piece == '\\' || (*piece == ',' && !is_quoted) ||
            (*piece == '"' && is_quoted && !strchr(piece + 1, '"')))
            buffer_add_char(arena, value, '\\');
        buffer_add_char(arena, value, *piece);
    }
}

// The value with the commas escaped that are inside one flag; NULL if there are none.
static const char *escaped_value(Plan *plan, const Arg *arg, StrList pieces)
{
    Arena *arena = plan->arena;
    bool is_macro = arg->option == OPTION_DEFINE_MACRO, has_changed = false;
    if (is_macro && !is_one_macro(plan, pieces))
        return NULL;
    Buffer value = {0};
    const char *flag = "";
    for (size_t i = 0; i < pieces.count; i++) {
        const char *piece = pieces.items[i];
        bool is_next_macro = is_macro && str_starts_with(piece, "-D"); // as in -DA,-DB
        piece += is_next_macro ? strlen("-D") : 0;
        bool joins = i > 0 && !is_next_macro &&
                     (is_macro || continues(arena, flag, pieces.items[i - 1], piece));
        buffer_add_text(arena, &value, joins ? "\\," : i > 0 ? "," : "");
        add_escaped(arena, &value, piece);
        if (!joins || strchr(piece, ' '))
            flag = last_word(piece);
        has_changed |= joins || is_next_macro;
    }
    return has_changed ? buffer_text(&value) : NULL;
}

// For -Xcudafe, nvcc drops an escaped comma, and keeps a quoted one.
static const char *with_quotes(Arena *arena, const char *escaped)
{
    StrList flags = option_values(arena, OPTION_COMPILER_OPTIONS, escaped);
    LIST_EACH (const char *, flag, flags)
        if (strchr(*flag, ',') && !strchr(*flag, '"'))
            *flag = str_format(arena, "\"%s\"", *flag);
    return str_join(arena, flags, ",");
}

// A shell has taken the quotes from code="sm_80,compute_80".
static void bracket_codes(Plan *plan, StrList *texts)
{
    Gencodes gencodes = gencodes_of(plan->arena, &plan->line);
    LIST_EACH (const Gencode, gencode, gencodes) {
        if (gencode->arg->option != OPTION_GENERATE_CODE || gencode->codes.count < 2 ||
            strpbrk(gencode->arg->value, "\"["))
            continue;
        gencode_write(plan->arena, &plan->line, gencode);
        strlist_push(plan->arena, texts, arg_text(plan->arena, gencode->arg));
    }
}

static void protect_value(Plan *plan, Arg *arg, StrList *texts)
{
    Arena *arena = plan->arena;
    if (!strchr(arg->value, ','))
        return;
    StrList pieces = option_values(arena, arg->option, arg->value);
    const char *value = pieces.count > 1 ? escaped_value(plan, arg, pieces) : NULL;
    // clang only warns of a lone -Wl.
    bool may_work =
        arg->option == OPTION_COMPILER_OPTIONS && plan->facts->host.current.family == FAMILY_CLANG;
    if (!value || (may_work && !plan_guess(plan, output_first_error(plan->output))))
        return;
    cmdline_set_value(arena, &plan->line, arg,
                      arg->option == OPTION_CUDAFE_OPTIONS ? with_quotes(arena, value) : value);
    strlist_push(arena, texts, arg_text(arena, arg));
}

static void protect_commas(Plan *plan)
{
    const Job *job = &plan->job;
    StrList texts = {0};
    CMDLINE_EACH (arg, &plan->line, OPTION_DEFINE_MACRO)
        protect_value(plan, arg, &texts);
    bool runs_compiler =
        job->has_cuda_source || job->has_host_source || job->phase >= PHASE_DEVICE_LINK;
    if (runs_compiler && plan->env.platform == PLATFORM_POSIX) // cl.exe has no flag with a comma
        CMDLINE_EACH (arg, &plan->line, OPTION_COMPILER_OPTIONS)
            protect_value(plan, arg, &texts);
    if (job->has_cuda_source && job->phase >= PHASE_COMPILE)
        CMDLINE_EACH (arg, &plan->line, OPTION_CUDAFE_OPTIONS)
            protect_value(plan, arg, &texts);
    bracket_codes(plan, &texts);
    flags_report(plan, "nvcc would cut at the comma in", texts, "keeping each value whole");
}

const Rule rule_comma = {
    {"NW221", "comma", "nvcc would cut a value at its commas",
     "To nvcc, -DA=1,B=2 is two macros and -Xcompiler -O2,-g two flags. That breaks\n"
     "-DPAIR=Pair<int,4>, -Xcompiler -Wl,-z,now and -Xcompiler -fsanitize=address,undefined.\n"
     "Where the pieces cannot stand alone, nvccw writes \\, for the comma. A list of codes in\n"
     "-gencode gets its brackets.\n"},
    STAGE_BUILD,
    protect_commas,
};
