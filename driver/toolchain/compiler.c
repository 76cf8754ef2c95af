#include "toolchain/compiler.h"

#include <string.h>

// The value of a macro in -dM's listing, or NULL. Every line there begins alike, which would make
// a search for the whole of it slow.
static const char *macro(Arena *arena, const char *output, const char *name)
{
    const char *line = str_format(arena, "#define %s ", name);
    size_t common = strlen("#define __");
    for (const char *at = output; (at = strstr(at, line + common)); at++)
        if ((size_t)(at - output) >= common && str_starts_with(at - common, line))
            return at - common + strlen(line);
    return NULL;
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

// The first line that fits `pattern`, or NULL.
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
        const char *aside = strstr(text, " The nvcc flag");
        compiler->complaint = aside ? str_slice(arena, text, (size_t)(aside - text)) : text;
    } else if (no_cxx && !str_contains(output, "#define ")) {
        compiler->verdict = VERDICT_NO_CXX;
        compiler->complaint = "it cannot run cc1plus, its C++ front end";
    } else {
        compiler->complaint = find_line(arena, output, "*error: *");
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

const char *compiler_name(Arena *arena, const Compiler *compiler)
{
    if (compiler->family == FAMILY_UNKNOWN)
        return compiler->path;
    return str_format(arena, "%s %s (%s)", compiler_family_name(compiler->family),
                      version_text(arena, compiler->version), compiler->path);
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
