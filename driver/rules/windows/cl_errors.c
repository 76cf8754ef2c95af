// Errors of a Windows build that one flag cures. cl.exe translates its words, but not its codes.
#include "cmdline/host_flags.h"
#include "rules/old_api/old_api.h"

static bool is_windows(const Plan *plan)
{
    return plan->env.platform == PLATFORM_WINDOWS;
}

static void add_cl_flag(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const Symptom *symptom = match.symptom;
    const char *cause = symptom_text(plan, symptom->cause, "");
    const char *opposite = str_format(arena, "%s-", symptom->words);
    if (host_flags_have(arena, &plan->line, &plan->env, opposite)) {
        plan_refuse(plan, cause,
                    str_format(arena, "pass %s in place of %s", symptom->words, opposite));
    } else if (!host_flags_have(arena, &plan->line, &plan->env, symptom->words)) {
        cmdline_add(arena, &plan->line, STRS("-Xcompiler", symptom->words));
        plan_repair(plan, SEVERITY_NOTE, cause,
                    str_format(arena, "adding -Xcompiler %s", symptom->words));
    }
}

const Rule rule_msvc_preprocessor = {
    {"NW616", "msvc-preprocessor", "the toolkit's libraries need MSVC's conforming preprocessor",
     "From CUDA 13.2, Thrust, CUB and libcu++ refuse cl.exe's traditional preprocessor, so nvccw\n"
     "compiles a file that includes them with /Zc:preprocessor. The two expand a few macros\n"
     "differently, such as those that forward __VA_ARGS__. To keep the traditional one, define\n"
     "CCCL_IGNORE_MSVC_TRADITIONAL_PREPROCESSOR_WARNING.\n"},
    STAGE_BUILD,
    SYMPTOMS(
        {"#*error*traditional preprocessor is used*", .applies = is_windows, .handle = add_cl_flag,
         .cause =
             "the Thrust, CUB and libcu++ of $TOOLKIT refuse cl.exe's traditional preprocessor",
         .words = "/Zc:preprocessor"}),
};

const Rule rule_big_object = {
    {"NW317", "big-object", "an object file has too many sections",
     "An object holds at most 65,279 sections, and each instance of a template takes one or more.\n"
     "/bigobj raises the limit, and changes no code.\n"},
    STAGE_BUILD,
    SYMPTOMS({"* C1128:*", .applies = is_windows, .handle = add_cl_flag,
              .cause = "the object has more sections than its format allows (C1128)",
              .words = "/bigobj"}),
};

const Rule rule_math_constants = {
    {"NW318", "math-constants", "M_PI and the like are undefined",
     "Microsoft's math.h defines them only if _USE_MATH_DEFINES is defined. nvcc includes that\n"
     "header before a source's first line, so the macro must be on the command. It is defined as\n"
     "empty, as sources define it.\n"},
    STAGE_BUILD,
    SYMPTOMS(
        {"*identifier '@' is undefined*\n*C2065*'@'*\n*C2065: @: *\n*undeclared identifier '@'*",
         "M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_SQRT2 M_SQRT1_2",
         .applies = is_windows, .handle = restore_old_api,
         .cause = "Microsoft's math.h defines @ only on request",
         .remedy = "adding -D_USE_MATH_DEFINES",
         .words = "-D_USE_MATH_DEFINES=", .is_guess = true}),
};

const Rule rule_torch_autograd = {
    {"NW319", "torch-autograd", "cl.exe finds std ambiguous in PyTorch's compiled_autograd.h",
     "PyTorch avoids this fault of nvcc and cl.exe where USE_CUDA is defined, but does not define\n"
     "it for extensions. The repair is a warning because your own code may test that macro too.\n"},
    STAGE_BUILD,
    SYMPTOMS(
        {"*compiled_autograd.h*C2872*std*", .applies = is_windows, .handle = restore_old_api,
         .cause =
             "PyTorch's compiled_autograd.h does not compile on Windows without USE_CUDA (C2872)",
         .remedy = "adding -DUSE_CUDA", .words = "-DUSE_CUDA", .is_warning = true,
         .is_guess = true}),
};
