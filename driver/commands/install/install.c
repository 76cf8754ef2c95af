// Reads the arguments of `nvccw install`, and works out what is missing.
#include "commands/install/install.h"

#include "commands/commands.h"
#include "diag/topics.h"
#include "engine/planner.h"
#include "facts/toolchain/packages.h"
#include "os/system.h"

#include <string.h>

typedef struct {
    // The version; "" if it is left to us, and NULL if it is not named. On Windows, gcc is MSVC.
    const char *cuda, *gcc;
    LIST(const CudaLibrary *) libraries;
} Request;

Exit install_fail(Invocation *invocation, const char *cause, const char *fix)
{
    return invocation_fail(invocation, &topics[TOPIC_INSTALL], cause, fix);
}

bool install_confirm(const Install *install)
{
    Arena *arena = install->invocation->arena;
    if (install->is_confirmed)
        return true;
    if (!system_is_interactive()) {
        install_fail(install->invocation,
                     "nothing was installed, since there is no terminal to ask on", "add --yes");
        return false;
    }
    stream_print(STREAM_ERR, "Install? [y/N] ");
    if (str_matches_any(str_lower(arena, str_trim(arena, system_read_line(arena))), "y yes"))
        return true;
    install_fail(install->invocation, "nothing was installed, since the answer was not yes", NULL);
    return false;
}

static bool read_name(Arena *arena, Request *request, const char *word)
{
    const char *name = str_lower(arena, str_until(arena, word, "="));
    const char *version = str_after(word, "=");
    if (version && (!version_parse(version).major || version[strspn(version, "0123456789.")]))
        return false;
    if (str_matches_any(name, "cuda gcc msvc")) {
        *(str_equal(name, "cuda") ? &request->cuda : &request->gcc) = version ? version : "";
        return true;
    }
    for (const CudaLibrary *library = cuda_libraries; library->name && !version; library++)
        if (str_equal(name, library->name)) {
            LIST_PUSH(arena, &request->libraries, library);
            return true;
        }
    return false;
}

static Exit reject(Invocation *invocation, const char *word)
{
    Arena *arena = invocation->arena;
    StrList names = {0};
    for (const CudaLibrary *library = cuda_libraries; library->name; library++)
        strlist_push(arena, &names, library->name);
    return invocation_fail(
        invocation, &topics[TOPIC_USAGE],
        str_format(arena, "`nvccw install` does not take '%s'", word),
        str_format(arena, "give --yes, --dry-run, cuda[=X.Y], gcc[=N], or a library: %s",
                   str_join(arena, names, ", ")));
}

static bool has_gcc(const Machine *machine, int release)
{
    LIST_EACH (const Compiler, compiler, machine->compilers)
        if (compiler->family == FAMILY_GCC && compiler->version.major == release)
            return true;
    return false;
}

// pip's packages have the header, but not the name that -l looks for.
static bool has_library(Arena *arena, Platform platform, const Toolkit *toolkit,
                        const CudaLibrary *library)
{
    if (!toolkit->host_config)
        return false;
    const char *include =
        path_parent(arena, platform, path_parent(arena, platform, toolkit->host_config));
    const char *top = path_parent(arena, platform, include);
    const char *header = str_until(arena, library->headers, " ");
    const char *name = str_after(str_until(arena, library->flags, " "), "-l");
    return fs_glob(arena, str_format(arena, "%s/%s", include, header)).count &&
           (!name || platform == PLATFORM_WINDOWS ||
            fs_glob(arena, str_format(arena, "%s/lib*/lib%s.so", top, name)).count ||
            fs_glob(arena, str_format(arena, "%s/lib*/*/lib%s.so", top, name)).count);
}

static void add_compiler(Install *install, const Machine *machine, const Toolchain *toolchain,
                         const char *requested)
{
    Arena *arena = install->invocation->arena;
    int gcc = machine->platform == PLATFORM_POSIX && *requested
                  ? version_parse(requested).major
                  : toolchain_missing_gcc(machine, toolchain);
    if (toolchain->compiler_command)
        LIST_PUSH(arena, &install->parts,
                  (Part){PART_COMPILER, "msvc", "", toolchain->compiler_command});
    else if (gcc && !(*requested && has_gcc(machine, gcc)))
        LIST_PUSH(arena, &install->parts,
                  (Part){PART_COMPILER, "gcc", str_format(arena, "%d", gcc)});
}

static void add_missing_parts(Install *install, const Prober *prober, const Request *request,
                              const Machine *machine, const Toolchain *toolchain)
{
    Arena *arena = prober->arena;
    const char *release = version_text(arena, toolchain->toolkit.version);
    if (!toolchain->toolkit.nvcc && (request->cuda || request->libraries.count))
        LIST_PUSH(arena, &install->parts, (Part){PART_TOOLKIT, "cuda", release});
    if (request->gcc)
        add_compiler(install, machine, toolchain, request->gcc);
    LIST_EACH (const CudaLibrary *, library, request->libraries) {
        const char *name = (*library)->name;
        if (!has_library(arena, machine->platform, &toolchain->toolkit, *library) &&
            !prober_installed(prober, str_format(arena, "%s-%s", name, release)).count)
            LIST_PUSH(arena, &install->parts,
                      (Part){PART_LIBRARY, name, release, (*library)->package});
    }
}

// A command never changes toolkit, so the default one is completed if it can serve at all.
static Toolchain toolchain_to_complete(Arena *arena, const Machine *machine)
{
    const Toolchain *current = toolchain_default(machine);
    return current && !toolchain_unmet_need(arena, machine, current)
               ? *current
               : toolchain_choose(arena, machine);
}

static void describe_choice(Arena *arena, const Machine *machine, const Toolchain *toolchain)
{
    StrList needs = toolchain_needs(arena, machine);
    const char *unmet = toolchain_unmet_need(arena, machine, toolchain);
    const Toolkit *toolkit = &toolchain->toolkit;
    stream_print(STREAM_OUT,
                 str_format(arena, "The toolkit is %s%s%s.\n", toolkit_name(arena, toolkit),
                            toolkit->nvcc ? ", at " : "", toolkit->nvcc ? toolkit->nvcc : ""));
    if (needs.count)
        stream_print(STREAM_OUT,
                     str_format(arena, "That choice goes by %s.\n", str_join(arena, needs, "; ")));
    if (unmet)
        stream_print(STREAM_OUT, str_format(arena, "It cannot serve %s.\n", unmet));
}

static Machine examine_machine(Invocation *invocation, const Request *request, Planner *planner)
{
    planner_start(planner, invocation, (StrList){0}, invocation_prober(invocation, true),
                  &(Diagnostics){0});
    Machine machine = planner_machine(planner, NULL, true);
    if (request->cuda && *request->cuda)
        machine.pin = request->cuda;
    return machine;
}

// What is left to do before a plain command builds with that toolkit.
static void describe_next_steps(Invocation *invocation, const Request *request)
{
    Arena *arena = invocation->arena;
    Planner planner;
    Machine machine = examine_machine(invocation, request, &planner);
    Toolchain toolchain = toolchain_to_complete(arena, &machine);
    const char *name = toolkit_name(arena, &toolchain.toolkit);
    const Toolkit *toolkit = &toolchain.toolkit;
    if (!toolkit->nvcc) {
        stream_print(STREAM_OUT,
                     str_format(arena, "Builds still lack CUDA %s.\n",
                                machine.pin ? machine.pin : version_text(arena, toolkit->version)));
        return;
    }
    if (!toolchain.has_compiler)
        stream_print(
            STREAM_OUT,
            str_format(
                arena,
                "%s takes no installed compiler. To get one, run: nvccw install cuda=%s %s\n", name,
                version_text(arena, toolkit->version),
                machine.platform == PLATFORM_WINDOWS ? "msvc" : "gcc"));
    if (!toolchain.is_default)
        stream_print(
            STREAM_OUT,
            str_format(arena,
                       "%s is not the default. To choose it, set NVCCW_TOOLKIT=%s, or pin it.\n",
                       name, version_text(arena, toolkit->version)));
}

static Exit install_missing(Install *install, Request request)
{
    Invocation *invocation = install->invocation;
    Arena *arena = invocation->arena;
    if (!request.cuda && !request.gcc && !request.libraries.count)
        request.cuda = request.gcc = "";
    Planner planner;
    Machine machine = examine_machine(invocation, &request, &planner);
    Toolchain toolchain = toolchain_to_complete(arena, &machine);
    const Toolkit *toolkit = &toolchain.toolkit;
    add_missing_parts(install, &planner.prober, &request, &machine, &toolchain);
    describe_choice(arena, &machine, &toolchain);
    bool needs_toolkit = false;
    LIST_EACH (const Part, part, install->parts)
        needs_toolkit |= part->kind != PART_COMPILER;
    if (needs_toolkit && !releases_fact(machine.releases, toolkit->version, RELEASE_IS_INSTALLABLE))
        return install_fail(
            invocation,
            str_format(arena, "nvccw cannot install any part of %s", toolkit_name(arena, toolkit)),
            machine.driver.major == toolkit->version.major
                ? "update the driver, or get it from NVIDIA's archive"
                : "get it from NVIDIA's archive, or from your distribution");
    Exit exit = exit_success;
    if (!install->parts.count)
        stream_print(STREAM_OUT, "There is nothing to install.\n");
    else if (machine.platform == PLATFORM_WINDOWS) // the installers change only later prompts
        return install_on_windows(install);
    else
        exit = install_with_conda(install);
    if (exit_is_success(exit) && !install->is_dry_run)
        describe_next_steps(invocation, &request);
    return exit;
}

Exit command_install(Invocation *invocation, StrList args)
{
    if (!invocation_load_settings(invocation))
        return exit_failure;
    if (strlist_equal(args, STRS("--list")))
        return install_list(invocation);
    if (args.count > 1 && str_equal(args.items[0], "--remove"))
        return install_remove(invocation, (StrList){args.items + 1, args.count - 1});
    Install install = {invocation};
    Request request = {0};
    LIST_EACH (const char *, word, args) {
        if (str_matches_any(*word, "--yes -y"))
            install.is_confirmed = true;
        else if (str_equal(*word, "--dry-run"))
            install.is_dry_run = true;
        else if (!read_name(invocation->arena, &request, *word))
            return reject(invocation, *word);
    }
    return install_missing(&install, request);
}
