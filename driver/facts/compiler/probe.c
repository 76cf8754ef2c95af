#include "facts/compiler/probe.h"

#include "facts/msvc/probe.h"
#include "facts/toolkit/probe.h"
#include "os/fs.h"

static const char *default_name(const Prober *prober)
{
    return prober->env->platform == PLATFORM_WINDOWS ? "cl.exe" : "gcc";
}

static Compiler examine(const Prober *prober, const Facts *facts, const char *path,
                        const char *found_by)
{
    return prober->env->platform == PLATFORM_WINDOWS
               ? toolsets_examine(prober, facts, path, found_by)
               : gcc_examine(prober, &facts->toolkit, path, found_by);
}

// CXX may be a whole command, such as "ccache g++-12 -m64".
static const char *find_named(const Prober *prober, const char *command)
{
    Arena *arena = prober->arena;
    const Env *env = prober->env;
    StrList words = {0};
    strlist_push(arena, &words, str_unquote(arena, command));
    StrList names = env->platform == PLATFORM_WINDOWS ? STRS("cl") : STRS("g++", "clang++");
    LIST_EACH (const char *, name, names) // in case it is a folder
        strlist_push(arena, &words, path_join(arena, env->platform, words.items[0], *name));
    strlist_extend(arena, &words, str_split(arena, command, " "));
    LIST_EACH (const char *, word, words) {
        bool is_bare = path_is_bare(env->platform, *word);
        const char *path =
            fs_find_program(arena, is_bare ? env_path(arena, env) : STRS(env->folder), *word);
        if (path && !prober_is_launcher(prober, path))
            return path;
    }
    return NULL;
}

Compilers host_preferred(const Prober *prober, const Facts *facts, const char *preference)
{
    const Variable named[] = {
        {"the host_compiler setting", preference},
        {"CUDAHOSTCXX", env_get_filled(prober->env, "CUDAHOSTCXX")},
        {"CXX", env_get_filled(prober->env, "CXX")},
    };
    Compilers compilers = {0};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (!named[i].value)
            continue;
        const char *path = find_named(prober, named[i].value);
        Compiler compiler = {named[i].value, named[i].name, .verdict = VERDICT_ABSENT};
        if (path)
            compiler = examine(prober, facts, path, named[i].name);
        compiler.is_preferred = true;
        LIST_PUSH(prober->arena, &compilers, compiler);
    }
    return compilers;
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
        return prober_which(prober, value);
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
    StrList inside = gcc_in_folder(prober, folder);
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
    // A cross compiler has its target in its name, as g++-4.8 has not.
    bool is_native =
        !host->request || str_matches_any(value, "g++-* gcc-* /usr/bin/g++-* /usr/bin/gcc-*");
    if (is_native && prober->env->platform == PLATFORM_POSIX) {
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
    const char *path = host->request ? follow(prober, value) : prober_which(prober, value);
    if (!path && host->request && (host->respelling = respell(prober, value))) {
        value = host->respelling;
        path = follow(prober, value);
    }
    if (!path) {
        host->current = not_found(prober, host, found_by);
        return;
    }
    host->current = examine(prober, facts, path, found_by);

    // nvcc puts its own folder first on PATH, but only after it has asked the compiler's version.
    const char *own = path_is_bare(prober->env->platform, value)
                          ? fs_find_program(arena, STRS(facts->toolkit.bin), value)
                          : NULL;
    if (own && !str_equal(own, path)) {
        host->queried = arena_copy(arena, &host->current, sizeof host->current);
        host->current = examine(prober, facts, own, "the toolkit's folder");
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
    if (facts_release(facts, RELEASE_READS_CCBIN_VARIABLE))
        host->request = env_get_filled(prober->env, "NVCC_CCBIN");
    return host->request ? "NVCC_CCBIN" : "PATH, nvcc's default";
}

// A compiler is replaced or refused only if nvcc itself stops now. nvcc.profile or a script may
// choose another or switch the check off, and a wrapper such as mpicxx may have changed.
static bool confirm_current(const Prober *prober, const Facts *facts, const Cmdline *line,
                            const char *found_by, Host *host)
{
    Verdict verdict = host->current.verdict;
    if (verdict == VERDICT_ACCEPTED || verdict == VERDICT_UNKNOWN ||
        (verdict == VERDICT_REJECTED && !job_of(line).has_cuda_source && !facts->builds_library) ||
        !toolkits_can_build(prober, facts->toolkit))
        return true;
    Prober uncached = *prober;
    uncached.bypass_cache = true;
    StrList argv = STRS(facts->toolkit.nvcc, "-E", "-x", "cu", "/dev/null", "-o", "/dev/null",
                        "-Xcompiler", "-Wfatal-errors", "-ccbin", host->request);
    argv.count -= host->request ? 0 : 2;
    if (!prober_ask(&uncached, argv).succeeded)
        return true;
    find_current(&uncached, facts, found_by, host);
    return host->current.verdict == VERDICT_ACCEPTED;
}

// CXX is often a script or mpicxx, and the compiler behind those can change unnoticed.
static bool may_be_wrapper(const Prober *prober, const Compiler *compiler)
{
    enum { LARGEST_SCRIPT = 1 << 16 };
    const char *real =
        compiler->verdict == VERDICT_ABSENT ? NULL : fs_real_path(prober->arena, compiler->path);
    Buffer text = {0};
    return real && (!str_matches_any(path_name(PLATFORM_POSIX, real), "*g++* *gcc* clang*") ||
                    (!fs_read(prober->arena, real, LARGEST_SCRIPT, &text) &&
                     str_starts_with(buffer_text(&text), "#!")));
}

static void probe_gcc(const Prober *prober, const Facts *facts, const char *preference,
                      bool wants_candidates, Host *host)
{
    const Compiler *current = &host->current;
    host->need.processor = current->processor;
    host->need.targets_linux = current->targets_linux;
    if (!wants_candidates && compiler_meets_pin(current, host->need.pin) &&
        (current->verdict == VERDICT_ACCEPTED || current->verdict == VERDICT_UNKNOWN))
        return;
    host->candidates = host_preferred(prober, facts, preference);
    Prober uncached = *prober;
    uncached.bypass_cache = true;
    LIST_EACH (Compiler, named, host->candidates)
        if (facts->line && job_of(facts->line).has_cuda_source && may_be_wrapper(prober, named)) {
            *named = examine(&uncached, facts, named->path, named->found_by);
            named->is_preferred = true;
        }
    if (!choice_best(prober->arena, host))
        gcc_add_installed(prober, &facts->toolkit, &host->candidates);
    if (current->verdict == VERDICT_REJECTED && prober->bypass_cache)
        host->newest_accepted = gcc_newest_accepted(prober, &facts->toolkit, current);
    choice_make(prober->arena, facts, host);
    host->linker = gcc_system_linker(prober, &facts->toolkit, host);
}

Host host_probe(const Prober *prober, const Facts *facts, const Cmdline *line,
                const char *preference, bool wants_candidates)
{
    const Toolkit *toolkit = &facts->toolkit;
    Host host = {.need = {prober->env->platform, .dialect = job_of(line).dialect}};
    host.need.pin = job_of(line).has_cuda_source ? facts->compiler_pin : NULL;
    const char *found_by = read_request(prober, facts, line, &host);
    bool is_windows = prober->env->platform == PLATFORM_WINDOWS;
    if (is_windows ? !toolkit->bin
                   : !toolkit->host_config || (toolkit->names_compiler && !host.request))
        return host;
    find_current(prober, facts, found_by, &host);
    if (is_windows)
        msvc_probe(prober, facts, line, preference, wants_candidates, &host);
    else if (confirm_current(prober, facts, line, found_by, &host))
        probe_gcc(prober, facts, preference, wants_candidates, &host);
    else
        return (Host){host.request, .need = host.need};
    return host;
}
