#include "os/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

Platform platform_current(void)
{
    return PLATFORM_POSIX;
}

// A signal mask is inherited, and some build tools leave signals blocked.
static void unblock(int signal_number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal_number);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
}

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

// A child would inherit SIG_IGN, but not a handler.
static void survive(int signal_number)
{
    if (!platform_ignores_signal(signal_number))
        signal(signal_number, do_nothing);
}

StrList platform_start(Arena *arena, int argc, char **argv)
{
    // A closed standard stream would be taken by the next file that we open. Writes to it must
    // still fail.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    // When our reader leaves or a cache file exceeds the size limit, nvcc still decides the
    // outcome.
    survive(SIGPIPE);
    survive(SIGXFSZ);
    unblock(SIGCHLD); // it is how we learn that a child has ended

    (void)arena;
    return (StrList){(const char **)argv, (size_t)argc, 0};
}

const char *platform_command_line(Arena *arena)
{
    (void)arena;
    return NULL;
}

void platform_raise(int signal_number)
{
    signal(signal_number, SIG_DFL);
    unblock(signal_number);
    raise(signal_number);
}

bool platform_trusts_owner(uint64_t owner)
{
    return owner == 0 || owner == geteuid();
}

bool platform_may_write(const char *path)
{
    return access(path, W_OK) == 0;
}

void platform_lock(int file)
{
    while (flock(file, LOCK_EX) != 0 && errno == EINTR)
        continue;
}

Version platform_file_version(Arena *arena, const char *path)
{
    (void)arena, (void)path;
    return (Version){0};
}

// Only cmd.exe writes UTF-16.
const char *platform_text_of_utf16(Arena *arena, const Buffer *bytes)
{
    (void)arena, (void)bytes;
    return "";
}

const char *platform_registry_text(Arena *arena, const char *key, const char *name)
{
    (void)arena, (void)key, (void)name;
    return NULL;
}

bool platform_open_terminal(int model, int ends[2])
{
    struct termios modes;
    struct winsize size;
    if (tcgetattr(model, &modes) != 0 || ioctl(model, TIOCGWINSZ, &size) != 0)
        return false;
    modes.c_oflag &= ~(tcflag_t)OPOST; // the real terminal translates line ends, once
    if (openpty(&ends[0], &ends[1], NULL, &modes, &size) != 0)
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return true;
}

size_t platform_read_terminal(int end, char *bytes, size_t size)
{
    ssize_t count = read(end, bytes, size);
    return count > 0 ? (size_t)count : 0;
}

bool platform_enable_colour(int stream)
{
    return isatty(stream);
}

bool platform_print_to_console(int stream, const char *text)
{
    (void)stream, (void)text;
    return false;
}

bool platform_wait_for_reader(int stream)
{
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    sigaddset(&blocked, SIGCHLD);
    return ppoll(&(struct pollfd){stream, POLLOUT}, 1, NULL, &blocked) >= 0 || errno != EINTR;
}

bool platform_is_same_stream(int a, int b)
{
    struct stat first, second;
    return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool platform_ignores_signal(int signal_number)
{
    struct sigaction action;
    return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void platform_block_signal(int signal_number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal_number);
    sigprocmask(SIG_BLOCK, &set, NULL);
}

// libuv does not tell who sent a signal, so this goes in front of its handler.
static void (*libuv_handler)(int);
static volatile sig_atomic_t was_interrupt_typed;

static void on_interrupt(int signal_number, siginfo_t *info, void *context)
{
    (void)context;
    was_interrupt_typed = info->si_code == SI_KERNEL;
    libuv_handler(signal_number);
}

void platform_watch_interrupts(void)
{
    struct sigaction action;
    if (sigaction(SIGINT, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    libuv_handler = action.sa_handler;
    action.sa_sigaction = on_interrupt;
    action.sa_flags |= SA_SIGINFO;
    sigaction(SIGINT, &action, NULL);
}

bool platform_interrupt_was_typed(void)
{
    return was_interrupt_typed;
}

static void on_sigchld(uv_signal_t *handle, int signal_number)
{
    (void)signal_number;
    ProcessTree *tree = handle->data;
    int status = 0;
    if (waitpid(tree->pid, &status, WNOHANG) == tree->pid)
        tree->on_exit(handle->loop, WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                      WIFSIGNALED(status) ? WTERMSIG(status) : 0);
}

// uv_spawn forks, which costs a fifth of a warm call, and it resets the signals that are ignored.
int platform_spawn(uv_loop_t *loop, ProcessTree *tree, uv_process_options_t options)
{
    uv_signal_init(loop, &tree->sigchld);
    tree->sigchld.data = tree;
    uv_signal_start(&tree->sigchld, on_sigchld, SIGCHLD);

    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_init(&attributes);
    posix_spawn_file_actions_init(&actions);
    tree->is_detached = options.flags & UV_PROCESS_DETACHED;
    posix_spawnattr_setflags(&attributes, tree->is_detached ? POSIX_SPAWN_SETSID : 0);
    for (int i = 0; i < options.stdio_count; i++)
        if (options.stdio[i].flags == UV_IGNORE)
            posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDONLY, 0);
        else if (options.stdio[i].data.fd != i)
            posix_spawn_file_actions_adddup2(&actions, options.stdio[i].data.fd, i);

    char **args = options.args;
    int error = posix_spawn(&tree->pid, args[0], &actions, &attributes, args, options.env);
    if (error == ENOEXEC) { // a script without #!, which a shell would run too
        *--args = "/bin/sh";
        error = posix_spawn(&tree->pid, args[0], &actions, &attributes, args, options.env);
    }
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error ? uv_translate_sys_error(error) : 0;
}

void platform_signal_tree(ProcessTree *tree, int signal_number)
{
    kill(tree->is_detached ? -tree->pid : tree->pid, signal_number);
}

void platform_release_tree(ProcessTree *tree)
{
    (void)tree;
}
