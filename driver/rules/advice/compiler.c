// A host compiler that passed the toolkit's check, or bypassed it, and still does not work.
#include "cmdline/host_flags.h"
#include "rules/host/host.h"

#include <string.h>

enum { LONG_PATH = 6000 }; // vcvars adds some 2000 characters

static const char *host_name(Plan *plan)
{
    const Arg *ccbin = cmdline_last(&plan->line, OPTION_COMPILER_BINDIR);
    if (plan->facts->host.current.path)
        return compiler_name(plan->arena, &plan->facts->host.current);
    return ccbin ? ccbin->value : "the host compiler";
}

static void explain_host_system(Plan *plan, Match match)
{
    (void)match;
    Arena *arena = plan->arena;
    const char *name = host_name(plan);
    if (plan->env.platform == PLATFORM_POSIX)
        plan_refuse(plan, str_format(arena, "%s does not target Linux, as nvcc needs", name),
                    "give -ccbin a g++ or clang++ for Linux; nvcc cannot build for another system");
    else if (host_is_gcc_on_windows(plan))
        plan_refuse(
            plan, str_format(arena, "on Windows nvcc targets MSVC alone, not %s", name),
            "remove the -ccbin, or name Visual Studio's cl.exe; MinGW and Cygwin do not work");
    else
        plan_refuse(
            plan,
            str_format(arena, "%s cannot tell which Visual Studio %s belongs to",
                       plan_toolkit(plan), name),
            "give -ccbin the cl.exe inside a whole installation, no newer than the toolkit");
}

const Rule rule_host_system = {
    {"NW610", "host-system", "the host compiler builds for a system that nvcc does not",
     "nvcc on Linux needs a compiler for Linux, and on Windows it needs MSVC: MinGW works\n"
     "on neither. On Windows it also says \"unsupported OS\" of a cl.exe that was copied out\n"
     "of Visual Studio, or whose Visual Studio is laid out in a way that it does not know.\n"},
    STAGE_ADVICE,
    SYMPTOMS(
        {"nvcc fatal*Host compiler targets unsupported OS*", .handle = explain_host_system},
        {"nvcc fatal*ompiler*", .applies = host_is_gcc_on_windows, .handle = explain_host_system}),
};

static void explain_32_bits(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const char *processor = plan->facts->host.current.processor;
    bool is_windows = plan->env.platform == PLATFORM_WINDOWS;
    const Arg *flag = cmdline_last(&plan->line, OPTION_MACHINE);
    if (!flag || !str_equal(flag->value, "32"))
        flag = cmdline_last(&plan->line, OPTION_M32);
    const HostFlag *forwarded = host_flags_find(host_flags_of(arena, &plan->line), "-m32");
    if (!flag && forwarded)
        flag = forwarded->arg;
    bool is_32_bit_host = processor && str_matches_any(processor, "i*86 x86 arm");
    bool is_stated = str_starts_with(match.text, "nvcc");

    if (flag && (is_stated || str_matches_any(match.text, "*bits/* *stubs-32*")))
        plan_refuse(plan,
                    str_format(arena, "%s asks for 32-bit code, which %s cannot build here",
                               arg_text(arena, flag), plan_toolkit(plan)),
                    is_windows ? "build for the x64 platform, not Win32 (CMake: -A x64)"
                               : "remove the flag, and build for 64 bits");
    else if (is_32_bit_host || str_contains(match.text, "when the host compiler targets"))
        plan_refuse(plan,
                    str_format(arena, "%s targets %s, and nvcc a 64-bit processor", host_name(plan),
                               is_32_bit_host ? "32-bit code" : "another processor"),
                    is_windows ? "use the x64 Native Tools prompt, or give -ccbin the cl.exe in "
                                 "Hostx64\\x64"
                               : "give -ccbin a compiler for x86_64 or aarch64");
}

const Rule rule_32_bit = {
    {"NW611", "32-bit", "the flags or the host compiler ask for 32-bit code",
     "CUDA 12 and later build 64-bit code alone, and older releases build 32-bit code only\n"
     "with some compilers and libraries. On Windows, the plain Developer Command Prompt and\n"
     "the Win32 platform both choose the 32-bit cl.exe, which shows as errors about size_t\n"
     "or asm operands, or as a crash of cudafe++.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"nvcc fatal*Unknown option '-m32'*\n"
              "nvcc fatal*'32' is not defined for option 'machine'*\n"
              "nvcc fatal*32*bit *\n"
              "nvcc fatal*-bit mode when the host compiler targets*\n"
              "*fatal error: *bits/*.h*\n"
              "*fatal error: *gnu/stubs-32.h*\n"
              "*error*asm operand type size*\n"
              "*error*first parameter of allocation function*\n"
              "*error*invalid redeclaration of type name 'size_t'*\n"
              "*'cudafe++' died with status*",
              .handle = explain_32_bits}),
};

// Users' own mistakes show up in system headers too, but while a template is instantiated.
static bool is_unparsable_header(const Plan *plan, const Message *error)
{
    return error == output_first_error(plan->output) &&
           !str_contains(error->text, "exception specification") &&
           !str_contains(error->notes, "detected during");
}

static const char *header_of(const Plan *plan, Match match)
{
    return path_name(plan->env.platform, message_place(plan->arena, match.message, NULL));
}

static void explain_forced_compiler(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    Family family = host->current.family;
    if (host->current.verdict != VERDICT_REJECTED || host_is_unsupported(plan) ||
        (family != FAMILY_GCC && family != FAMILY_CLANG) ||
        !is_unparsable_header(plan, match.message))
        return;
    int newest = host->newest_accepted;
    if (!newest)
        newest =
            facts_release(plan->facts, family == FAMILY_GCC ? RELEASE_GCC_MAX : RELEASE_CLANG_MAX);
    const Arg *flag = cmdline_last(&plan->line, OPTION_ALLOW_UNSUPPORTED_COMPILER);
    const char *override = flag ? arg_text(arena, flag) : "the macro that hides its version";
    const Compiler *other = host->choice;
    const char *fix =
        other ? str_format(arena, "remove %s, and nvccw will use %s", override,
                           compiler_name(arena, other))
              : str_format(arena, "install %s-%d and remove %s, or move to a newer toolkit",
                           family == FAMILY_GCC ? "g++" : "clang", newest, override);
    Diagnostic *error =
        plan_refuse(plan,
                    str_format(arena, "%s cannot parse %s with %s", plan_toolkit(plan),
                               header_of(plan, match), host_name(plan)),
                    fix);
    strlist_push(arena, &error->details,
                 str_format(arena, "it takes %s up to %d; %s only turns the check off",
                            compiler_family_name(family), newest, override));
}

const Rule rule_forced_compiler = {
    {"NW612", "forced-compiler", "an unsupported host compiler was forced, and its headers fail",
     "-allow-unsupported-compiler silences the toolkit's check. nvcc must still parse the\n"
     "compiler's own headers, and each gcc uses built-ins that older toolkits lack. Without\n"
     "the flag, nvccw picks a supported compiler if one is installed.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"*/include/c++/*): error*\n"
              "*/include/*/c++/*): error*\n"
              "*/include/g++-v*): error*\n"
              "*/bits/*): error*\n"
              "*intrin.h(*): error*\n"
              "*): error*identifier '_Float*",
              .handle = explain_forced_compiler}),
};

static void explain_clang_library(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    int newest = facts_release(plan->facts, RELEASE_GCC_MAX);
    int library = version_parse(str_after(match.text, "/include/c++/")).major;
    bool is_absent = str_contains(match.text, "file not found");
    bool is_libcxx = host_flags_have(arena, &plan->line, &plan->env, "-stdlib=libc++") ||
                     strlist_contains(cmdline_values(arena, &plan->line, OPTION_STDLIB), "libc++");
    if (str_contains(match.text, "libc++ is not supported") || (is_absent && is_libcxx))
        plan_refuse(plan,
                    str_format(arena, "%s cannot use libc++, which %s was set to",
                               plan_toolkit(plan), host_name(plan)),
                    "compile CUDA sources with -Xcompiler -stdlib=libstdc++");
    else if (plan->facts->host.current.family != FAMILY_CLANG)
        return;
    else if (is_absent)
        plan_refuse(plan, str_format(arena, "%s finds no C++ library", host_name(plan)),
                    "it takes that of the newest gcc, as `clang++ -v` shows: install the g++ of "
                    "that release");
    else if (library > newest && is_unparsable_header(plan, match.message))
        plan_refuse(plan,
                    str_format(arena, "%s uses the C++ library of gcc %d, but %s stops at gcc %d",
                               host_name(plan), library, plan_toolkit(plan), newest),
                    str_format(arena,
                               "use -ccbin g++-%d, or show clang that gcc's folder with "
                               "-Xcompiler --gcc-install-dir=DIR",
                               newest));
}

const Rule rule_clang_library = {
    {"NW613", "clang-library", "clang uses a C++ library that is absent, or that nvcc cannot parse",
     "clang takes libstdc++ from the newest gcc installed, even if that one has no C++\n"
     "headers or is too new for the toolkit. Its own library, libc++, is refused on x86-64.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"#*error: *libc++ is not supported*\n"
              "*fatal error: 'cmath' file not found*\n"
              "*fatal error: 'new' file not found*\n"
              "*/include/c++/*): error*",
              .handle = explain_clang_library}),
};

static void explain_header_clash(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const char *header = header_of(plan, match);
    const Compiler *current = &plan->facts->host.current;
    // The one known clash that arises in an instantiation.
    if (!is_unparsable_header(plan, match.message) && !str_equal(header, "std_function.h"))
        return;
    const char *older = "an older host compiler";
    if (current->family == FAMILY_GCC)
        older = str_format(arena, "a host compiler older than gcc %d", current->version.major);
    Diagnostic *error = plan_refuse(
        plan,
        str_format(arena, "%s cannot parse the system header %s with %s", plan_toolkit(plan),
                   header, host_name(plan)),
        str_equal(header, "math-vector.h") // the C library's, whichever compiler reads it
            ? "move to a newer toolkit"
            : str_format(arena,
                         "give -ccbin %s (`nvccw doctor` lists them), or move to a newer toolkit",
                         older));
    if (str_matches_any(header, "*intrin.h arm_*.h"))
        strlist_push(
            arena, &error->details,
            "CUDA sources that do not include the processor's intrinsics are not affected");
}

const Rule rule_header_clash = {
    {"NW614", "header-clash", "a system header is newer than the toolkit can parse",
     "The toolkit checks only the host compiler's major release. A later update of that\n"
     "compiler, or of the C library, can use built-ins that nvcc does not know: gcc 13.3\n"
     "with <immintrin.h> on CUDA 12.4, or gcc 11.2 with <functional> on CUDA 11.5. Moving\n"
     "the code that needs the header to a .cpp file also works.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"*intrin.h(*): error*__builtin_*\n"
              "*intrin.h(*): error*'_Float16'*\n"
              "*intrin.h(*): error*'__bf16'*\n"
              "*fp16*intrin.h(*): error*vector_size attribute*\n"
              "*intrin.h(*): error*is incompatible with parameter*\n"
              "*intrin.h(*): error*invalid type conversion*\n"
              "*/arm_*.h(*): error*identifier '__*\n"
              "*/math-vector.h(*): error*identifier '__*\n"
              "*/usr/include/*): error*identifier '_Float*\n"
              "*/bits/floatn*.h(*): error*\n"
              "*/include/c++/*): error*identifier '__builtin_*\n"
              "*/c++config.h(*): error*literal operator not found*\n"
              "*/std_function.h:*error: parameter packs not expanded*\n"
              "*.h(*): error: attribute '__malloc__' does not take arguments*",
              .handle = explain_header_clash}),
};

static void explain_vcvars(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const char *script = message_quoted(arena, match.text);
    const char *path = env_get(&plan->env, "PATH");
    size_t length = path ? strlen(path) : 0;
    if (str_contains(match.text, "could not be found"))
        plan_refuse(plan,
                    str_format(arena, "the Visual Studio of %s lacks %s", host_name(plan), script),
                    "add 'Desktop development with C++', with the x64 tools, in the Visual Studio "
                    "Installer");
    else if (length > LONG_PATH)
        plan_refuse(
            plan,
            str_format(arena,
                       "%s failed; it adds to a PATH of %zu characters, and cmd stops at 8191",
                       script, length),
            "shorten PATH, or build in an x64 Native Tools prompt with --use-local-env");
    else
        plan_refuse(plan, str_format(arena, "Visual Studio's own script %s failed", script),
                    "run it in a new cmd to see why; or build in an x64 Native Tools prompt with "
                    "--use-local-env");
}

const Rule rule_vcvars = {
    {"NW615", "vcvars", "Visual Studio's environment script is absent, or fails",
     "Unless it is given --use-local-env, nvcc runs vcvars64.bat before it compiles, and\n"
     "hides what that prints. The script fails when PATH grows past cmd's 8191 characters,\n"
     "or has a stray quote in it. It is absent when the x64 tools were not installed.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"nvcc fatal*Could not set up the environment for Microsoft Visual Studio*\n"
              "nvcc fatal*configuration file '*' could not be found*",
              .handle = explain_vcvars}),
};
