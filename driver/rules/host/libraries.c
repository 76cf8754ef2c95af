// A CUDA library that the toolkit lacks.
#include "facts/toolchain/packages.h"
#include "rules/rule.h"

static const CudaLibrary *library_named_in(Arena *arena, const char *text)
{
    const char *rest = str_after(text, "fatal error: ");
    StrList words = str_split(arena, rest ? rest : text, " :'");
    for (const CudaLibrary *library = cuda_libraries; library->name; library++)
        if (strlist_find(words, rest ? library->headers : library->flags))
            return library;
    return NULL;
}

static void add_library(Plan *plan, const CudaLibrary *library, const char *folder)
{
    Arena *arena = plan->arena;
    const char *lib = str_format(arena, "%s/lib", folder);
    cmdline_add(arena, &plan->line, STRS("-isystem", str_format(arena, "%s/include", folder)));
    if (plan->job.phase == PHASE_LINK)
        cmdline_add(arena, &plan->line, STRS("-L", lib, "-Xlinker", "-rpath", "-Xlinker", lib));
    plan_repair(plan, SEVERITY_NOTE,
                str_format(arena, "%s has no %s", plan_toolkit(plan), library->name),
                "using the one from `nvccw install`");
}

static void supply_library(Plan *plan, const CudaLibrary *library)
{
    Arena *arena = plan->arena;
    const Toolkit *toolkit = &plan->facts->toolkit;
    const char *folder =
        strlist_find(plan->facts->added_libraries,
                     str_format(arena, "*/" TOOLCHAINS_FOLDER "/%s-*", library->name));
    if (folder)
        add_library(plan, library, folder);
    // A command of gcc's own has no facts, and may only lack the toolkit's folders.
    else if (plan->facts->line && facts_release(plan->facts, RELEASE_IS_INSTALLABLE))
        plan_refuse(plan,
                    str_format(arena, "%s (%s) was installed without %s", plan_toolkit(plan),
                               toolkit->nvcc, library->name),
                    str_format(arena, "add it to that toolkit, or run: nvccw install cuda=%s %s",
                               version_text(arena, toolkit->version), library->name));
}

static void supply_libraries(Plan *plan)
{
    StrList seen = {0};
    LIST_EACH (const Message, message, plan->output) {
        if (!message_matches(message, "*fatal error: *: No such file*\n"
                                      "*fatal error: '*' file not found\n"
                                      "*ld*: *find *-l*"))
            continue;
        const CudaLibrary *library = library_named_in(plan->arena, message->text);
        if (library && strlist_add_once(plan->arena, &seen, library->name))
            supply_library(plan, library);
    }
}

const Rule rule_missing_library = {
    {"NW116", "missing-library", "the toolkit was installed without a library that the build needs",
     "The toolkits of conda, pip and `nvccw install` come without cuBLAS, cuFFT and their kin unless\n"
     "those are asked for. `nvccw install cublas` gets one for the toolkit's release. A command that\n"
     "fails for its header or its -l then gets its folders, and the program an RPATH to it.\n"},
    STAGE_BUILD,
    supply_libraries,
    .serves_host = true,
};
