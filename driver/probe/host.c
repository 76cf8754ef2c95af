#include "probe/host.h"

#include "os/fs.h"
#include "probe/compilers.h"
#include "probe/msvc.h"

static const char *default_name(const Prober *prober)
{
    return prober->env->platform == PLATFORM_WINDOWS ? "cl.exe" : "gcc";
}

// The program that nvcc would start for a -ccbin value, or NULL.
static const char *follow(const Prober *prober, const char *value)
{
    Arena *arena = prober->arena;
    const Env *env = prober->env;
    const char *path = path_join(arena, env->platform, env->folder, value);
    if (fs_info(path).kind == FILE_FOLDER)
        return fs_find_program(arena, STRS(path), default_name(prober));
    if (path_is_bare(env->platform, value))
        return fs_find_program(arena, env_path(arena, env), value);
    return fs_find_program(arena, STRS(env->folder), value);
}

// What the user meant by a value that nvcc cannot follow, or NULL.
static const char *respell(const Prober *prober, const char *value)
{
    Arena *arena = prober->arena;
    const Env *env = prober->env;
    const char *plain = env_expand(arena, env, str_unquote(arena, str_trim(arena, value)));
    if (!plain || !*plain)
        return NULL;
    plain = path_without_trailing_separators(arena, env->platform, plain);
    if (follow(prober, plain))
        return plain;

    // A folder without a gcc will do if it holds exactly one compiler, or a plain g++ or clang++.
    const char *folder = path_join(arena, env->platform, env->folder, plain);
    StrList inside = compilers_in_folder(prober, folder);
    if (inside.count == 1)
        return inside.items[0];
    const char *gnu = fs_find_program(arena, STRS(folder), "g++");
    return gnu ? gnu : fs_find_program(arena, STRS(folder), "clang++");
}

// nvcc searches relative entries of PATH, and we do not.
static bool may_be_hidden(const Prober *prober, const char *value)
{
    const Env *env = prober->env;
    const char *path = env_get(env, "PATH");
    bool is_hidden = path && str_contains(str_format(prober->arena, ":%s:", path), "::");
    StrList folders = env_path(prober->arena, env);
    LIST_EACH (const char *, folder, folders)
        is_hidden |= !path_is_absolute(env->platform, *folder);
    return is_hidden && env->platform == PLATFORM_POSIX && path_is_bare(env->platform, value) &&
           !str_contains(value, " ");
}

static Compiler not_found(const Prober *prober, const Host *host, const char *found_by)
{
    const char *value = host->request ? host->request : default_name(prober);
    Compiler compiler = {value, found_by, .verdict = VERDICT_ABSENT};
    if (may_be_hidden(prober, value) && host->request)
        compiler.verdict = VERDICT_UNKNOWN;
    // Only of the default is it known what it was meant to build for.
    if (!host->request && prober->env->platform == PLATFORM_POSIX) {
        compiler.family = FAMILY_GCC;
        compiler.processor = prober->env->processor;
        compiler.targets_linux = true;
    }
    return compiler;
}

static void find_current(const Prober *prober, const Facts *facts, const char *found_by, Host *host)
{
    Arena *arena = prober->arena;
    const char *value = host->request ? host->request : default_name(prober);
    const char *path = host->request ? follow(prober, value)
                                     : fs_find_program(arena, env_path(arena, prober->env), value);
    if (!path && host->request && (host->respelling = respell(prober, value))) {
        value = host->respelling;
        path = follow(prober, value);
    }
    if (!path) {
        host->current = not_found(prober, host, found_by);
        return;
    }
    host->current = compilers_judge(prober, facts, path, found_by);

    // nvcc puts its own folder first on PATH, but only after it has measured the compiler.
    const char *own = path_is_bare(prober->env->platform, value)
                          ? fs_find_program(arena, STRS(facts->toolkit.bin), value)
                          : NULL;
    if (own && !str_equal(own, path)) {
        host->measured = arena_copy(arena, &host->current, sizeof host->current);
        host->current = compilers_judge(prober, facts, own, "the toolkit's folder");
    }
}

// Sets host->request, and returns where it came from.
static const char *read_request(const Prober *prober, const Facts *facts, const Cmdline *line,
                                Host *host)
{
    const Arg *ccbin = cmdline_last(line, OPTION_COMPILER_BINDIR);
    if (ccbin) {
        const Origin *origin = ccbin->words->origin;
        host->request = ccbin->value;
        return str_format(prober->arena, "-ccbin %s %s", origin->kind == ORIGIN_ARGV ? "on" : "in",
                          origin->name);
    }
    if (facts_trait(facts, TRAIT_READS_CCBIN_VARIABLE))
        host->request = env_get_filled(prober->env, "NVCC_CCBIN");
    return host->request ? "NVCC_CCBIN" : "PATH, nvcc's default";
}

Host host_probe(const Prober *prober, const Facts *facts, const Cmdline *line,
                const char *preference, bool wants_candidates)
{
    const Toolkit *toolkit = &facts->toolkit;
    Host host = {0};
    const char *found_by = read_request(prober, facts, line, &host);
    bool is_windows = prober->env->platform == PLATFORM_WINDOWS;
    if (is_windows ? !toolkit->bin
                   : !toolkit->host_config || (toolkit->names_compiler && !host.request))
        return host;
    find_current(prober, facts, found_by, &host);
    if (is_windows) {
        msvc_probe(prober, facts, line, preference, wants_candidates, &host);
        return host;
    }

    Verdict verdict = host.current.verdict;
    if (!wants_candidates && (verdict == VERDICT_ACCEPTED || verdict == VERDICT_UNKNOWN))
        return host;
    host.candidates = compilers_preferred(prober, facts, preference);
    Need need = {&host.current, job_of(line).dialect};
    if (!pairing_choose(prober->arena, need, host.candidates))
        compilers_add_installed(prober, facts, &host.candidates);
    if (verdict == VERDICT_REJECTED && prober->is_afresh)
        host.newest_accepted = compilers_newest_accepted(prober, toolkit, &host.current);
    return host;
}
