#include "facts/compiler/probe.h"

#include "os/fs.h"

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
                           StrList more_flags)
{
    Arena *arena = prober->arena;
    StrList argv = {0};
    strlist_extend(arena, &argv,
                   STRS(path, "-E", "-dM", "-v", "-x", "c++", "-D__CUDACC__", "-D__NVCC__",
                        "-D__CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__", "-include",
                        toolkit->host_config, "-include", "cstdlib", "/dev/null"));
    strlist_extend(arena, &argv, more_flags);
    Answer answer = prober_ask_filtered(prober, argv, compiler_trim_probe);
    Compiler compiler = {.path = path};
    compiler_read_probe(arena, &compiler, answer.output, answer.succeeded);
    return compiler;
}

Compiler gcc_examine(const Prober *prober, const Toolkit *toolkit, const char *path,
                     const char *found_by)
{
    Compiler compiler = ask_header(prober, toolkit, path, (StrList){0});
    compiler.found_by = found_by;
    if (compiler.verdict == VERDICT_NO_CXX && !compiler.processor) {
        compiler.processor = prober->env->processor;
        compiler.targets_linux = true;
    }
    compiler.is_cross =
        compiler.processor && !str_equal(compiler.processor, prober->env->processor);
    return compiler;
}

// The header is often patched, so its text is not read. The compiler's version macro is lowered
// until the header passes.
int gcc_newest_accepted(const Prober *prober, const Toolkit *toolkit, const Compiler *rejected)
{
    Arena *arena = prober->arena;
    const char *macro = rejected->family == FAMILY_CLANG ? "__clang_major__" : "__GNUC__";
    int own = rejected->version.major;
    for (int major = own - 1; major > 2 && major >= own - MOST_RELEASES_BACK; major--) {
        StrList more_flags =
            STRS(str_format(arena, "-U%s", macro), str_format(arena, "-D%s=%d", macro, major));
        if (ask_header(prober, toolkit, rejected->path, more_flags).verdict != VERDICT_REJECTED)
            return major;
    }
    return 0;
}

// g++ or clang++, perhaps after a target and before a version: x86_64-linux-gnu-g++-12.
static bool is_compiler_name(const char *name)
{
    const char *suffix = str_after(name, "g++");
    return suffix && !suffix[strspn(suffix, "-.0123456789")];
}

StrList gcc_in_folder(const Prober *prober, const char *folder)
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

// The real path of `path`, unless it is among `seen` already.
static const char *first_visit(Arena *arena, StrList *seen, const char *path)
{
    const char *real = fs_real_path(arena, path);
    return real && strlist_add_once(arena, seen, real) ? real : NULL;
}

void gcc_add_installed(const Prober *prober, const Toolkit *toolkit, Compilers *compilers)
{
    Arena *arena = prober->arena;
    StrList folders = env_path(arena, prober->env), seen = {0};
    size_t folders_on_path = folders.count;
    strlist_push(arena, &folders, toolkit->bin); // conda installs a supported compiler there
    for (size_t i = 0; i < COUNT_OF(usual_folders); i++)
        strlist_extend(arena, &folders, prober_glob(prober, usual_folders[i]));
    strlist_extend(arena, &folders, prober_installed(prober, "gcc-*/bin"));

    for (size_t i = 0; i < folders.count; i++) {
        if (!first_visit(arena, &seen, folders.items[i]))
            continue;
        StrList paths = gcc_in_folder(prober, folders.items[i]);
        LIST_EACH (const char *, path, paths) {
            const char *real = first_visit(arena, &seen, *path);
            const char *found_by = i < folders_on_path ? "PATH" : "the usual folders";
            if (real && !prober_is_launcher(prober, real))
                LIST_PUSH(arena, compilers, gcc_examine(prober, toolkit, *path, found_by));
        }
    }
}

static bool is_condas(const Compiler *compiler)
{
    return compiler->libc_headers && str_matches(compiler->libc_headers, "*-conda*/sysroot/*");
}

static bool is_in_active_environment(const Prober *prober, const Compiler *compiler)
{
    const char *prefix = env_get_filled(prober->env, "CONDA_PREFIX");
    return prefix && str_starts_with(compiler->path, str_format(prober->arena, "%s/bin/", prefix));
}

const Compiler *gcc_system_linker(const Prober *prober, const Toolkit *toolkit, const Host *host)
{
    Arena *arena = prober->arena;
    const Compiler *current = &host->current, *choice = host->choice;
    if (!choice || !is_condas(choice) || is_in_active_environment(prober, choice) ||
        current->is_cross || is_condas(current))
        return NULL;
    const char *path = "/usr/bin/g++";
    if (current->family == FAMILY_GCC && current->libc_headers) {
        const char *name = path_name(PLATFORM_POSIX, current->path);
        path = fs_find_program(arena, STRS(path_parent(arena, PLATFORM_POSIX, current->path)),
                               str_replace(arena, name, "gcc", "g++"));
    }
    Compiler linker = path ? gcc_examine(prober, toolkit, path, "the system") : (Compiler){0};
    // The libstdc++ of an older gcc may lack what the objects need.
    bool will_do = linker.family == FAMILY_GCC && linker.version.major >= choice->version.major &&
                   linker.libc_headers && str_equal(linker.libc_headers, "/usr/include");
    return will_do ? arena_copy(arena, &linker, sizeof linker) : NULL;
}
