// Flags and inputs of the host compiler or linker that were given to the wrong program.
#include "cmdline/host_flags.h"
#include "rules/flags/flags.h"
#include "rules/flags/gcc_flags.h"

#include <ctype.h>
#include <string.h>

static void forward_compiler_flags(Plan *plan)
{
    Arena *arena = plan->arena;
    ForeignFlags flags = gcc_flags_take(plan, FOR_COMPILER);
    LIST_EACH (const ForeignFlag, foreign, flags) {
        const char *flag = flag_for_compiler(arena, foreign->arg->words->text);
        cmdline_replace(arena, &plan->line, foreign->arg,
                        foreign->value ? STRS(flag, flag_for_compiler(arena, foreign->value))
                                       : STRS(flag));
    }
    flags_report(plan, "nvcc does not take the host compiler's", foreign_flags_texts(arena, flags),
                 "forwarding with -Xcompiler");
}

const Rule rule_host_flag = {
    {"NW210", "host-flag", "a flag for gcc or clang was given to nvcc",
     "Flags such as -fPIC, -Wall, -pthread and -march reach nvcc from CXXFLAGS, pkg-config or a\n"
     "library's CMake target. nvccw passes each to the host compiler with -Xcompiler, together\n"
     "with its value. They apply to host code alone: -ffast-math is not nvcc's --use_fast_math.\n"},
    STAGE_SPELLING,
    forward_compiler_flags,
};

// Any repair may be what lets such a flag through. A command that needs none is left alone.
static void warn_of_layout(Plan *plan)
{
    static const char patterns[] =
        "-fshort-enums -fshort-wchar -fpack-struct* -f*signed-char -f*signed-bitfields "
        "-fsso-struct=* -mms-bitfields -malign-double -mlong-double-* -fsingle-precision-constant -f*exec-charset=* -fwrapv -ffp-contract=off /J /Zp /Zp1 /Zp2 /Zp4";
    bool is_repaired = false;
    LIST_EACH (const Diagnostic, diagnostic, plan->diagnostics)
        is_repaired |= diagnostic->change && diagnostic->severity != SEVERITY_DETAIL;
    if (!is_repaired || !plan->job.has_cuda_source || plan->job.phase == PHASE_PREPROCESS)
        return;
    const HostFlag *flag = host_flags_find(host_flags_of(plan->arena, &plan->line), patterns);
    if (flag)
        plan_warn(
            plan,
            str_format(plan->arena,
                       "%s reaches the host compiler alone, so kernels may lay out or compute "
                       "the same data differently",
                       flag->text),
            str_contains(flag->text, "contract")
                ? "add -fmad=false, for device code"
                : "remove it, and say the same in the source: enum E : char, #pragma pack, unsigned types");
}

const Rule rule_host_layout = {
    {"NW226", "host-layout", "a flag changes types or arithmetic in host code alone",
     "-fshort-enums, -fpack-struct, -funsigned-char and the like do not apply to device code. A\n"
     "structure that host code passes to a kernel may then be read wrongly, with no error. nvccw\n"
     "warns when it repairs a command that has such a flag, or -fwrapv or -ffp-contract=off.\n"},
    STAGE_BUILD,
    warn_of_layout,
};

// nvcc writes -Xcompiler words first, then the inputs, then -Xlinker words, and -l last. So the
// libraries around a flag that is a library, or acts on those after it, must move with that flag.
#define POSITIONAL                                                                                 \
    "*-Bstatic* *-Bdynamic* *,-static* *,-dn* *,-dy* *_shared* *-as-needed* *-whole-archive* "     \
    "*--p*-state* *,-l* *.a *.a,* *.so *.so,* *.so.*"

typedef struct {
    Plan *plan;
    // Whether the words go by -Xlinker. With no object, nvcc must keep the libraries or it has no
    // input. They are then named twice, first by -Xcompiler, and the second mention finds nothing
    // left to do. And if -Xlinker cannot carry one word, all take the other way, to stay in order.
    bool is_direct;
} Link;

static bool is_library(const Arg *arg)
{
    return arg->option == OPTION_INPUT && str_matches_any(arg->value, "*.a *.so *.so.*");
}

static void push_for_linker(const Link *link, StrList *words, const char *word)
{
    Arena *arena = link->plan->arena;
    // nvcc puts all its inputs in one group, and only GNU ld lets groups nest.
    if (link->is_direct && !str_matches_any(word, "--start-group --end-group -( -)"))
        strlist_push(arena, words, flag_for_linker(arena, word));
    else
        strlist_extend(arena, words, STRS("-Xcompiler=-Xlinker", flag_for_compiler(arena, word)));
}

static void forward(const Link *link, const ForeignFlag *foreign)
{
    Arena *arena = link->plan->arena;
    const char *flag = foreign->arg->words->text;
    StrList pieces = str_starts_with(flag, "-Wl,") ? str_split(arena, flag + 4, ",") : STRS(flag);
    StrList words = {0};
    LIST_EACH (const char *, piece, pieces)
        push_for_linker(link, &words, *piece);
    if (foreign->value)
        push_for_linker(link, &words, foreign->value);
    cmdline_replace(arena, &link->plan->line, foreign->arg, words);
}

static void keep_in_place(const Link *link, Arg *library)
{
    Arena *arena = link->plan->arena;
    bool is_file = library->option == OPTION_INPUT;
    StrList names =
        is_file ? STRS(library->value) : option_values(arena, OPTION_LIBRARY, library->value);
    StrList words = {0};
    LIST_EACH (const char *, name, names) {
        const char *word = is_file ? *name : str_format(arena, "-l%s", *name);
        push_for_linker(link, &words, word);
        if (!link->is_direct)
            strlist_push(arena, &words, word);
        else if (!is_file || str_ends_with(word, ".a")) // it may hold device code
            strlist_push(
                arena, &words,
                str_format(arena, "-Xnvlink=%s", str_after(flag_for_compiler(arena, word), "=")));
    }
    cmdline_replace(arena, &link->plan->line, library, words);
}

static Link link_of(Plan *plan)
{
    Link link = {.plan = plan};
    CMDLINE_EACH (arg, &plan->line, OPTION_INPUT)
        link.is_direct |= !arg->replacement && !is_library(arg);
    return link;
}

// The arguments from `first` to `last` have been forwarded. An input before all that move needs no
// help where the flags follow the inputs, nor does a -l after them all.
static void keep_order(const Link *link, const Arg *first, const Arg *last)
{
    Cmdline *line = &link->plan->line;
    if (!first || link->plan->job.phase != PHASE_LINK)
        return;
    if (line->first[OPTION_LIBRARY] && line->first[OPTION_LIBRARY] < first)
        first = line->first[OPTION_LIBRARY];
    CMDLINE_EACH (input, line, OPTION_INPUT)
        last = is_library(input) && input > last ? input : last;
    LIST_EACH (Arg, arg, line->args)
        if (!arg->replacement && ((is_library(arg) && (arg > first || !link->is_direct)) ||
                                  (arg->option == OPTION_LIBRARY && arg < last)))
            keep_in_place(link, arg);
}

static void forward_linker_flags(Plan *plan)
{
    ForeignFlags flags = gcc_flags_take(plan, FOR_LINKER);
    if (!flags.count)
        return;
    Link link = link_of(plan);
    const Arg *first = NULL, *last = NULL;
    LIST_EACH (const ForeignFlag, foreign, flags)
        if (strpbrk(foreign->arg->value, "\"\\`") ||
            (foreign->value && strpbrk(foreign->value, ",\"\\`")))
            link.is_direct = false;
    LIST_EACH (const ForeignFlag, foreign, flags) {
        forward(&link, foreign);
        if (!str_contains(foreign->arg->value, "soname") &&
            str_matches_any(foreign->arg->value, POSITIONAL)) {
            first = first ? first : foreign->arg;
            last = foreign->arg;
        }
    }
    keep_order(&link, first, last);
    flags_report(plan, "nvcc does not take the linker's", foreign_flags_texts(plan->arena, flags),
                 "forwarding with -Xlinker");
}

const Rule rule_linker_flag = {
    {"NW211", "linker-flag", "a flag for the linker was given to nvcc",
     "nvcc has no -Wl. nvccw passes each of its words with -Xlinker, and likewise flags such as\n"
     "-rpath and -z. nvcc regroups its arguments, so the libraries that --whole-archive, -Bstatic\n"
     "or --as-needed act on are passed in the same way, which keeps them in order.\n"},
    STAGE_SPELLING,
    forward_linker_flags,
};

// -f and -m alone, -fini and -melf_x86_64 are the linker's own.
static bool is_for_compiler(const char *word)
{
    return str_matches_any(word, "-pthread* -f* -W* -m32 -m64 -m*=* -rdynamic -static-lib* "
                                 "--coverage -std=* -pipe") &&
           !str_matches_any(word, "-f -fini* -Wl");
}

static void move_misplaced_flags(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    if (plan->job.phase != PHASE_LINK || !flags_go_to_gcc(plan))
        return;
    CMDLINE_EACH (arg, &plan->line, OPTION_LINKER_OPTIONS) {
        StrList pieces = option_values(arena, arg->option, arg->value), words = {0};
        bool is_misplaced = false;
        LIST_EACH (const char *, piece, pieces) {
            bool moves = is_for_compiler(*piece), is_prefix = str_equal(*piece, "-Wl");
            is_misplaced |= moves || is_prefix;
            if (!is_prefix)
                strlist_extend(arena, &words, STRS(moves ? "-Xcompiler" : "-Xlinker", *piece));
        }
        if (!is_misplaced)
            continue;
        if (!flags_rejected_by_linker(plan)) // each linker ignores a few of these
            return;
        cmdline_replace(arena, &plan->line, arg, words);
        strlist_push(arena, &texts, arg_text(arena, arg));
    }
    flags_report(plan, "the linker does not take the compiler's flags in", texts,
                 "giving each program its own");
}

const Rule rule_misplaced_flag = {
    {"NW212", "misplaced-flag", "-Xlinker carries a flag that only gcc knows",
     "-Xlinker goes straight to the linker, which knows neither -pthread, -fopenmp nor -Wl.\n"
     "Once the linker has refused an option, nvccw moves such flags to -Xcompiler and removes\n"
     "the -Wl.\n"},
    STAGE_SPELLING,
    move_misplaced_flags,
};

static bool is_versioned_library(const Plan *plan, const Arg *arg)
{
    const char *version = str_after(path_name(plan->env.platform, arg->value), ".so.");
    return version && isdigit((unsigned char)*version) &&
           !str_matches_any(arg->value, NVCC_INPUTS) && !flag_is_new_value(plan, arg);
}

static void forward_versioned_libraries(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    if (!flags_go_to_gcc(plan))
        return;
    const Arg *first = NULL, *last = NULL;
    CMDLINE_EACH (arg, &plan->line, OPTION_INPUT) {
        if (!is_versioned_library(plan, arg))
            continue;
        cmdline_replace(arena, &plan->line, arg, STRS(flag_for_linker(arena, arg->value)));
        strlist_push(arena, &texts, arg_text(arena, arg));
        first = first ? first : arg;
        last = arg;
    }
    if (first) {
        Link link = link_of(plan);
        keep_order(&link, first, last);
    }
    flags_report(plan, "nvcc goes by the suffix, and does not know a library in", texts,
                 "forwarding with -Xlinker");
}

const Rule rule_versioned_library = {
    {"NW213", "versioned-library", "an input is a shared library with a version in its name",
     "nvcc tells a file's kind from its suffix, so it takes libz.so but not libz.so.1.3. nvccw\n"
     "hands such a file to the linker with -Xlinker.\n"},
    STAGE_SPELLING,
    forward_versioned_libraries,
};
