#include "os/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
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

StrList platform_start(Arena *arena, int argc, char **argv)
{
    // A closed standard stream would be taken by the next file that we open.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
    // When our reader leaves or the cache meets a quota, nvcc still decides the outcome.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    unblock(SIGCHLD); // it is how libuv learns that a child has ended

    size_t count = (size_t)argc;
    return (StrList){arena_copy(arena, argv, count * sizeof *argv), count, count};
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

bool platform_is_same_stream(int a, int b)
{
    struct stat first, second;
    return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool platform_ignores_hangup(void)
{
    struct sigaction action;
    return sigaction(SIGHUP, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void platform_hold_tree(ProcessTree *tree)
{
    (void)tree;
}

void platform_signal_tree(const ProcessTree *tree, int signal_number)
{
    kill(-tree->pid, signal_number);
}

void platform_release_tree(ProcessTree *tree)
{
    (void)tree;
}
