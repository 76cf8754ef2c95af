// A -ccbin that does not say what was meant, or what the project has pinned.
#include "rules/host/host.h"

static bool is_blank(Arena *arena, const char *value)
{
    return !*str_unquote(arena, str_trim(arena, value));
}

// `-ccbin $(CXX) -c k.cu`, with CXX unset, takes the next flag or source for its value.
static bool took_next_word(const Arg *ccbin)
{
    return ccbin->word_count > 1 &&
           (ccbin->value[0] == '-' || job_language_of_file(ccbin->value) != LANGUAGE_NONE);
}

// Returns whether a -ccbin is left in force.
static bool drop_empty_flags(Plan *plan)
{
    Arena *arena = plan->arena;
    if (!cmdline_has(&plan->line, OPTION_COMPILER_BINDIR))
        return false;
    for (size_t i = plan->line.args.count; i > 0; i--) {
        Arg *arg = &plan->line.args.items[i - 1];
        if (arg->option != OPTION_COMPILER_BINDIR)
            continue;
        if (took_next_word(arg))
            cmdline_replace(arena, &plan->line, arg, STRS(arg->value));
        else if (is_blank(arena, arg->value))
            cmdline_remove(arena, &plan->line, arg);
        else
            return true;
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(arena, "%s names no compiler, as if a variable were empty",
                               arg_text(arena, arg)),
                    "dropping the -ccbin");
    }
    return false;
}

static void drop_empty_ccbin(Plan *plan)
{
    if (cmdline_has(&plan->line, OPTION_VERSION) || drop_empty_flags(plan))
        return;
    const char *variable = env_get(&plan->env, "NVCC_CCBIN");
    if (!variable || !is_blank(plan->arena, variable) || plan->job.phase == PHASE_NONE ||
        !facts_release(plan->facts, RELEASE_READS_CCBIN_VARIABLE))
        return;
    env_set(plan->arena, &plan->env, "NVCC_CCBIN", NULL);
    plan_repair(plan, SEVERITY_NOTE, "NVCC_CCBIN is set but empty", "unsetting it");
}

const Rule rule_empty_ccbin = {
    {"NW102", "empty-ccbin", "-ccbin or NVCC_CCBIN is empty",
     "A build file wrote -ccbin with a variable that was not set, so nvcc would try to run a\n"
     "compiler with no name, or take the next argument for one. nvccw drops the flag, and the\n"
     "host compiler is chosen as if it had not been given.\n"},
    STAGE_SPELLING,
    drop_empty_ccbin,
};

static void respell_ccbin(Plan *plan)
{
    const Host *host = &plan->facts->host;
    if (!host->respelling)
        return;
    plan_set_ccbin(plan, host->respelling);
    plan_repair(plan, SEVERITY_NOTE,
                str_format(plan->arena, "nvcc finds no compiler at [%s], from %s", host->request,
                           host->current.found_by),
                str_format(plan->arena, "using -ccbin %s", host->respelling));
}

const Rule rule_ccbin_spelling = {
    {"NW104", "ccbin-spelling", "-ccbin names a real compiler in a way that nvcc cannot follow",
     "nvcc takes the value of -ccbin or NVCC_CCBIN literally. nvccw removes quotes and spaces\n"
     "that reached it, a separator after a file's name, and expands a leading ~. For a folder\n"
     "that holds no gcc, it names the g++ or clang++ there.\n"},
    STAGE_BUILD,
    respell_ccbin,
};

static void name_toolkit_gcc(Plan *plan)
{
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    if (!host->queried || host->current.verdict != VERDICT_ACCEPTED ||
        host->queried->version.major == host->current.version.major ||
        !plan_printed(plan, "*/include/*c++/*): error*\n*/bits/*): error*"))
        return;
    plan_set_ccbin(plan, host->current.path);
    plan_repair(plan, SEVERITY_NOTE,
                str_format(arena, "nvcc asked %s for its version, but ran %s",
                           compiler_name(arena, host->queried),
                           compiler_name(arena, &host->current)),
                str_format(arena, "using -ccbin %s for both", host->current.path));
}

const Rule rule_toolkit_gcc = {
    {"NW108", "toolkit-gcc", "the gcc in the toolkit's folder is not the gcc on PATH",
     "nvcc asks the gcc on PATH for its version, then puts its own folder first and runs the gcc\n"
     "linked there. With two releases, the standard library may not parse. When that happens,\n"
     "nvccw names the toolkit's gcc with -ccbin and runs the build again.\n"},
    STAGE_BUILD,
    name_toolkit_gcc,
};

static void use_pinned(Plan *plan)
{
    const Host *host = &plan->facts->host;
    if (!host->current.path || host->current.verdict == VERDICT_ABSENT ||
        compiler_meets_pin(&host->current, host->need.pin))
        return;
    plan->is_certain = true;
    host_replace(plan, SEVERITY_NOTE,
                 str_format(plan->arena, "%s is pinned, and nvcc would use %s", host->need.pin,
                            host_description(plan)));
}

const Rule rule_pinned_compiler = {
    {"NW113", "pinned-compiler", "the host compiler is not the pinned one",
     "`nvccw pin` writes the compiler setting, such as gcc 12. CUDA sources are then compiled by an\n"
     "installed compiler of that version, even if another would work, or the build stops.\n"},
    STAGE_BUILD,
    use_pinned,
};
