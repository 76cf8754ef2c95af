#include "rules/line/gcc_flags.h"

// The first row that fits decides.
static const GccFlag gcc_flags[] = {
    {"-rpath --rpath -rpath-link -soname --soname -z -T --version-script --dynamic-list "
     "--exclude-libs --wrap --defsym --undefined -Map",
     FOR_LINKER, true},
    {"-Wl,* -rpath=* --rpath=* -R/* -rpath-link=* -soname=* --soname=* -z* -T*.* -Map=* "
     "--version-script=* --dynamic-list=* --exclude-libs=* --wrap=* --defsym=* --undefined=* "
     "-Bstatic -Bdynamic -Bsymbolic* --as-needed --no-as-needed --whole-archive "
     "--no-whole-archive --start-group --end-group --no-undefined --*gc-sections --icf=* "
     "-export-dynamic --export-dynamic --allow-* --build-id* --hash-style=* --*able-new-dtags "
     "--sort-* --strip-* --warn-* --*fatal-warnings --*relax --unresolved-symbols=*",
     FOR_LINKER, false},
    {"-iquote -idirafter -imacros -isysroot -iprefix -iwithprefix -iwithprefixbefore -imultilib "
     "--sysroot --param -specs -u -B -target -mllvm -Xassembler -Xpreprocessor -Xclang",
     FOR_COMPILER, true},
    {"-f* -W* -m* -pthread -pthreads -pipe -ansi -pedantic* --pedantic* -undef -trigraphs "
     "-traditional* -nostd* -nostartfiles -nodefaultlibs -nolibc -no-pie -pie -rdynamic -s -p -P "
     "-C -H -static -static-lib* -static-pie -shared-lib* --static --coverage -coverage "
     "-g0 -g1 -g2 -g3 -ggdb* -ggnu-* -gdwarf* -gsplit-dwarf* -gz* -gno-* -gline-* -gcolumn-info "
     "-grecord-* -gstrict-dwarf -gpubnames -gbtf -gctf* -gstabs* -gmlt -gfull -glldb "
     "-iquote* -idirafter* -imacros* -isysroot* --sysroot=* --param=* -specs=* --specs=* -B/* -B.* "
     "-no-canonical-prefixes -stdlib=* --stdlib=* -rtlib=* --rtlib=* --unwindlib=* --ld-path=* "
     "--target=* --gcc-* -Qunused-arguments -Rpass* -qopenmp* --no-warnings --all-warnings",
     FOR_COMPILER, false},
};

const GccFlag *gcc_flag_find(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(gcc_flags); i++)
        if (str_matches_any(word, gcc_flags[i].patterns))
            return &gcc_flags[i];
    return NULL;
}

// nvcc's own forwarding takes a flag's value along only if that looks like a flag too.
static bool strands_value(const Plan *plan, const Arg *arg, const GccFlag *flag)
{
    const Arg *next = arg + 1;
    return flag->takes_value && next < plan->line.args.items + plan->line.args.count &&
           next->kind == ARG_INPUT && !str_matches_any(next->value, NVCC_INPUTS);
}

Leaks gcc_flags_take(Plan *plan, Recipient recipient)
{
    Leaks leaks = {0};
    if (!line_is_for_gcc(plan))
        return leaks;
    bool is_forwarded = line_forwards_unknown(plan) ||
                        (line_passes_unknown(plan) && !line_await_linker_refusal(plan));
    LIST_EACH (Arg, arg, plan->line.args) {
        const GccFlag *flag = line_is_foreign(plan, arg) ? gcc_flag_find(arg->words->text) : NULL;
        if (!flag || flag->recipient != recipient ||
            (is_forwarded && arg->kind == ARG_UNKNOWN_OPTION && !strands_value(plan, arg, flag)))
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
        strlist_push(arena, &texts,
                     leak->value
                         ? str_format(arena, "%s %s", arg_text(arena, leak->arg), leak->value)
                         : arg_text(arena, leak->arg));
    return texts;
}
