#include "rules/line/line.h"

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    if (line_is_query(plan))
        return;
    LIST_EACH (const Arg, arg, plan->line.args) {
        if (arg->words->text[0] != '@')
            continue;
        if (arg->option == OPTION_OPTIONS_FILE) {
            plan->line.is_flattened = true;
            strlist_push(arena, &texts, arg_text(arena, arg));
        } else if (plan_await(plan, "*Don't know what to do with '@*")) {
            plan_refuse(plan, str_format(arena, "cannot read the file in %s", arg_text(arena, arg)),
                        "check its path, which is taken from the working folder");
            return;
        }
    }
    line_report(plan, "nvcc does not read response files such as", texts,
                "putting the file's words in its place");
}

const Rule rule_response_file = {
    {"NW220", "response-file", "arguments are in an @file",
     "nvcc has --options-file where gcc has @file, and quotes differently in it. nvccw reads an\n"
     "@file as the host's compiler would, and gives nvcc its words.\n"},
    STAGE_SPELLING,
    apply,
};
