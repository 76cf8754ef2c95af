#include "os/platform.h"

#include "base/winline.h"

#include <io.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum { LONGEST_PATH = 32768, LONGEST_REGISTRY_TEXT = 4096, STOP_KEY = 1 };

static const char *narrow(Arena *arena, const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *result = arena_alloc(arena, (size_t)size + 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, result, size, NULL, NULL);
    return result;
}

static wchar_t *widen(Arena *arena, const char *text)
{
    size_t size = strlen(text) + 1;
    wchar_t *result = arena_alloc(arena, size * sizeof *result);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, result, (int)size);
    return result;
}

static HANDLE handle_of(int file)
{
    return (HANDLE)_get_osfhandle(file); // NOLINT(performance-no-int-to-ptr): the runtime's way
}

Platform platform_current(void)
{
    return PLATFORM_WINDOWS;
}

// This process is in a job that limits nothing, and only tells the port of each new descendant.
static HANDLE root_job, job_port;

static void create_root_job(void)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_BREAKAWAY_OK};
    root_job = CreateJobObjectW(NULL, NULL);
    job_port = CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 1); // NOLINT: -1 as a handle
    JOBOBJECT_ASSOCIATE_COMPLETION_PORT link = {.CompletionPort = job_port};
    SetInformationJobObject(root_job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    SetInformationJobObject(root_job, JobObjectAssociateCompletionPortInformation, &link,
                            sizeof link);
    AssignProcessToJobObject(root_job, GetCurrentProcess());
}

// `argv` is in the ANSI code page, which may lack the user's characters.
StrList platform_start(Arena *arena, int argc, char **argv)
{
    (void)argc, (void)argv;
    create_root_job();
    const char *line = narrow(arena, GetCommandLineW());
    StrList words = {0};
    strlist_push(arena, &words, winline_take_program(arena, &line));
    strlist_extend(arena, &words, winline_split(arena, line));
    return words;
}

const char *platform_command_line(Arena *arena)
{
    const char *line = narrow(arena, GetCommandLineW());
    winline_take_program(arena, &line);
    return line;
}

void platform_raise(int signal_number)
{
    (void)signal_number;
    ExitProcess(STATUS_CONTROL_C_EXIT);
}

// libuv reports no owners here.
bool platform_trusts_owner(uint64_t owner)
{
    (void)owner;
    return true;
}

// Access lists, shares and antivirus software all have a say, so the only sure test is to try.
bool platform_may_write(const char *path)
{
    Arena arena = {0};
    DWORD attributes = GetFileAttributesW(widen(&arena, path));
    bool is_folder = attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
    if (is_folder)
        path = str_format(&arena, "%s\\nvccw-%lu.tmp", path, GetCurrentProcessId());
    HANDLE file = CreateFileW(widen(&arena, path), GENERIC_WRITE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              is_folder ? CREATE_NEW : OPEN_EXISTING,
                              is_folder ? FILE_FLAG_DELETE_ON_CLOSE : 0, NULL);
    DWORD error = GetLastError();
    arena_release(&arena);
    if (file != INVALID_HANDLE_VALUE) // NOLINT(performance-no-int-to-ptr)
        return CloseHandle(file);
    return error != ERROR_ACCESS_DENIED && error != ERROR_WRITE_PROTECT;
}

void platform_lock(int file)
{
    LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &(OVERLAPPED){0});
}

Version platform_file_version(Arena *arena, const char *path)
{
    const wchar_t *wide = widen(arena, path);
    DWORD size = GetFileVersionInfoSizeW(wide, NULL);
    void *resource = arena_alloc(arena, size);
    VS_FIXEDFILEINFO *info = NULL;
    UINT length = 0;
    if (!size || !GetFileVersionInfoW(wide, 0, size, resource) ||
        !VerQueryValueW(resource, L"\\", (void **)&info, &length) || length < sizeof *info)
        return (Version){0};
    return (Version){HIWORD(info->dwFileVersionMS), LOWORD(info->dwFileVersionMS),
                     HIWORD(info->dwFileVersionLS)};
}

const char *platform_registry_text(Arena *arena, const char *key, const char *name)
{
    HKEY hive = str_starts_with(key, "HKCU") ? HKEY_CURRENT_USER : HKEY_LOCAL_MACHINE; // NOLINT
    wchar_t text[LONGEST_REGISTRY_TEXT];
    DWORD size = sizeof text;
    LSTATUS status = RegGetValueW(hive, widen(arena, str_after(key, "\\")), widen(arena, name),
                                  RRF_RT_REG_SZ, NULL, text, &size);
    return status == ERROR_SUCCESS ? narrow(arena, text) : NULL;
}

const char *platform_text_of_utf16(Arena *arena, const Buffer *bytes)
{
    wchar_t *text = arena_alloc(arena, bytes->count + 2 * sizeof *text);
    memcpy(text, buffer_text(bytes), bytes->count);
    return narrow(arena, text);
}

// nvcc and cl.exe write the same to a pipe as to a console.
bool platform_open_terminal(int model, int ends[2]) // NOLINT(readability-non-const-parameter)
{
    (void)model, (void)ends;
    return false;
}

size_t platform_read_terminal(int end, char *bytes, size_t size) // NOLINT: as above
{
    (void)end, (void)bytes, (void)size;
    return 0;
}

bool platform_enable_colour(int stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) &&
           SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool platform_print_to_console(int stream, const char *text)
{
    DWORD mode = 0, written = 0;
    if (!GetConsoleMode(handle_of(stream), &mode))
        return false;
    Arena arena = {0};
    const wchar_t *wide = widen(&arena, text);
    bool is_written = WriteConsoleW(handle_of(stream), wide, (DWORD)wcslen(wide), &written, NULL);
    arena_release(&arena);
    return is_written;
}

bool platform_wait_for_reader(int stream)
{
    (void)stream;
    return true;
}

bool platform_is_same_stream(int a, int b)
{
    DWORD mode = 0;
    return handle_of(a) == handle_of(b) ||
           (GetConsoleMode(handle_of(a), &mode) && GetConsoleMode(handle_of(b), &mode));
}

bool platform_ignores_signal(int signal_number)
{
    (void)signal_number;
    return false;
}

// Parallel compiles share one mspdbsrv, whichever of them started it, and fail if it dies.
static bool is_shared_server(HANDLE process)
{
    wchar_t path[LONGEST_PATH];
    DWORD length = COUNT_OF(path);
    // Under Wine, a process is announced before it has a name.
    for (int tries = 0; !QueryFullProcessImageNameW(process, 0, path, &length) || !length;
         tries++) {
        DWORD status = 0;
        if (tries == 1000 || !GetExitCodeProcess(process, &status) || status != STILL_ACTIVE)
            return false;
        Sleep(5);
        length = COUNT_OF(path);
    }
    const wchar_t *name = wcsrchr(path, L'\\');
    return name && _wcsicmp(name, L"\\mspdbsrv.exe") == 0;
}

static void add_to_job(const ProcessTree *tree, DWORD pid)
{
    if (pid == GetCurrentProcessId() || pid == (DWORD)tree->pid) // libuv's own job has the child
        return;
    HANDLE process =
        OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_SET_QUOTA | PROCESS_TERMINATE, false, pid);
    if (!process)
        return;
    BOOL is_ours = false; // the number may have passed to an unrelated process
    if (IsProcessInJob(process, root_job, &is_ours) && is_ours && !is_shared_server(process))
        AssignProcessToJobObject(tree->job, process);
    CloseHandle(process);
}

// A job kills all its members, and mspdbsrv must survive. So this thread adds the others one by
// one.
static DWORD WINAPI watch_for_descendants(void *tree)
{
    DWORD message = 0;
    ULONG_PTR key = 0;
    OVERLAPPED *pid = NULL;
    while (GetQueuedCompletionStatus(job_port, &message, &key, &pid, INFINITE) && key != STOP_KEY)
        if (message == JOB_OBJECT_MSG_NEW_PROCESS)
            add_to_job(tree, (DWORD)(ULONG_PTR)pid);
    return 0;
}

static void limit_job(HANDLE job, DWORD flags)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       flags | JOB_OBJECT_LIMIT_BREAKAWAY_OK |
                                                       JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

static void on_process_exit(uv_process_t *process, int64_t status, int signal_number)
{
    ((ProcessTree *)process->data)->on_exit(process->loop, status, signal_number);
}

int platform_spawn(uv_loop_t *loop, ProcessTree *tree, uv_process_options_t options)
{
    options.exit_cb = on_process_exit;
    options.flags &= ~(unsigned)UV_PROCESS_DETACHED; // or all it starts would open a console window
    int result = uv_spawn(loop, &tree->process, &options);
    if (result != 0)
        return result;
    tree->process.data = tree;
    tree->pid = tree->process.pid;
    tree->job = CreateJobObjectW(NULL, NULL);
    limit_job(tree->job, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE);
    tree->watcher_thread = CreateThread(NULL, 0, watch_for_descendants, tree, 0, NULL);
    return 0;
}

void platform_signal_tree(ProcessTree *tree, int signal_number)
{
    (void)signal_number;
    TerminateJobObject(tree->job, STATUS_CONTROL_C_EXIT);
    if (!uv_is_closing((uv_handle_t *)&tree->process))
        uv_process_kill(&tree->process, SIGKILL);
}

void platform_release_tree(ProcessTree *tree)
{
    if (tree->watcher_thread && PostQueuedCompletionStatus(job_port, 0, STOP_KEY, NULL))
        WaitForSingleObject(tree->watcher_thread, INFINITE);
    CloseHandle(tree->watcher_thread);
    limit_job(tree->job, 0);
    CloseHandle(tree->job);
}

void platform_block_signal(int signal_number)
{
    (void)signal_number;
}

void platform_watch_interrupts(void)
{
}

// A console has no other way to send one.
bool platform_interrupt_was_typed(void)
{
    return true;
}
