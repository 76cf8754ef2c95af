#include "support.h"

#include <string.h>

static Arena memory;
Arena *const arena = &memory;

static LIST(Variable) files;

Env make_env(Platform platform, StrList assignments)
{
    Env env = {platform, "x86_64", .folder = platform == PLATFORM_WINDOWS ? "C:\\src" : "/src"};
    LIST_EACH (const char *, assignment, assignments)
        env_set(arena, &env, str_until(arena, *assignment, "="), str_after(*assignment, "="));
    return env;
}

void add_file(const char *path, const char *text)
{
    LIST_EACH (Variable, file, files) {
        if (str_equal(file->name, path)) {
            file->value = text;
            return;
        }
    }
    LIST_PUSH(arena, &files, (Variable){path, text});
}

static const char *read_added_file(Arena *from, const char *path, size_t limit, Buffer *contents)
{
    LIST_EACH (const Variable, file, files) {
        if (str_equal(file->name, path) && file->value && strlen(file->value) <= limit) {
            buffer_add_text(from, contents, file->value);
            return NULL;
        }
    }
    return "no such file";
}

Cmdline parse_argv(StrList argv, const Env *env)
{
    return cmdline_parse(arena, env ? env->platform : PLATFORM_POSIX, argv, env, read_added_file);
}

Cmdline parse_line(const char *words, const Env *env)
{
    return parse_argv(str_split(arena, words, " "), env);
}
