// Objects that were compiled in a way that the link cannot use.
#include "rules/failures/failure.h"

static bool is_relocatable(const Plan *plan)
{
    const Arg *rdc = cmdline_last(&plan->line, OPTION_RELOCATABLE_DEVICE_CODE);
    return cmdline_has(&plan->line, OPTION_DEVICE_C) || (rdc && str_equal(rdc->value, "true"));
}

void explain_separate_compilation(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    if (is_relocatable(plan))
        return;
    const char *name = failure_quoted(arena, clue.text);
    const char *cause =
        str_contains(clue.text, "Unresolved")
            ? str_format(arena, "device code calls %s, which this file does not define", name)
            : "device code launches a kernel or calls the runtime";
    Diagnostic *error = plan_refuse(
        plan, str_format(arena, "%s; that needs a device link", cause),
        "compile each CUDA source with -rdc=true, and link with nvcc or add an nvcc -dlink step");
    strlist_push(arena, &error->details, "in CMake, set CUDA_SEPARABLE_COMPILATION on the target");
}

void explain_device_symbol(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    const char *name = failure_quoted(arena, clue.text);
    const Arg *runtime = cmdline_last(&plan->line, OPTION_CUDADEVRT);
    bool has_objects = false;
    LIST_EACH (const Arg, arg, plan->line.args)
        has_objects |= arg->option == OPTION_LIBRARY ||
                       (arg->kind == ARG_INPUT && failure_language(plan, arg) != LANGUAGE_CUDA);

    if (failure_fits(name, STRS("__cudaCDP*", "cudaLaunchDevice*", "cudaGetParameterBuffer*")))
        plan_refuse(plan, "device code launches a kernel, and the device runtime was not linked",
                    runtime ? str_format(arena, "remove %s", arg_text(arena, runtime))
                            : "add -lcudadevrt to the device link");
    else if (plan->job.phase == PHASE_COMPILE)
        plan_refuse(plan, str_format(arena, "device code calls %s, which is in another file", name),
                    "compile both files with -dc, and link them with nvcc (CMake: "
                    "CUDA_SEPARABLE_COMPILATION)");
    else if (has_objects) // among sources alone, it is simply not defined
        plan_refuse(
            plan,
            str_format(arena, "no input of the device link has relocatable code for %s", name),
            "compile the file that defines it with -rdc=true for the same -arch, and link "
            "it as an object or static library");
}

void explain_device_link(Plan *plan, Clue clue)
{
    (void)clue;
    const Arg *flag = cmdline_last(&plan->line, OPTION_NO_DEVICE_LINK);
    const char *cause =
        "an object compiled with -rdc=true or -dc has not been through a device link";
    plan_refuse(plan, cause,
                flag
                    ? str_format(plan->arena, "remove %s, or add the object that nvcc -dlink makes",
                                 arg_text(plan->arena, flag))
                    : "link it with the -arch that compiled it, or add the object that nvcc "
                      "-dlink makes of it");
}

// The object or archive that the linker names, unless nvcc made it just now. Otherwise NULL.
static const char *prebuilt_culprit(const Plan *plan, const char *line)
{
    StrList words = str_split(plan->arena, line, " :");
    const char *member = failure_find(words, STRS("*.a(*)"));
    LIST_EACH (const Arg, arg, plan->line.args)
        if (arg->kind == ARG_INPUT && strlist_contains(words, arg->value))
            return arg->value;
    return member;
}

void explain_position_dependent(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    const char *culprit = prebuilt_culprit(plan, clue.text);
    const Arg *denial = failure_passing(plan, STRS("-fno-pi*", "-fno-PI*"));
    plan_refuse(
        plan,
        str_format(arena, "%s is not position-independent, as this link needs",
                   culprit ? culprit : "an object"),
        denial && !culprit
            ? str_format(arena, "use -Xcompiler -fPIC in place of %s", arg_text(arena, denial))
            : "compile it again with -Xcompiler -fPIC, and any -dlink step too (CMake: "
              "POSITION_INDEPENDENT_CODE)");
}

static void apply(Plan *plan)
{
    const Job *job = &plan->job;
    if (job->phase != PHASE_LINK || !(job->has_cuda_source || job->has_host_source) ||
        plan->env.platform != PLATFORM_POSIX ||
        failure_passing(plan, STRS("-fPIC", "-fpic", "-fno-pi*", "-fno-PI*")))
        return;
    plan_await(plan, "*warning: relocation * in read-only section*"); // it comes first
    const char *line = plan_await(plan, "*recompile with -fPIC*");
    if (!line || prebuilt_culprit(plan, line))
        return;
    cmdline_add(plan->arena, &plan->line, STRS("-Xcompiler", "-fPIC"));
    plan_repair(plan, SEVERITY_NOTE, "a shared library needs position-independent code",
                "adding -Xcompiler -fPIC");
}

const Rule rule_shared_pic = {
    {"NW651", "shared-pic", "sources for a shared library are compiled with -fPIC",
     "nvcc -shared does not imply -fPIC. When the linker asks for it, and the code in\n"
     "question is compiled by this same command, nvccw runs it again with -Xcompiler -fPIC.\n"},
    STAGE_BUILD,
    apply,
};

void explain_host_lto(Plan *plan, Clue clue)
{
    (void)clue;
    Arena *arena = plan->arena;
    const Arg *flag = failure_passing(plan, STRS("-flto*"));
    plan_refuse(plan,
                str_format(arena, "CUDA objects cannot be merged by the host compiler's LTO: %s",
                           flag ? arg_text(arena, flag) : "they were compiled with -flto"),
                "compile CUDA sources without -flto, or add -Xcompiler -fno-lto after it; device "
                "code has -dlto");
}

void explain_cxx_runtime(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    const Arg *ccbin = cmdline_last(&plan->line, OPTION_COMPILER_BINDIR);
    const char *linker = ccbin ? path_name(plan->env.platform, ccbin->value) : "";
    bool is_c_driver = failure_fits(linker, STRS("*cc*", "*clang*")) &&
                       !str_contains(linker, "++") &&
                       !failure_passing(plan, STRS("-nostdlib*", "-nodefaultlibs"));
    Diagnostic *error = plan_refuse(
        plan,
        is_c_driver ? str_format(arena, "%s is a C compiler, and links no C++ runtime",
                                 arg_text(arena, ccbin))
                    : "this link has no C++ runtime",
        is_c_driver ? "give -ccbin the g++ or clang++ beside it, or add -lstdc++" : "add -lstdc++");
    if (str_contains(clue.text, "__cxa_guard"))
        strlist_push(arena, &error->details,
                     "even C-like CUDA code needs it, for the statics in each kernel launch");
}
