// A host compiler that passed the toolkit's check, or dodged it, and still does not fit.
#include "rules/failures/failure.h"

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

static const char *toolkit_of(Plan *plan)
{
    return toolkit_name(plan->arena, &plan->facts->toolkit);
}

void explain_host_system(Plan *plan, Clue clue)
{
    (void)clue;
    Arena *arena = plan->arena;
    const char *name = host_name(plan);
    if (plan->env.platform == PLATFORM_POSIX)
        plan_refuse(plan, str_format(arena, "%s does not target Linux, as nvcc needs", name),
                    "give -ccbin a g++ or clang++ for Linux; nvcc cannot build for another system");
    else if (failure_fits(name, STRS("*g++*", "*gcc*", "*clang*")))
        plan_refuse(
            plan, str_format(arena, "on Windows nvcc targets MSVC alone, not %s", name),
            "remove the -ccbin, or name Visual Studio's cl.exe; MinGW and Cygwin cannot do");
    else
        plan_refuse(
            plan,
            str_format(arena, "%s cannot tell which Visual Studio %s belongs to", toolkit_of(plan),
                       name),
            "give -ccbin the cl.exe inside a whole installation, no newer than the toolkit");
}

void explain_32_bits(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    const char *processor = plan->facts->host.current.processor;
    bool is_windows = plan->env.platform == PLATFORM_WINDOWS;
    const Arg *flag = cmdline_last(&plan->line, OPTION_MACHINE);
    if (!flag || !str_equal(flag->value, "32"))
        flag = cmdline_last(&plan->line, OPTION_M32);
    if (!flag)
        flag = failure_passing(plan, STRS("-m32"));
    bool is_32_bit_host = processor && failure_fits(processor, STRS("i*86", "x86", "arm"));
    bool is_stated = str_starts_with(clue.text, "nvcc");

    if (flag && (is_stated || failure_fits(clue.text, STRS("*bits/*", "*stubs-32*"))))
        plan_refuse(plan,
                    str_format(arena, "%s asks for 32-bit code, which %s cannot build here",
                               arg_text(arena, flag), toolkit_of(plan)),
                    is_windows ? "build for the x64 platform, not Win32 (CMake: -A x64)"
                               : "remove the flag, and build for 64 bits");
    else if (is_32_bit_host || str_contains(clue.text, "when the host compiler targets"))
        plan_refuse(plan,
                    str_format(arena, "%s targets %s, and nvcc a 64-bit processor", host_name(plan),
                               is_32_bit_host ? "32-bit code" : "another processor"),
                    is_windows ? "use the x64 Native Tools prompt, or give -ccbin the cl.exe in "
                                 "Hostx64\\x64"
                               : "give -ccbin a compiler for x86_64 or aarch64");
}

// Users' own mistakes surface in system headers too, but while a template is instantiated.
static bool is_unparsable_header(Clue clue)
{
    return clue.is_first_error && !str_contains(clue.text, "exception specification") &&
           !failure_find(clue.sequel, STRS("*detected during*"));
}

static const char *header_of(Plan *plan, Clue clue)
{
    const char *end = str_after(clue.text, ": error");
    const char *place = str_slice(plan->arena, clue.text, (size_t)(end - clue.text));
    return str_until(plan->arena, path_name(plan->env.platform, place), "(:");
}

void explain_forced_compiler(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    const Host *host = &plan->facts->host;
    Family family = host->current.family;
    if (host->current.verdict != VERDICT_REJECTED || host_is_unsupported(plan) ||
        (family != FAMILY_GCC && family != FAMILY_CLANG) || !is_unparsable_header(clue))
        return;
    int newest = host->newest_accepted;
    if (!newest)
        newest = facts_trait(plan->facts, family == FAMILY_GCC ? TRAIT_GCC_MAX : TRAIT_CLANG_MAX);
    const Arg *flag = cmdline_last(&plan->line, OPTION_ALLOW_UNSUPPORTED_COMPILER);
    const char *override = flag ? arg_text(arena, flag) : "the macro that hides its version";
    const Compiler *other = host_replacement(plan);
    const char *fix =
        other ? str_format(arena, "remove %s, and nvccw will use %s", override,
                           compiler_name(arena, other))
              : str_format(arena, "install %s-%d and remove %s, or move to a newer toolkit",
                           family == FAMILY_GCC ? "g++" : "clang", newest, override);
    Diagnostic *error =
        plan_refuse(plan,
                    str_format(arena, "%s cannot parse %s with %s", toolkit_of(plan),
                               header_of(plan, clue), host_name(plan)),
                    fix);
    strlist_push(arena, &error->details,
                 str_format(arena, "it takes %s up to %d; %s lifts the check, not the limit",
                            compiler_family_name(family), newest, override));
}

void explain_clang_library(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    int newest = facts_trait(plan->facts, TRAIT_GCC_MAX);
    int library = version_parse(str_after(clue.text, "/include/c++/")).major;
    bool is_absent = str_contains(clue.text, "file not found");
    bool is_libcxx = failure_passing(plan, STRS("-stdlib=libc++")) != NULL;
    if (str_contains(clue.text, "libc++ is not supported") || (is_absent && is_libcxx))
        plan_refuse(plan,
                    str_format(arena, "%s cannot use libc++, which %s was set to", toolkit_of(plan),
                               host_name(plan)),
                    "compile CUDA sources with -Xcompiler -stdlib=libstdc++");
    else if (plan->facts->host.current.family != FAMILY_CLANG)
        return;
    else if (is_absent)
        plan_refuse(plan, str_format(arena, "%s finds no C++ library", host_name(plan)),
                    "it takes that of the newest gcc, as `clang++ -v` shows: install the g++ of "
                    "that release");
    else if (library > newest && is_unparsable_header(clue))
        plan_refuse(plan,
                    str_format(arena, "%s uses the C++ library of gcc %d, but %s stops at gcc %d",
                               host_name(plan), library, toolkit_of(plan), newest),
                    str_format(arena,
                               "use -ccbin g++-%d, or show clang that gcc's folder with "
                               "-Xcompiler --gcc-install-dir=DIR",
                               newest));
}

void explain_header_clash(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    const char *header = header_of(plan, clue);
    const Compiler *current = &plan->facts->host.current;
    // The one known clash that arises in an instantiation.
    if (!is_unparsable_header(clue) && !str_equal(header, "std_function.h"))
        return;
    const char *older = "an older host compiler";
    if (current->family == FAMILY_GCC)
        older = str_format(arena, "a host compiler older than gcc %d", current->version.major);
    Diagnostic *error = plan_refuse(
        plan,
        str_format(arena, "%s cannot parse the system header %s with %s", toolkit_of(plan), header,
                   host_name(plan)),
        str_format(arena, "give -ccbin %s (`nvccw doctor` lists them), or move to a newer toolkit",
                   older));
    if (failure_fits(header, STRS("*intrin.h", "arm_*.h")))
        strlist_push(
            arena, &error->details,
            "CUDA sources that do not include the processor's intrinsics are not affected");
}

void explain_vcvars(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    const char *script = failure_quoted(arena, clue.text);
    const char *path = env_get(&plan->env, "PATH");
    size_t length = path ? strlen(path) : 0;
    if (str_contains(clue.text, "could not be found"))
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
