// Each line of the input is a word, but the first is NVCC_APPEND_FLAGS. The rules run on it too.
#include "fuzz.h"

#include "rules/rule.h"

void fuzz(Arena *arena, const char *text)
{
    StrList words = str_split(arena, text, "\n");
    if (!words.count)
        return;
    StrList argv = {words.items + 1, words.count - 1, 0};
    Env env = {words.count % 2 ? PLATFORM_POSIX : PLATFORM_WINDOWS, "x86_64", "/src", "/nvccw"};
    env_set(arena, &env, "NVCC_APPEND_FLAGS", words.items[0]);
    Cmdline line = cmdline_parse(arena, env.platform, argv, &env, no_file);
    REQUIRE(strlist_equal(cmdline_render(arena, (StrList){0}, &line, &env), argv));

    Facts facts = {.toolkit = {"/cuda/bin/nvcc", "PATH", {12, 4}, .help = ""},
                   .shim_dir = "/shims",
                   .library_dir = "/libraries"};
    Plan plan = {.arena = arena, .facts = &facts, .line = line, .env = env};
    rules_apply(&plan, STAGE_SPELLING, (StrList){0});
    cmdline_render(arena, (StrList){0}, &plan.line, &plan.env);
}
