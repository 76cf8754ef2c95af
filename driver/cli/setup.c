#include "cli/commands.h"

#include "diag/topics.h"

Exit command_setup(Call *call, StrList args)
{
    (void)args;
    return call_fail(call, &topics[TOPIC_USAGE], "this release has no `nvccw setup`", NULL);
}
