#include "commands/commands.h"
#include "os/platform.h"
#include "os/system.h"

int main(int argc, char **argv)
{
    static Arena arena; // it is never released, since exiting does that faster
    StrList words = platform_start(&arena, argc, argv);
    Exit exit = commands_dispatch(&arena, system_env(&arena), words);
    if (exit.signal) {
        platform_raise(exit.signal);
        return 128 + exit.signal;
    }
    return (int)exit.status;
}
