// What nvcc and its tools print, as the reader and then every rule takes it.
#include "fuzz.h"

#include "rules/rule.h"

void fuzz(Arena *arena, const char *text)
{
    Buffer bytes = {0};
    buffer_add_text(arena, &bytes, text);
    Output output = output_read(arena, text, bytes.count);
    Buffer whole = output_without(arena, bytes, (Output){0});
    REQUIRE(str_equal(buffer_text(&whole), text));

    Env env = {bytes.count % 2 ? PLATFORM_POSIX : PLATFORM_WINDOWS, "x86_64", "/src", "/nvccw"};
    Facts facts = {.toolkit = {"/cuda/bin/nvcc", "PATH", {13, 0}, .host_config = "/cuda/crt/h"},
                   .shim_dir = "/shims",
                   .library_dir = "/libraries"};
    Plan plan = {arena, &facts, output, .env = env};
    plan.line = cmdline_parse(arena, env.platform, STRS("k.cu", "h.cpp"), NULL, no_file);
    rules_apply(&plan, STAGE_SPELLING, (StrList){0});
    rules_apply(&plan, STAGE_BUILD, (StrList){0});
    rules_advise(&plan, (StrList){0});
}
