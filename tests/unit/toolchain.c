#include "support.h"

#include "facts/toolchain/toolchain.h"

// `releases` are installed, and the first is the default.
static Machine machine_with(int gcc, const char *gpus, const char *releases)
{
    Machine machine = {&built_in_releases, PLATFORM_POSIX, .gpus = gpus_parse(arena, gpus)};
    LIST_PUSH(arena, &machine.compilers, (Compiler){.family = FAMILY_GCC, .version = {gcc}});
    StrList names = str_split(arena, releases, " ");
    LIST_EACH (const char *, name, names) {
        Toolchain toolchain = toolchain_of_release(arena, &machine, version_parse(*name));
        toolchain.toolkit.nvcc = str_format(arena, "/cuda %s/nvcc", *name);
        toolchain.toolkit.found_by = "PATH";
        toolchain.is_default = name == names.items;
        LIST_PUSH(arena, &machine.installed, toolchain);
    }
    return machine;
}

static const char *advice(Machine machine)
{
    const char *text = toolchain_advice(arena, &machine);
    return text ? text : "none";
}

#define PASCAL "GeForce GTX 1080, 6.1"

Test(toolchain, the_default_stays_if_it_can_serve)
{
    cr_expect_str_eq(advice(machine_with(12, "", "12.4 13.0")), "none");
    cr_expect_str_eq(advice(machine_with(12, "RTX 5090, 12.0", "12.4 13.0")), "none");
    cr_expect_str_eq(advice(machine_with(12, PASCAL "\nA100, 8.0", "13.0 12.9")), "none");
}

Test(toolchain, an_installed_toolkit_comes_before_a_download)
{
    cr_expect_str_eq(advice(machine_with(12, PASCAL, "13.0 12.0")),
                     "use CUDA 12.0, which is installed: set NVCCW_NVCC='/cuda 12.0/nvcc'");
    cr_expect(str_ends_with(advice(machine_with(13, PASCAL, "13.0 12.0 12.4")), "12.4/nvcc'"));
    cr_expect(str_ends_with(advice(machine_with(15, PASCAL, "13.0 12.9")), "nvccw install gcc=14"));
}

Test(toolchain, the_least_is_installed)
{
    cr_expect_str_eq(advice(machine_with(14, "", "")), "run: nvccw install cuda=13.2");
    cr_expect_str_eq(advice(machine_with(16, "", "")), "run: nvccw install cuda=13.2 gcc=15");
    cr_expect_str_eq(advice(machine_with(15, PASCAL, "")), "run: nvccw install cuda=12.9 gcc=14");
    cr_expect_str_eq(advice(machine_with(11, "Tesla K80, 3.7", "13.0")),
                     "use CUDA 11.8, from NVIDIA's archive or your distribution");
}

Test(toolchain, the_driver_and_pytorch_limit_the_release)
{
    Machine machine = machine_with(12, "A100, 8.0", "");
    machine.driver = (Version){12, 4};
    cr_expect_str_eq(advice(machine), "run: nvccw install cuda=12.4");
    machine = machine_with(12, "", "13.0");
    machine.torch = (Version){12, 6};
    cr_expect(str_ends_with(advice(machine), "nvccw install cuda=12.6"));
    cr_expect_str_eq(toolchain_unmet_need(arena, &machine, toolchain_default(&machine)),
                     "the active PyTorch, which is for CUDA 12.6");
}

Test(toolchain, a_pin_outweighs_the_rest)
{
    Machine machine = machine_with(15, PASCAL, "");
    machine.pin = "13.9";
    machine.compiler_pin = "gcc 13";
    cr_expect_str_eq(advice(machine), "run: nvccw install cuda=13.9 gcc=13");
    machine = machine_with(12, PASCAL, "13.0 12.9");
    machine.pin = "13";
    cr_expect(toolchain_choose(arena, &machine).is_default);
    cr_expect(str_starts_with(advice(machine), "change the pin, and use CUDA 12.9"));
}
