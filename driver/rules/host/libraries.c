// A CUDA library that the toolkit lacks, or that a program would not find when it starts.
#include "facts/toolchain/packages.h"
#include "rules/cublas/cublas.h"
#include "rules/old_api/old_api.h"

static const CudaLibrary *library_named_in(Arena *arena, const char *text)
{
    const char *rest = str_after(text, "fatal error: ");
    StrList words = str_split(arena, rest ? rest : text, " :'");
    for (const CudaLibrary *library = cuda_libraries; library->name; library++)
        if (strlist_find(words, rest ? library->headers : library->flags))
            return library;
    return NULL;
}

// nvcc passes the value to a shell as it is.
static void add_run_path(Plan *plan, const char *folder)
{
    bool is_nvccs = plan->facts->line != NULL;
    cmdline_add(plan->arena, &plan->line,
                STRS("-Xlinker", "-rpath", "-Xlinker",
                     is_nvccs && str_contains(folder, " ")
                         ? str_format(plan->arena, "\"%s\"", folder)
                         : folder));
}

static void add_library(Plan *plan, const CudaLibrary *library, const char *folder)
{
    Arena *arena = plan->arena;
    const char *lib = str_format(arena, "%s/lib", folder);
    cmdline_add(arena, &plan->line, STRS("-isystem", str_format(arena, "%s/include", folder)));
    if (plan->job.phase == PHASE_LINK) {
        cmdline_add(arena, &plan->line, STRS("-L", lib, "-L", str_format(arena, "%s/stubs", lib)));
        add_run_path(plan, lib);
    }
    plan_repair(plan, SEVERITY_NOTE,
                str_format(arena, "%s has no %s", plan_toolkit(plan), library->name),
                "using the one from `nvccw install`");
}

static void explain_absence(Plan *plan, const CudaLibrary *library)
{
    Arena *arena = plan->arena;
    const Toolkit *toolkit = &plan->facts->toolkit;
    const char *fix = str_format(arena, "add %s", packages_for_library(arena, toolkit, library));
    const char *command = str_format(arena, "run: nvccw install cuda=%s %s",
                                     version_text(arena, toolkit->version), library->name);
    if (str_contains(toolkit->nvcc, "/" TOOLCHAINS_FOLDER "/"))
        fix = command;
    else if (facts_release(plan->facts, RELEASE_IS_INSTALLABLE))
        fix = str_format(arena, "%s, or %s", fix, command);
    plan_refuse(plan,
                str_format(arena, "%s (%s) was installed without %s", plan_toolkit(plan),
                           toolkit->nvcc,
                           *library->headers ? library->name : "the stub of the driver's library"),
                fix);
}

static void supply_library(Plan *plan, const CudaLibrary *library)
{
    Arena *arena = plan->arena;
    const char *folder =
        strlist_find(plan->facts->added_libraries,
                     str_format(arena, "*/" TOOLCHAINS_FOLDER "/%s-*", library->name));
    // A command of gcc's own may only lack the toolkit's folders, so those are tried first.
    bool is_absent =
        plan->facts->line || topics_find(plan->withdrawn, rule_toolkit_paths.topic.code);
    if (folder)
        add_library(plan, library, folder);
    else if (is_absent)
        explain_absence(plan, library);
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
    SYMPTOMS(
        {"*fatal error: @.h: No such file*\n*ld*: *find *-l@:*", "cudnn nccl",
         .cause = "@ is not part of the toolkit, and was not found",
         .remedy =
             "install NVIDIA's package or conda's of that name, or give its folders with -I and -L"}),
    .serves_host = true,
};

static void add_runtime_path(Plan *plan)
{
    Arena *arena = plan->arena;
    const char *runtime = cmdline_value(&plan->line, OPTION_CUDART);
    if (plan->job.phase != PHASE_LINK ||
        !str_contains(plan->facts->toolkit.nvcc, "/" TOOLCHAINS_FOLDER "/") ||
        !((runtime && str_equal(runtime, "shared")) || cublas_names_library(plan, "cudart")))
        return;
    const char *headers = old_api_include_folder(plan);
    if (!headers || strlist_find(cmdline_values(arena, &plan->line, OPTION_LINKER_OPTIONS),
                                 "*/" TOOLCHAINS_FOLDER "/cuda-*"))
        return;
    add_run_path(plan, str_format(arena, "%s/lib", path_parent(arena, PLATFORM_POSIX, headers)));
    plan->is_certain = true;
    plan_repair(plan, SEVERITY_NOTE,
                "the program would not find the libcudart.so of `nvccw install`",
                "adding an RPATH");
}

const Rule rule_installed_runtime = {
    {"NW117", "installed-runtime", "a program needs the shared runtime of an installed toolkit",
     "The system does not look for libraries in the folders of `nvccw install`. A program that is\n"
     "linked with -lcudart or -cudart shared gets an RPATH to that toolkit, so that it starts.\n"},
    STAGE_BUILD,
    add_runtime_path,
};
