#include "rules/host/host.h"

static const char *allowed_range(Plan *plan)
{
    Arena *arena = plan->arena;
    const Toolkit *toolkit = &plan->facts->toolkit;
    const Host *host = &plan->facts->host;
    if (!host->newest_accepted)
        return str_format(arena, "%s says: %s", toolkit->host_config, host->current.complaint);
    return str_format(arena, "%s (%s) takes %s up to %d", toolkit_name(arena, toolkit),
                      toolkit->nvcc, compiler_family_name(host->current.family),
                      host->newest_accepted);
}

static const char *what_to_install(Plan *plan)
{
    Arena *arena = plan->arena;
    const Facts *facts = plan->facts;
    const Compiler *current = &facts->host.current;
    bool is_clang = current->family == FAMILY_CLANG && facts->host.newest_accepted;
    int major = facts->host.newest_accepted ? facts->host.newest_accepted
                                            : facts_trait(facts, TRAIT_GCC_MAX);
    bool is_cross = current->processor && !str_equal(current->processor, plan->env.processor);
    const char *target = is_cross ? str_format(arena, "-%s-linux-gnu", current->processor) : "";
    const char *install =
        is_clang ? str_format(arena, "install clang-%d (conda: clangxx=%d)", major, major)
                 : str_format(arena, "install g++-%d%s (conda: gxx=%d)", major, target, major);

    Version release = releases_first_reaching(
        &facts->releases, is_clang ? TRAIT_CLANG_MAX : TRAIT_GCC_MAX, current->version.major);
    if (version_compare(release, facts->toolkit.version) <= 0)
        return install;
    return str_format(arena, "%s, or move to CUDA %s or later", install,
                      version_text(arena, release));
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    if (!plan->job.has_cuda_source)
        return;
    if (!host_is_unsupported(plan)) {
        // A script can change the compiler behind it unseen. This has the facts gathered afresh.
        plan_await(plan, "*host_config.h*unsupported*version*");
        return;
    }
    const char *cause =
        str_format(arena, "%s does not support %s", toolkit_name(arena, &plan->facts->toolkit),
                   host_description(plan));
    const Compiler *replacement = host_replacement(plan);
    Diagnostic *message = replacement ? host_replace(plan, replacement, cause)
                                      : plan_refuse(plan, cause, what_to_install(plan));
    strlist_push(arena, &message->details, allowed_range(plan));
    host_list_candidates(plan, &message->details);
}

const Rule rule_host_compiler = {
    {"NW105", "host-compiler", "the toolkit does not support the host compiler",
     "Each toolkit has a header, host_config.h, that stops compilers which it does not know.\n"
     "nvccw asks the installed header, and on a refusal takes the best compiler that passes: the\n"
     "host_compiler setting, CUDAHOSTCXX and CXX first; then those on PATH and in the usual\n"
     "folders, by same family, same sysroot and newest. It must build for the same processor,\n"
     "and know the -std asked for.\n"
     "\n"
     "A compiler from another sysroot is a warning, because its objects may not link with those\n"
     "of the first. -allow-unsupported-compiler keeps your compiler, but seldom builds.\n"},
    STAGE_BUILD,
    apply,
};
