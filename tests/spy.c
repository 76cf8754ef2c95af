// Preloaded into all that a test starts, to watch the real nvcc. A script in nvcc's place would
// not do, since nvccw treats a script differently.
//
//   SPY_NVCC     the real path of the program to watch
//   SPY_LOG      gets each call, as strings that end in NUL: P and the program, F and the folder,
//                A and each argument, E and each variable
//   SPY_DRY_RUN  if set, each call becomes a dry run, which nvccw cannot know
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_running(const char *name)
{
    char path[PATH_MAX];
    return realpath("/proc/self/exe", path) && strcmp(strrchr(path, '/') + 1, name) == 0;
}

// nvcc names its temporary files after its process id, and those names end up in the objects.
pid_t getpid(void)
{
    bool is_fixed = is_running("nvcc") || is_running("cudafe++") || is_running("cicc");
    return is_fixed ? 1 : (pid_t)syscall(SYS_getpid);
}

// nvccw marks the questions that it asks of a toolkit, such as --version, with the greatest depth.
static bool is_probe(void)
{
    const char *depth = getenv("NVCCW_DEPTH");
    return depth && strcmp(depth, "8") == 0;
}

static void record(const char *program, char **argv)
{
    char folder[PATH_MAX];
    FILE *log = fopen(getenv("SPY_LOG"), "a");
    if (!log || !getcwd(folder, sizeof folder))
        abort();
    fprintf(log, "P%s%cF%s%c", program, 0, folder, 0);
    while (*++argv)
        fprintf(log, "A%s%c", *argv, 0);
    for (char **variable = environ; *variable; variable++)
        fprintf(log, "E%s%c", *variable, 0);
    fclose(log);
}

static void make_dry_run(void)
{
    const char *flags = getenv("NVCC_PREPEND_FLAGS");
    char *joined;
    if (asprintf(&joined, "--dryrun %s", flags ? flags : "") < 0)
        abort();
    setenv("NVCC_PREPEND_FLAGS", joined, 1);
    free(joined);
}

__attribute__((constructor)) static void watch(int argc, char **argv)
{
    // Unlike argv[0], this names a script and not its interpreter.
    const char *program = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    const char *watched = getenv("SPY_NVCC");
    char path[PATH_MAX];
    if (!argc || !watched || !realpath(program, path) || strcmp(path, watched) != 0 || is_probe())
        return;
    record(program, argv);
    if (getenv("SPY_DRY_RUN"))
        make_dry_run();
}
