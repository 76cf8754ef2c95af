#include "rules/line/line.h"

static bool needs_level(Plan *plan)
{
    const char *entry = toolkit_help_entry(plan->arena, &plan->facts->toolkit, "device-debug");
    return entry ? str_contains(entry, "<") : facts_trait(plan->facts, TRAIT_DEBUG_DIGIT);
}

static bool has_joined_level(const Arg *arg)
{
    static const char *const prefixes[] = {"-G", "-G=", "--device-debug="};
    for (size_t i = 0; i < COUNT_OF(prefixes) && arg->kind == ARG_UNKNOWN_OPTION; i++)
        if (str_starts_with(arg->value, prefixes[i]) &&
            str_is_number(str_after(arg->value, prefixes[i])))
            return true;
    return false;
}

static void respell(Plan *plan, Arg *arg, const char *written, const char *spelling)
{
    Arena *arena = plan->arena;
    cmdline_replace(arena, &plan->line, arg, STRS(spelling));
    plan_repair(plan, SEVERITY_NOTE,
                str_format(arena, "%s does not take %s", toolkit_name(arena, &plan->facts->toolkit),
                           written),
                str_format(arena, "using %s, which also turns device debugging on", spelling));
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    Cmdline *line = &plan->line;
    if (line_is_query(plan))
        return;
    for (size_t i = 0; i < line->args.count; i++) {
        Arg *arg = &line->args.items[i], *next = i + 1 < line->args.count ? arg + 1 : NULL;
        if (has_joined_level(arg) && !needs_level(plan))
            respell(plan, arg, arg_text(arena, arg), "-G");
        if (arg->option != OPTION_DEVICE_DEBUG)
            continue;

        bool has_level = next && next->kind == ARG_INPUT && str_is_number(next->value);
        if (has_level && !needs_level(plan)) {
            respell(plan, arg, str_format(arena, "%s %s", arg->words->text, arg_text(arena, next)),
                    "-G");
            cmdline_remove(arena, line, next);
        } else if (!has_level && needs_level(plan)) {
            respell(plan, arg, arg_text(arena, arg), "-G0");
        }
    }
}

const Rule rule_device_debug = {
    {"NW103", "device-debug", "-G0 and -G are spelled for another toolkit",
     "Early toolkits turned device debugging ON with -G0: the digit was an optimisation level.\n"
     "Later ones take -G alone. nvccw writes whichever the toolkit in use takes. To turn device\n"
     "debugging off, remove the flag.\n"},
    STAGE_SPELLING,
    apply,
};
