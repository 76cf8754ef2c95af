// Files and folders. A function that can fail returns the reason in words, or NULL for success.
#pragma once

#include "base/env.h"
#include "base/version.h"

#include <stdint.h>

typedef enum { FILE_ABSENT, FILE_REGULAR, FILE_FOLDER, FILE_OTHER } FileKind;

typedef struct {
    FileKind kind;
    uint64_t size;
    uint64_t modified; // nanoseconds since 1970
    uint64_t changed;  // likewise; unlike `modified`, no installer can set it back
    uint64_t inode, owner;
    bool is_trusted; // it belongs to this user or the administrator
} FileInfo;

typedef enum { STREAM_OUT = 1, STREAM_ERR = 2 } Stream;

FileInfo fs_info(const char *path);
bool fs_is_program(const char *path);
bool fs_is_writable(const char *path);
// True of a junction too, and of a link that leads nowhere.
bool fs_is_link(const char *path);
// What a Windows program's version resource says; zeros if it has none.
Version fs_program_version(Arena *arena, const char *path);
// Text that changes whenever the file is written or replaced.
const char *fs_stamp(Arena *arena, const char *path);
// NULL if there is no such file.
const char *fs_real_path(Arena *arena, const char *path);
// The names in a folder, sorted.
StrList fs_list(Arena *arena, const char *folder);
// The existing paths that match an absolute pattern, in which * stands for part of one name.
StrList fs_glob(Arena *arena, const char *pattern);
// The first program of this name in `folders`, or NULL. Relative folders are skipped, so that
// the working folder never chooses what runs. On Windows, .exe is added to a name without it.
const char *fs_find_program(Arena *arena, StrList folders, const char *name);

// Reads a regular file of at most `limit` bytes.
const char *fs_read(Arena *arena, const char *path, size_t limit, Buffer *contents);
// Writes beside `path`, then renames, so that readers see all of it or none.
const char *fs_write(Arena *arena, const char *path, const char *bytes, size_t count);
// As fs_write, but a file that already has these bytes keeps its time, so nothing is rebuilt.
const char *fs_update(Arena *arena, const char *path, const char *bytes, size_t count);
// The same, with the permission to execute.
const char *fs_update_script(Arena *arena, const char *path, const char *text);
const char *fs_make_folders(Arena *arena, const char *path);
// Makes a new folder that only this user can read, named `prefix` and six more characters; or NULL.
const char *fs_make_temp_folder(Arena *arena, const char *prefix);
const char *fs_rename(const char *from, const char *to);
// As fs_write, and keeps the permission to execute.
const char *fs_copy(Arena *arena, const char *from, const char *to);
// Makes `path` a symbolic link. On Windows `target` must be absolute and exist: a folder gets a
// junction, and a file a hard link or else a copy.
const char *fs_link(const char *target, const char *path);
// Removes a file, a link or an empty folder.
void fs_remove(const char *path);
// Never follows a link.
void fs_remove_tree(Arena *arena, const char *path);
// Waits for an exclusive lock, and returns it for fs_unlock. If locking fails, it returns at once.
int fs_lock(const char *path);
void fs_unlock(int lock);

typedef enum { WRITE_DONE, WRITE_FAILED, WRITE_NO_READER } WriteResult;

// A signal that asks nvccw to stop ends the wait for a slow reader, with WRITE_NO_READER.
WriteResult stream_write(Stream stream, const char *bytes, size_t count);
bool stream_print(Stream stream, const char *text);
// Whether it is a terminal that takes colour codes. On Windows, asking turns them on.
bool stream_is_terminal(Stream stream);
