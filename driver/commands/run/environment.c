// The ways into a build: a root on PATH, the CUDA variables, and on Linux a preloaded library.
#include "commands/run/run.h"

#include "commands/setup/setup.h"
#include "diag/topics.h"
#include "engine/shims.h"
#include "facts/toolchain/probe.h"
#include "facts/toolkit/probe.h"
#include "os/system.h"

#include <string.h>

enum { BUILD_SECONDS = 120, LARGEST_MAKEFILE = 1 << 20 };

// Build folders record a root's path, so that depends only on the toolkit, and lasts through an
// upgrade of nvccw. The number is the version of this layout.
static const char *make_root(Planner planner, const Toolkit *toolkit)
{
    Invocation quiet = *planner.invocation; // what the toolkit lacks is for the build to find
    quiet.is_silent = true;
    Arena *arena = quiet.arena;
    planner.invocation = &quiet;
    planner.toolkit = *toolkit;
    toolkits_locate_parts(&planner.prober, &planner.toolkit);
    const char *name = str_format(arena, "roots-1/cuda-%s", str_hash(arena, toolkit->nvcc));
    const char *data = path_parent(arena, quiet.env.platform, planner.shim_dir);
    const char *root = setup_path(
        &quiet, str_ends_with(planner.shim_dir, SHIMS_FOLDER) ? data : planner.shim_dir, name);
    const char *real =
        planner.toolkit.bin && !fs_make_folders(arena, root) ? fs_real_path(arena, root) : NULL;
    return real && fs_info(real).is_trusted &&
                   manifest_apply(&quiet, real, layout_entries(&planner, real, true))
               ? real
               : NULL;
}

bool run_is_pinned(const Invocation *invocation)
{
    return invocation->settings.of[SETTING_NVCC].value ||
           invocation->settings.of[SETTING_TOOLKIT].value;
}

static const struct {
    const char *name;
    bool names_program;
} variables[] = {
    {"CUDA_HOME"},
    {"CUDA_PATH"},
    {"CUDA_ROOT"},
    {"CUDA_INSTALL_PATH"},
    {"CUDAToolkit_ROOT"},
    {"CUDACXX", true},
    {"CUDA_NVCC_EXECUTABLE", true},
};

static bool names_toolkit(const Planner *planner, const char *value, Toolkit *named)
{
    return value && toolkits_find(&planner->prober, (ToolkitRequest){value, .origin = ""}, named,
                                  &(Diagnostics){0});
}

bool run_has_named_toolkit(const Planner *planner)
{
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (names_toolkit(planner, env_get_filled(planner->prober.env, variables[i].name),
                          &(Toolkit){0}))
            return true;
    return false;
}

// A variable that names a toolkit keeps it. On Linux an unset one stays unset, or it would overrule
// a Makefile's own `CUDA_PATH ?=`.
static void redirect_variables(const Planner *planner, const char *root, Env *env)
{
    const Invocation *invocation = planner->invocation;
    bool is_windows = env->platform == PLATFORM_WINDOWS, has_pin = run_is_pinned(invocation);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = env_get_filled(env, variables[i].name), *target = root;
        Toolkit named;
        if (!has_pin && names_toolkit(planner, value, &named))
            target = is_windows ? make_root(*planner, &named) : NULL;
        else if (!value ? !has_pin && !is_windows
                        : variables[i].names_program && !str_matches_any(value, "*nvcc *nvcc.exe"))
            target = NULL; // CUDACXX may be clang++
        if (target)
            env_set(invocation->arena, env, variables[i].name,
                    variables[i].names_program
                        ? setup_path(invocation, target, is_windows ? "bin/nvcc.exe" : "bin/nvcc")
                        : target);
    }
}

static void set_unless_taken(Arena *arena, Env *env, const char *name, const char *value)
{
    if (!env_get_filled(env, name))
        env_set(arena, env, name, value);
}

static void append(Arena *arena, Env *env, const char *name, const char *item)
{
    const char *old = env_get_filled(env, name);
    if (!old || !str_contains(old, item))
        env_set(arena, env, name, old ? str_format(arena, "%s:%s", old, item) : item);
}

const char *run_enter_root(Planner *planner, Env *env)
{
    const Invocation *invocation = planner->invocation;
    Arena *arena = invocation->arena;
    const char *root;
    while (!(root = make_root(*planner, &planner->toolkit)))
        if (!shims_use_next_folder(planner))
            return NULL;
    const char *path = env_get_filled(env, "PATH"), *bin = setup_path(invocation, root, "bin");
    bool is_windows = env->platform == PLATFORM_WINDOWS;
    env_set(arena, env, "PATH",
            path ? str_join(arena, STRS(bin, path), is_windows ? ";" : ":") : bin);
    redirect_variables(planner, root, env);
    if (run_is_pinned(invocation)) {
        env_set(arena, env, PINNED_ROOT_VARIABLE, root);
        env_set(arena, env, settings_variable(SETTING_NVCC), planner->toolkit.nvcc);
    }
    // PyTorch would refuse a compiler that nvccw replaces.
    set_unless_taken(arena, env, "TORCH_DONT_CHECK_COMPILER_ABI", "1");
    // CMake 4 refuses projects that ask for a release before this one, as most with FindCUDA do.
    set_unless_taken(arena, env, "CMAKE_POLICY_VERSION_MINIMUM", "3.5");
    // FindCUDAToolkit looks here for the libraries that the toolkit lacks.
    StrList libraries = machine_added_libraries(&planner->prober, planner->toolkit.version);
    LIST_EACH (const char *, folder, libraries)
        append(arena, env, "CMAKE_LIBRARY_PATH", str_format(arena, "%s/lib", *folder));
    if (is_windows) { // MSBuild never looks on PATH
        set_unless_taken(arena, env, "ForceImportAfterCppTargets",
                         setup_path(invocation, root, "msbuild/nvccw.targets"));
        set_unless_taken(arena, env, "CMAKE_TOOLCHAIN_FILE",
                         setup_path(invocation, root, "cmake/nvccw.cmake"));
    }
    return root;
}

// The system's compiler builds for the system's C library, which conda's may not.
static bool build_library(const Plan *plan, const char *path)
{
    Arena *arena = plan->arena;
    const char *compiler = fs_find_program(arena, STRS("/usr/bin"), "cc");
    compiler = compiler ? compiler : fs_find_program(arena, env_path(arena, &plan->env), "cc");
    compiler = compiler ? compiler : fs_find_program(arena, env_path(arena, &plan->env), "gcc");
    if (!compiler || !shims_unpack(plan, "run", &(Diagnostics){0}))
        return false;
    const char *unfinished = str_format(arena, "%s.%d", path, system_process_id()), *output = "";
    StrList argv = STRS(compiler, "-std=gnu11", "-O2", "-w", "-shared", "-fPIC",
                        plan_shim_path(plan, "run/preload.c"), "-o", unfinished, "-ldl");
    return exit_is_success(
               process_capture(arena, (Command){argv, plan->env}, BUILD_SECONDS, &output)) &&
           !fs_rename(unfinished, path);
}

bool run_preload(const Planner *planner, const char *folder, Env *env)
{
    const Invocation *invocation = planner->invocation;
    Arena *arena = invocation->arena;
    if (env->platform != PLATFORM_POSIX)
        return false;
    Plan plan = {arena, &(Facts){.shim_dir = planner->shim_dir}, .env = invocation->env};
    const char *name = str_format(arena, "run/preload-%s.so", env->processor);
    const char *library = plan_shim_path(&plan, name);
    if (strpbrk(library, " :")) // LD_PRELOAD has these between its paths
        library = str_format(arena, "%s/preload.so", folder);
    if (strpbrk(library, " :") ||
        (!fs_info(library).is_trusted && !build_library(&plan, library)) ||
        fs_link(env->self, str_format(arena, "%s/nvccw", folder)))
        return false;
    append(arena, env, "LD_PRELOAD", library);
    append(arena, env, "ASAN_OPTIONS",
           "verify_asan_link_order=0"); // or a build's own tests would stop
    return true;
}

// From "CUDA_DIR = /usr/local/cuda-8.0".
static bool warn_of_line(Invocation *invocation, const char *file, const char *line,
                         const char *root)
{
    Arena *arena = invocation->arena;
    const char *value = str_after(line, "=");
    const char *name = str_trim(arena, str_until(arena, line, "?:="));
    value = value ? str_unquote(arena, str_trim(arena, value)) : "";
    if (strpbrk(name, "#+ ") || !path_is_absolute(invocation->env.platform, value) ||
        !str_contains(str_lower(arena, value), "cuda"))
        return false;
    const char *wanted =
        str_matches_any(value, "*nvcc *nvcc.exe") ? setup_path(invocation, root, "bin/nvcc") : root;
    Diagnostics warnings = {0};
    diagnostics_add(arena, &warnings, SEVERITY_WARNING, &topics[TOPIC_FIXED_PATH],
                    str_format(arena,
                               "%s sets %s to %s, and nvccw cannot reach calls by that path here",
                               file, name, value))
        ->fix = str_format(arena, "add \"%s=%s\" to the make command", name, wanted);
    invocation_report(invocation, warnings);
    return true;
}

void run_warn_of_fixed_path(Invocation *invocation, const char *root)
{
    Arena *arena = invocation->arena;
    StrList files = fs_list(arena, invocation->env.folder);
    LIST_EACH (const char *, file, files) {
        Buffer text = {0};
        if (!str_matches_any(str_lower(arena, *file), "*makefile* *.mk *.mak") ||
            fs_read(arena, *file, LARGEST_MAKEFILE, &text))
            continue;
        StrList lines = str_split(arena, buffer_text(&text), "\r\n");
        LIST_EACH (const char *, line, lines)
            if (warn_of_line(invocation, *file, *line, root))
                return;
    }
}
