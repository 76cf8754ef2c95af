#include "facts/msvc/probe.h"

#include "os/fs.h"
#include "os/system.h"

#define REGISTRY "HKLM\\SOFTWARE\\Wow6432Node\\Microsoft\\"

enum { LARGEST_HEADER = 4 << 20, FIRST_NUMBER = 1400, LAST_NUMBER = 2099 };

// Each is an installation's folder, and what led to it.
typedef LIST(Variable) Installations;

static const char *read_header(Arena *arena, const char *path)
{
    Buffer text = {0};
    return path && !fs_read(arena, path, LARGEST_HEADER, &text) ? buffer_text(&text) : NULL;
}

// If the header cannot be read, the release table decides.
static bool toolkit_refuses(Arena *arena, const Facts *facts, const char *header, int number)
{
    int newest = facts_release(facts, RELEASE_MSVC_MAX);
    return header ? msvc_toolkit_refuses(arena, header, number)
                  : number < facts_release(facts, RELEASE_MSVC_MIN) || (newest && number > newest);
}

void toolsets_find_accepted(const Prober *prober, const Facts *facts, Host *host)
{
    const char *header = read_header(prober->arena, facts->toolkit.host_config);
    int oldest = FIRST_NUMBER, newest = LAST_NUMBER;
    while (oldest < newest && toolkit_refuses(prober->arena, facts, header, oldest))
        oldest++;
    while (oldest < newest && toolkit_refuses(prober->arena, facts, header, newest))
        newest--;
    host->oldest_accepted = oldest;
    host->newest_accepted = newest;
}

static void check_versions(Arena *arena, const Facts *facts, Compiler *compiler)
{
    const Toolkit *toolkit = &facts->toolkit;
    const char *home = compiler->toolset.home;
    const char *stl =
        home ? read_header(arena, str_format(arena, "%s\\include\\yvals_core.h", home)) : NULL;
    compiler->verdict = VERDICT_ACCEPTED;
    if (!toolkit->version.major)
        return;
    if (stl)
        compiler->stl_needs = msvc_stl_needs(arena, stl, toolkit->version);
    compiler->is_out_of_range = toolkit_refuses(
        arena, facts, read_header(arena, toolkit->host_config), toolset_number(compiler->version));
    if (compiler->is_out_of_range)
        compiler->rejection = "outside the toolkit's range";
    else if (compiler->stl_needs.major)
        compiler->rejection = str_format(arena, "its STL needs a newer CUDA: %s or later",
                                         version_text(arena, compiler->stl_needs));
    if (compiler->rejection)
        compiler->verdict = VERDICT_REJECTED;
}

static const char *processor_of(const char *target)
{
    return !target || str_equal(target, "x86") ? target
           : str_equal(target, "x64")          ? "x86_64"
           : str_equal(target, "arm64")        ? "aarch64"
                                               : target;
}

Compiler toolsets_examine(const Prober *prober, const Facts *facts, const char *path,
                          const char *found_by)
{
    Arena *arena = prober->arena;
    const char *real = fs_real_path(arena, path); // CMake writes short names: MICROS~2
    Compiler compiler = {real ? real : path, found_by};
    if (!str_equal_ignoring_case(path_name(PLATFORM_WINDOWS, path), "cl.exe"))
        return compiler;
    compiler.version = fs_program_version(arena, path);
    if (!compiler.version.major)
        compiler.version = toolset_read_banner(prober_ask(prober, STRS(path)).output);
    if (!compiler.version.major)
        return compiler;
    compiler.family = FAMILY_MSVC;
    compiler.toolset = toolset_at(arena, path_parent(arena, PLATFORM_WINDOWS, compiler.path));
    compiler.processor = processor_of(compiler.toolset.target);
    check_versions(arena, facts, &compiler);
    return compiler;
}

static void add_installation(Arena *arena, Installations *installations, const char *folder,
                             const char *found_by)
{
    const char *real = folder ? fs_real_path(arena, folder) : NULL;
    LIST_EACH (const Variable, installation, *installations)
        if (real && str_equal_ignoring_case(installation->name, real))
            return;
    if (real)
        LIST_PUSH(arena, installations, (Variable){real, found_by});
}

static void ask_vswhere(const Prober *prober, Installations *installations)
{
    Arena *arena = prober->arena;
    StrList folders = prober_glob(prober, "$ProgramFiles(x86)\\Microsoft Visual Studio\\Installer");
    strlist_extend(arena, &folders, env_path(arena, prober->env));
    const char *vswhere = fs_find_program(arena, folders, "vswhere");
    if (!vswhere)
        return;
    // Unless told, it leaves out Build Tools, previews, and those that wait for a reboot.
    Answer answer = prober_ask(prober, STRS(vswhere, "-all", "-prerelease", "-products", "*",
                                            "-utf8", "-property", "installationPath"));
    StrList listed = toolset_read_installations(arena, answer.output);
    LIST_EACH (const char *, folder, listed)
        add_installation(arena, installations, *folder, "vswhere");
}

static void add_owner_of(Arena *arena, Installations *installations, const char *key,
                         const char *name)
{
    const char *vc = system_registry_text(arena, key, name);
    if (vc)
        add_installation(arena, installations, path_parent(arena, PLATFORM_WINDOWS, vc),
                         "the registry");
}

static void read_registry(Arena *arena, Installations *installations)
{
    StrList releases = STRS("14.0", "12.0", "11.0", "10.0", "9.0");
    StrList products = STRS("VisualStudio", "VCExpress", "WDExpress");
    add_installation(arena, installations,
                     system_registry_text(arena, REGISTRY "VisualStudio\\SxS\\VS7", "15.0"),
                     "the registry");
    LIST_EACH (const char *, release, releases) {
        add_owner_of(arena, installations, REGISTRY "VisualStudio\\SxS\\VC7", *release);
        LIST_EACH (const char *, product, products)
            add_owner_of(arena, installations,
                         str_format(arena, REGISTRY "%s\\%s\\Setup\\VC", *product, *release),
                         "ProductDir");
    }
}

static Installations find_installations(const Prober *prober, const Compilers *known)
{
    // vswhere's answer is cached, and these show a new installation at once.
    static const char *const usual[] = {"$ProgramFiles\\Microsoft Visual Studio\\*\\*",
                                        "$ProgramFiles(x86)\\Microsoft Visual Studio\\*\\*"};
    Arena *arena = prober->arena;
    Installations installations = {0};
    ask_vswhere(prober, &installations);
    read_registry(arena, &installations);
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        StrList folders = prober_glob(prober, usual[i]);
        LIST_EACH (const char *, folder, folders)
            add_installation(arena, &installations, *folder, "the usual folders");
    }
    add_installation(arena, &installations, env_get_filled(prober->env, "VSINSTALLDIR"),
                     "VSINSTALLDIR");
    LIST_EACH (const Compiler, compiler, *known)
        add_installation(arena, &installations, compiler->toolset.installation, compiler->found_by);
    return installations;
}

// The 64-bit compiler comes first, since the other can run out of memory. A toolset that cannot
// build for `processor` is still listed, so that a refusal can say so.
static const char *find_cl(Arena *arena, const char *home, const char *processor)
{
    StrList x64 = STRS("Hostx64\\x64", "Hostx86\\x64", "Hostarm64\\x64", "amd64", "x86_amd64");
    StrList x86 = STRS("Hostx64\\x86", "Hostx86\\x86", ""), below = {0}, folders = {0};
    if (str_equal(processor, "aarch64"))
        strlist_extend(arena, &below, STRS("Hostarm64\\arm64", "Hostx64\\arm64"));
    bool wants_x86 = str_equal(processor, "x86");
    strlist_extend(arena, &below, wants_x86 ? x86 : x64);
    strlist_extend(arena, &below, wants_x86 ? x64 : x86);
    LIST_EACH (const char *, name, below)
        strlist_push(arena, &folders, str_format(arena, "%s\\bin\\%s", home, *name));
    return fs_find_program(arena, folders, "cl");
}

static void add_compiler(const Prober *prober, const Facts *facts, Compilers *compilers,
                         const char *path, const char *found_by)
{
    if (!path)
        return;
    Compiler compiler = toolsets_examine(prober, facts, path, found_by);
    LIST_EACH (const Compiler, known, *compilers)
        if (str_equal_ignoring_case(known->path, compiler.path))
            return;
    LIST_PUSH(prober->arena, compilers, compiler);
}

void toolsets_add_installed(const Prober *prober, const Facts *facts, const char *processor,
                            Compilers *compilers)
{
    Arena *arena = prober->arena;
    add_compiler(prober, facts, compilers, prober_which(prober, "cl"), "PATH");
    Installations installations = find_installations(prober, compilers);
    LIST_EACH (const Variable, installation, installations) {
        const char *vc = path_join(arena, PLATFORM_WINDOWS, installation->name, "VC");
        StrList homes = fs_glob(arena, path_join(arena, PLATFORM_WINDOWS, vc, "Tools\\MSVC\\*"));
        strlist_push(arena, &homes, vc);
        LIST_EACH (const char *, home, homes)
            add_compiler(prober, facts, compilers, find_cl(arena, *home, processor),
                         installation->value);
    }
}
