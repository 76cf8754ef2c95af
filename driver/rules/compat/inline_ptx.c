#include "rules/rule.h"

static void apply(Plan *plan)
{
    LIST_EACH (const char *, line, plan->failure.lines) {
        if (!str_matches(*line, "*Instruction '*' without '.sync'*"))
            continue;
        const char *name = str_until(plan->arena, str_after(*line, "Instruction '"), "'");
        plan_refuse(plan,
                    str_format(plan->arena,
                               "the code has a PTX %s without .sync, which sm_70 and later lack, "
                               "and no header can replace inline PTX",
                               name),
                    str_format(plan->arena,
                               "write %s.sync with the mask of threads as a last operand, or "
                               "update the library (often an old CUB) that holds it",
                               name));
        return;
    }
}

const Rule rule_inline_ptx = {
    {"NW507", "inline-ptx", "inline PTX uses shfl or vote without .sync",
     "These instructions need .sync and a mask from sm_70 on. If all 32 threads take part:\n"
     "    shfl.down.b32 %0, %1, %2, 31;\n"
     "becomes\n"
     "    shfl.sync.down.b32 %0, %1, %2, 31, 0xffffffff;\n"},
    STAGE_FAILURE,
    apply,
};
