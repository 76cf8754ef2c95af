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

// How many brackets are open after `text`, if `depth` were before it.
static int depth_after(const char *text, int depth)
{
    for (const char *at = text; *at; at++)
        if (strchr("([{", *at) || (*at == '<' && at > text && at[-1] != '='))
            depth++;
        else if (strchr(")]}>", *at) && depth)
            depth--;
    return depth;
}

static bool starts_next_macro(const char *piece, int depth)
{
    return str_starts_with(piece, "-D") || (!depth && starts_name(piece) && strchr(piece, '='));
}

// Where the macro that begins at `first` ends. -DA=1,B=2 defines two macros, but -DA=1,2 and
// -DA=f(x,y) are one. gcc takes the pieces of the last, and only a source that uses A fails.
static size_t macro_end(Plan *plan, StrList pieces, size_t first)
{
    size_t end = first + 1, next = end;
    bool has_bad_name = false, is_list = false;
    const char *name = NULL; // outside any brackets
    for (int depth = depth_after(pieces.items[first], 0);
         next < pieces.count && !starts_next_macro(pieces.items[next], depth); next++) {
        const char *piece = pieces.items[next];
        has_bad_name |= !starts_name(piece);
        is_list |= !depth && !starts_name(piece);
        if (!depth && starts_name(piece) && *piece != '"')
            name = piece;
        bool belongs = depth || is_list;
        depth = depth_after(piece, depth);
        end = belongs && !depth ? next + 1 : end;
    }
    bool must_fail = has_bad_name && (plan->job.has_cuda_source || plan->job.has_host_source);
    plan->expects_retry |= end > first + 1 && !must_fail; // gcc warns of the pieces
    if (end == first + 1 || !(must_fail || plan_guess(plan, plan->unexplained)))
        return first + 1;
    if (name)
        plan_warn(
            plan,
            str_format(plan->arena,
                       "%s in -D%s,... could be a macro or part of a value; it is taken for %s",
                       name, pieces.items[first], is_list ? "part of the value" : "a macro"),
            "give each macro its own -D, and write \\, for a comma in a value");
    return end;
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
               !str_matches_any(word, "-W* -f* -pthread -std=* -m* -g -D* -U* -I* -O*");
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
    size_t end = 0;
    Buffer value = {0};
    const char *flag = "";
    for (size_t i = 0; i < pieces.count; i++) {
        const char *piece = pieces.items[i];
        bool is_next_macro = is_macro && str_starts_with(piece, "-D"); // as in -DA,-DB
        piece += is_next_macro ? strlen("-D") : 0;
        bool joins =
            is_macro ? i < end : i > 0 && continues(arena, flag, pieces.items[i - 1], piece);
        if (is_macro && !joins)
            end = macro_end(plan, pieces, i);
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
    // clang only warns of a lone -Wl, and nvcc's shell joins the pieces that are in quotes.
    bool may_work = arg->option == OPTION_COMPILER_OPTIONS &&
                    (plan->facts->host.current.family == FAMILY_CLANG ||
                     str_matches_any(arg->value, "*'*,*'* *\\\"*,*\\\"*"));
    if (!value || (may_work && !plan_guess(plan, plan->unexplained)))
        return;
    cmdline_set_value(arena, &plan->line, arg,
                      arg->option == OPTION_CUDAFE_OPTIONS ? with_quotes(arena, value) : value);
    strlist_push(arena, texts, arg_text(arena, arg));
}

// A list of folders is valid too, so it stays, and this waits for a header that is not found.
static void quote_folders(Plan *plan, StrList *texts)
{
    const Message *error = plan_printed(plan, "*fatal error*: No such file*\n*' file not found");
    for (int i = 0; i < 2 && error; i++)
        CMDLINE_EACH (arg, &plan->line, i ? OPTION_SYSTEM_INCLUDE : OPTION_INCLUDE_PATH)
            if (strchr(arg->value, ',') && !strchr(arg->value, '"') && plan_guess(plan, error)) {
                cmdline_add(
                    plan->arena, &plan->line,
                    STRS(i ? "-isystem" : "-I", str_format(plan->arena, "\"%s\"", arg->value)));
                strlist_push(plan->arena, texts, arg_text(plan->arena, arg));
            }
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
    quote_folders(plan, &texts);
    flags_report(plan, "nvcc would split at the commas in", texts, "escaping them");
}

const Rule rule_comma = {
    {"NW221", "comma", "nvcc would cut a value at its commas",
     "To nvcc, -DA=1,B=2 is two macros and -Xcompiler -O2,-g two flags. That breaks\n"
     "-DPAIR=Pair<int,4>, -Xcompiler -Wl,-z,now and -Xcompiler -fsanitize=address,undefined.\n"
     "Where the pieces cannot stand alone, nvccw writes \\, for the comma. A list of codes in\n"
     "-gencode gets its brackets, and a folder of -I its quotes.\n"},
    STAGE_BUILD,
    protect_commas,
};
