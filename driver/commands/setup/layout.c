#include "commands/setup/setup.h"

#include "base/assets.h"
#include "cmdline/words.h"
#include "diag/topics.h"
#include "engine/shims.h"
#include "facts/toolkit/probe.h"

#include <string.h>

// conda and Debian keep CUDA in folders with everything else, so its files are picked by name.
static const char tool_names[] = "cuda* cuobjdump* cu++filt* compute-sanitizer* ptxas* fatbinary* "
                                 "bin2c* nvlink* nvdisasm* nvprune* nvprof* __nvcc_* crt x64";
static const char dll_names[] = "cu*.dll nv*.dll npp*.dll";
static const char header_names[] =
    "cu* nv* npp* nccl* cccl crt thrust cooperative_groups* builtin_types.h channel_descriptor.h "
    "common_functions.h device_* driver_* fatbinary* fatBinary* host_* library_types.h "
    "math_constants.h math_functions.h* mma.h sm_* surface_* texture_* vector_*";
static const char library_names[] = "libcu* libnv* libnpp* libnccl* stubs";
static const char other_names[] = "nvvm extras samples version.json version.txt";

static const char empty_archive[] = "!<arch>\n";

typedef struct {
    Invocation *invocation;
    Arena *arena;
    bool is_windows, is_plain;
    const Toolkit *toolkit;
    const char *root;
    // Of the real toolkit. `include` and `libraries` are NULL if it has none.
    const char *top, *include, *libraries, *others;
    bool is_shared;
    Entries entries;
} Layout;

static const char *parent(const Layout *layout, const char *path)
{
    return path_parent(layout->arena, layout->invocation->env.platform, path);
}

static const char *name_of(const Layout *layout, const char *path)
{
    return path_name(layout->invocation->env.platform, path);
}

static const char *under(const Layout *layout, const char *folder, const char *name)
{
    return setup_path(layout->invocation, folder, name);
}

static bool exists(const Layout *layout, const char *folder, const char *name)
{
    return fs_info(under(layout, folder, name)).kind != FILE_ABSENT;
}

static bool has_name(const Layout *layout, const char *name)
{
    LIST_EACH (const Entry, entry, layout->entries)
        if (str_equal(entry->name, name))
            return true;
    return false;
}

// Adds the folders above it too. The first entry of a name stands.
static void add(Layout *layout, EntryKind kind, const char *name, const char *source)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = str_slice(layout->arena, name, (size_t)(slash - name));
        if (!has_name(layout, folder))
            LIST_PUSH(layout->arena, &layout->entries, (Entry){ENTRY_FOLDER, .name = folder});
    }
    if (!has_name(layout, name))
        LIST_PUSH(layout->arena, &layout->entries, (Entry){kind, name, source});
}

// Adds what `folder` holds, as far as it matches `patterns`, under names that begin with `prefix`.
static void mirror(Layout *layout, const char *prefix, const char *folder, const char *patterns)
{
    Arena *arena = layout->arena;
    StrList names = fs_list(arena, folder);
    LIST_EACH (const char *, name, names) {
        const char *path = under(layout, folder, *name);
        if (str_matches_any(*name, patterns) && fs_info(path).kind != FILE_ABSENT &&
            !strpbrk(*name, "\r\n"))
            add(layout, ENTRY_LINK, str_format(arena, "%s%s", prefix, *name), path);
    }
}

// PyCUDA and CuPy load these from %CUDA_PATH%\bin. From CUDA 13 they are in a folder below it.
static void add_dlls(Layout *layout)
{
    const char *bin = layout->toolkit->bin;
    mirror(layout, "bin/", bin, "x86_64 arm64");
    mirror(layout, "bin/", bin, layout->is_shared ? dll_names : "*.dll");
    LIST_EACH (Entry, entry, layout->entries)
        entry->is_dll = str_matches(entry->name, "bin/*.dll");
}

// Adds the compiled-in files in the folder `from`, under names that begin with `prefix`.
static void add_assets(Layout *layout, const char *prefix, const char *from)
{
    Arena *arena = layout->arena;
    const char *root_for_sh = word_for_shell(arena, PLATFORM_POSIX, layout->root);
    Assets files = assets_at(arena, from);
    LIST_EACH (const Asset, asset, files) {
        const char *text = str_replace(arena, asset->text, "@ROOT_FOR_SH@", root_for_sh);
        if (str_ends_with(asset->path, ".bat"))
            text = str_replace(arena, text, "\n", "\r\n");
        add(layout, ENTRY_TEXT, str_format(arena, "%s%s", prefix, asset->path + strlen(from) + 1),
            text);
    }
}

static const char *find_include(const Layout *layout)
{
    const char *header = layout->toolkit->host_config;
    const char *folder = header ? parent(layout, header) : under(layout, layout->top, "include");
    if (str_equal(name_of(layout, folder), "crt"))
        folder = parent(layout, folder);
    return fs_real_path(layout->arena, folder);
}

static const char *find_libraries(const Layout *layout)
{
    const char *base = layout->include ? parent(layout, layout->include) : layout->top;
    const char *debian =
        str_format(layout->arena, "lib/%s-linux-gnu", layout->invocation->env.processor);
    StrList folders = STRS("lib64", debian, "lib");
    LIST_EACH (const char *, folder, folders) {
        const char *path = under(layout, base, *folder);
        StrList names = fs_list(layout->arena, path);
        LIST_EACH (const char *, name, names)
            if (str_contains(*name, "cudart") || str_equal(*name, "x64"))
                return path;
    }
    return NULL;
}

static void find_parts(Layout *layout)
{
    layout->top = parent(layout, layout->toolkit->bin);
    layout->include = find_include(layout);
    layout->libraries = find_libraries(layout);
    const char *base = layout->include ? parent(layout, layout->include) : layout->top;
    // conda's Windows packages go one folder down, in Library.
    bool is_conda =
        exists(layout, base, "conda-meta") || exists(layout, parent(layout, base), "conda-meta");
    bool is_debian = exists(layout, base, "lib/nvidia-cuda-toolkit");
    layout->is_shared = is_conda || is_debian;
    layout->others = is_debian ? under(layout, base, "lib/cuda") : layout->top;
}

static void warn(const Layout *layout, const char *cause, const char *fix)
{
    Diagnostics warnings = {0};
    diagnostics_add(layout->arena, &warnings, SEVERITY_WARNING, &topics[TOPIC_SETUP_TOOLKIT], cause)
        ->fix = fix;
    invocation_report(layout->invocation, warnings);
}

static void add_own_files(Layout *layout)
{
    // A link would send the build systems that resolve it back to where nvccw is installed.
    add(layout, ENTRY_COPY, layout->is_windows ? "bin/nvcc.exe" : "bin/nvcc",
        layout->invocation->env.self);
    add(layout, ENTRY_TEXT, ROOT_SETTINGS,
        str_format(
            layout->arena,
            "; The toolkit that this folder stands in for. `nvccw setup` rewrites this file.\n"
            "nvcc = \"%s\"\n",
            layout->toolkit->nvcc));
    add_assets(layout, "", "shims/activate");
    add_assets(layout, "cmake/", "shims/cmake");
    add_assets(layout, "msbuild/", "shims/msbuild");
    // Not in bin, where it would hide a later release that is on PATH.
    if (layout->is_windows)
        add(layout, ENTRY_COPY, "msbuild/nvccw.exe", layout->invocation->env.self);
}

// C code can call cudaThread* with no header, and then needs real symbols from -lcudart.
static void add_old_symbols(Layout *layout, const Planner *planner)
{
    Arena *arena = layout->arena;
    const char *runtime = str_format(arena, "libcudart.so.%d", layout->toolkit->version.major);
    if (!exists(layout, layout->libraries, runtime))
        return;
    Facts facts = {.toolkit = *layout->toolkit, planner->shim_dir, planner->library_dir};
    Plan plan = {arena, &facts, .env = layout->invocation->env,
                 .topic = &topics[TOPIC_SETUP_TOOLKIT]};
    const char *source = plan_use_shim(&plan, "compat/thread_symbols.c");
    const char *library =
        plan_use_library(&plan, "libnvccw_compat.a", STRS("-lib", "-Xcompiler", "-fPIC", source));
    Diagnostics errors = {0};
    if (!shims_supply(&plan, &errors)) {
        LIST_EACH (const Diagnostic, error, errors)
            warn(layout, str_format(arena, "%s, so -lcudart lacks cudaThread*", error->cause),
                 "if old C code needs those, install gcc and run setup again");
        return;
    }
    add(layout, ENTRY_COPY, "lib64/libnvccw_compat.a", library);
    // A linker script. CUDA 13's launch stubs need libstdc++, which old projects do not link.
    // gold cannot read -l:NAME here, but every linker searches its folders for a bare name.
    add(layout, ENTRY_TEXT, "lib64/libcudart.so",
        str_format(arena, "GROUP(libnvccw_compat.a %s AS_NEEDED(libstdc++.so.6))\n", runtime));
    // dlopen cannot load a script, but glibc looks in these folders first, and no linker does.
    // 2.33 added the first, and 2.37 dropped the second.
    const char *real = under(layout, layout->libraries, runtime);
    if (str_equal(layout->invocation->env.processor, "x86_64"))
        add(layout, ENTRY_LINK, "lib64/glibc-hwcaps/x86-64-v2/libcudart.so", real);
    add(layout, ENTRY_LINK, "lib64/tls/libcudart.so", real);
}

// For files that the host compiler builds alone, which never pass through nvccw.
static void add_old_api(Layout *layout, const Planner *planner)
{
    add_assets(layout, "include/", "shims/compat/root/include");
    add(layout, ENTRY_LINK, "include/nvccw/toolkit", layout->include);
    if (layout->is_windows || !layout->libraries)
        return;
    if (exists(layout, layout->libraries, "libnvtx3interop.so"))
        add(layout, ENTRY_LINK, "lib64/libnvToolsExt.so",
            under(layout, layout->libraries, "libnvtx3interop.so"));
    add_assets(layout, "lib64/", "shims/compat/root/lib");
    add_old_symbols(layout, planner);
}

// pip's packages have libcublas.so.13, but not the libcublas.so that -lcublas looks for.
static void add_names_for_linker(Layout *layout)
{
    Entries entries = layout->entries;
    LIST_EACH (const Entry, entry, entries) {
        const char *release = str_after(entry->name, ".so.");
        if (str_starts_with(entry->name, "lib64/") && release && str_is_number(release))
            add(layout, ENTRY_LINK,
                str_slice(layout->arena, entry->name, (size_t)(release - 1 - entry->name)),
                entry->source);
    }
}

// "x86_64-linux", unless the toolkit has its own name for it, as on Arm.
static const char *target_name(const Layout *layout)
{
    const char *target = parent(layout, layout->include);
    if (str_equal(name_of(layout, parent(layout, target)), "targets"))
        return name_of(layout, target);
    return str_format(layout->arena, "%s-linux", layout->invocation->env.processor);
}

static void add_headers(Layout *layout)
{
    // Not one link, since our own headers and the user's may stand among these.
    mirror(layout, "include/", layout->include, layout->is_shared ? header_names : "*");
    // CUDA 13 moved Thrust and CUB to a folder that only nvcc searches.
    if (!layout->is_plain)
        mirror(layout, "include/", under(layout, layout->include, "cccl"), "*");
}

static void add_linux_libraries(Layout *layout)
{
    mirror(layout, "lib64/", layout->libraries, layout->is_shared ? library_names : "*");
    add_names_for_linker(layout);
    // nvccw puts the code of -lcublas_device in the objects, so the linker needs only the name.
    // The second copy is for LIBRARY_PATH: CMake would omit the RPATH of lib64 if that were on it.
    if (!layout->is_plain) {
        add(layout, ENTRY_TEXT, "lib64/libcublas_device.a", empty_archive);
        add(layout, ENTRY_TEXT, "lib64/nvccw/libcublas_device.a", empty_archive);
    }

    const char *target = str_format(layout->arena, "targets/%s", target_name(layout));
    const char *lib64 = under(layout, layout->root, "lib64");
    add(layout, ENTRY_LINK, "lib", lib64);
    add(layout, ENTRY_LINK, under(layout, target, "lib"), lib64);
    add(layout, ENTRY_LINK, under(layout, target, "include"),
        under(layout, layout->root, "include"));
}

Entries layout_entries(const Planner *planner, const char *root, bool is_plain)
{
    Invocation *invocation = planner->invocation;
    const Toolkit *toolkit = &planner->toolkit;
    Layout layout = {invocation, invocation->arena, invocation->env.platform == PLATFORM_WINDOWS,
                     is_plain,   toolkit,           .root = root};
    find_parts(&layout);
    add_own_files(&layout);
    mirror(&layout, "bin/", toolkit->bin, tool_names);
    mirror(&layout, "bin/", parent(&layout, toolkit->nvcc), tool_names);
    if (layout.is_windows)
        add_dlls(&layout);
    mirror(&layout, "", layout.others, other_names);
    // Meson asks here first, and would otherwise look for the release in a header of ours.
    add(&layout, ENTRY_TEXT, "version.txt",
        str_format(invocation->arena, "CUDA Version %s.%d\n",
                   version_text(invocation->arena, toolkit->version), toolkit->version.patch));

    if (layout.include) {
        if (!is_plain &&
            !releases_fact(&invocation->releases, toolkit->version, RELEASE_HAS_OLD_API))
            add_old_api(&layout, planner);
        add_headers(&layout);
    }
    if (!layout.include || !layout.libraries)
        warn(&layout,
             str_format(invocation->arena, "the runtime of the toolkit in %s was not found",
                        layout.top),
             "install its headers and libraries (cudart), and run setup again");
    else if (layout.is_windows)
        add(&layout, ENTRY_LINK, "lib", layout.libraries);
    else
        add_linux_libraries(&layout);
    return layout.entries;
}
