#include "rules/rule.h"

static void report_obscurity(Plan *plan)
{
    const char *obscurity = plan->line.obscurity;
    if (plan->line.is_doomed)
        plan_refuse(plan, obscurity, NULL);
    else // nvcc may read what we cannot, and says so itself when it cannot either
        plan_repair(plan, SEVERITY_DETAIL, obscurity, "leaving the whole command to nvcc");
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    if (plan->line.obscurity) {
        report_obscurity(plan);
        return;
    }
    const Origin *reported = NULL;
    LIST_EACH (const Arg, arg, plan->line.args) {
        const Origin *origin = arg->words->origin;
        if (!origin->has_byte_order_mark || origin == reported)
            continue;
        reported = origin;
        plan->line.is_flattened = true;
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(arena, "%s begins with a byte order mark, which nvcc takes for text",
                               origin->name),
                    "reading it as UTF-8 without one");
    }
}

const Rule rule_options_file = {
    {"NW101", "options-file", "an options file or flag variable cannot be read as it is",
     "nvcc splits an options file at white space. Double quotes group, single quotes and # are\n"
     "plain characters, and on Linux a backslash escapes. nvccw drops a UTF-8 byte order mark,\n"
     "and names the file when it has a stray quote, is UTF-16 or includes itself. If a file is a\n"
     "pipe, or the files pass 16 MiB or number over 4096, the command goes to nvcc unchanged.\n"},
    STAGE_SPELLING,
    apply,
};
