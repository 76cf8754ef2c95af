// A build folder holds the version and the libraries of one toolkit, but the path of nvccw, which
// could find another toolkit tomorrow.
#include "facts/toolkit/probe.h"

#include "diag/topics.h"
#include "os/fs.h"

#include <string.h>

enum { LARGEST_RECORD = 16 << 20 };

// Ours, beside the source with which the build system identified the compiler. It has three lines:
// the paths of nvccw and nvcc, and the toolkit's version. The number is that of this format.
#define RECORD "nvccw-toolkit-1.txt"

typedef struct {
    const char *path;
    // Each of these is NULL if it was not recorded.
    const char *compiler, *version;
    const char *nvcc;         // as nvccw found it
    const char *root;         // as CMake did, for a folder without our record
    const char *library_nvcc; // of the toolkit that supplies the libraries
} BuildFolder;

static const char *join(const Prober *prober, const char *folder, const char *name)
{
    return path_join(prober->arena, prober->env->platform, folder, name);
}

static const char *read_text(const Prober *prober, const char *path)
{
    Buffer text = {0};
    return fs_read(prober->arena, path, LARGEST_RECORD, &text) ? "" : buffer_text(&text);
}

static const char *field(const Prober *prober, const char *text, const char *marker)
{
    const char *value = text ? str_after(text, marker) : NULL;
    return value ? str_until(prober->arena, value, "\"\r\n") : NULL;
}

void build_folder_record(const Prober *prober, const Toolkit *toolkit, const char *source)
{
    Arena *arena = prober->arena;
    if (!str_ends_with(source, "CMakeCUDACompilerId.cu") &&
        !(str_matches_any(source, "*sanity*cuda.cu") &&
          str_contains(join(prober, prober->env->folder, source), "meson-private")))
        return;
    const char *text = str_format(arena, "%s\n%s\n%s.%d\n", prober->env->self, toolkit->nvcc,
                                  version_text(arena, toolkit->version), toolkit->version.patch);
    fs_write(arena, join(prober, path_parent(arena, prober->env->platform, source), RECORD), text,
             strlen(text));
}

static void read_record(const Prober *prober, const char *place, BuildFolder *folder)
{
    StrList lines = str_split(prober->arena, read_text(prober, join(prober, place, RECORD)), "\n");
    if (lines.count != 3)
        return;
    folder->compiler = lines.items[0];
    folder->nvcc = lines.items[1];
    folder->version = lines.items[2];
}

// Each release of CMake has a folder of its own here. While CMake first configures, there is no
// CMakeCache.txt, and any record of the compiler is left over from before.
static bool read_cmake(const Prober *prober, BuildFolder *folder)
{
    const char *files = join(prober, folder->path, "CMakeFiles");
    if (fs_info(files).kind != FILE_FOLDER)
        return false;
    const char *cache = read_text(prober, join(prober, folder->path, "CMakeCache.txt"));
    const char *major = field(prober, cache, "\nCMAKE_CACHE_MAJOR_VERSION:INTERNAL=");
    const char *minor = field(prober, cache, "\nCMAKE_CACHE_MINOR_VERSION:INTERNAL=");
    const char *patch = field(prober, cache, "\nCMAKE_CACHE_PATCH_VERSION:INTERNAL=");
    const char *release = major && minor && patch
                              ? str_format(prober->arena, "%s.%s.%s*", major, minor, patch)
                              : "*.*.*";
    StrList names = fs_list(prober->arena, files);
    const char *name = strlist_find(names, release);
    const char *records = name ? join(prober, files, name) : NULL;
    if (!records || fs_info(join(prober, records, "CMakeSystem.cmake")).kind == FILE_ABSENT)
        return false; // a subfolder of the build, or a try_compile
    if (!major)
        return true;
    read_record(prober, join(prober, records, "CompilerIdCUDA"), folder);
    const char *text = read_text(prober, join(prober, records, "CMakeCUDACompiler.cmake"));
    folder->compiler = field(prober, text, "set(CMAKE_CUDA_COMPILER \"");
    folder->version = field(prober, text, "set(CMAKE_CUDA_COMPILER_VERSION \"");
    folder->root = field(prober, text, "set(CMAKE_CUDA_COMPILER_TOOLKIT_ROOT \"");
    folder->library_nvcc = field(prober, cache, "\nCUDAToolkit_NVCC_EXECUTABLE:FILEPATH=");
    if (!folder->library_nvcc)
        folder->library_nvcc = field(prober, cache, "\nCUDA_NVCC_EXECUTABLE:FILEPATH=");
    return true;
}

// Meson writes coredata.dat once it has configured.
static bool read_meson(const Prober *prober, BuildFolder *folder)
{
    const char *files = join(prober, folder->path, "meson-private");
    if (fs_info(files).kind != FILE_FOLDER)
        return false;
    if (fs_info(join(prober, files, "coredata.dat")).kind == FILE_REGULAR)
        read_record(prober, files, folder);
    return true;
}

// The nearest at or above the working folder. It has no version unless this nvccw is its compiler.
static BuildFolder find_build_folder(const Prober *prober)
{
    const Env *env = prober->env;
    BuildFolder folder = {env->folder};
    while (!read_cmake(prober, &folder) && !read_meson(prober, &folder)) {
        const char *parent = path_parent(prober->arena, env->platform, folder.path);
        if (str_equal(parent, folder.path))
            return folder;
        folder.path = parent;
    }
    const char *real = folder.compiler ? fs_real_path(prober->arena, folder.compiler) : NULL;
    // Another user's folder could choose what runs, unless the build itself is there.
    bool is_trusted =
        fs_info(folder.path).is_trusted || fs_info(folder.path).owner == fs_info(env->folder).owner;
    if (!real || !env->self || !str_equal(real, env->self) || !is_trusted)
        folder.version = NULL;
    return folder;
}

static bool has_release(const Prober *prober, const Toolkit *toolkit, const char *version)
{
    return version_has_prefix(toolkit->version,
                              version_text(prober->arena, version_parse(version)));
}

// One that was upgraded in its place still counts, as it would without nvccw.
static bool find_recorded(const Prober *prober, const BuildFolder *folder, Toolkit *toolkit)
{
    Diagnostics ignored = {0};
    const char *origin = str_format(prober->arena, "the build folder %s", folder->path);
    const char *release = version_text(prober->arena, version_parse(folder->version));
    const ToolkitRequest requests[] = {{folder->nvcc}, {folder->root}, {.release = release}};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        ToolkitRequest request = {requests[i].nvcc, requests[i].release, origin};
        if (((request.nvcc && *request.nvcc) || request.release) &&
            toolkits_find(prober, request, toolkit, &ignored))
            return true;
    }
    return false;
}

static bool keep_toolkit(const Prober *prober, const BuildFolder *folder, ToolkitRequest request,
                         Toolkit *toolkit, Diagnostics *problems)
{
    Arena *arena = prober->arena;
    bool is_requested = request.nvcc || request.release;
    if (!is_requested && folder->nvcc && fs_is_program(folder->nvcc) &&
        find_recorded(prober, folder, toolkit)) {
        toolkits_refresh_version(prober, toolkit);
        // A script that now leads to another release was not upgraded, but redirected.
        if (!toolkits_is_script(prober, toolkit) || has_release(prober, toolkit, folder->version))
            return true;
    }
    bool is_found =
        toolkits_find(prober, request, toolkit, is_requested ? problems : &(Diagnostics){0});
    if (is_requested && !is_found)
        return false;
    if (is_found)
        toolkits_refresh_version(prober, toolkit);
    Version version = version_parse(folder->version);
    if (is_found && (!toolkit->version.major || !version_compare(toolkit->version, version)))
        return true;

    Toolkit recorded;
    bool has_recorded = find_recorded(prober, folder, &recorded);
    if (has_recorded && toolkits_is_script(prober, &recorded) &&
        !has_release(prober, &recorded, folder->version))
        has_recorded = find_recorded(
            prober, &(BuildFolder){folder->path, .version = folder->version, .root = folder->root},
            &recorded);
    if (has_recorded && is_found && toolkits_are_same(arena, toolkit, &recorded))
        return true;
    if (has_recorded && !request.nvcc &&
        (!request.release || version_has_prefix(recorded.version, request.release))) {
        *toolkit = recorded;
        return true;
    }
    if (is_found && has_release(prober, toolkit, folder->version))
        return true;
    const char *change = is_requested ? str_format(arena, "but %s now chooses %s", request.origin,
                                                   toolkit_name(arena, toolkit))
                                      : "which was not found";
    diagnostics_add(arena, problems, SEVERITY_ERROR, &topics[TOPIC_BUILD_FOLDER],
                    str_format(arena, "%s was configured with CUDA %s, %s", folder->path,
                               version_text(arena, version), change))
        ->fix = "set NVCCW_NVCC to that toolkit's nvcc, or delete the folder and configure again";
    return false;
}

// find_package(CUDAToolkit) goes by PATH if it comes before the CUDA language is enabled.
static void check_libraries(const Prober *prober, const BuildFolder *folder, const Toolkit *toolkit,
                            Diagnostics *problems)
{
    Arena *arena = prober->arena;
    Toolkit other;
    if (!folder->library_nvcc ||
        !toolkits_find(prober, (ToolkitRequest){folder->library_nvcc, .origin = ""}, &other,
                       &(Diagnostics){0}) ||
        !other.version.major || !toolkit->version.major ||
        has_release(prober, &other, version_text(arena, toolkit->version)))
        return;
    diagnostics_add(arena, problems, SEVERITY_WARNING, &topics[TOPIC_BUILD_FOLDER],
                    str_format(arena,
                               "%s compiles with %s, but CMake found the libraries of %s (%s)",
                               folder->path, toolkit_name(arena, toolkit),
                               toolkit_name(arena, &other), other.nvcc))
        ->fix = str_format(arena, "delete the folder, and configure again with %s first on PATH",
                           path_parent(arena, prober->env->platform, toolkit->nvcc));
}

bool toolkits_find_for_folder(const Prober *prober, ToolkitRequest request, Toolkit *toolkit,
                              Diagnostics *problems)
{
    BuildFolder folder = find_build_folder(prober);
    if (!version_parse(folder.version).major)
        return toolkits_find(prober, request, toolkit, problems);
    if (!keep_toolkit(prober, &folder, request, toolkit, problems))
        return false;
    check_libraries(prober, &folder, toolkit, problems);
    return true;
}
