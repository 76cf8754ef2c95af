#include "rules/windows/studio.h"

#include <inttypes.h>

static void blame_shell(Plan *plan, const Shell *shell)
{
    Arena *arena = plan->arena;
    const char *cause =
        str_format(arena, "nvcc starts its tools through %s, which fails at once", shell->program);
    if (!shell->autorun) {
        plan_refuse(plan, cause, "set ComSpec to %SystemRoot%\\System32\\cmd.exe");
        return;
    }
    plan_refuse(plan, str_format(arena, "%s in its AutoRun command [%s]", cause, shell->autorun),
                str_format(arena, "mend that command, or remove it: reg delete \"%s\" /v AutoRun",
                           shell->autorun_key));
}

static void apply(Plan *plan)
{
    Arena *arena = plan->arena;
    const Silence *silence = &plan->facts->silence;
    const Compiler *compiler = plan->facts->host.msvc.choice;
    if (!silence->is_examined)
        return;
    if (silence->shell.state == SHELL_FAILS) {
        blame_shell(plan, &silence->shell);
    } else if (silence->locked.path) {
        plan_refuse(plan,
                    str_format(arena, "nvcc failed without a word, and %s (%s) is not writable",
                               path_join(arena, PLATFORM_WINDOWS, plan->env.folder,
                                         silence->locked.obstacle),
                               silence->locked.named_by),
                    "build a copy in a folder of your own, or get permission to write there");
    } else if (silence->is_compiler_mute) {
        plan_refuse(plan,
                    str_format(arena, "%s (%s) fails without a word, even on its own",
                               studio_name(arena, compiler), compiler->path),
                    "run it in a developer prompt: a missing DLL or a virus guard is the usual "
                    "cause; then repair it in the Visual Studio Installer");
    } else {
        plan_refuse(plan,
                    str_format(arena,
                               "nvcc ended with status 0x%" PRIX32 " and no message, though its "
                               "folders, the shell and cl.exe all work",
                               (uint32_t)plan->failure.status),
                    "add -v: the last command shown is the one that failed");
    }
}

const Rule rule_silent_failure = {
    {"NW316", "silent-failure", "nvcc failed without a message",
     "MSBuild shows this as a bare MSB3721. nvccw then tries each file and folder that nvcc writes,\n"
     "the shell with its AutoRun command, and cl.exe, and names the one that fails.\n"},
    STAGE_FAILURE,
    apply,
};
