#include "facts/toolchain/probe.h"

#include "facts/compiler/probe.h"
#include "facts/toolchain/packages.h"
#include "facts/toolkit/probe.h"
#include "os/fs.h"

enum { LARGEST_VERSION_FILE = 1 << 16 };

// Importing torch takes seconds, so its version.py is read: cuda: Optional[str] = '12.4'
static Version torch_release(const Prober *prober)
{
    Arena *arena = prober->arena;
    Platform platform = prober->env->platform;
    const char *python = prober_which(prober, platform == PLATFORM_POSIX ? "python3" : "python");
    const char *bin = python ? path_parent(arena, platform, python) : "";
    StrList prefixes = env_get_filled(prober->env, "VIRTUAL_ENV")
                           ? STRS("$VIRTUAL_ENV")
                           : STRS(path_parent(arena, platform, bin), bin, "~/.local");
    StrList layouts =
        STRS("lib/python*/site-packages", "local/lib/python*/dist-packages", "Lib/site-packages");
    // Each Python has its own packages, and those of an earlier one may be left over.
    const char *real = python ? fs_real_path(arena, python) : NULL;
    const char *name =
        real && str_matches(real, "*/python3.*") && !env_get_filled(prober->env, "VIRTUAL_ENV")
            ? path_name(platform, real)
            : "python*";
    StrList files = {0};
    LIST_EACH (const char *, prefix, prefixes)
        LIST_EACH (const char *, layout, layouts)
            strlist_extend(
                arena, &files,
                prober_glob(prober, str_format(arena, "%s/%s/torch/version.py", *prefix,
                                               str_replace(arena, *layout, "python*", name))));
    Buffer text = {0};
    if (!files.count || fs_read(arena, files.items[0], LARGEST_VERSION_FILE, &text))
        return (Version){0};
    const char *line = str_after(buffer_text(&text), "\ncuda");
    return version_parse(line ? str_after(str_until(arena, line, "\n"), "'") : NULL);
}

Machine machine_probe_needs(const Prober *prober, const Facts *facts, bool counts_torch)
{
    Arena *arena = prober->arena;
    Machine machine = {arena_copy(arena, &facts->releases, sizeof facts->releases),
                       prober->env->platform, .compiler_pin = facts->compiler_pin};
    if (!targets_are_gpus_hidden(prober->env)) {
        machine.gpus = targets_local_gpus(prober, &facts->toolkit);
        machine.driver = targets_driver_version(prober);
    }
    if (counts_torch)
        machine.torch = torch_release(prober);
    if (facts->line)
        machine.asked = architectures_of_command(arena, facts->line);
    return machine;
}

static Toolchain examine(const Prober *prober, Facts facts, const char *preference)
{
    toolkits_locate_parts(prober, &facts.toolkit);
    Cmdline compile =
        cmdline_parse(prober->arena, prober->env->platform, STRS("-c", "probe.cu"), NULL, fs_read);
    const Cmdline *line = facts.line && job_of(facts.line).has_cuda_source ? facts.line : &compile;
    facts.line = NULL; // so that cached answers will do
    Host host = host_probe(prober, &facts, line, preference, false);
    return (Toolchain){facts.toolkit, targets_of_toolkit(prober, &facts.toolkit),
                       .has_compiler = !host.install, .compiler_command = host.install_command};
}

// An empty header takes every compiler that works.
static Compilers native_compilers(const Prober *prober, const char *preference)
{
    Facts none = {.toolkit = {.bin = "/usr/bin", .host_config = "/dev/null"}};
    Compilers all = host_preferred(prober, &none, preference), native = {0};
    gcc_add_installed(prober, &none.toolkit, &all);
    LIST_EACH (const Compiler, compiler, all)
        if (compiler->verdict == VERDICT_ACCEPTED && !compiler->is_cross && compiler->targets_linux)
            LIST_PUSH(prober->arena, &native, *compiler);
    return native;
}

void machine_probe_installed(const Prober *prober, const Facts *facts, const char *preference,
                             Machine *machine)
{
    Arena *arena = prober->arena;
    if (facts->toolkit.version.major) {
        LIST_PUSH(arena, &machine->installed, examine(prober, *facts, preference));
        machine->installed.items->is_default = true;
    }
    Toolkits toolkits = toolkits_list(prober);
    Facts other = *facts;
    LIST_EACH (const Toolkit, toolkit, toolkits) {
        other.toolkit = *toolkit;
        if (toolkit->version.major &&
            !(facts->toolkit.nvcc && toolkits_are_same(arena, toolkit, &facts->toolkit)))
            LIST_PUSH(arena, &machine->installed, examine(prober, other, preference));
    }
    if (machine->platform == PLATFORM_WINDOWS)
        return;
    machine->compilers = native_compilers(prober, preference);
    const char *getconf = prober_which(prober, "getconf");
    if (getconf)
        machine->glibc = version_parse(
            str_after(prober_ask(prober, STRS(getconf, "GNU_LIBC_VERSION")).output, "glibc "));
}

StrList machine_added_libraries(const Prober *prober, Version release)
{
    StrList found = prober_installed(
        prober, str_format(prober->arena, "*-%s/targets/*", version_text(prober->arena, release)));
    StrList libraries = {0};
    LIST_EACH (const char *, folder, found)
        if (!str_matches(*folder, "*/" TOOLCHAINS_FOLDER "/cuda-*"))
            strlist_push(prober->arena, &libraries, *folder);
    return libraries;
}
