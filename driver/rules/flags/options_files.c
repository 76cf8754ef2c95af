// Options files, flag variables and @files.
#include "rules/flags/flags.h"

static void report_parse_error(Plan *plan)
{
    const char *parse_error = plan->line.parse_error;
    if (plan->line.is_fatal)
        plan_refuse(plan, parse_error, NULL);
    else // nvcc may read what we cannot, and says so itself when it cannot either
        plan_repair(plan, SEVERITY_DETAIL, parse_error, "leaving the whole command to nvcc");
}

// In a variable nvcc keeps the quotes, which only a shell further on takes off again.
static bool has_fatal_quotes(const Plan *plan, const Arg *arg)
{
    bool is_foreign = arg->option == OPTION_UNKNOWN ||
                      (arg->option == OPTION_INPUT && arg != plan->line.args.items &&
                       arg[-1].option == OPTION_UNKNOWN);
    return arg->words->origin->kind == ORIGIN_VARIABLE && str_contains(arg->value, "\"") &&
           ((is_foreign && !flags_reach_host(plan) && !flag_is_new_value(plan, arg)) ||
            arg->option == OPTION_GPU_ARCHITECTURE || arg->option == OPTION_STD ||
            (arg->option == OPTION_KEEP_DIR && plan->job.keeps_intermediates));
}

// The shell syntax in a word from a file or variable, which nvcc does not support; or NULL.
static const char *unsupported_syntax(const Plan *plan, const Arg *arg)
{
    if (arg->option >= FIRST_OPTION || arg->words->origin->kind == ORIGIN_ARGV ||
        (arg->option == OPTION_UNKNOWN && flags_reach_host(plan)) ||
        str_matches_any(arg->value, NVCC_INPUTS) || flag_is_new_value(plan, arg))
        return NULL;
    if (*arg->value == '#')
        return "comments";
    return str_ends_with(arg->value, "'") && !str_matches(arg->value, "*'*'") ? "single quotes"
                                                                              : NULL;
}

static void check_words(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    LIST_EACH (Arg, arg, plan->line.args) {
        const char *syntax = unsupported_syntax(plan, arg);
        if (syntax) {
            plan_refuse(plan,
                        str_format(arena,
                                   "nvcc does not support %s in %s, and takes [%s] for an argument",
                                   syntax, arg->words->origin->name, arg->value),
                        "group words with double quotes, and leave comments out");
            return;
        }
        if (!has_fatal_quotes(plan, arg))
            continue;
        cmdline_set_value(arena, &plan->line, arg, str_replace(arena, arg->value, "\"", ""));
        strlist_push(arena, &texts, arg_text(arena, arg));
    }
    flags_report(plan, "nvcc would keep the quotes in", texts, "dropping them");
}

static void check_options_files(Plan *plan)
{
    Arena *arena = plan->arena;
    if (plan->line.parse_error) {
        report_parse_error(plan);
        return;
    }
    if (!plan->line.has_other_origin)
        return;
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
    if (!plan->job.is_query)
        check_words(plan);
}

const Rule rule_options_file = {
    {"NW101", "options-file", "an options file or flag variable cannot be read as it is",
     "nvcc splits an options file at white space. Double quotes group, single quotes and # are\n"
     "plain characters, and on Linux a backslash escapes. nvccw drops a UTF-8 byte order mark,\n"
     "and names the file when it has a stray quote, is UTF-16 or includes itself. If a file is a\n"
     "pipe, or the files pass 4 MiB or number over 4096, the command goes to nvcc unchanged.\n"},
    STAGE_SPELLING,
    check_options_files,
};

static void expand_response_files(Plan *plan)
{
    Arena *arena = plan->arena;
    StrList texts = {0};
    if (plan->job.is_query)
        return;
    CMDLINE_EACH (input, &plan->line, OPTION_INPUT) {
        if (*input->value == '@' &&
            plan_printed(plan,
                         "*Don't know what to do with '@*\nnvcc fatal*A single input file*")) {
            plan_refuse(plan,
                        str_format(arena, "cannot read the file in %s", arg_text(arena, input)),
                        "check its path, which is taken from the working folder");
            return;
        }
    }
    CMDLINE_EACH (arg, &plan->line, OPTION_OPTIONS_FILE) {
        if (*arg->words->text == '@') {
            plan->line.is_flattened = true;
            strlist_push(arena, &texts, arg_text(arena, arg));
        }
    }
    flags_report(plan, "nvcc does not read response files such as", texts,
                 "putting the file's words in its place");
}

const Rule rule_response_file = {
    {"NW220", "response-file", "arguments are in an @file",
     "nvcc has --options-file where gcc has @file, and quotes differently in it. nvccw reads an\n"
     "@file as the host's compiler would, and gives nvcc its words.\n"},
    STAGE_SPELLING,
    expand_response_files,
};
