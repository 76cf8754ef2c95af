// Build tools often link with g++ or link.exe, where nvccw can add nothing. So the library goes
// into a file that they do link.
#include "rules/cublas/cublas.h"

#include "cmdline/host_flags.h"

#include <string.h>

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

static void add_step(Plan *plan, StrList words)
{
    StrList step = {0};
    strlist_extend(plan->arena, &step, words);
    LIST_PUSH(plan->arena, &plan->post.steps, step);
}

// Makes an object look like one without relocatable code, so that a program can hold several.
static void hide_device_link(Plan *plan, const char *object, const char *output)
{
    add_step(plan,
             STRS(objcopy(plan), "--wildcard", "--localize-symbol=__fatbinwrap_*",
                  "--localize-symbol=__cudaRegisterLinkedBinary_*", "--localize-symbol=__CNPRT_*",
                  "--localize-symbol=cudartError*", "--localize-symbol=*N5nvccw*",
                  "--localize-symbol=nvccw_*", "--rename-section=__nv_relfatbin=.nvccw_fatbin",
                  "--rename-section=__nv_module_id=.nvccw_module_id", object, output));
}

static void complete_object(Plan *plan, const char *object, const char *output, StrList library)
{
    const char *linked = scratch(plan, output, "link.o"), *extras = scratch(plan, output, "lib.o"),
               *merged = scratch(plan, output, "all.o");
    bool is_debug = cmdline_has(&plan->line, OPTION_DEVICE_DEBUG);
    add_nvcc_step(plan, is_debug ? STRS("-dlink", "-G", object) : STRS("-dlink", object), library,
                  linked);
    // The final link keeps one section group of each name, hidden or not, so the library's go.
    merge(plan, STRS("-Xlinker", "--force-group-allocation", linked), library, extras);
    merge(plan, STRS(object, extras), (StrList){0}, merged);
    hide_device_link(plan, merged, output);
    strlist_push(plan->arena, &plan->post.outputs, output);
}

static bool writes_dependencies(const Cmdline *line)
{
    return cmdline_has(line, OPTION_GENERATE_DEPENDENCIES_WITH_COMPILE) ||
           cmdline_has(line, OPTION_GENERATE_NONSYSTEM_DEPENDENCIES_WITH_COMPILE);
}

// nvcc would name both the dependency file and its target after our -o.
static void keep_dependency_names(Plan *plan, const char *output)
{
    Arena *arena = plan->arena;
    Cmdline *line = &plan->line;
    const char *name = path_name(PLATFORM_POSIX, output), *dot = strrchr(name, '.');
    const char *stem = dot ? str_slice(arena, output, (size_t)(dot - output)) : output;
    if (!cmdline_has(line, OPTION_DEPENDENCY_OUTPUT))
        cmdline_add(arena, line, STRS("-MF", str_format(arena, "%s.d", stem)));
    if (!cmdline_has(line, OPTION_DEPENDENCY_TARGET_NAME)) // nvcc puts the -odir before it
        cmdline_add(arena, line,
                    STRS("-MT", cmdline_has(line, OPTION_OUTPUT_FILE) ? output : name));
}

// nvcc's own object does not link. It gets another name, so that make finds no such object after
// nvccw is killed.
static void complete_one_object(Plan *plan, const char *source, StrList library)
{
    const char *output = job_output(plan->arena, &plan->line, source, ".o");
    const char *object = scratch(plan, output, "own.o");
    if (writes_dependencies(&plan->line))
        keep_dependency_names(plan, output);
    cmdline_set(plan->arena, &plan->line, OPTION_OUTPUT_FILE, "-o", object);
    complete_object(plan, object, output, library);
}

// Several sources can have no -o, so their objects get another folder. Dependency files would
// follow them there, and name it.
static void complete_several_objects(Plan *plan, StrList library)
{
    Arena *arena = plan->arena;
    Cmdline *line = &plan->line;
    const char *folder = NULL;
    if (!writes_dependencies(line)) {
        folder = job_output(arena, line, line->first[OPTION_INPUT]->value, ".nvccw");
        strlist_push(arena, &plan->folders, folder);
        cmdline_set(arena, line, OPTION_OUTPUT_DIRECTORY, "-odir", folder);
    }
    CMDLINE_EACH (input, line, OPTION_INPUT) {
        const char *output = job_output(arena, line, input->value, ".o"), *object = output;
        if (folder) {
            object = path_join(arena, PLATFORM_POSIX, folder, path_name(PLATFORM_POSIX, output));
            strlist_push(arena, &plan->post.scratch, object);
        }
        if (job_language(line, input) == LANGUAGE_CUDA)
            complete_object(plan, object, output, library);
        else if (folder && job_language(line, input) == LANGUAGE_HOST)
            add_step(plan, STRS(objcopy(plan), object, output));
    }
    if (folder)
        strlist_push(arena, &plan->post.scratch, folder);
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
    // The steps need machine code.
    if (host_flags_have(plan->arena, &plan->line, &plan->env, "-flto*"))
        cmdline_add(plan->arena, &plan->line, STRS("-Xcompiler", "-fno-lto"));
    const Arg *first = plan->line.first[OPTION_INPUT];
    if (first->next)
        complete_several_objects(plan, library);
    else
        complete_one_object(plan, first->value, library);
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
