#include "support.h"

#include "facts/compiler/choice.h"
#include "facts/toolkit/toolkit.h"

static Compiler compiler(const char *path, Family family, int major, const char *libc_headers)
{
    return (Compiler){.path = path,
                      .verdict = VERDICT_ACCEPTED,
                      .family = family,
                      .version = {major},
                      .processor = "x86_64",
                      .targets_linux = true,
                      .libc_headers = libc_headers};
}

static Host host_with(Compiler current, int dialect)
{
    return (Host){.current = current, .need = {PLATFORM_POSIX, "x86_64", true, dialect}};
}

Test(choice, prefers_family_then_sysroot_then_the_newest)
{
    Host host = host_with(compiler("gcc-16", FAMILY_GCC, 16, "/usr/include"), 0);
    Compiler worst_first[] = {
        compiler("clang-18", FAMILY_CLANG, 18, "/usr/include"),
        compiler("conda's gcc-13", FAMILY_GCC, 13, "/conda/include"),
        compiler("gcc-11", FAMILY_GCC, 11, "/usr/include"),
        compiler("gcc-12", FAMILY_GCC, 12, "/usr/include"),
        compiler("preferred", FAMILY_CLANG, 9, "/other/include"),
    };
    worst_first[4].is_preferred = true;
    for (size_t count = 1; count <= COUNT_OF(worst_first); count++) {
        host.candidates = (Compilers){worst_first, count, 0};
        cr_expect_str_eq(choice_best(arena, &host)->path, worst_first[count - 1].path);
    }
}

Test(choice, objects_to_another_processor_and_a_missing_dialect)
{
    Host host = host_with(compiler("gcc-16", FAMILY_GCC, 16, NULL), 2020);
    Compiler old = compiler("gcc-9", FAMILY_GCC, 9, NULL), arm = host.current;
    arm.processor = "aarch64";
    cr_expect_str_eq(choice_objection(arena, &host, &old), "too old for C++20");
    cr_expect_str_eq(choice_objection(arena, &host, &arm), "builds for aarch64");
}

Test(compiler, only_the_headers_own_error_is_a_rejection)
{
    Compiler rejected = {0}, broken = {0};
    compiler_read_probe(
        arena, &rejected,
        "#define __GNUC__ 16\nhost_config.h:143:2: error: #error -- unsupported GNU "
        "version! The nvcc flag '-allow-unsupported-compiler' can be used\n",
        false);
    cr_expect_eq(rejected.verdict, VERDICT_REJECTED);
    cr_expect_str_eq(rejected.rejection, "unsupported GNU version!");
    compiler_read_probe(arena, &broken, "host_config.h:9:10: fatal error: features.h: none", false);
    cr_expect_eq(broken.verdict, VERDICT_UNKNOWN);
}

Test(toolkit, an_early_build_number_is_not_the_release)
{
    Version old = toolkit_parse_version("Cuda compilation tools, release 4.2, V0.2.1221");
    Version new = toolkit_parse_version("Cuda compilation tools, release 12.4, V12.4.131");
    cr_expect_str_eq(version_text(arena, old), "4.2");
    cr_expect_eq(new.patch, 131);
}
