// Build tools often link with g++ or link.exe, where nvccw can add nothing. So the library goes
// into a file that they do link.
#include "rules/cublas/cublas.h"

#include "cmdline/host_flags.h"

static const char *scratch(Plan *plan, const char *output, const char *suffix)
{
    const char *path = str_format(plan->arena, "%s.nvccw-%s", output, suffix);
    strlist_push(plan->arena, &plan->post.scratch, path);
    return path;
}

static void add_nvcc_step(Plan *plan, StrList words, StrList library, const char *output)
{
    Arena *arena = plan->arena;
    StrList step = {0};
    strlist_extend(arena, &step, STRS(plan->facts->toolkit.nvcc, "-Wno-deprecated-gpu-targets"));
    strlist_extend(arena, &step, cublas_toolchain_words(plan));
    strlist_extend(arena, &step, words);
    strlist_extend(arena, &step, library);
    strlist_extend(arena, &step, STRS("-o", output));
    LIST_PUSH(arena, &plan->post.steps, step);
}

// `ld -r`, by way of the host compiler. Run together, the lists of modules would confuse nvlink.
static void merge(Plan *plan, StrList objects, StrList library, const char *output)
{
    StrList words = {0};
    strlist_extend(plan->arena, &words,
                   STRS("-nodlink", "-cudart", "none", "-Xcompiler", "-r,-nostdlib", "-Xlinker",
                        "--unique=__nv_module_id"));
    strlist_extend(plan->arena, &words, objects);
    add_nvcc_step(plan, words, library, output);
}

static const char *objcopy(const Plan *plan)
{
    const char *named = env_get_filled(&plan->env, "OBJCOPY");
    return named ? named : "objcopy";
}

// Makes an object look like one without relocatable code, so that a program can hold several.
static void hide_device_link(Plan *plan, const char *object, const char *output)
{
    static const char *const words[] = {
        "--wildcard",
        "--localize-symbol=__fatbinwrap_*",
        "--localize-symbol=__cudaRegisterLinkedBinary_*",
        "--localize-symbol=__CNPRT_*",
        "--localize-symbol=cudartError*",
        "--localize-symbol=*N5nvccw*",
        "--localize-symbol=nvccw_*",
        "--rename-section=__nv_relfatbin=.nvccw_fatbin",
        "--rename-section=__nv_module_id=.nvccw_module_id",
    };
    StrList step = {0};
    strlist_push(plan->arena, &step, objcopy(plan));
    for (size_t i = 0; i < COUNT_OF(words); i++)
        strlist_push(plan->arena, &step, words[i]);
    strlist_extend(plan->arena, &step, STRS(object, output));
    LIST_PUSH(plan->arena, &plan->post.steps, step);
}

// nvcc knows an object by its suffix alone, and -o may give it any.
static const char *as_input(Plan *plan, const char *output)
{
    if (str_matches_any(output, "*.o *.obj"))
        return output;
    const char *copy = scratch(plan, output, "own.o");
    StrList step = {0};
    strlist_extend(plan->arena, &step, STRS(objcopy(plan), output, copy));
    LIST_PUSH(plan->arena, &plan->post.steps, step);
    return copy;
}

static void complete_object(Plan *plan, const char *output, StrList library)
{
    const char *object = as_input(plan, output);
    const char *linked = scratch(plan, object, "link.o"), *extras = scratch(plan, object, "lib.o"),
               *merged = scratch(plan, object, "all.o");
    bool is_debug = cmdline_has(&plan->line, OPTION_DEVICE_DEBUG);
    add_nvcc_step(plan, is_debug ? STRS("-dlink", "-G", object) : STRS("-dlink", object), library,
                  linked);
    // The final link keeps one section group of each name, hidden or not, so the library's go.
    merge(plan, STRS("-Xlinker", "--force-group-allocation", linked), library, extras);
    merge(plan, STRS(object, extras), (StrList){0}, merged);
    hide_device_link(plan, merged, output);
    strlist_push(plan->arena, &plan->post.outputs, output);
}

static bool discards_output(const Plan *plan)
{
    const Arg *output = cmdline_last(&plan->line, OPTION_OUTPUT_FILE);
    return plan->job.is_dry_run || plan->job.writes_stdout ||
           (output && str_equal(output->value, "/dev/null"));
}

bool cublas_complete_objects(Plan *plan)
{
    if (discards_output(plan))
        return true;
    if (cublas_provider(plan->facts) != PROVIDER_NVCCW || plan->env.platform != PLATFORM_POSIX)
        return false;
    StrList library = cublas_library_words(plan);
    if (host_flags_have(plan->arena, &plan->line, &plan->env,
                        "-flto*")) // the steps need machine code
        cmdline_add(plan->arena, &plan->line, STRS("-Xcompiler", "-fno-lto"));
    CMDLINE_EACH (arg, &plan->line, OPTION_INPUT)
        if (job_language(&plan->line, arg) == LANGUAGE_CUDA)
            complete_object(plan, job_output(plan->arena, &plan->line, arg->value, ".o"), library);
    return true;
}

bool cublas_complete_device_link(Plan *plan, StrList library)
{
    if (discards_output(plan))
        return true;
    if (cublas_provider(plan->facts) != PROVIDER_NVCCW)
        return false;
    bool is_windows = plan->env.platform == PLATFORM_WINDOWS;
    const char *output =
        job_output(plan->arena, &plan->line, "a_dlink", is_windows ? ".obj" : ".o");
    const char *linked = scratch(plan, output, is_windows ? "link.obj" : "link.o");
    cmdline_set(plan->arena, &plan->line, OPTION_OUTPUT_FILE, "-o", linked);
    // link.exe has no -r, but it goes by a file's contents, so a library may be called .obj.
    const char *archive = plan->libraries.items[plan->libraries.count - 1].path;
    if (is_windows)
        add_nvcc_step(plan, STRS("-lib", linked), STRS(archive), output);
    else
        merge(plan, STRS(linked), library, output);
    strlist_push(plan->arena, &plan->post.outputs, output);
    return true;
}
