#include "facts/toolchain/toolchain.h"

#include "base/rank.h"
#include "cmdline/words.h"
#include "facts/toolchain/packages.h"

// In the order of their weight, for when no release meets them all.
typedef enum { NEED_PIN, NEED_TARGET, NEED_TORCH, NEED_GPU, NEED_DRIVER, NEED_COUNT } Need;

static int fact(const Machine *machine, const Toolchain *toolchain, ReleaseFact which)
{
    return releases_fact(machine->releases, toolchain->toolkit.version, which);
}

static Version release_of(Version version)
{
    return (Version){version.major, version.minor};
}

static const Gpu *newest_gpu(const Machine *machine)
{
    const Gpu *newest = NULL;
    LIST_EACH (const Gpu, gpu, machine->gpus) {
        if (!gpu->architecture) // it may be the newest
            return NULL;
        if (!newest || gpu->architecture > newest->architecture)
            newest = gpu;
    }
    return newest;
}

// Older ones are left out with a warning, if the toolkit no longer has them.
static int newest_asked(const Machine *machine)
{
    return machine->asked.count ? machine->asked.items[machine->asked.count - 1] : 0;
}

// NULL if the machine has no such need.
static const char *need_text(Arena *arena, const Machine *machine, Need need)
{
    const Gpu *gpu = newest_gpu(machine);
    if (need == NEED_PIN && machine->pin)
        return str_format(arena, "the request for CUDA %s", machine->pin);
    if (need == NEED_TARGET && newest_asked(machine))
        return str_format(arena, "the command's sm_%d", newest_asked(machine));
    if (need == NEED_TORCH && machine->torch.major)
        return str_format(arena, "the active PyTorch, which is for CUDA %s",
                          version_text(arena, machine->torch));
    if (need == NEED_GPU && gpu)
        return str_format(arena, "this machine's %s", gpu_name(arena, gpu));
    if (need == NEED_DRIVER && machine->driver.major)
        return str_format(arena, "this machine's driver, which is for CUDA %s",
                          version_text(arena, machine->driver));
    return NULL;
}

static bool meets(const Machine *machine, const Toolchain *toolchain, Need need)
{
    Version version = toolchain->toolkit.version;
    Architectures built = toolchain->built;
    const Gpu *gpu = newest_gpu(machine);
    switch (need) {
    case NEED_PIN:
        return !machine->pin || version_has_prefix(version, machine->pin);
    case NEED_TARGET:
        return (!newest_asked(machine) || architectures_have(built, newest_asked(machine))) &&
               version_compare(version, machine->oldest) >= 0 &&
               (!machine->newest.major ||
                version_compare(release_of(version), machine->newest) <= 0);
    case NEED_TORCH:
        return !machine->torch.major || machine->torch.major == version.major;
    case NEED_GPU: // a GPU that is newer than the toolkit runs its PTX
        return !gpu || !built.count || gpu->architecture >= built.items[0];
    default:
        return !machine->driver.major || machine->driver.major >= version.major;
    }
}

StrList toolchain_needs(Arena *arena, const Machine *machine)
{
    StrList needs = {0};
    for (Need need = 0; need < NEED_COUNT; need++)
        if (need_text(arena, machine, need))
            strlist_push(arena, &needs, need_text(arena, machine, need));
    return needs;
}

const char *toolchain_unmet_need(Arena *arena, const Machine *machine, const Toolchain *toolchain)
{
    for (Need need = 0; need < NEED_COUNT; need++)
        if (!meets(machine, toolchain, need))
            return need_text(arena, machine, need);
    return NULL;
}

static bool builds_all_asked(const Machine *machine, const Toolchain *toolchain)
{
    LIST_EACH (const int, number, machine->asked)
        if (!architectures_have(toolchain->built, *number))
            return false;
    return true;
}

bool toolchain_would_do(Arena *arena, const Machine *machine, const Toolchain *toolchain)
{
    return !toolchain_unmet_need(arena, machine, toolchain) && builds_all_asked(machine, toolchain);
}

static int rank(const Machine *machine, const Toolchain *toolchain)
{
    Version release = release_of(toolchain->toolkit.version);
    bool is_installed = toolchain->toolkit.nvcc != NULL;
    const Gpu *gpu = newest_gpu(machine);
    return RANK_BY(meets(machine, toolchain, NEED_PIN), meets(machine, toolchain, NEED_TARGET),
                   meets(machine, toolchain, NEED_TORCH), meets(machine, toolchain, NEED_GPU),
                   meets(machine, toolchain, NEED_DRIVER), is_installed,
                   is_installed || fact(machine, toolchain, RELEASE_IS_INSTALLABLE),
                   builds_all_asked(machine, toolchain), is_installed && toolchain->has_compiler,
                   toolchain->is_default,
                   // The rest only make one release more convenient than another.
                   gpu && architectures_have(toolchain->built, gpu->architecture),
                   version_compare(release, machine->driver) <= 0, // or the driver refuses its PTX
                   version_compare(release, machine->torch) == 0,
                   fact(machine, toolchain, RELEASE_IS_TESTED), toolchain->has_compiler,
                   machine->glibc.minor <= fact(machine, toolchain, RELEASE_GLIBC_MAX));
}

Toolchain toolchain_of_release(Arena *arena, const Machine *machine, Version release)
{
    Toolchain toolchain = {{.version = release},
                           architectures_of_release(arena, machine->releases, release)};
    LIST_EACH (const Compiler, compiler, machine->compilers) {
        ReleaseFact limit = compiler->family == FAMILY_GCC ? RELEASE_GCC_MAX : RELEASE_CLANG_MAX;
        toolchain.has_compiler |= compiler->version.major <= fact(machine, &toolchain, limit) &&
                                  compiler_meets_pin(compiler, machine->compiler_pin);
    }
    return toolchain;
}

static void keep_better(const Machine *machine, Toolchain *best, Toolchain other)
{
    int lead = best->toolkit.version.major ? rank(machine, &other) - rank(machine, best) : 1;
    if (lead > 0 || (!lead && version_compare(other.toolkit.version, best->toolkit.version) > 0))
        *best = other;
}

Toolchain toolchain_choose(Arena *arena, const Machine *machine)
{
    Toolchain best = {0};
    LIST_EACH (const Toolchain, installed, machine->installed)
        keep_better(machine, &best, *installed);
    Version last = {0};
    LIST_EACH (const ReleaseChange, change, *machine->releases) {
        if (version_compare(change->since, last))
            keep_better(machine, &best, toolchain_of_release(arena, machine, change->since));
        last = change->since;
    }
    if (machine->pin) // it may be newer than the table
        keep_better(machine, &best,
                    toolchain_of_release(arena, machine, version_parse(machine->pin)));
    return best;
}

const Toolchain *toolchain_default(const Machine *machine)
{
    const Toolchain *first = machine->installed.items;
    return machine->installed.count && first->is_default ? first : NULL;
}

int toolchain_missing_gcc(const Machine *machine, const Toolchain *toolchain)
{
    if (toolchain->has_compiler || machine->platform != PLATFORM_POSIX)
        return 0;
    return packages_gcc(machine->compiler_pin, fact(machine, toolchain, RELEASE_GCC_MAX));
}

static const char *how_to_get(Arena *arena, const Machine *machine, const Toolchain *toolchain)
{
    const Toolkit *toolkit = &toolchain->toolkit;
    const char *release = version_text(arena, toolkit->version);
    int gcc = toolchain_missing_gcc(machine, toolchain);
    const char *and_gcc = gcc ? str_format(arena, " gcc=%d", gcc) : "";
    if (toolkit->nvcc)
        return str_format(arena, "use CUDA %s, which is installed: set NVCCW_NVCC=%s%s%s", release,
                          word_for_shell(arena, machine->platform, toolkit->nvcc),
                          gcc ? ", after you run: nvccw install" : "", and_gcc);
    if (!fact(machine, toolchain, RELEASE_IS_INSTALLABLE))
        return str_format(arena, "use CUDA %s, from NVIDIA's archive or your distribution",
                          release);
    if (machine->pin || !toolchain_default(machine))
        return str_format(arena, "run: nvccw install cuda=%s%s", release, and_gcc);
    bool is_named = str_equal(toolchain_default(machine)->toolkit.found_by, "NVCCW_NVCC");
    return str_format(arena,
                      "use CUDA %s: set NVCCW_TOOLKIT=%s%s, after you run: nvccw install cuda=%s%s",
                      release, release, is_named ? " and unset NVCCW_NVCC" : "", release, and_gcc);
}

const char *toolchain_advice(Arena *arena, const Machine *machine)
{
    Machine wanted = *machine;
    const Toolchain *current = toolchain_default(machine);
    if (current) // it meets the pin, which is then part of the problem
        wanted.pin = NULL;
    Toolchain best = toolchain_choose(arena, &wanted);
    if (best.is_default || !meets(&wanted, &best, NEED_PIN) || !meets(&wanted, &best, NEED_TARGET))
        return NULL;
    return str_format(arena, "%s%s", meets(machine, &best, NEED_PIN) ? "" : "change the pin, and ",
                      how_to_get(arena, &wanted, &best));
}

const char *toolchain_installed_advice(Arena *arena, const Machine *machine)
{
    Toolchain best = toolchain_choose(arena, machine);
    bool is_ready = best.toolkit.nvcc && !best.is_default && best.has_compiler;
    return is_ready && toolchain_would_do(arena, machine, &best) ? how_to_get(arena, machine, &best)
                                                                 : NULL;
}

Machine machine_asking_for(Arena *arena, const Machine *machine, int architecture)
{
    Machine asking = *machine;
    asking.asked = (Architectures){0};
    architectures_add(arena, &asking.asked, architecture);
    return asking;
}
