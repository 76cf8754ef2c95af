// `nvccw run` preloads this into a build's programs on Linux. When one starts nvcc by any path, or
// a host compiler for code that uses the toolkit, it starts `nvccw run --call PROGRAM ARGS...`
// instead. These functions may run after vfork, so they allocate nothing and change no globals.
#undef _GNU_SOURCE
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)

#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/fcntl.h> // <fcntl.h> may declare stat, with a structure that differs by glibc

// The C library fixes these functions' names, and has its own for their parameters.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { MOST_KEPT = 32 };

typedef char *const *Words;
typedef int Exec(const char *, Words, Words);
typedef int Spawn(pid_t *, const char *, const posix_spawn_file_actions_t *,
                  const posix_spawnattr_t *, Words, Words);

// How the caller asked to start a program.
typedef struct {
    bool searches_path, is_spawn;
    pid_t *pid;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
} Start;

static Exec *next_exec[2]; // indexed by searches_path
static Spawn *next_spawn[2];
static char nvccw[PATH_MAX];
static char *kept[MOST_KEPT]; // our variables, for a child that is given an environment of its own
static bool is_make;

static bool starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

__attribute__((constructor)) static void load(void)
{
    next_exec[0] = (Exec *)dlsym(RTLD_NEXT, "execve");
    next_exec[1] = (Exec *)dlsym(RTLD_NEXT, "execvpe");
    next_spawn[0] = (Spawn *)dlsym(RTLD_NEXT, "posix_spawn");
    next_spawn[1] = (Spawn *)dlsym(RTLD_NEXT, "posix_spawnp");
    if (getenv("NVCCW_RUN"))
        snprintf(nvccw, sizeof nvccw, "%s/nvccw", getenv("NVCCW_RUN"));
    size_t count = 0;
    for (Words each = environ; each && *each && count + 1 < MOST_KEPT; each++)
        if (starts_with(*each, "NVCCW_") || starts_with(*each, "LD_PRELOAD=") ||
            starts_with(*each, "ASAN_OPTIONS="))
            kept[count++] = *each;
    is_make = !strcmp(program_invocation_short_name, "make") ||
              !strcmp(program_invocation_short_name, "gmake");
}

static size_t count_of(Words words)
{
    size_t count = 0;
    while (words && words[count])
        count++;
    return count;
}

// `variable` is NAME=, perhaps with a value.
static bool is_set(Words env, const char *variable)
{
    for (; env && *env; env++)
        if (!strncmp(*env, variable, strcspn(variable, "=") + 1))
            return true;
    return false;
}

static const char *name_of(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static bool is_host_compiler(const char *path)
{
    static const char *const names[] = {"gcc", "g++", "cc", "c++", "clang", "clang++"};
    const char *name = name_of(path);
    size_t length = strlen(name);
    while (length && strchr("0123456789.-", name[length - 1])) // g++-12
        length--;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t start = length - strlen(names[i]);
        if (start <= length && starts_with(name + start, names[i]) &&
            (!start || name[start - 1] == '-')) // x86_64-linux-gnu-gcc
            return true;
    }
    return false;
}

// Passing every command to nvccw would slow a build of small C files by a tenth.
static bool may_use_toolkit(Words argv)
{
    for (; *argv; argv++)
        if (**argv == '@' || starts_with(*argv, "-lcu") || starts_with(*argv, "-lnv") ||
            strcasestr(*argv, "cuda") || strstr(*argv, "nvidia"))
            return true;
    return false;
}

static bool is_absent_nvcc(const char *path)
{
    const char *name = path ? name_of(path) : "";
    return !strcmp(name, "nvcc") && !fnmatch("/*bin/nvcc", path, 0) && access(path, F_OK) != 0;
}

static const char *find_on_path(const char *name, char found[PATH_MAX])
{
    for (const char *folder = getenv("PATH"); folder; folder = strchr(folder, ':')) {
        folder += *folder == ':';
        int length = (int)strcspn(folder, ":");
        snprintf(found, PATH_MAX, "%.*s%s%s", length, folder, length ? "/" : "./", name);
        if (access(found, X_OK) == 0)
            return found;
    }
    return NULL;
}

// A script may add flags. Its own call of nvcc comes here in turn.
static bool is_script(const char *path)
{
    char start[2] = {0};
    int file = (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    bool has_start = file >= 0 && read(file, start, sizeof start) == sizeof start;
    if (file >= 0)
        close(file);
    return has_start && start[0] == '#' && start[1] == '!';
}

// Scripts try one toolkit after another this way, and must go on to one that exists.
static bool only_asks_version(Words argv)
{
    return count_of(argv) == 2 && (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V"));
}

// The program that nvccw is to stand in for, or NULL.
static const char *program_to_wrap(const Start *start, const char *path, Words argv,
                                   char found[PATH_MAX])
{
    bool is_nvcc = !strcmp(name_of(path), "nvcc");
    if (!is_nvcc && !(is_host_compiler(path) && may_use_toolkit(argv)))
        return NULL;
    if (access(nvccw, X_OK) != 0) // the run has ended
        return NULL;
    if (start->searches_path && !strchr(path, '/') && !(path = find_on_path(path, found)))
        return NULL;
    if (access(path, X_OK) == 0)
        return is_nvcc && is_script(path) ? NULL : path;
    // Python searches PATH by trying to start the name in each folder.
    return strchr(argv[0], '/') && is_absent_nvcc(path) && !only_asks_version(argv) ? path : NULL;
}

static bool is_our_preload_alone(const char *variable)
{
    return starts_with(variable, "LD_PRELOAD=") && !strpbrk(variable, ": ") &&
           starts_with(name_of(variable), "preload");
}

static int start_next(const Start *start, const char *path, Words argv, Words env)
{
    if (!next_exec[0]) // another library's constructor is the caller
        load();
    return start->is_spawn ? next_spawn[start->searches_path](start->pid, path, start->actions,
                                                              start->attributes, argv, env)
                           : next_exec[start->searches_path](path, argv, env);
}

static int start_program(const Start *start, const char *path, Words argv, Words env)
{
    // nvccw gives its own children that variable.
    if (!*nvccw || !path || !count_of(argv) || is_set(env, "NVCCW_DEPTH="))
        return start_next(start, path, argv, env);
    char found[PATH_MAX];
    const char *program = program_to_wrap(start, path, argv, found);

    // A compiler's own tools need not load this library, which comes last in the variable.
    bool is_plain_compile = !program && is_host_compiler(path);
    char *new_env[count_of(env) + MOST_KEPT + 1];
    size_t count = 0;
    for (Words each = env; each && *each; each++)
        if (!is_plain_compile || !is_our_preload_alone(*each))
            new_env[count++] = *each;
    bool is_own_environment = !is_plain_compile && !is_set(env, "NVCCW_RUN=");
    for (Words each = kept; is_own_environment && *each; each++)
        if (!is_set(env, *each))
            new_env[count++] = *each;
    new_env[count] = NULL;
    if (!program)
        return start_next(start, path, argv, new_env);

    const char *new_argv[count_of(argv) + 4];
    memcpy(new_argv, (const char *[]){"nvccw", "run", "--call", program}, 4 * sizeof *new_argv);
    memcpy(new_argv + 4, argv + 1, count_of(argv) * sizeof *argv);
    return start_next(start, nvccw, (Words)new_argv, new_env);
}

int execve(const char *path, Words argv, Words env)
{
    return start_program(&(Start){false}, path, argv, env);
}

int execv(const char *path, Words argv)
{
    return start_program(&(Start){false}, path, argv, environ);
}

int execvpe(const char *name, Words argv, Words env)
{
    return start_program(&(Start){true}, name, argv, env);
}

int execvp(const char *name, Words argv)
{
    return start_program(&(Start){true}, name, argv, environ);
}

int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, Words argv, Words env)
{
    return start_program(&(Start){false, true, pid, actions, attributes}, path, argv, env);
}

int posix_spawnp(pid_t *pid, const char *name, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, Words argv, Words env)
{
    return start_program(&(Start){true, true, pid, actions, attributes}, name, argv, env);
}

// GNU make 4.3 looks for a program before it starts it. Only make is told that an absent nvcc
// exists: others would choose a toolkit by that answer. Its $(wildcard) asks lstat.
static const char *path_to_examine(const char *path)
{
    return is_make && *nvccw && is_absent_nvcc(path) ? nvccw : path;
}

int eaccess(const char *path, int mode)
{
    return faccessat(AT_FDCWD, path_to_examine(path), mode, AT_EACCESS);
}

int stat(const char *path, void *status);
int stat(const char *path, void *status)
{
    return (int)syscall(SYS_newfstatat, AT_FDCWD, path_to_examine(path), status, 0);
}

// stat, in programs built before glibc 2.33.
int __xstat(int version, const char *path, void *status);
int __xstat(int version, const char *path, void *status)
{
    (void)version;
    return (int)syscall(SYS_newfstatat, AT_FDCWD, path_to_examine(path), status, 0);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier)
