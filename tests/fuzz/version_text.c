// What nvcc, gcc, clang and nvidia-smi say of themselves.
#include "fuzz.h"

#include "facts/compiler/compiler.h"
#include "facts/toolkit/targets.h"
#include "facts/toolkit/toolkit.h"

void fuzz(Arena *arena, const char *text)
{
    Toolkit toolkit = {.version = toolkit_parse_version(text), .help = text};
    REQUIRE(toolkit.version.major >= 0 && toolkit.version.minor >= 0);
    toolkit_help_entry(arena, &toolkit, "threads");

    Compiler compiler = {.path = "gcc"};
    compiler_read_probe(arena, &compiler, text, false);
    REQUIRE(compiler.verdict != VERDICT_ACCEPTED);
    compiler_read_probe(arena, &compiler, text, true);

    gpus_parse(arena, text);
    Architectures built = architectures_parse(arena, text);
    for (size_t i = 1; i < built.count; i++)
        REQUIRE(built.items[i - 1] < built.items[i]);
}
