#include "base/rank.h"
#include "facts/facts.h"
#include "facts/msvc/installer.h"
#include "facts/toolchain/packages.h"

// What differs between gcc and clang on one side, and MSVC on the other.
typedef struct {
    const char *(*objection)(Arena *arena, const Host *host, const Compiler *candidate);
    int (*rank)(const Host *host, const Compiler *candidate); // the newest wins a tie
    const char *(*install)(Arena *arena, const Facts *facts, Host *host);
} CompilerKind;

static const char *gcc_objection(Arena *arena, const Host *host, const Compiler *candidate)
{
    static const char *const objections[] = {
        [VERDICT_UNKNOWN] = "does not work",
        [VERDICT_REJECTED] = "unsupported",
        [VERDICT_NO_CXX] = "has no C++",
    };
    CompilerNeed need = host->need;
    if (candidate->verdict != VERDICT_ACCEPTED)
        return objections[candidate->verdict];
    if (!candidate->processor || !need.processor)
        return "its target cannot be compared";
    if (!str_equal(candidate->processor, need.processor))
        return str_format(arena, "builds for %s", candidate->processor);
    if (candidate->targets_linux != need.targets_linux)
        return "builds for another system";
    if (compiler_lacks_dialect(candidate, need.dialect))
        return str_format(arena, "too old for C++%02d", need.dialect % 100);
    return NULL;
}

static int gcc_rank(const Host *host, const Compiler *candidate)
{
    // The user's preferences come first in the list, and count in that order.
    int preference = (int)(host->candidates.items + host->candidates.count - candidate);
    enum { MERITS = 2 };
    return candidate->is_preferred ? preference << MERITS
                                   : RANK_BY(candidate->family == host->current.family,
                                             compiler_shares_sysroot(&host->current, candidate));
}

// `fix` comes last, since it may end in a command to paste.
static const char *move_to_or(Arena *arena, const Facts *facts, Version release, const char *fix)
{
    const Machine *machine = facts->machine;
    if (version_compare(release, facts->toolkit.version) <= 0 || !machine)
        return fix;
    Toolchain newer = toolchain_of_release(arena, machine, release);
    return toolchain_would_do(arena, machine, &newer)
               ? str_format(arena, "move to CUDA %s, or %s", version_text(arena, release), fix)
               : fix;
}

static int newest_gcc(const Facts *facts, const Host *host)
{
    return host->newest_accepted && host->current.family == FAMILY_GCC
               ? host->newest_accepted
               : facts_release(facts, RELEASE_GCC_MAX);
}

// `nvccw install` has native compilers alone.
static const char *or_install_command(Arena *arena, const Facts *facts, const Host *host,
                                      const char *fix)
{
    int gcc = packages_gcc(host->need.pin, newest_gcc(facts, host));
    return gcc && !host->current.is_cross
               ? str_format(arena, "%s, or run: nvccw install gcc=%d", fix, gcc)
               : fix;
}

static const char *gcc_install(Arena *arena, const Facts *facts, Host *host)
{
    const Compiler *current = &host->current;
    int newest = newest_gcc(facts, host);
    const char *fix = str_format(arena, "install g++, no newer than %d", newest);
    if (current->verdict == VERDICT_ACCEPTED && compiler_lacks_dialect(current, host->need.dialect))
        fix = str_format(arena, "install %s %d or later", compiler_family_name(current->family),
                         compiler_first_with_dialect(current->family, host->need.dialect));
    if (current->verdict != VERDICT_REJECTED)
        return or_install_command(arena, facts, host, fix);

    bool is_clang = current->family == FAMILY_CLANG && host->newest_accepted;
    const char *target =
        current->is_cross ? str_format(arena, "-%s-linux-gnu", current->processor) : "";
    fix = is_clang ? str_format(arena, "install clang-%d", host->newest_accepted)
                   : str_format(arena, "install g++-%d%s", newest, target);
    ReleaseFact limit = is_clang ? RELEASE_CLANG_MAX : RELEASE_GCC_MAX;
    return move_to_or(arena, facts,
                      releases_first_reaching(&facts->releases, limit, current->version.major),
                      or_install_command(arena, facts, host, fix));
}

MsvcFault choice_msvc_fault(const Host *host, bool is_named)
{
    const Compiler *current = &host->current;
    if (current->verdict == VERDICT_ABSENT)
        return is_named ? MSVC_STALE : MSVC_ABSENT;
    if (!compiler_meets_pin(current, host->need.pin))
        return MSVC_NOT_PINNED;
    if (current->verdict == VERDICT_REJECTED && host->need.is_checked)
        return MSVC_UNSUPPORTED;
    if (current->processor && !str_equal(current->processor, host->need.processor))
        return MSVC_WRONG_TARGET;
    return MSVC_USABLE;
}

static bool is_same_folder(const char *a, const char *b)
{
    return a && b && str_equal_ignoring_case(a, b);
}

static const char *msvc_objection(Arena *arena, const Host *host, const Compiler *candidate)
{
    enum { FIRST_COMPATIBLE = 1900 }; // objects of 2015 and later link with each other
    const Compiler *current = &host->current;
    CompilerNeed need = host->need;
    int from = toolset_number(current->version), to = toolset_number(candidate->version);
    if (candidate->family != FAMILY_MSVC || !candidate->processor)
        return "not part of a Visual Studio";
    if (candidate->verdict == VERDICT_REJECTED && need.is_checked)
        return candidate->rejection;
    if (!str_equal(candidate->processor, need.processor))
        return str_format(arena, "builds for %s", candidate->toolset.target);
    if (is_same_folder(current->toolset.home, candidate->toolset.home))
        return NULL;
    if (from && from != to && (from < FIRST_COMPATIBLE || to < FIRST_COMPATIBLE))
        return str_format(arena, "supported, but its objects do not link with those of %d",
                          toolset_year(from));
    if (need.is_whole_program && current->verdict != VERDICT_ABSENT)
        return "supported, but /GL objects need the linker of their own toolset";
    if (need.dialect >= 2020 && toolset_year(to) < 2022)
        return str_format(arena, "too old for C++%d", need.dialect % 100);
    return NULL;
}

static int msvc_rank(const Host *host, const Compiler *candidate)
{
    const Compiler *current = &host->current;
    int from = toolset_number(current->version), to = toolset_number(candidate->version);
    bool is_gone = current->verdict == VERDICT_ABSENT;
    return RANK_BY(
        is_same_folder(current->toolset.home, candidate->toolset.home), candidate->is_preferred,
        candidate->verdict == VERDICT_ACCEPTED,
        !host->need.newest_known || to <= host->need.newest_known, // an edited header takes any
        is_gone && str_equal(candidate->found_by, "PATH"),
        is_gone && from && toolset_year(from) == toolset_year(to),
        is_gone && is_same_folder(current->toolset.installation, candidate->toolset.installation));
}

// The newest toolset that the toolkit was made for and takes.
static const char *toolset_to_add(Arena *arena, Host *host)
{
    const Compiler *current = &host->current;
    int newest = host->newest_accepted, known = host->need.newest_known;
    if (known && (!newest || known < newest))
        newest = known;
    int before_current = toolset_number(current->version) / 10 * 10 - 1;
    if (current->stl_needs.major && !current->is_out_of_range && before_current < newest)
        newest = before_current;
    const Compiler *present = current;
    LIST_EACH (const Compiler, candidate, host->candidates)
        if (!present->toolset.name || present->verdict == VERDICT_ABSENT)
            present = candidate;
    host->install_command = installer_add_toolset(arena, present, host->oldest_accepted, newest);
    return host->install_command
               ? installer_advice(arena, host->install_command)
               : str_format(arena, "install Visual Studio %d", toolset_year(newest));
}

static const char *change_toolkit_or(Arena *arena, const Facts *facts, const Host *host,
                                     const char *fix)
{
    int number = toolset_number(host->current.version);
    if (number < host->oldest_accepted) {
        Version dropped = releases_first_reaching(&facts->releases, RELEASE_MSVC_MIN, number + 1);
        return dropped.major ? str_format(arena, "use a CUDA older than %s, or %s",
                                          version_text(arena, dropped), fix)
                             : fix;
    }
    Version release = releases_first_reaching(&facts->releases, RELEASE_MSVC_MAX, number);
    if (release.major && version_compare(host->current.stl_needs, release) > 0)
        release = host->current.stl_needs;
    return move_to_or(arena, facts, release, fix);
}

static const char *msvc_install(Arena *arena, const Facts *facts, Host *host)
{
    // A toolset that cannot replace the current one may still build the whole project.
    Host unbound = *host;
    unbound.current = (Compiler){.verdict = VERDICT_ABSENT};
    const Compiler *usable = choice_best(arena, &unbound);
    const char *fix = toolset_to_add(arena, host);
    if (usable)
        host->install_command = NULL;
    if (usable && host->msvc.fault == MSVC_STALE)
        fix = "correct the -ccbin, or remove it and let nvccw choose";
    else if (usable)
        fix = str_format(arena, "build the whole project with %s%s", compiler_title(arena, usable),
                         host->need.is_whole_program ? ", or drop /GL" : "");
    return host->msvc.fault == MSVC_UNSUPPORTED ? change_toolkit_or(arena, facts, host, fix) : fix;
}

static const CompilerKind kinds[] = {
    [PLATFORM_POSIX] = {gcc_objection, gcc_rank, gcc_install},
    [PLATFORM_WINDOWS] = {msvc_objection, msvc_rank, msvc_install},
};

const char *choice_objection(Arena *arena, const Host *host, const Compiler *candidate)
{
    if (candidate->verdict == VERDICT_ABSENT)
        return "not found";
    if (!compiler_meets_pin(candidate, host->need.pin))
        return "not the pinned one";
    return kinds[host->need.platform].objection(arena, host, candidate);
}

const Compiler *choice_best(Arena *arena, const Host *host)
{
    const CompilerKind *kind = &kinds[host->need.platform];
    const Compiler *best = NULL;
    LIST_EACH (const Compiler, candidate, host->candidates) {
        if (choice_objection(arena, host, candidate))
            continue;
        int lead = best ? kind->rank(host, candidate) - kind->rank(host, best) : 1;
        if (lead > 0 || (lead == 0 && version_compare(candidate->version, best->version) > 0))
            best = candidate;
    }
    return best;
}

void choice_make(Arena *arena, const Facts *facts, Host *host)
{
    // A missing path that was never a Visual Studio's does not tell which compiler was meant.
    bool is_unclear = host->msvc.fault == MSVC_STALE && !host->current.toolset.home;
    host->choice = is_unclear ? NULL : choice_best(arena, host);
    if (!host->choice && host->need.pin)
        host->install = or_install_command(
            arena, facts, host,
            str_format(arena, "install %s, or change the compiler setting", host->need.pin));
    else if (!host->choice)
        host->install = kinds[host->need.platform].install(arena, facts, host);
}
