#include "facts/compiler/compiler.h"

#include <string.h>

const char *compiler_trim_probe(Arena *arena, const char *output)
{
    static const char wanted[] = "__GNUC* __clang_m* __linux__ __aarch64__ __powerpc64__ __arm__ "
                                 "__i386__ __x86_64__ __cplusplus";
    StrList lines = str_split(arena, output, "\n"), kept = {0};
    LIST_EACH (const char *, line, lines)
        if (!str_starts_with(*line, "#define ") ||
            str_matches_any(str_until(arena, *line + strlen("#define "), " "), wanted))
            strlist_push(arena, &kept, *line);
    return str_format(arena, "\n%s\n", str_join(arena, kept, "\n"));
}

// The value of a macro in -dM's listing, or NULL.
static const char *macro(Arena *arena, const char *output, const char *name)
{
    return str_after(output, str_format(arena, "#define %s ", name));
}

static int number(Arena *arena, const char *output, const char *name)
{
    return version_parse(macro(arena, output, name)).major;
}

static void read_identity(Arena *arena, Compiler *compiler, const char *output)
{
    if (macro(arena, output, "__clang_major__")) {
        compiler->family = FAMILY_CLANG;
        compiler->version.major = number(arena, output, "__clang_major__");
        compiler->version.minor = number(arena, output, "__clang_minor__");
    } else if (macro(arena, output, "__GNUC__")) {
        compiler->family = FAMILY_GCC;
        compiler->version.major = number(arena, output, "__GNUC__");
        compiler->version.minor = number(arena, output, "__GNUC_MINOR__");
    } else if (str_contains(output, "\ngcc version ")) {
        compiler->family = FAMILY_GCC;
        compiler->version = version_parse(str_after(output, "\ngcc version "));
    }
}

// nvcc goes by the macros. A compiler that stopped before listing them still names its triple.
static void read_target(Arena *arena, Compiler *compiler, const char *output)
{
    static const char *const processors[] = {"aarch64", "powerpc64", "arm", "i386", "x86_64"};
    for (size_t i = 0; i < COUNT_OF(processors) && !compiler->processor; i++)
        if (macro(arena, output, str_format(arena, "__%s__", processors[i])))
            compiler->processor = processors[i];
    compiler->targets_linux = macro(arena, output, "__linux__") != NULL;

    const char *triple = str_after(output, "\nTarget: ");
    if (!compiler->processor && triple) {
        compiler->processor = str_until(arena, triple, "-\r\n");
        compiler->targets_linux = str_contains(str_until(arena, triple, "\n"), "linux");
    }
}

// The C library's folder is the last that -v lists.
static const char *read_libc_headers(Arena *arena, const char *output)
{
    const char *end = strstr(output, "\nEnd of search list."), *start = end;
    while (start && start > output && start[-1] != '\n')
        start--;
    return start ? str_trim(arena, str_slice(arena, start, (size_t)(end - start))) : NULL;
}

// The first line that matches `pattern`, or NULL.
static const char *find_line(Arena *arena, const char *output, const char *pattern)
{
    StrList lines = str_split(arena, output, "\r\n");
    LIST_EACH (const char *, line, lines)
        if (!str_starts_with(*line, "#define") && str_matches(*line, pattern))
            return *line;
    return NULL;
}

static void read_failure(Arena *arena, Compiler *compiler, const char *output)
{
    // The probe can fail for other reasons than the header's own #error, and those prove nothing.
    const char *refusal = find_line(arena, output, "*host_config.h:*error: *-- *");
    const char *no_cxx = find_line(arena, output, "*exec*cc1plus*");
    if (refusal) {
        compiler->verdict = VERDICT_REJECTED;
        const char *text = str_after(str_after(refusal, "error: "), "-- ");
        const char *hint = strstr(text, " The nvcc flag");
        compiler->rejection = hint ? str_slice(arena, text, (size_t)(hint - text)) : text;
    } else if (no_cxx && !str_contains(output, "#define ")) {
        compiler->verdict = VERDICT_NO_CXX;
        compiler->rejection = "it cannot run cc1plus, its C++ front end";
    } else if (str_contains(output, "No supported gcc/g++ host compiler found")) {
        compiler->verdict = VERDICT_NO_CXX; // it is the script beside Debian's and Ubuntu's nvcc
        compiler->rejection = "this script finds none that the toolkit supports";
    } else {
        compiler->rejection = find_line(arena, output, "*error: *");
    }
}

void compiler_read_probe(Arena *arena, Compiler *compiler, const char *output, bool succeeded)
{
    read_identity(arena, compiler, output);
    read_target(arena, compiler, output);
    compiler->libc_headers = read_libc_headers(arena, output);
    if (succeeded && compiler->family != FAMILY_UNKNOWN)
        compiler->verdict = VERDICT_ACCEPTED;
    else
        read_failure(arena, compiler, output);
}

const char *compiler_family_name(Family family)
{
    static const char *const names[] = {"compiler", "gcc", "clang", "MSVC"};
    return names[family];
}

const char *compiler_title(Arena *arena, const Compiler *compiler)
{
    Version version = compiler->version;
    if (compiler->family == FAMILY_UNKNOWN)
        return compiler->path;
    if (compiler->family == FAMILY_MSVC)
        return str_format(arena, "MSVC %d.%02d of Visual Studio %d", version.major, version.minor,
                          toolset_year(toolset_number(version)));
    return str_format(arena, "%s %s", compiler_family_name(compiler->family),
                      version_text(arena, version));
}

const char *compiler_name(Arena *arena, const Compiler *compiler)
{
    if (compiler->family == FAMILY_UNKNOWN)
        return compiler->path;
    return str_format(arena, "%s (%s)", compiler_title(arena, compiler), compiler->path);
}

int compiler_first_with_dialect(Family family, int year)
{
    static const struct {
        int year, gcc, clang;
    } dialects[] = {{2023, 11, 13}, {2020, 10, 11}, {2017, 7, 5}, {2014, 5, 4}};
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (year >= dialects[i].year)
            return family == FAMILY_GCC     ? dialects[i].gcc
                   : family == FAMILY_CLANG ? dialects[i].clang
                                            : 0;
    return 0;
}

bool compiler_lacks_dialect(const Compiler *compiler, int year)
{
    return compiler->version.major < compiler_first_with_dialect(compiler->family, year);
}

bool compiler_shares_sysroot(const Compiler *a, const Compiler *b)
{
    return !a->libc_headers || !b->libc_headers || str_equal(a->libc_headers, b->libc_headers);
}

bool compiler_meets_pin(const Compiler *compiler, const char *pin)
{
    static const char *const names[] = {[FAMILY_UNKNOWN] = "?", "gcc ", "clang ", "msvc "};
    return !pin || (str_starts_with(pin, names[compiler->family]) &&
                    version_has_prefix(compiler->version, str_after(pin, " ")));
}
