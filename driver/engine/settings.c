#include "engine/settings.h"

#include "diag/topics.h"
#include "facts/toolkit/probe.h"
#include "os/fs.h"
#include "rules/rule.h"

#include <string.h>

enum { LARGEST_FILE = 1 << 20 };

typedef struct {
    Arena *arena;
    const Env *env;
    Diagnostics *problems;
    Settings settings;
    const char *defaults[SETTING_COUNT];
    // Of the value being read.
    const char *origin, *folder;
    int rank;
} Loader;

// Returns a value's plain form, or NULL after adding a problem.
typedef const char *Reader(Loader *loader, const char *text);

static const char *add_problem(Loader *loader, Severity severity, const char *what)
{
    diagnostics_add(loader->arena, loader->problems, severity, &topics[TOPIC_SETTINGS],
                    str_format(loader->arena, "%s: %s", loader->origin, what));
    return NULL;
}

static const char *among(const char *text, StrList words)
{
    LIST_EACH (const char *, word, words)
        if (str_equal_ignoring_case(text, *word))
            return *word;
    return NULL;
}

static const char *reject(Loader *loader, const char *text, const char *expected)
{
    return add_problem(loader, SEVERITY_ERROR,
                       str_format(loader->arena, "'%s' is not %s", text, expected));
}

static const char *read_mode(Loader *loader, const char *text)
{
    const char *mode = among(text, STRS("repair", "check", "off"));
    return mode ? mode : reject(loader, text, "a mode: use repair, check or off");
}

static const char *read_switch(Loader *loader, const char *text)
{
    if (among(text, STRS("true", "yes", "on", "1")))
        return "true";
    if (among(text, STRS("false", "no", "off", "0")))
        return "false";
    return reject(loader, text, "true or false");
}

static const char *read_release(Loader *loader, const char *text)
{
    const char *number = text + (text[0] == 'v' || text[0] == 'V');
    bool is_release = version_parse(number).major && !number[strspn(number, "0123456789.")];
    return is_release ? number : reject(loader, text, "a CUDA release, such as 12 or 12.4");
}

static const char *read_compilers(Loader *loader, const char *text)
{
    Arena *arena = loader->arena;
    StrList pins = str_split(arena, text, ",");
    LIST_EACH (const char *, pin, pins) {
        StrList words = str_split(arena, str_lower(arena, *pin), " \t-=");
        if (words.count != 2 || !str_matches_any(words.items[0], "gcc clang msvc") ||
            !version_parse(words.items[1]).major ||
            words.items[1][strspn(words.items[1], "0123456789.")])
            return reject(loader, text,
                          "a list of compilers with versions, such as gcc 12, msvc 19.44");
        *pin = str_join(arena, words, " ");
    }
    return str_join(arena, pins, ",");
}

static const char *read_rules(Loader *loader, const char *text)
{
    Arena *arena = loader->arena;
    Topics known = rules_topics(arena);
    StrList names = str_split(arena, text, ", \t");
    LIST_EACH (const char *, name, names)
        if (!topics_find(known, *name))
            add_problem(loader, SEVERITY_WARNING,
                        str_format(arena, "there is no rule '%s'; did you mean '%s'?", *name,
                                   topics_nearest(arena, known, *name)));
    return str_join(arena, names, ",");
}

// A relative path in a file starts from that file's folder.
static const char *read_path(Loader *loader, const char *text)
{
    const char *path = env_expand(loader->arena, loader->env, text);
    if (!path)
        return reject(loader, text, "a path, since the variable that it begins with is not set");
    return path_join(loader->arena, loader->env->platform, loader->folder, path);
}

static const char *read_program(Loader *loader, const char *text)
{
    bool is_name = path_is_bare(loader->env->platform, text) && !strchr("$~", text[0]);
    return is_name ? text : read_path(loader, text);
}

static const struct {
    const char *key, *variable;
    Reader *read;
} table[SETTING_COUNT] = {
    [SETTING_MODE] = {"mode", "NVCCW_MODE", read_mode},
    [SETTING_NVCC] = {"nvcc", "NVCCW_NVCC", read_program},
    [SETTING_TOOLKIT] = {"toolkit", "NVCCW_TOOLKIT", read_release},
    [SETTING_COMPILER] = {"compiler", "NVCCW_COMPILER", read_compilers},
    [SETTING_HOST_COMPILER] = {"host_compiler", "NVCCW_HOST_COMPILER", read_program},
    [SETTING_SKIP] = {"skip", "NVCCW_SKIP", read_rules},
    [SETTING_QUIET] = {"quiet", "NVCCW_QUIET", read_switch},
    [SETTING_LAUNCHER] = {"launcher", "NVCCW_LAUNCHER", read_program},
    [SETTING_CACHE_DIR] = {"cache_dir", "NVCCW_CACHE_DIR", read_path},
    [SETTING_DATA_DIR] = {"data_dir", "NVCCW_DATA_DIR", read_path},
};

// An empty value gives the default back, whatever a weaker source says.
static void set(Loader *loader, int id, const char *text)
{
    const char *value = *text ? table[id].read(loader, text) : loader->defaults[id];
    loader->settings.of[id] = (Setting){table[id].key, value, loader->origin, loader->rank};
}

static void set_from_entry(Loader *loader, const IniEntry *entry)
{
    Arena *arena = loader->arena;
    if (*entry->section && !str_equal_ignoring_case(entry->section, "nvccw")) {
        add_problem(loader, SEVERITY_WARNING,
                    str_format(arena, "'%s' is ignored under [%s]; the one section is [nvccw]",
                               entry->key, entry->section));
        return;
    }
    StrList keys = {0};
    for (int id = 0; id < SETTING_COUNT; id++) {
        if (str_equal_ignoring_case(entry->key, table[id].key)) {
            if (loader->settings.of[id].rank == loader->rank)
                add_problem(loader, SEVERITY_WARNING,
                            str_format(arena, "'%s' replaces the one at %s", entry->key,
                                       loader->settings.of[id].origin));
            set(loader, id, entry->value);
            return;
        }
        strlist_push(arena, &keys, table[id].key);
    }
    add_problem(loader, SEVERITY_WARNING,
                str_format(arena, "unknown key '%s'; did you mean '%s'?", entry->key,
                           str_nearest(arena, entry->key, keys)));
}

static const char *line_origin(Loader *loader, const char *path, int line)
{
    return str_format(loader->arena, "%s:%d", path, line);
}

// Has no entries if the file is absent or unusable.
static IniFile read_file(Loader *loader, const char *path)
{
    FileInfo info = path ? fs_info(path) : (FileInfo){FILE_ABSENT};
    if (info.kind == FILE_ABSENT)
        return (IniFile){0};
    loader->origin = path;
    bool is_roots = str_ends_with(path, ROOT_SETTINGS);
    if (is_roots && !root_is_trusted(path, loader->env->self)) {
        add_problem(loader, SEVERITY_ERROR, "it must have the same owner as the root's bin/nvcc");
        return (IniFile){0};
    }
    if (!is_roots && !info.is_trusted) {
        add_problem(loader, SEVERITY_WARNING, "ignored, because it belongs to another user");
        return (IniFile){0};
    }
    Buffer contents = {0};
    const char *failure = fs_read(loader->arena, path, LARGEST_FILE, &contents);
    if (!failure && strlen(buffer_text(&contents)) != contents.count)
        failure = "it holds NUL bytes, as UTF-16 does; save it as UTF-8";
    if (failure) {
        add_problem(loader, SEVERITY_ERROR,
                    str_format(loader->arena, "cannot be read: %s", failure));
        return (IniFile){0};
    }
    IniFile file = inifile_parse(loader->arena, buffer_text(&contents));
    if (file.bad_line) {
        loader->origin = line_origin(loader, path, file.bad_line);
        add_problem(loader, SEVERITY_ERROR, "expected 'key = value', a [section] or a comment");
    }
    return file;
}

static void load_file(Loader *loader, const char *path)
{
    IniFile file = read_file(loader, path);
    loader->rank++;
    LIST_EACH (const IniEntry, entry, file.entries) {
        loader->origin = line_origin(loader, path, entry->line);
        loader->folder = path_parent(loader->arena, loader->env->platform, path);
        set_from_entry(loader, entry);
    }
}

typedef enum { PLACE_SYSTEM, PLACE_USER, PLACE_CACHE, PLACE_DATA } Place;

// The path of `name` in one of nvccw's folders, or NULL if this user has no such folder.
static const char *place_path(Arena *arena, const Env *env, Place place, const char *name)
{
    static const char *const folders[][PLACE_DATA + 1][2] = {
        [PLATFORM_POSIX] = {{"/etc"},
                            {"$XDG_CONFIG_HOME/nvccw", "~/.config/nvccw"},
                            {"$XDG_CACHE_HOME", "~/.cache"},
                            {"$XDG_DATA_HOME", "~/.local/share"}},
        [PLATFORM_WINDOWS] = {{"$ProgramData\\nvccw"},
                              {"$APPDATA\\nvccw"},
                              {"$LOCALAPPDATA"},
                              {"$LOCALAPPDATA"}},
    };
    const char *const *choices = folders[env->platform][place];
    for (int i = 0; i < 2 && choices[i]; i++) {
        const char *folder = env_expand(arena, env, choices[i]);
        if (folder && path_is_absolute(env->platform, folder))
            return path_join(arena, env->platform, folder, name);
    }
    return NULL;
}

const char *settings_project_file(Arena *arena, Platform platform, const char *folder)
{
    for (const char *child = ""; !str_equal(folder, child);) {
        const char *path = path_join(arena, platform, folder, "nvccw.ini");
        if (fs_info(path).kind != FILE_ABSENT)
            return path;
        child = folder;
        folder = path_parent(arena, platform, folder);
    }
    return NULL;
}

Settings settings_of_file(Arena *arena, const Env *env, const char *path)
{
    Loader loader = {arena, env, &(Diagnostics){0}};
    load_file(&loader, path);
    return loader.settings;
}

const char *settings_variable(SettingId id)
{
    return table[id].variable;
}

Settings settings_load(Arena *arena, const Env *env, Diagnostics *problems)
{
    Loader loader = {arena, env, problems, .origin = "the default"};
    // On Windows the two folders have one parent, and deleting the cache must spare the data.
    const char *data = env->platform == PLATFORM_WINDOWS ? "nvccw-data" : "nvccw";
    loader.defaults[SETTING_MODE] = "repair";
    loader.defaults[SETTING_CACHE_DIR] = place_path(arena, env, PLACE_CACHE, "nvccw");
    loader.defaults[SETTING_DATA_DIR] = place_path(arena, env, PLACE_DATA, data);
    for (int id = 0; id < SETTING_COUNT; id++)
        set(&loader, id, "");

    load_file(&loader, place_path(arena, env, PLACE_SYSTEM, "nvccw.ini"));
    load_file(&loader, place_path(arena, env, PLACE_USER, "nvccw.ini"));
    load_file(&loader, settings_project_file(arena, env->platform, env->folder));
    load_file(&loader, root_settings_of(arena, env->platform, env->self));

    loader.rank++;
    loader.folder = env->folder;
    for (int id = 0; id < SETTING_COUNT; id++) {
        const char *text = env_get_filled(env, table[id].variable);
        loader.origin = table[id].variable;
        if (text)
            set(&loader, id, str_unquote(arena, str_trim(arena, text)));
    }
    return loader.settings;
}

bool settings_equal(const Settings *settings, SettingId id, const char *value)
{
    return settings->of[id].value && str_equal(settings->of[id].value, value);
}

Releases settings_load_releases(Arena *arena, const Env *env, Diagnostics *problems)
{
    Loader loader = {.arena = arena, .env = env, .problems = problems};
    const char *path = place_path(arena, env, PLACE_USER, "toolkits.ini");
    IniFile file = read_file(&loader, path);
    Releases releases = built_in_releases;
    LIST_EACH (const IniEntry, entry, file.entries) {
        const char *fault = releases_add(arena, &releases, entry);
        loader.origin = line_origin(&loader, path, entry->line);
        if (fault)
            add_problem(&loader, SEVERITY_WARNING, fault);
    }
    return releases;
}
