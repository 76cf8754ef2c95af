// The cmd.exe through which nvcc starts its tools. It runs the user's AutoRun command first.
#pragma once

typedef enum {
    SHELL_UNASKED,
    SHELL_HERE, // its commands run in our working folder
    SHELL_AWAY,
    SHELL_FAILS,
} ShellState;

typedef struct {
    ShellState state;
    const char *program;
    const char *autorun, *autorun_key; // NULL if there is none
} Shell;
