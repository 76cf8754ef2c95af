#include "probe/compilers.h"

#include "os/fs.h"
#include "probe/studios.h"

#include <string.h>

enum { MOST_RELEASES_BACK = 16 };

static const char *const usual_folders[] = {
    "$CONDA_PREFIX/bin",
    "/usr/bin",
    "/usr/local/bin",
    "/opt/rh/*toolset-*/root/usr/bin", // Red Hat
    "/usr/lib/llvm-*/bin",             // Debian
    "/usr/lib/llvm*/bin",              // Arch
    "/usr/lib/llvm/*/bin",             // Gentoo
    "/usr/*-linux-gnu/gcc-bin/*",      // Gentoo
    "/usr/local/gcc*/bin",
    "/opt/gcc*/bin",
    "/home/linuxbrew/.linuxbrew/bin",
    "~/*conda*/envs/*/bin",
    "~/.conda/envs/*/bin",
    "~/mini*/envs/*/bin",
    "~/*mamba*/envs/*/bin",
};

// Preprocesses the header as nvcc would. <cstdlib> shows that the C++ library is there too.
static Compiler ask_header(const Prober *prober, const Toolkit *toolkit, const char *path,
                           StrList disguise)
{
    Arena *arena = prober->arena;
    StrList argv = {0};
    strlist_extend(arena, &argv,
                   STRS(path, "-E", "-dM", "-v", "-x", "c++", "-D__CUDACC__", "-D__NVCC__",
                        "-D__CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__", "-include",
                        toolkit->host_config, "-include", "cstdlib", "/dev/null"));
    strlist_extend(arena, &argv, disguise);
    Answer answer = prober_ask(prober, argv);
    Compiler compiler = {.path = path};
    compiler_read_probe(arena, &compiler, answer.output, answer.succeeded);
    return compiler;
}

Compiler compilers_judge(const Prober *prober, const Facts *facts, const char *path,
                         const char *found_by)
{
    const Toolkit *toolkit = &facts->toolkit;
    if (prober->env->platform == PLATFORM_WINDOWS)
        return studios_judge(prober, facts, path, found_by);
    Compiler compiler = ask_header(prober, toolkit, path, (StrList){0});
    if (compiler.verdict == VERDICT_NO_CXX) { // installing g++ does not touch gcc's file
        Prober afresh = *prober;
        afresh.is_afresh = true;
        compiler = ask_header(&afresh, toolkit, path, (StrList){0});
    }
    compiler.found_by = found_by;
    return compiler;
}

// The header's text cannot be trusted, patched as it often is, so the compiler poses as ever older
// releases until one passes.
int compilers_newest_accepted(const Prober *prober, const Toolkit *toolkit,
                              const Compiler *rejected)
{
    Arena *arena = prober->arena;
    const char *macro = rejected->family == FAMILY_CLANG ? "__clang_major__" : "__GNUC__";
    int own = rejected->version.major;
    for (int major = own - 1; major > 2 && major >= own - MOST_RELEASES_BACK; major--) {
        StrList disguise =
            STRS(str_format(arena, "-U%s", macro), str_format(arena, "-D%s=%d", macro, major));
        if (ask_header(prober, toolkit, rejected->path, disguise).verdict != VERDICT_REJECTED)
            return major;
    }
    return 0;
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

Compilers compilers_preferred(const Prober *prober, const Facts *facts, const char *preference)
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
            compiler = compilers_judge(prober, facts, path, named[i].name);
        compiler.is_preferred = true;
        LIST_PUSH(prober->arena, &compilers, compiler);
    }
    return compilers;
}

// g++ or clang++, perhaps after a target and before a version: x86_64-linux-gnu-g++-12.
static bool is_compiler_name(const char *name)
{
    const char *suffix = str_after(name, "g++");
    return suffix && !suffix[strspn(suffix, "-.0123456789")];
}

StrList compilers_in_folder(const Prober *prober, const char *folder)
{
    Arena *arena = prober->arena;
    StrList names = fs_list(arena, folder), paths = {0};
    LIST_EACH (const char *, name, names) {
        const char *path =
            is_compiler_name(*name) ? fs_find_program(arena, STRS(folder), *name) : NULL;
        if (path)
            strlist_push(arena, &paths, path);
    }
    return paths;
}

// Records the real path of `path`, and returns it unless it is among `seen` already.
static const char *first_visit(Arena *arena, StrList *seen, const char *path)
{
    const char *real = fs_real_path(arena, path);
    if (!real || strlist_contains(*seen, real))
        return NULL;
    strlist_push(arena, seen, real);
    return real;
}

void compilers_add_installed(const Prober *prober, const Facts *facts, Compilers *compilers)
{
    Arena *arena = prober->arena;
    StrList folders = env_path(arena, prober->env), seen = {0};
    size_t folders_on_path = folders.count;
    strlist_push(arena, &folders, facts->toolkit.bin); // conda installs a fitting compiler there
    for (size_t i = 0; i < COUNT_OF(usual_folders); i++)
        strlist_extend(arena, &folders, prober_glob(prober, usual_folders[i]));

    for (size_t i = 0; i < folders.count; i++) {
        if (!first_visit(arena, &seen, folders.items[i]))
            continue;
        StrList paths = compilers_in_folder(prober, folders.items[i]);
        LIST_EACH (const char *, path, paths) {
            const char *real = first_visit(arena, &seen, *path);
            const char *found_by = i < folders_on_path ? "PATH" : "the usual folders";
            if (real && !prober_is_launcher(prober, real))
                LIST_PUSH(arena, compilers, compilers_judge(prober, facts, *path, found_by));
        }
    }
}
