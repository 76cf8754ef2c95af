#include "base/env.h"

#include <string.h>

static bool is_named(const Env *env, const Variable *variable, const char *name)
{
    return env->platform == PLATFORM_WINDOWS ? str_equal_ignoring_case(variable->name, name)
                                             : str_equal(variable->name, name);
}

const char *env_get(const Env *env, const char *name)
{
    LIST_EACH (const Variable, variable, env->variables)
        if (is_named(env, variable, name))
            return variable->value;
    return NULL;
}

const char *env_get_filled(const Env *env, const char *name)
{
    const char *value = env_get(env, name);
    return value && *value ? value : NULL;
}

void env_set(Arena *arena, Env *env, const char *name, const char *value)
{
    Env before = *env;
    size_t most = before.variables.count + 1;
    env->variables = (Variables){arena_reserve(arena, most * sizeof(Variable)), 0, most};
    LIST_EACH (const Variable, variable, before.variables)
        if (!is_named(env, variable, name))
            LIST_PUSH(arena, &env->variables, *variable);
    if (value)
        LIST_PUSH(arena, &env->variables, (Variable){name, value});
}

const char *env_expand(Arena *arena, const Env *env, const char *path)
{
    const char *first = str_until(arena, path, "/\\");
    const char *home = env->platform == PLATFORM_WINDOWS ? "USERPROFILE" : "HOME";
    const char *name = str_equal(first, "~") ? home : first[0] == '$' ? first + 1 : NULL;
    if (name && str_matches(name, "{*}"))
        name = str_until(arena, name + 1, "}");
    if (!name)
        return path;
    const char *value = env_get_filled(env, name);
    return value ? str_format(arena, "%s%s", value, path + strlen(first)) : NULL;
}

StrList env_path(Arena *arena, const Env *env)
{
    const char *path = env_get(env, "PATH");
    if (env->platform == PLATFORM_WINDOWS)
        return str_split(arena, str_replace(arena, path ? path : "", "\"", ""), ";");
    return str_split(arena, path ? path : "/bin:/usr/bin", ":"); // execvp's default
}
