// Objects that were compiled in a way that the link cannot use.
#include "cmdline/host_flags.h"
#include "rules/rule.h"

// The last argument that gives the host compiler or linker such a flag, or NULL.
static const Arg *passed_flag(const Plan *plan, const char *patterns)
{
    const HostFlag *flag =
        host_flags_find(host_flags_with_linker(plan->arena, &plan->line), patterns);
    return flag ? flag->arg : NULL;
}

static void explain_separate_compilation(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    if (plan->job.is_relocatable)
        return;
    const char *name = message_quoted(arena, match.text);
    const char *cause =
        str_contains(match.text, "Unresolved")
            ? str_format(arena, "device code calls %s, which this file does not define", name)
            : "device code launches a kernel or calls the runtime";
    Diagnostic *error = plan_refuse(
        plan, str_format(arena, "%s; that needs a device link", cause),
        "compile each CUDA source with -rdc=true, and link with nvcc or add an nvcc -dlink step");
    strlist_push(arena, &error->details, "in CMake, set CUDA_SEPARABLE_COMPILATION on the target");
}

const Rule rule_separate_compilation = {
    {"NW630", "separate-compilation", "device code calls outside its own file",
     "By default the device code of each file must be whole. Calls to another file, and\n"
     "launches from a kernel, need relocatable code and a device link. nvccw cannot add that\n"
     "by itself, since the other files and the link must change too. A small function can\n"
     "instead be defined inline, in a header.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"ptxas*Unresolved extern function*\n"
              "*): error*requires separate compilation mode*",
              .handle = explain_separate_compilation}),
};

static void explain_device_symbol(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const char *name = message_quoted(arena, match.text);
    const Arg *runtime = cmdline_last(&plan->line, OPTION_CUDADEVRT);
    bool has_objects = false;
    LIST_EACH (const Arg, arg, plan->line.args)
        has_objects |=
            arg->option == OPTION_LIBRARY ||
            (arg->option == OPTION_INPUT && job_language(&plan->line, arg) != LANGUAGE_CUDA);

    if (str_matches_any(name, "__cudaCDP* cudaLaunchDevice* cudaGetParameterBuffer*"))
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

const Rule rule_device_symbol = {
    {"NW631", "device-symbol", "the device link lacks a definition",
     "The device linker sees only code that was compiled with -rdc=true or -dc, for the\n"
     "architecture being linked, in objects and static libraries. It ignores shared\n"
     "ones.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"nvlink*Undefined reference to*", .handle = explain_device_symbol}),
};

static void explain_device_link(Plan *plan, Match match)
{
    (void)match;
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

const Rule rule_device_link = {
    {"NW632", "device-link", "relocatable device code was linked without a device link",
     "Objects from -rdc=true refer to __cudaRegisterLinkedBinary, which the device link\n"
     "defines. nvcc runs that step when it links. For any other linker, run nvcc -dlink on\n"
     "the objects first, and link its result with them (CMake: CUDA_RESOLVE_DEVICE_SYMBOLS).\n"},
    STAGE_ADVICE,
    SYMPTOMS({"*undefined *__cudaRegisterLinkedBinary*\n"
              "* LNK20*__cudaRegisterLinkedBinary*",
              .handle = explain_device_link}),
};

// The object or archive that the linker names, unless nvcc made it just now. Otherwise NULL.
static const char *prebuilt_object(const Plan *plan, const char *line)
{
    StrList words = str_split(plan->arena, line, " :");
    const char *member = strlist_find(words, "*.a(*)");
    CMDLINE_EACH (arg, &plan->line, OPTION_INPUT)
        if (strlist_contains(words, arg->value))
            return arg->value;
    return member;
}

static void explain_position_dependent(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const char *object = prebuilt_object(plan, match.text);
    const Arg *no_pic = passed_flag(plan, "-fno-pi* -fno-PI*");
    plan_refuse(
        plan,
        str_format(arena, "%s is not position-independent, as this link needs",
                   object ? object : "an object"),
        no_pic && !object
            ? str_format(arena, "use -Xcompiler -fPIC in place of %s", arg_text(arena, no_pic))
            : "compile it again with -Xcompiler -fPIC, and any -dlink step too (CMake: "
              "POSITION_INDEPENDENT_CODE)");
}

const Rule rule_no_pic = {
    {"NW633", "no-pic", "an object was compiled without -fPIC",
     "All code in a shared library must be position-independent, that of static libraries\n"
     "included. nvcc has no flag of its own for it. The shared-pic rule adds the host\n"
     "compiler's when the sources are in the command that links.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"*recompile with -fPIC*\n"
              "*recompile with -fPIE*",
              .handle = explain_position_dependent}),
};

static void add_pic(Plan *plan, Match match)
{
    const Job *job = &plan->job;
    if (job->phase != PHASE_LINK || !(job->has_cuda_source || job->has_host_source) ||
        passed_flag(plan, "-fPIC -fpic -fno-pi* -fno-PI*") || prebuilt_object(plan, match.text))
        return;
    cmdline_add(plan->arena, &plan->line, STRS("-Xcompiler", "-fPIC"));
    plan_repair(plan, SEVERITY_NOTE, "a shared library needs position-independent code",
                "adding -Xcompiler -fPIC");
}

const Rule rule_shared_pic = {
    {"NW651", "shared-pic", "sources for a shared library were compiled without -fPIC",
     "nvcc -shared does not imply -fPIC. When the linker asks for it, and the code in\n"
     "question is compiled by this same command, nvccw runs it again with -Xcompiler -fPIC.\n"},
    STAGE_BUILD,
    SYMPTOMS({"*recompile with -fPIC*", .handle = add_pic}),
};

static void explain_host_lto(Plan *plan, Match match)
{
    (void)match;
    Arena *arena = plan->arena;
    const Arg *flag = passed_flag(plan, "-flto*");
    plan_refuse(plan,
                str_format(arena, "CUDA objects cannot be merged by the host compiler's LTO: %s",
                           flag ? arg_text(arena, flag) : "they were compiled with -flto"),
                "compile CUDA sources without -flto, or add -Xcompiler -fno-lto after it; device "
                "code has -dlto");
}

const Rule rule_host_lto = {
    {"NW634", "host-lto", "CUDA objects were compiled with -flto",
     "Each CUDA object holds its device code under one local name, fatbinData. The host\n"
     "compiler's link-time optimisation merges the objects, and the names clash.\n"
     "Distributions' packaging flags and CMake's INTERPROCEDURAL_OPTIMIZATION are the usual\n"
     "sources of -flto.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"*symbol 'fatbinData' is already defined*", .handle = explain_host_lto}),
};

static void explain_cxx_runtime(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const Arg *ccbin = cmdline_last(&plan->line, OPTION_COMPILER_BINDIR);
    const char *linker = ccbin ? path_name(plan->env.platform, ccbin->value) : "";
    bool is_c_driver = str_matches_any(linker, "*cc* *clang*") && !str_contains(linker, "++") &&
                       !passed_flag(plan, "-nostdlib* -nodefaultlibs");
    Diagnostic *error = plan_refuse(
        plan,
        is_c_driver ? str_format(arena, "%s is a C compiler, and links no C++ runtime",
                                 arg_text(arena, ccbin))
                    : "this link has no C++ runtime",
        is_c_driver ? "give -ccbin the g++ or clang++ beside it, or add -lstdc++" : "add -lstdc++");
    if (str_contains(match.text, "__cxa_guard"))
        strlist_push(arena, &error->details,
                     "even C-like CUDA code needs it, for the statics in each kernel launch");
}

const Rule rule_cxx_runtime = {
    {"NW635", "cxx-runtime", "the link has no C++ runtime",
     "CUDA sources are C++, and today's toolkits guard a static in each launch with\n"
     "__cxa_guard_acquire. Old projects that link with gcc lack it. Where the link cannot\n"
     "change, -Xcompiler -fno-threadsafe-statics removes the need, but it also takes the\n"
     "guard from the project's own statics, so nvccw does not add it.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"*undefined reference to '__cxa_guard_*\n"
              "*undefined symbol: __cxa_guard_*\n"
              "*undefined reference to '__gxx_personality_v0*\n"
              "*undefined symbol: __gxx_personality_v0*\n"
              "*undefined reference to 'operator new(unsigned long)'*\n"
              "*undefined reference to 'std::ios_base::Init::Init()*\n"
              "*undefined reference to 'std::cout'*",
              .handle = explain_cxx_runtime}),
};

#define TEMPLATE_FLAG "-static-global-template-stub=false"

static void share_template_kernels(Plan *plan, Match match)
{
    const char *cause = "CUDA 13 keeps a template kernel to the file that instantiates it";
    if (!facts_release(plan->facts, RELEASE_HIDES_TEMPLATE_KERNELS) ||
        cmdline_has(&plan->line, OPTION_STATIC_GLOBAL_TEMPLATE_STUB))
        return;
    if (plan->job.has_cuda_source && plan_guess(plan, match.message)) {
        cmdline_add(plan->arena, &plan->line, STRS(TEMPLATE_FLAG));
        plan_repair(plan, SEVERITY_NOTE, cause, "adding " TEMPLATE_FLAG);
    } else {
        plan_refuse(
            plan, cause,
            "if the hidden symbol is a kernel that some file instantiates, compile every CUDA source with " TEMPLATE_FLAG
            ", and for a shared library with -device-entity-has-hidden-visibility=false too");
    }
}

const Rule rule_template_kernel = {
    {"NW636", "template-kernel", "a template kernel is launched from another file",
     "From CUDA 13, the host stub of a template kernel is static, unless there is relocatable code. A\n"
     "file that only declares the kernel then fails to link. If this command compiles the sources,\n"
     "nvccw adds the flag that gives the old behaviour.\n"},
    STAGE_BUILD,
    SYMPTOMS({"*hidden symbol '_Z*I*Ev*' isn't defined*\n*undefined hidden symbol: void *<*",
              .handle = share_template_kernels}),
    .serves_host = true,
};
