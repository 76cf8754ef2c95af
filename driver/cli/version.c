#include "cli/commands.h"

#include "diag/topics.h"

#define NVCCW_VERSION "0.1.0"

Exit command_version(Call *call, StrList args)
{
    if (args.count)
        return call_fail(call, &topics[TOPIC_USAGE], "`nvccw version` takes no arguments", NULL);
    stream_print(STREAM_OUT, "nvccw " NVCCW_VERSION "\n");
    return exit_success;
}
