#include "facts/toolkit/probe.h"

#include "diag/topics.h"
#include "os/fs.h"

#include <stdlib.h>

enum { LARGEST_ROOT_SETTINGS = 1 << 16 };

// Where to look after PATH, in order. Each names an nvcc, its folder, or a toolkit's root.
static const char *const places[] = {
    "$CUDACXX",
    "$CUDA_HOME",
    "$CUDA_PATH",
    "$CUDA_ROOT",
    "$CUDAToolkit_ROOT",
    "$NVHPC_CUDA_HOME",
    "$CONDA_PREFIX",
    "$VIRTUAL_ENV/lib/python*/site-packages/nvidia/cu*",
    "$CONDA_PREFIX/lib/python*/site-packages/nvidia/cu*",
    "$CONDA_PREFIX/Library",
    "$VIRTUAL_ENV/Lib/site-packages/nvidia/cu*",
    "$ProgramFiles/NVIDIA GPU Computing Toolkit/CUDA/v*",
    "/usr/local/cuda",
    "/usr/local/cuda-*",
    "/opt/cuda*",
    "/opt/nvidia/hpc_sdk/*/*/cuda/*",
    "/usr/bin/nvcc",
    "~/.local/lib/python*/site-packages/nvidia/cu*",
    "/usr/local/lib/python*/*-packages/nvidia/cu*",
    "~/*conda*/envs/*",
    "~/.conda/envs/*",
    "~/mini*/envs/*",
    "~/*mamba*/envs/*",
};

typedef struct {
    const Prober *prober;
    const char *release; // NULL: any
    bool wants_all;
    Toolkits found;
    const Toolkit *match;
} Search;

const char *root_settings_of(Arena *arena, Platform platform, const char *program)
{
    if (!program)
        return NULL;
    const char *root = path_parent(arena, platform, path_parent(arena, platform, program));
    return path_join(arena, platform, root, ROOT_SETTINGS);
}

bool root_is_trusted(const char *settings, const char *program)
{
    FileInfo info = fs_info(settings);
    return info.is_trusted || (info.kind != FILE_ABSENT && info.owner == fs_info(program).owner);
}

const char *root_nvcc_behind(Arena *arena, Platform platform, const char *program)
{
    const char *path = root_settings_of(arena, platform, program);
    Buffer contents = {0};
    if (!path || !root_is_trusted(path, program) ||
        fs_read(arena, path, LARGEST_ROOT_SETTINGS, &contents))
        return NULL;
    IniFile file = inifile_parse(arena, buffer_text(&contents));
    LIST_EACH (const IniEntry, entry, file.entries)
        if (str_equal(entry->key, "nvcc") && fs_is_program(entry->value))
            return entry->value;
    return NULL;
}

static const char *join(const Prober *prober, const char *folder, const char *name)
{
    return path_join(prober->arena, prober->env->platform, folder, name);
}

static const char *parent(const Prober *prober, const char *path)
{
    return path_parent(prober->arena, prober->env->platform, path);
}

static bool has_profile(const Prober *prober, const char *folder)
{
    return fs_info(join(prober, folder, "nvcc.profile")).kind == FILE_REGULAR;
}

static const char *nvcc_at(const Prober *prober, const char *place)
{
    if (fs_info(place).kind != FILE_FOLDER)
        return fs_is_program(place) ? place : NULL;
    return fs_find_program(prober->arena, STRS(join(prober, place, "bin"), place), "nvcc");
}

bool toolkits_is_script(const Prober *prober, const Toolkit *toolkit)
{
    return !has_profile(prober, parent(prober, toolkit->nvcc));
}

// nvcc finds its parts from argv[0], and dependency files name them by that path. So links are
// followed only where nvcc would not find its parts otherwise.
static const char *starting_path(const Prober *prober, const char *path, const char *real)
{
    bool needs_real = !str_equal(path, real) && !has_profile(prober, parent(prober, path)) &&
                      has_profile(prober, parent(prober, real));
    return needs_real ? real : path;
}

void toolkits_refresh_version(const Prober *prober, Toolkit *toolkit)
{
    Prober uncached = *prober;
    uncached.bypass_cache = true;
    if (toolkits_is_script(prober, toolkit))
        toolkit->version =
            toolkit_parse_version(prober_ask(&uncached, STRS(toolkit->nvcc, "--version")).output);
}

bool toolkits_are_same(Arena *arena, const Toolkit *a, const Toolkit *b)
{
    const char *first = fs_real_path(arena, a->nvcc), *second = fs_real_path(arena, b->nvcc);
    return first && second && str_equal(first, second);
}

// False if `path` is nvccw or leads to it.
static bool identify(const Prober *prober, const char *path, Toolkit *toolkit)
{
    const char *real = fs_real_path(prober->arena, path);
    const char *behind = real ? root_nvcc_behind(prober->arena, prober->env->platform, real) : NULL;
    if (behind) { // a root made by setup stands for its toolkit
        path = behind;
        real = fs_real_path(prober->arena, behind);
    }
    if (!real || str_equal(real, prober->env->self) || prober_is_launcher(prober, real))
        return false;
    toolkit->nvcc = starting_path(prober, path, real);
    Answer answer = prober_ask(prober, STRS(toolkit->nvcc, "--version"));
    toolkit->version = toolkit_parse_version(answer.output);
    return !str_contains(answer.output, topics[TOPIC_LOOP].code);
}

static void consider(Search *search, const char *nvcc, const char *found_by)
{
    Toolkit toolkit = {.found_by = found_by};
    if (!nvcc || !identify(search->prober, nvcc, &toolkit))
        return;
    LIST_EACH (const Toolkit, seen, search->found)
        if (toolkits_are_same(search->prober->arena, seen, &toolkit))
            return;
    if (search->release)
        toolkits_refresh_version(search->prober, &toolkit);
    LIST_PUSH(search->prober->arena, &search->found, toolkit);

    if (search->wants_all ||
        (search->release && !version_has_prefix(toolkit.version, search->release)))
        return;
    if (!search->match || version_compare(toolkit.version, search->match->version) > 0)
        search->match = arena_copy(search->prober->arena, &toolkit, sizeof toolkit);
}

static int earliest_first(const void *a, const void *b)
{
    uint64_t first = fs_info(*(const char *const *)a).modified,
             second = fs_info(*(const char *const *)b).modified;
    return (first > second) - (first < second);
}

// The first place that holds a match decides; within one place, the newest match wins.
static void run_search(Search *search)
{
    const Prober *prober = search->prober;
    Arena *arena = prober->arena;
    StrList path = env_path(arena, prober->env);
    for (size_t i = 0; i < path.count && !search->match; i++)
        consider(search, fs_find_program(arena, STRS(path.items[i]), "nvcc"), "PATH");

    for (size_t i = 0; i < COUNT_OF(places) && !search->match; i++) {
        const char *found_by =
            places[i][0] == '$' ? str_until(arena, places[i] + 1, "/") : "the usual folders";
        StrList matches = prober_glob(prober, places[i]);
        LIST_EACH (const char *, match, matches)
            consider(search, nvcc_at(prober, *match), found_by);
    }
    // NVIDIA's Windows installer names each release this way, and some Linux set-ups copy it.
    LIST_EACH (const Variable, variable, prober->env->variables)
        if (!search->match && str_starts_with(variable->name, "CUDA_PATH_V"))
            consider(search, nvcc_at(prober, variable->value), variable->name);
    // Last, and the earliest first, so that an install does not change the toolkit of any build.
    StrList installed = search->match ? (StrList){0} : prober_installed(prober, "cuda-*");
    if (installed.count)
        qsort(installed.items, installed.count, sizeof *installed.items, earliest_first);
    for (size_t i = 0; i < installed.count && !search->match; i++)
        consider(search, nvcc_at(prober, installed.items[i]), "`nvccw install`");
}

Toolkits toolkits_list(const Prober *prober)
{
    Search search = {.prober = prober, .wants_all = true};
    run_search(&search);
    return search.found;
}

static Diagnostic *add_error(const Prober *prober, Diagnostics *errors, const char *cause)
{
    return diagnostics_add(prober->arena, errors, SEVERITY_ERROR, &topics[TOPIC_NO_TOOLKIT], cause);
}

static bool find_named(const Prober *prober, ToolkitRequest request, Toolkit *toolkit,
                       Diagnostics *errors)
{
    Arena *arena = prober->arena;
    const Env *env = prober->env;
    StrList folders =
        path_is_bare(env->platform, request.nvcc) ? env_path(arena, env) : STRS(env->folder);
    *toolkit = (Toolkit){.found_by = request.origin};
    bool is_present = false;
    LIST_EACH (const char *, folder, folders) {
        const char *place = join(prober, *folder, request.nvcc);
        const char *nvcc = path_is_absolute(env->platform, place) ? nvcc_at(prober, place) : NULL;
        if (nvcc && identify(prober, nvcc, toolkit))
            return true;
        is_present |= nvcc != NULL;
    }
    const char *fault = is_present ? "a wrapper, not the real nvcc"
                                   : "neither a program nor a folder that holds nvcc";
    add_error(prober, errors,
              str_format(arena, "%s names %s, which is %s", request.origin, request.nvcc, fault))
        ->fix = "give the path of NVIDIA's nvcc, or remove the setting and let nvccw search";
    return false;
}

bool toolkits_find(const Prober *prober, ToolkitRequest request, Toolkit *toolkit,
                   Diagnostics *errors)
{
    Arena *arena = prober->arena;
    if (request.nvcc)
        return find_named(prober, request, toolkit, errors);

    Search search = {.prober = prober, .release = request.release};
    run_search(&search);
    if (search.match) {
        *toolkit = *search.match;
        return true;
    }
    Diagnostic *error = add_error(
        prober, errors,
        request.release ? str_format(arena, "%s asks for CUDA %s, which was not found",
                                     request.origin, request.release)
                        : "no nvcc is on PATH, under the CUDA variables or in the usual folders");
    LIST_EACH (const Toolkit, other, search.found)
        strlist_push(arena, &error->details,
                     str_format(arena, "found %s at %s", toolkit_name(arena, other), other->nvcc));
    return false;
}

// A script such as Debian's hides the real folder, which nvcc prints on a dry run.
static const char *find_bin(const Prober *prober, Toolkit *toolkit)
{
    if (!toolkits_is_script(prober, toolkit))
        return parent(prober, toolkit->nvcc);
    const char *commands =
        prober_ask(prober, STRS(toolkit->nvcc, "--dryrun", "-c", "probe.cu")).output;
    toolkit->names_compiler = str_contains(commands, " -E ") && !str_contains(commands, "#$ gcc ");
    const char *here = str_after(commands, "#$ _HERE_=");
    return here ? str_until(prober->arena, here, "\r\n") : parent(prober, toolkit->nvcc);
}

bool toolkits_can_build(const Prober *prober, Toolkit toolkit)
{
    const char *bin = toolkit.bin ? toolkit.bin : find_bin(prober, &toolkit);
    return fs_info(join(prober, bin, "crt/link.stub")).kind == FILE_REGULAR;
}

void toolkits_locate_parts(const Prober *prober, Toolkit *toolkit)
{
    // From the parent of bin/: pip's and Windows' layout, the installer's and conda's, Debian's.
    // Before 9.0 the header was not in crt/.
    static const char *const headers[] = {
        "include/crt/host_config.h",       "targets/*/include/crt/host_config.h",
        "include/host_config.h",           "targets/*/include/host_config.h",
        "../../include/crt/host_config.h", "../../include/host_config.h",
    };
    if (!toolkit->version.major) // not an nvcc that we can reason about
        return;
    toolkit->bin = find_bin(prober, toolkit);
    const char *root = parent(prober, toolkit->bin);
    for (size_t i = 0; i < COUNT_OF(headers) && !toolkit->host_config; i++) {
        StrList matches = fs_glob(prober->arena, join(prober, root, headers[i]));
        toolkit->host_config = matches.count ? matches.items[0] : NULL;
    }
    if (str_contains(root, "-packages"))
        toolkit->packaging = PACKAGING_PIP;
    else if (str_contains(root, "nvidia-cuda-toolkit"))
        toolkit->packaging = PACKAGING_DEBIAN;
    else if (fs_info(join(prober, root, "conda-meta")).kind == FILE_FOLDER)
        toolkit->packaging = PACKAGING_CONDA;
    if (prober->env->platform != PLATFORM_WINDOWS)
        return;
    StrList folders = STRS("lib\\x64", "lib\\arm64", "lib"); // the last is conda's
    LIST_EACH (const char *, folder, folders) {
        const char *path = join(prober, join(prober, root, *folder), "cudadevrt.lib");
        if (!toolkit->device_runtime && fs_info(path).kind == FILE_REGULAR)
            toolkit->device_runtime = path;
    }
}
