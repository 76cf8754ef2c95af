#include "os/system.h"

#include "os/platform.h"

#include <stdio.h>
#include <string.h>
#include <uv.h>

enum { LONGEST_PATH = 4096 };

static const char *copy(Arena *arena, const char *text)
{
    return str_slice(arena, text, strlen(text));
}

static const char *ask_path(Arena *arena, int (*ask)(char *, size_t *), const char *otherwise)
{
    char path[LONGEST_PATH];
    size_t size = sizeof path;
    return ask(path, &size) == 0 ? copy(arena, path) : otherwise;
}

Env system_env(Arena *arena)
{
    uv_utsname_t system;
    Env env = {
        .platform = platform_current(),
        .processor = uv_os_uname(&system) == 0 ? copy(arena, system.machine) : "",
        .folder = ask_path(arena, uv_cwd, "."),
        .self = ask_path(arena, uv_exepath, ""),
        .command_line = platform_command_line(arena),
    };
    uv_env_item_t *items = NULL;
    int count = 0;
    uv_os_environ(&items, &count);
    for (int i = 0; i < count; i++)
        LIST_PUSH(arena, &env.variables,
                  (Variable){copy(arena, items[i].name), copy(arena, items[i].value)});
    uv_os_free_environ(items, count);
    return env;
}

const char *system_description(Arena *arena)
{
    uv_utsname_t system;
    return uv_os_uname(&system) == 0 ? str_format(arena, "%s %s", system.version, system.release)
                                     : "";
}

const char *system_registry_text(Arena *arena, const char *key, const char *name)
{
    return platform_registry_text(arena, key, name);
}

bool system_change_folder(const char *folder)
{
    return uv_chdir(folder) == 0;
}

int system_process_id(void)
{
    return (int)uv_os_getpid();
}

const char *system_unique_name(Arena *arena)
{
    return str_format(arena, "%016llx-%d", (unsigned long long)uv_hrtime(), system_process_id());
}

bool system_is_interactive(void)
{
    return uv_guess_handle(0) == UV_TTY && uv_guess_handle(2) == UV_TTY;
}

const char *system_read_line(Arena *arena)
{
    char line[LONGEST_PATH];
    return fgets(line, sizeof line, stdin) ? copy(arena, line) : "";
}
