#include "rules/line/gcc_flags.h"

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    Leaks leaks = gcc_flags_take(plan, FOR_COMPILER);
    LIST_EACH (const Leak, leak, leaks) {
        const char *flag = line_for_compiler(arena, leak->arg->words->text);
        cmdline_replace(arena, &plan->line, leak->arg,
                        leak->value ? STRS(flag, line_for_compiler(arena, leak->value))
                                    : STRS(flag));
    }
    line_report(plan, "nvcc does not take the host compiler's", leaks_texts(arena, leaks),
                "forwarding with -Xcompiler");
}

const Rule rule_host_flag = {
    {"NW210", "host-flag", "a flag for gcc or clang was given to nvcc",
     "Flags such as -fPIC, -Wall, -pthread and -march reach nvcc from CXXFLAGS, pkg-config or a\n"
     "library's CMake target. nvccw passes each to the host compiler with -Xcompiler, together\n"
     "with its value. They apply to host code alone: -ffast-math is not nvcc's --use_fast_math.\n"},
    STAGE_SPELLING,
    apply,
};
