#include "rules/flags/gcc_flags.h"

// The first row that matches decides.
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
static bool loses_value(const Plan *plan, Arg *arg, const GccFlag *flag)
{
    const Arg *next = cmdline_after(&plan->line, arg);
    return flag->takes_value && next && next->option == OPTION_INPUT &&
           !str_matches_any(next->value, NVCC_INPUTS);
}

ForeignFlags gcc_flags_take(Plan *plan, Recipient recipient)
{
    ForeignFlags flags = {0};
    if (!flags_go_to_gcc(plan) || !flags_may_be_foreign(plan))
        return flags;
    bool is_forwarded =
        flags_reach_compiler(plan) || (flags_reach_host(plan) && !flags_rejected_by_linker(plan));
    LIST_EACH (Arg, arg, plan->line.args) {
        const GccFlag *flag = flag_is_foreign(plan, arg) ? gcc_flag_find(arg->words->text) : NULL;
        if (!flag || flag->recipient != recipient ||
            (is_forwarded && arg->option == OPTION_UNKNOWN && !loses_value(plan, arg, flag)))
            continue;
        LIST_PUSH(plan->arena, &flags,
                  (ForeignFlag){arg, flag->takes_value ? flag_take_value(plan, arg) : NULL});
    }
    return flags;
}

StrList foreign_flags_texts(Arena *arena, ForeignFlags flags)
{
    StrList texts = {0};
    LIST_EACH (const ForeignFlag, foreign, flags)
        strlist_push(arena, &texts,
                     foreign->value
                         ? str_format(arena, "%s %s", arg_text(arena, foreign->arg), foreign->value)
                         : arg_text(arena, foreign->arg));
    return texts;
}
