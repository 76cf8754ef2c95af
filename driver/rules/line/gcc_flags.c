#include "rules/line/gcc_flags.h"

// The first row that fits decides.
static const GccFlag gcc_flags[] = {
    {"-rpath -rpath-link -soname -z -T --version-script --exclude-libs --wrap", FOR_LINKER, true},
    {"-Wl,* -rpath=* -rpath-link=* -soname=* --version-script=* --exclude-libs=* --wrap=* "
     "-Bstatic -Bdynamic -Bsymbolic* --as-needed --no-as-needed --whole-archive "
     "--no-whole-archive --start-group --end-group --no-undefined --gc-sections --export-dynamic "
     "--allow-* --build-id* --hash-style=* --*able-new-dtags",
     FOR_LINKER, false},
    {"-iquote -idirafter -imacros -isysroot -iprefix -iwithprefix -iwithprefixbefore -imultilib "
     "--sysroot --param -specs -u -B -target -mllvm -Xassembler -Xpreprocessor -Xclang",
     FOR_COMPILER, true},
    {"-f* -W* -m* -pthread -pthreads -pipe -ansi -pedantic* --pedantic* -undef -trigraphs "
     "-traditional* -nostd* -nostartfiles -nodefaultlibs -nolibc -no-pie -pie -rdynamic -s -p -P "
     "-C -H -static -static-lib* -static-pie -shared-lib* --static --coverage -coverage "
     "-g0 -g1 -g2 -g3 -ggdb* -gdwarf* -gsplit-dwarf -gz* -gno-* -gline-* -gcolumn-info "
     "-grecord-* -gstrict-dwarf -iquote* -idirafter* -imacros* -isysroot* --sysroot=* --param=* "
     "-specs=* --specs=* -B/* -B.* -no-canonical-prefixes -stdlib=* --stdlib=* "
     "-rtlib=* --rtlib=* --target=* --gcc-* -Qunused-arguments -Rpass* -qopenmp*",
     FOR_COMPILER, false},
};

const GccFlag *gcc_flag_find(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(gcc_flags); i++)
        if (line_word_is_among(word, gcc_flags[i].patterns))
            return &gcc_flags[i];
    return NULL;
}

// nvcc reads -trigraphs as -t, its --threads, with a value.
static bool is_foreign(const Arg *arg)
{
    return arg->kind == ARG_UNKNOWN_OPTION ||
           (arg->option == OPTION_THREADS && str_starts_with(arg->words->text, "-tr")) ||
           (arg->option == OPTION_THREADS && str_equal(arg->words->text, "-target"));
}

// nvcc's own forwarding takes a flag's value along only if that looks like a flag too.
static bool strands_value(const Plan *plan, const Arg *arg, const GccFlag *flag)
{
    const Arg *next = arg + 1;
    return flag->takes_value && next < plan->line.args.items + plan->line.args.count &&
           next->kind == ARG_INPUT && !line_word_is_among(next->value, NVCC_INPUTS);
}

Leaks gcc_flags_take(Plan *plan, Recipient recipient)
{
    Leaks leaks = {0};
    if (!line_is_for_gcc(plan))
        return leaks;
    bool is_forwarded = line_forwards_unknown(plan) ||
                        (cmdline_has(&plan->line, OPTION_FORWARD_UNKNOWN_TO_HOST_LINKER) &&
                         !line_await_linker_refusal(plan));
    LIST_EACH (Arg, arg, plan->line.args) {
        const char *word = arg->words->text;
        const GccFlag *flag = is_foreign(arg) && !arg->replacement ? gcc_flag_find(word) : NULL;
        if (!flag || flag->recipient != recipient ||
            (is_forwarded && arg->kind == ARG_UNKNOWN_OPTION && !strands_value(plan, arg, flag)) ||
            line_is_documented(plan, word) || line_is_new_value(plan, arg))
            continue;
        LIST_PUSH(plan->arena, &leaks,
                  (Leak){arg, flag->takes_value ? line_take_value(plan, arg) : NULL});
    }
    return leaks;
}

StrList leaks_texts(Arena *arena, Leaks leaks)
{
    StrList texts = {0};
    LIST_EACH (const Leak, leak, leaks)
        strlist_push(arena, &texts, arg_text(arena, leak->arg));
    return texts;
}
