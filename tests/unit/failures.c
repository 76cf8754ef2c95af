// Failures that need Windows, another toolkit or bad luck, from the text that they print.
#include "support.h"

#include "base/assets.h"
#include "diag/render.h"
#include "rules/rule.h"

#include <string.h>

typedef struct {
    const char *line, *output;
    const char *expected; // a pattern for all that nvccw says
    Platform platform;
    Compiler host;
    int64_t status;
    int signal;
} Case;

static const char *advice_for(Case *test)
{
    Facts facts = {.toolkit = {"/cuda/bin/nvcc", .version = {12, 4, 0}, .host_config = "/h"},
                   .host.current = test->host};
    IniFile releases = inifile_parse(arena, asset_text("config/toolkits.ini"));
    LIST_EACH (const IniEntry, entry, releases.entries)
        releases_add(arena, &facts.releases, entry);
    Plan plan = {arena, &facts, .env = make_env(test->platform, (StrList){0})};
    plan.line = parse_line(test->line, &plan.env);
    plan.output = output_read(arena, test->output, strlen(test->output));
    plan.exit_status = test->signal ? SHELL_SIGNAL_BASE + test->signal : test->status;
    rules_advise(&plan, (StrList){0});
    return render_report(arena, &(Report){0}, plan.diagnostics);
}

static void check(Case test)
{
    const char *said = advice_for(&test);
    cr_expect(str_matches(said, test.expected), "%s\ngot: %s", test.output, said);
}

#define CHECK(...) check((Case){__VA_ARGS__, .status = 1})
#define ON_WINDOWS .platform = PLATFORM_WINDOWS

static const Compiler gcc_15 = {"/g++", .verdict = VERDICT_REJECTED, .family = FAMILY_GCC,
                                .version = {15, 1, 0}};
static const Compiler clang = {"/clang++", .verdict = VERDICT_ACCEPTED, .family = FAMILY_CLANG};

Test(failures, have_codes_and_names_of_their_own)
{
    Topics all = rules_topics(arena);
    LIST_EACH (const Topic *, topic, all) {
        cr_expect_eq(topics_find(all, (*topic)->code), *topic, "%s", (*topic)->code);
        cr_expect_eq(topics_find(all, (*topic)->name), *topic, "%s", (*topic)->name);
    }
}

Test(failures, of_visual_studio)
{
    CHECK("-c k.cu",
          "nvcc fatal   : Could not set up the environment for Microsoft Visual Studio "
          "using 'C:/VS/vcvars64.bat'",
          "*NW615*C:/VS/vcvars64.bat failed*", ON_WINDOWS);
    CHECK("-c k.cu",
          "nvcc fatal   : Microsoft Visual Studio configuration file 'vcvars64.bat' "
          "could not be found for installation at 'C:/VS'",
          "*NW615*lacks vcvars64.bat*", ON_WINDOWS);
    CHECK("-c k.cu",
          "C:\\cccl\\preprocessor.h(20): fatal error C1189: #error:  MSVC/cl.exe with "
          "traditional preprocessor is used.",
          "*NW616*-Xcompiler /Zc:preprocessor*", ON_WINDOWS);
    CHECK("/EHsc -c k.cu -o k.obj",
          "nvcc fatal   : A single input file is required for a non-link phase",
          "*NW602*[/EHsc], [k.cu]*", ON_WINDOWS);
}

Test(failures, of_the_wrong_host_on_windows)
{
    const char *os = "nvcc fatal   : Host compiler targets unsupported OS.";
    CHECK("-ccbin C:\\mingw\\g++.exe k.cu", os, "*NW610*g++.exe*MinGW*", ON_WINDOWS);
    CHECK("-ccbin C:\\copy\\cl.exe k.cu", os, "*NW610*which Visual Studio*", ON_WINDOWS);
    CHECK("--machine 32 k.cu",
          "nvcc fatal   : 32 bit compilation is only supported for Microsoft "
          "Visual Studio 2013 and earlier",
          "*NW611*--machine 32*x64*", ON_WINDOWS);

    const char *crash = "nvcc error   : 'cudafe++' died with status 0xC0000005 (ACCESS_VIOLATION)";
    CHECK("k.cu", crash, "*NW611*Native Tools*", ON_WINDOWS,
          .host = {"cl.exe", .processor = "i386"});
    CHECK("k.cu", crash, "*NW643*cudafe++*", ON_WINDOWS, .host = {"cl.exe", .processor = "x86_64"});
}

Test(failures, tell_a_kill_from_a_crash)
{
    CHECK("k.cu", "nvcc error   : 'cicc' died due to signal 9 (Kill signal)", "*NW642*cicc*");
    CHECK("-t 8 k.cu", "g++: fatal error: Killed signal terminated program cc1plus",
          "*NW642*cc1plus*-t 8*");
    CHECK("k.cu", "g++: internal compiler error: Killed (program cc1plus)", "*NW642*");
    CHECK("k.cu", "nvcc error   : 'ptxas' died due to signal 11 (Invalid memory reference)",
          "*NW643*ptxas*");
    check((Case){"k.cu", "Processus arr\u00eat\u00e9", "*NW642*", .status = 137});
    check((Case){"k.cu", "", "*NW642*", .signal = 9});
    check((Case){"k.cu", "Terminated", "", .status = 143});
    check((Case){"--run app", "Segmentation fault", "", .status = 139});
}

Test(failures, of_mixed_and_partial_toolkits)
{
    check((Case){"k.cu",
                 "ptxas /tmp/k.ptx, line 9; fatal   : Unsupported .version 8.4; current "
                 "version is '7.8'\nSegmentation fault",
                 "*NW640*8.4 (CUDA 12.4)*7.8 (CUDA 11.8)*", .status = 139});
    CHECK("k.cu", "ptxas fatal   : Value 'sm_90' is not defined for option 'gpu-name'",
          "*NW640*sm_90*");
    CHECK("k.cu", "sh: line 1: cicc: command not found", "*NW641*cicc*");
    CHECK("k.cu", "'ptxas' is not recognized as an internal or external command,", "*NW641*ptxas*",
          ON_WINDOWS);
    CHECK("k.cu", "<command-line>: fatal error: cuda_runtime.h: No such file or directory",
          "*NW641*");
    CHECK("k.cu", "cc1plus: fatal error: cuda_runtime.h: No such file or directory", "*NW641*");
    CHECK("k.cu", "k.cu:1:10: fatal error: cuda/cuda_runtime.h: No such file or directory", "");
    CHECK("k.cu", "cc1plus: fatal error: ptxas/k.cu: No such file or directory", "");
}

Test(failures, in_system_headers_are_not_the_compilers_when_the_user_caused_them)
{
    const char *forced = "-allow-unsupported-compiler k.cu";
    const char *error = "/usr/include/c++/15/type_traits(555): error: type name is not allowed";
    CHECK(forced, error, "*NW612*type_traits*g++-13*", .host = gcc_15);
    CHECK(forced, str_format(arena, "%s\n   detected during instantiation of", error), "",
          .host = gcc_15);
    CHECK(forced, str_format(arena, "k.cu(1): error: expected a ';'\n%s", error), "",
          .host = gcc_15);
    CHECK(forced,
          "/usr/include/bits/mathcalls.h(79): error: exception specification is incompatible", "",
          .host = gcc_15);
    CHECK("k.cu", error, "*NW613*gcc 15*gcc 13*", .host = clang);
    CHECK("k.cu", "/usr/include/c++/12/vector(5): error: expected a member name", "",
          .host = clang);
    CHECK("k.cu",
          "/usr/include/c++/11/bits/std_function.h:435:145: error: parameter packs not "
          "expanded with \u2018...\u2019:",
          "*NW614*std_function.h*");
}

Test(failures, blame_a_target_only_if_it_is_too_old)
{
    const char *error = "k.cu(1): error: identifier \"__dp4a\" is undefined";
    CHECK("-gencode arch=compute_80,code=sm_80 -gencode arch=compute_60,code=sm_60 k.cu", error,
          "*NW620*needs sm_61*sm_60*");
    CHECK("-arch=sm_61 k.cu", error, "");
    CHECK("-arch=native k.cu", error, "");
}

Test(failures, do_not_take_paths_for_flags_of_msvc)
{
    const char *single = "nvcc fatal   : A single input file is required for a non-link phase";
    CHECK("-c /Data/a.cu /Work.cu -o k.o", single, "*NW602*");
    CHECK("-Xcompiler -isystem,/Data k.cu", "k.cu:1:1: fatal error: a.h: No such file or directory",
          "");
    CHECK("-Xcompiler -isystem,/Data -c a.cu b.cu -o k.o", single, "*NW602*");
    CHECK("\u2013c k.cu", "nvcc fatal   : Don't know what to do with '\u2013c'", "*NW602*hyphen*");
}

Test(failures, of_half_operators_need_two_of_them)
{
    const char *head = "k.cu(3): error: more than one operator \"*\" matches these operands:\n"
                       "    function \"operator*(const __half &, const __half &)\"\n";
    CHECK("k.cu", str_format(arena, "%s    function \"operator*(__half, __half)\"", head),
          "*NW646*NO_HALF_OPERATORS*");
    CHECK("k.cu", str_format(arena, "%s    built-in operator \"arithmetic * arithmetic\"", head),
          "");
}
