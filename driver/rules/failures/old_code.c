// Old projects' habits that only a change to the project can mend.
#include "rules/failures/failure.h"

void explain_sample_header(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    StrList words = str_split(arena, str_after(clue.text, "error"), " :'/");
    const char *helper = failure_find(
        words, STRS("helper_cuda*.h", "helper_functions.h", "helper_math.h", "helper_timer.h",
                    "helper_string.h", "helper_image.h", "helper_gl.h", "helper_cusolver.h"));
    const char *older =
        failure_find(words, STRS("cutil.h", "cutil_*.h", "shrUtils.h", "shrQATest.h"));
    if (helper)
        plan_refuse(plan,
                    str_format(arena, "%s belongs to NVIDIA's samples, not to the toolkit", helper),
                    "get NVIDIA's cuda-samples repository, and add its Common folder with -I");
    else if (older)
        plan_refuse(
            plan, str_format(arena, "%s belonged to the samples of CUDA 4 and older", older),
            "port to helper_cuda.h, in the Common folder of NVIDIA's cuda-samples repository");
}

void explain_half_operator(Plan *plan, Clue clue)
{
    Arena *arena = plan->arena;
    // Where they are ambiguous, the two candidates follow, and one must not be the toolkit's.
    StrList lines = clue.sequel;
    bool is_ambiguous = str_contains(clue.text, "more than one");
    const char *clash = is_ambiguous ? NULL : clue.text;
    size_t candidates = 0;
    LIST_EACH (const char *, line, lines) {
        if (is_ambiguous && str_matches(*line, " *function 'operator*(*__half*")) {
            candidates++;
            clash = *line;
        }
    }
    if (!clash || (is_ambiguous && (candidates < 2 || failure_find(lines, STRS("*built-in*")))))
        return;
    const char *type = str_contains(clash, "__half2") ? "HALF2" : "HALF";
    plan_refuse(
        plan,
        str_format(arena, "the project defines %s, and so does cuda_fp16.h in %s",
                   failure_quoted(arena, clash), toolkit_name(arena, &plan->facts->toolkit)),
        str_format(arena,
                   "delete the project's operators, or keep them with -D__CUDA_NO_%s_OPERATORS__",
                   type));
}
