#include "os/fs.h"

#include "os/platform.h"

#include <inttypes.h>
#include <string.h>
#include <uv.h>

// Makes one blocking libuv call, and yields its result.
#define FS_CALL(function, ...) finish(&request, function(NULL, &request, __VA_ARGS__, NULL))

enum { MODE_FILE = 0644, MODE_PROGRAM = 0755, MODE_FOLDER = 0777, LARGEST_TRANSFER = 1 << 20 };

static int finish(uv_fs_t *request, int result)
{
    uv_fs_req_cleanup(request);
    return result;
}

static const char *reason(int result)
{
    return result < 0 ? uv_strerror(result) : NULL;
}

static uint64_t nanoseconds(uv_timespec_t time)
{
    return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
}

FileInfo fs_info(const char *path)
{
    uv_fs_t request;
    if (FS_CALL(uv_fs_stat, path) < 0)
        return (FileInfo){.kind = FILE_ABSENT};
    const uv_stat_t *status = &request.statbuf;
    uint64_t type = status->st_mode & S_IFMT;
    return (FileInfo){
        .kind = type == S_IFREG ? FILE_REGULAR : (type == S_IFDIR ? FILE_FOLDER : FILE_OTHER),
        .size = status->st_size,
        .modified = nanoseconds(status->st_mtim),
        .changed = nanoseconds(status->st_ctim),
        .inode = status->st_ino,
        .owner = status->st_uid,
        .is_trusted = platform_trusts_owner(status->st_uid),
    };
}

bool fs_is_program(const char *path)
{
    uv_fs_t request;
    return fs_info(path).kind == FILE_REGULAR && FS_CALL(uv_fs_access, path, X_OK) == 0;
}

bool fs_is_writable(const char *path)
{
    return platform_may_write(path);
}

bool fs_is_link(const char *path)
{
    uv_fs_t request;
    return FS_CALL(uv_fs_lstat, path) == 0 && (request.statbuf.st_mode & S_IFMT) == S_IFLNK;
}

Version fs_program_version(Arena *arena, const char *path)
{
    return platform_file_version(arena, path);
}

const char *fs_stamp(Arena *arena, const char *path)
{
    FileInfo info = fs_info(path);
    return str_format(arena, "%" PRIx64 "-%" PRIx64 "-%" PRIx64 "-%" PRIx64, info.inode, info.size,
                      info.modified, info.changed);
}

const char *fs_real_path(Arena *arena, const char *path)
{
    uv_fs_t request;
    const char *real = NULL;
    if (uv_fs_realpath(NULL, &request, path, NULL) == 0)
        real = str_slice(arena, request.ptr, strlen(request.ptr));
    uv_fs_req_cleanup(&request);
    return real;
}

StrList fs_list(Arena *arena, const char *folder)
{
    uv_fs_t request;
    StrList names = {0};
    if (uv_fs_scandir(NULL, &request, folder, 0, NULL) >= 0)
        for (uv_dirent_t entry; uv_fs_scandir_next(&request, &entry) == 0;)
            strlist_push(arena, &names, str_slice(arena, entry.name, strlen(entry.name)));
    uv_fs_req_cleanup(&request);
    return names;
}

StrList fs_glob(Arena *arena, const char *pattern) // NOLINT(misc-no-recursion): once for each name
{
    Platform platform = platform_current();
    StrList paths = {0};
    if (fs_info(pattern).kind != FILE_ABSENT) // then any * in it is part of a real name
        strlist_push(arena, &paths, pattern);
    if (paths.count || !strchr(pattern, '*'))
        return paths;
    const char *last = path_name(platform, pattern);
    StrList folders = fs_glob(arena, path_parent(arena, platform, pattern));
    LIST_EACH (const char *, folder, folders) {
        StrList names = strchr(last, '*') ? fs_list(arena, *folder) : STRS(last);
        LIST_EACH (const char *, name, names) {
            const char *path =
                str_matches(*name, last) ? path_join(arena, platform, *folder, *name) : NULL;
            if (path && fs_info(path).kind != FILE_ABSENT)
                strlist_push(arena, &paths, path);
        }
    }
    return paths;
}

const char *fs_find_program(Arena *arena, StrList folders, const char *name)
{
    Platform platform = platform_current();
    size_t length = strlen(name);
    if (platform == PLATFORM_WINDOWS &&
        (length < 4 || !str_equal_ignoring_case(name + length - 4, ".exe")))
        name = str_format(arena, "%s.exe", name);
    LIST_EACH (const char *, folder, folders) {
        const char *path = path_join(arena, platform, *folder, name);
        if (path_is_absolute(platform, path) && fs_is_program(path))
            return path;
    }
    return NULL;
}

static uv_buf_t span(const char *bytes, size_t count)
{
    return uv_buf_init((char *)bytes,
                       count < LARGEST_TRANSFER ? (unsigned)count : LARGEST_TRANSFER);
}

const char *fs_read(Arena *arena, const char *path, size_t limit, Buffer *contents)
{
    uv_fs_t request;
    FileInfo info = fs_info(path);
    if (info.kind == FILE_FOLDER || info.kind == FILE_OTHER)
        return "it is not a regular file"; // and reading a pipe would take what nvcc needs
    if (info.size > limit)
        return str_format(arena, "it is over the limit of %lu KiB", (unsigned long)(limit / 1024));
    int file = FS_CALL(uv_fs_open, path, UV_FS_O_RDONLY, 0);
    if (file < 0)
        return reason(file);

    size_t size = (size_t)info.size;
    *contents = (Buffer){arena_alloc(arena, size + 1), 0, size + 1};
    int result = 1;
    while (contents->count < size && result > 0) {
        uv_buf_t room = span(contents->items + contents->count, size - contents->count);
        result = FS_CALL(uv_fs_read, file, &room, 1, -1);
        contents->count += result > 0 ? (size_t)result : 0;
    }
    FS_CALL(uv_fs_close, file);
    return reason(result);
}

static int write_all(int file, const char *bytes, size_t count)
{
    uv_fs_t request;
    for (size_t done = 0; done < count;) {
        uv_buf_t rest = span(bytes + done, count - done);
        int result = FS_CALL(uv_fs_write, file, &rest, 1, -1);
        if (result == UV_EAGAIN) // another program left the shared stream non-blocking
            uv_sleep(1);
        else if (result < 0)
            return result;
        else
            done += (size_t)result;
    }
    return 0;
}

static const char *temporary_name(Arena *arena, const char *path)
{
    return str_format(arena, "%s.%d.tmp", path, (int)uv_os_getpid());
}

// `result` is that of writing the temporary.
static const char *publish(const char *temporary, const char *path, int result)
{
    const char *failure = result < 0 ? reason(result) : fs_rename(temporary, path);
    if (failure)
        fs_remove(temporary);
    return failure;
}

const char *fs_copy(Arena *arena, const char *from, const char *to)
{
    uv_fs_t request;
    const char *temporary = temporary_name(arena, to);
    return publish(temporary, to, FS_CALL(uv_fs_copyfile, from, temporary, 0));
}

static const char *write_with_mode(Arena *arena, const char *path, const char *bytes, size_t count,
                                   int mode)
{
    uv_fs_t request;
    const char *temporary = temporary_name(arena, path);
    int file = FS_CALL(uv_fs_open, temporary, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC, mode);
    if (file < 0)
        return reason(file);
    int result = write_all(file, bytes, count);
    FS_CALL(uv_fs_close, file);
    return publish(temporary, path, result);
}

const char *fs_write(Arena *arena, const char *path, const char *bytes, size_t count)
{
    return write_with_mode(arena, path, bytes, count, MODE_FILE);
}

static bool has_contents(Arena *arena, const char *path, const char *bytes, size_t count)
{
    Buffer old = {0};
    return !fs_read(arena, path, count, &old) && old.count == count &&
           memcmp(buffer_text(&old), bytes, count) == 0;
}

const char *fs_update(Arena *arena, const char *path, const char *bytes, size_t count)
{
    return has_contents(arena, path, bytes, count) ? NULL : fs_write(arena, path, bytes, count);
}

const char *fs_update_script(Arena *arena, const char *path, const char *text)
{
    return fs_is_program(path) && has_contents(arena, path, text, strlen(text))
               ? NULL
               : write_with_mode(arena, path, text, strlen(text), MODE_PROGRAM);
}

const char *fs_make_folders(Arena *arena, const char *path) // NOLINT(misc-no-recursion): likewise
{
    uv_fs_t request;
    const char *parent = path_parent(arena, platform_current(), path);
    if (fs_info(parent).kind == FILE_ABSENT && !str_equal(parent, path))
        fs_make_folders(arena, parent);
    int result = FS_CALL(uv_fs_mkdir, path, MODE_FOLDER);
    return fs_info(path).kind == FILE_FOLDER ? NULL : reason(result); // a parallel job may win
}

const char *fs_rename(const char *from, const char *to)
{
    uv_fs_t request;
    return reason(FS_CALL(uv_fs_rename, from, to));
}

void fs_remove(const char *path)
{
    uv_fs_t request;
    if (FS_CALL(uv_fs_unlink, path) < 0)
        FS_CALL(uv_fs_rmdir, path);
}

void fs_remove_tree(Arena *arena, const char *path) // NOLINT(misc-no-recursion): once a level
{
    path = path_without_trailing_separators(arena, platform_current(), path); // link/ is no link
    StrList names = fs_is_link(path) ? (StrList){0} : fs_list(arena, path);
    LIST_EACH (const char *, name, names)
        fs_remove_tree(arena, path_join(arena, platform_current(), path, *name));
    fs_remove(path);
}

// Windows keeps symbolic links for the privileged.
const char *fs_make_temp_folder(Arena *arena, const char *prefix)
{
    uv_fs_t request;
    int result = uv_fs_mkdtemp(NULL, &request, str_format(arena, "%sXXXXXX", prefix), NULL);
    const char *path = result < 0 ? NULL : str_format(arena, "%s", request.path);
    uv_fs_req_cleanup(&request);
    return path;
}

const char *fs_link(const char *target, const char *path)
{
    uv_fs_t request;
    if (platform_current() == PLATFORM_POSIX || fs_info(target).kind == FILE_FOLDER)
        return reason(FS_CALL(uv_fs_symlink, target, path, UV_FS_SYMLINK_JUNCTION));
    if (FS_CALL(uv_fs_link, target, path) == 0)
        return NULL;
    return reason(FS_CALL(uv_fs_copyfile, target, path, UV_FS_COPYFILE_EXCL));
}

int fs_lock(const char *path)
{
    uv_fs_t request;
    int lock = FS_CALL(uv_fs_open, path, UV_FS_O_RDWR | UV_FS_O_CREAT, MODE_FILE);
    if (lock >= 0)
        platform_lock(lock);
    return lock;
}

void fs_unlock(int lock)
{
    uv_fs_t request;
    if (lock >= 0)
        FS_CALL(uv_fs_close, lock);
}

WriteResult stream_write(Stream stream, const char *bytes, size_t count)
{
    // A pipe that has room takes this much at once. A longer write could not be interrupted.
    enum { PIECE = 4096 };
    int result = 0;
    for (size_t done = 0; done < count && !result; done += PIECE)
        result =
            platform_wait_for_reader((int)stream)
                ? write_all((int)stream, bytes + done, count - done < PIECE ? count - done : PIECE)
                : UV_EPIPE;
    if (result == UV_EPIPE || result == UV_EOF)
        return WRITE_NO_READER;
    return result ? WRITE_FAILED : WRITE_DONE;
}

bool stream_print(Stream stream, const char *text)
{
    return platform_print_to_console((int)stream, text) ||
           stream_write(stream, text, strlen(text)) == WRITE_DONE;
}

bool stream_is_terminal(Stream stream)
{
    return platform_enable_colour((int)stream);
}
