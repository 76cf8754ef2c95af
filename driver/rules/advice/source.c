// Faults in the source that only a change to the project can fix.
#include "rules/rule.h"

static void explain_sample_header(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    StrList words = str_split(arena, str_after(match.text, ": "), " :'/\\");
    const char *helper = strlist_find(words, "helper_cuda*.h helper_functions.h helper_math.h "
                                             "helper_timer.h helper_string.h helper_image.h "
                                             "helper_gl.h helper_cusolver.h");
    const char *older = strlist_find(words, "cutil.h cutil_*.h shrUtils.h shrQATest.h");
    if (helper)
        plan_refuse(plan,
                    str_format(arena, "%s belongs to NVIDIA's samples, not to the toolkit", helper),
                    "get NVIDIA's cuda-samples repository, and add its Common folder with -I");
    else if (older)
        plan_refuse(
            plan, str_format(arena, "%s belonged to the samples of CUDA 4 and older", older),
            "port to helper_cuda.h, in the Common folder of NVIDIA's cuda-samples repository");
}

const Rule rule_sample_header = {
    {"NW645", "sample-header", "a header of NVIDIA's samples is missing",
     "helper_cuda.h and the like were never part of the toolkit. They were in its samples\n"
     "folder up to CUDA 11.5, and are now in the cuda-samples repository. Their licence lets\n"
     "a project keep copies. cutil.h, which came before them, was dropped in CUDA 5.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"*: *fatal error*No such file*\n"
              "*: * C1083:*\n"
              "*fatal error: '*' file not found",
              .handle = explain_sample_header}),
};

// An ambiguous operator is followed by its candidates. Returns one, if two are for __half.
static const char *ambiguous_operator(Arena *arena, const char *notes)
{
    StrList lines = str_split(arena, notes, "\n"), candidates = {0};
    LIST_EACH (const char *, line, lines)
        if (str_matches(*line, " *function 'operator*(*__half*"))
            strlist_push(arena, &candidates, *line);
    return candidates.count > 1 && !str_contains(notes, "built-in") ? candidates.items[1] : NULL;
}

static void explain_half_operator(Plan *plan, Match match)
{
    Arena *arena = plan->arena;
    const char *clash = str_contains(match.text, "more than one")
                            ? ambiguous_operator(arena, match.message->notes)
                            : match.text;
    if (!clash)
        return;
    const char *type = str_contains(clash, "__half2") ? "HALF2" : "HALF";
    plan_refuse(
        plan,
        str_format(arena, "the project defines %s, and so does cuda_fp16.h in %s",
                   message_quoted(arena, clash), plan_toolkit(plan)),
        str_format(arena,
                   "delete the project's operators, or keep them with -D__CUDA_NO_%s_OPERATORS__",
                   type));
}

const Rule rule_half_operators = {
    {"NW646", "half-operators", "the project's operators for __half clash with the toolkit's",
     "Early toolkits had no arithmetic operators for __half and __half2, so projects wrote\n"
     "their own. __CUDA_NO_HALF_OPERATORS__ and __CUDA_NO_HALF2_OPERATORS__ take all of the\n"
     "toolkit's away, which other code may be using, so nvccw does not define them for you.\n"},
    STAGE_ADVICE,
    SYMPTOMS({"*: error: function 'operator*(*__half*' has already been defined*\n"
              "*: error: more than one operator*",
              .handle = explain_half_operator}),
};

const Rule rule_memory_type = {
    {"NW647", "memory-type", "the code reads cudaPointerAttributes::memoryType",
     "Its successor, type, also tells managed and unregistered memory apart, where the old call\n"
     "returned an error for the latter. So nvccw does not rename it for you.\n"},
    STAGE_ADVICE,
    SYMPTOMS(
        {"*cudaPointerAttributes*'@'*\n"
         "*'@'*cudaPointerAttributes'*",
         "memoryType isManaged",
         .cause = "CUDA 11 removed memoryType and isManaged from cudaPointerAttributes",
         .remedy =
             "read .type, which can also be cudaMemoryTypeManaged or cudaMemoryTypeUnregistered"}),
};

const Rule rule_inline_ptx = {
    {"NW507", "inline-ptx", "inline PTX uses shfl or vote without .sync",
     "These instructions need .sync and a mask from sm_70 on. If all 32 threads take part:\n"
     "    shfl.down.b32 %0, %1, %2, 31;\n"
     "becomes\n"
     "    shfl.sync.down.b32 %0, %1, %2, 31, 0xffffffff;\n"},
    STAGE_ADVICE,
    SYMPTOMS(
        {"*Instruction '@' without '.sync'*", "shfl vote",
         .cause = "the code has a PTX @ without .sync, which sm_70 and later lack, and no header "
                  "can replace inline PTX",
         .remedy = "write shfl.sync or vote.sync with the mask of threads as a last operand, or "
                   "update the library (often an old CUB) that holds it"}),
};
