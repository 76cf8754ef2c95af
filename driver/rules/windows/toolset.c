// A cl.exe that is absent or unsuitable, or that lacks its toolset's variables.
#include "cmdline/host_flags.h"
#include "rules/host/host.h"

// A header that comes ahead of the STL may override its check.
static bool may_be_overridden(Plan *plan)
{
    return !plan->facts->host.current.is_out_of_range &&
           host_flags_have(plan->arena, &plan->line, &plan->env, "/FI*");
}

static void replace_unsupported(Plan *plan)
{
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    const Compiler *current = &host->current;
    if (host->msvc.fault != MSVC_UNSUPPORTED ||
        (may_be_overridden(plan) && !plan_printed(plan, "#*STL1002*")))
        return;
    const char *toolkit = plan_toolkit(plan);
    const char *cause =
        current->is_out_of_range
            ? str_format(arena, "%s does not support %s", toolkit, host_description(plan))
            : str_format(arena, "%s is too old for the STL (STL1002) of %s", toolkit,
                         host_description(plan));
    host_replace(plan, SEVERITY_NOTE, cause);
}

const Rule rule_msvc_version = {
    {"NW301", "msvc-version", "the toolkit and Visual Studio's compiler do not go together",
     "The toolkit's host_config.h refuses compilers that it does not know, and Microsoft's STL\n"
     "refuses old toolkits with STL1002. nvccw reads both headers, and takes the newest installed\n"
     "toolset that passes; the host_compiler setting, such as 14.29, comes first.\n"
     "\n"
     "It swaps only among Visual Studio 2015 and later, whose objects link with each other, and\n"
     "never under /GL. -allow-unsupported-compiler keeps your compiler.\n"},
    STAGE_BUILD,
    replace_unsupported,
};

static void replace_missing(Plan *plan)
{
    const Host *host = &plan->facts->host;
    // nvcc.profile may lead to a compiler that we do not see, so nvcc must fail first.
    if (host->msvc.fault != MSVC_ABSENT || (!host->candidates.count && !host->request &&
                                            !plan_printed(plan, "*Cannot find compiler 'cl.exe'*")))
        return;
    host_replace(plan, SEVERITY_NOTE,
                 host->choice || !host->candidates.count
                     ? "cl.exe is not on PATH"
                     : str_format(plan->arena,
                                  "cl.exe is not on PATH, and no installed one works with %s",
                                  plan_toolkit(plan)));
}

const Rule rule_missing_cl = {
    {"NW302", "missing-cl", "cl.exe is not on PATH",
     "Outside a developer prompt, nvcc finds no compiler. nvccw asks vswhere and the registry\n"
     "for every Visual Studio from 2008 on, with Build Tools and Express, and takes the newest\n"
     "toolset that goes with the toolkit. The host_compiler setting, such as 14.29, comes\n"
     "first.\n"},
    STAGE_BUILD,
    replace_missing,
};

static void replace_stale(Plan *plan)
{
    const Host *host = &plan->facts->host;
    if (host->msvc.fault == MSVC_STALE && host_is_gcc_on_windows(plan))
        plan_refuse(plan,
                    str_format(plan->arena,
                               "%s names %s, and on Windows nvcc works only with cl.exe",
                               host->current.found_by, host->request),
                    "remove the -ccbin, and nvccw will choose a Visual Studio");
    else if (host->msvc.fault == MSVC_STALE)
        host_replace(plan, SEVERITY_NOTE,
                     str_format(plan->arena, "there is no cl.exe at %s, from %s", host->request,
                                host->current.found_by));
}

const Rule rule_stale_ccbin = {
    {"NW303", "stale-ccbin", "-ccbin names a toolset that is no longer there",
     "An update of Visual Studio renames the toolset's folder, and build files keep the old\n"
     "name. nvccw takes the nearest toolset that goes with the toolkit: the one on PATH, then\n"
     "one of the same generation. It stops if the path was never a Visual Studio's.\n"},
    STAGE_BUILD,
    replace_stale,
};

static void replace_wrong_target(Plan *plan)
{
    const Host *host = &plan->facts->host;
    const Toolset *toolset = &host->current.toolset;
    // Up to Visual Studio 2015, -ccbin VC\bin stands for any target, and nvcc's vcvars picks one.
    bool may_work = !toolset->name && !cmdline_has(&plan->line, OPTION_USE_LOCAL_ENV);
    if (host->msvc.fault != MSVC_WRONG_TARGET || (may_work && host->msvc.vcvars != VCVARS_CAPTURED))
        return;
    host_replace(plan, may_work ? SEVERITY_DETAIL : SEVERITY_NOTE,
                 str_format(plan->arena, "this is a %s-bit build, but the target is %s for %s",
                            str_equal(host->need.processor, "x86") ? "32" : "64", toolset->target,
                            host_description(plan)));
}

const Rule rule_cl_target = {
    {"NW304", "cl-target", "cl.exe builds for 32 bits and nvcc for 64, or the reverse",
     "The plain Developer Command Prompt has the x86 cl.exe, with which nvcc's front end crashes\n"
     "or complains about size_t. nvccw takes the same toolset's compiler for the right target.\n"},
    STAGE_BUILD,
    replace_wrong_target,
};

// With --use-local-env, nvcc takes the variables as they are.
static void repair_local_variables(Plan *plan)
{
    const Msvc *msvc = &plan->facts->host.msvc;
    // A command can name every folder with -I, and then needs no INCLUDE.
    if (msvc->vcvars == VCVARS_PRESENT || (msvc->is_on_path && !plan_printed(plan, "* C10*")))
        return;
    if (msvc_enter(plan))
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(plan->arena, "--use-local-env is given, but %s is not that of %s",
                               msvc->is_on_path ? "INCLUDE" : "PATH", host_description(plan)),
                    "using the variables of its vcvars");
}

// Without it, nvcc runs vcvars each time, which sets up the default toolset whatever -ccbin says.
static void skip_vcvars(Plan *plan)
{
    const Msvc *msvc = &plan->facts->host.msvc;
    bool sees_prompt =
        facts_release(plan->facts, RELEASE_DETECTS_PROMPT) && env_get(&plan->env, "VSCMD_VER");
    if (msvc->vcvars == VCVARS_FAILED || (msvc->vcvars == VCVARS_PRESENT && sees_prompt) ||
        cmdline_has(&plan->line, OPTION_FORCE_CL_ENV_SETUP) ||
        plan_printed(plan, "nvcc*fatal*use-local-env*\nnvcc*fatal*cl-version*"))
        return;
    msvc_enter(plan);
    plan_repair(plan, SEVERITY_DETAIL, "nvcc would run vcvars, for the default toolset",
                str_format(plan->arena, "giving it the variables of %s",
                           compiler_title(plan->arena, plan->facts->host.choice)));
}

static void supply_variables(Plan *plan)
{
    const Msvc *msvc = &plan->facts->host.msvc;
    if (msvc->fault != MSVC_USABLE || msvc->vcvars == VCVARS_UNKNOWN)
        return;
    if (cmdline_has(&plan->line, OPTION_USE_LOCAL_ENV))
        repair_local_variables(plan);
    else
        skip_vcvars(plan);
}

const Rule rule_studio_variables = {
    {"NW305", "studio-variables", "nvcc gets the variables of the toolset that it is to use",
     "On its own, nvcc runs vcvars64.bat for every file. That is slow, fails with a long PATH,\n"
     "and sets up the default toolset's headers even when -ccbin names another. nvccw runs the\n"
     "script once for each toolset, keeps what it set, and passes --use-local-env.\n"},
    STAGE_BUILD,
    supply_variables,
};

static void complete_override(Plan *plan)
{
    Arena *arena = plan->arena;
    const Msvc *msvc = &plan->facts->host.msvc;
    if (!msvc->overrides_toolkit_check || !plan->facts->host.choice)
        return;
    const char *toolkit = plan_toolkit(plan);
    Arg *flag = cmdline_last(&plan->line, OPTION_ALLOW_UNSUPPORTED_COMPILER);
    if (flag && !facts_release(plan->facts, RELEASE_HAS_OVERRIDE)) {
        cmdline_remove(arena, &plan->line, flag);
        plan_repair(plan, SEVERITY_NOTE,
                    str_format(arena, "%s has no %s", toolkit, arg_text(arena, flag)),
                    "dropping it, and keeping your compiler");
    }
    if (plan->job.has_cuda_source && plan->facts->host.choice->stl_needs.major &&
        !msvc->overrides_stl_check) {
        cmdline_add(arena, &plan->line, STRS("-D" STL_OVERRIDE));
        plan_repair(plan, SEVERITY_WARNING,
                    str_format(arena, "the STL of %s refuses %s with a check of its own (STL1002)",
                               compiler_title(arena, plan->facts->host.choice), toolkit),
                    "overriding that too, with -D" STL_OVERRIDE);
    }
}

const Rule rule_msvc_override = {
    {"NW306", "msvc-override", "-allow-unsupported-compiler is not enough on its own",
     "The flag turns off the toolkit's check, but not the STL's check of the toolkit, so nvccw\n"
     "turns that off too. Before CUDA 11 there is no such flag, and the check is turned off by\n"
     "editing the limit in host_config.h. nvccw honours such an edit.\n"},
    STAGE_BUILD,
    complete_override,
};
