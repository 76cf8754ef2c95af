// Whether what the toolkit builds can run here. No build needs a GPU, so nothing is an error.
#include "commands/doctor/examine.h"

#include "facts/toolkit/probe.h"

// How to get a toolkit that serves this machine and builds for `architecture`, unless that is 0.
static const char *toolkit_advice(const Doctor *doctor, int architecture)
{
    Arena *arena = doctor->invocation->arena;
    Planner planner = doctor->planner;
    planner.prober.bypass_cache = false; // it has just been renewed
    Machine whole = planner_machine(&planner, NULL, true);
    Machine machine = machine_asking_for(arena, &whole, architecture);
    const char *advice = toolchain_advice(arena, &machine);
    return advice ? advice : "use another toolkit";
}

static void add_driver(Doctor *doctor, bool has_gpu)
{
    Arena *arena = doctor->invocation->arena;
    Version driver = targets_driver_version(&doctor->planner.prober);
    Finding *finding = checkup_add(doctor->checkup, SECTION_DRIVER, "driver");
    checkup_text(doctor->checkup, finding, "cuda_version", doctor_version(arena, driver));
    if (!driver.major) {
        finding->summary = has_gpu ? "its version is unknown, since nvidia-smi does not answer"
                                   : "none found; only running a program needs one";
        return;
    }

    Version needed = doctor->toolkit ? doctor->toolkit->version : driver;
    needed.patch = 0;
    const char *newest = version_text(arena, driver);
    const char *runs = str_format(arena, "runs CUDA up to %s", newest);
    if (version_compare(driver, needed) >= 0)
        finding_set(finding, STATUS_OK, runs, NULL);
    else if (driver.major == needed.major &&
             releases_fact(&doctor->invocation->releases, driver, RELEASE_HAS_MINOR_COMPATIBILITY))
        finding_set(finding, STATUS_WARNING,
                    str_format(arena, "%s: it takes the machine code of %s, but not its PTX", runs,
                               version_text(arena, needed)),
                    "build with your GPU's own -arch, or update the driver");
    else
        finding_set(finding, STATUS_WARNING,
                    str_format(arena, "%s: programs built with %s will not start", runs,
                               version_text(arena, needed)),
                    str_format(arena, "update the driver, or %s", toolkit_advice(doctor, 0)));
}

static void add_gpu(Doctor *doctor, const Gpu *gpu, Architectures built)
{
    Checkup *checkup = doctor->checkup;
    Arena *arena = checkup->arena;
    int number = gpu->architecture;
    const char *target = number ? str_format(arena, "sm_%d", number) : NULL;
    const char *name = gpu->name ? gpu->name : "a GPU";
    Finding *finding = checkup_add(checkup, SECTION_GPUS, target ? target : "GPU");
    checkup_text(checkup, finding, "name", gpu->name);
    checkup_text(checkup, finding, "architecture", target);
    finding->summary = name;
    if (!number || !built.count)
        return;

    const char *toolkit = toolkit_name(arena, doctor->toolkit);
    if (architectures_have(built, number))
        finding_set(finding, STATUS_OK, str_format(arena, "%s, which %s builds for", name, toolkit),
                    NULL);
    else
        finding_set(finding, STATUS_WARNING,
                    str_format(arena,
                               number < built.items[0] ? "%s, which runs nothing that %s builds"
                                                       : "%s, which %s has no -arch for",
                               name, toolkit),
                    toolkit_advice(doctor, number));
}

static void add_pytorch(Doctor *doctor)
{
    Arena *arena = doctor->invocation->arena;
    Version torch = planner_needs(&doctor->planner, NULL, true).torch;
    if (!torch.major || !doctor->toolkit)
        return;
    Finding *finding = checkup_add(doctor->checkup, SECTION_PYTORCH, "PyTorch");
    const char *summary = str_format(arena, "is for CUDA %s", version_text(arena, torch));
    checkup_text(doctor->checkup, finding, "cuda_version", version_text(arena, torch));
    if (torch.major == doctor->toolkit->version.major)
        finding_set(finding, STATUS_OK, summary, NULL);
    else
        finding_set(finding, STATUS_WARNING,
                    str_format(arena, "%s, so it builds no extension with %s", summary,
                               toolkit_name(arena, doctor->toolkit)),
                    toolkit_advice(doctor, 0));
}

void examine_gpus(Doctor *doctor)
{
    const Prober *prober = &doctor->planner.prober;
    Gpus gpus = targets_local_gpus(prober, doctor->toolkit);
    Architectures built = {0};
    if (gpus.count && doctor->toolkit)
        built = targets_of_toolkit(prober, doctor->toolkit);
    add_driver(doctor, gpus.count > 0);
    LIST_EACH (const Gpu, gpu, gpus)
        add_gpu(doctor, gpu, built);
    add_pytorch(doctor);
}
