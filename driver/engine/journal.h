// The messages of a whole build. Under `nvccw run`, each call keeps its own in a file of the run's
// folder, so any number can write at once.
#pragma once

#include "engine/invocation.h"
#include "rules/plan.h"

// One message of one call. A text that it did not have is "".
typedef struct {
    Severity severity;
    const char *code, *name, *cause, *change, *fix;
    StrList subjects;
} JournalEntry;

typedef LIST(JournalEntry) Journal;

// The command's sources, or else its output. None for a build system's own tests.
StrList journal_subjects(const Plan *plan);
// Keeps all that the call has said. False if it is part of no run, or cannot write there.
bool journal_write(Invocation *invocation);
// Under `nvccw run`, keeps the `explain --try` line for a failed command that got no advice.
void journal_unknown_failure(Invocation *invocation, StrList argv);
// Whether no other call of the build has had this message. It must follow journal_write.
bool journal_is_first(const Invocation *invocation, const Diagnostic *diagnostic);
Journal journal_read(Arena *arena, Platform platform, const char *folder);
// Copies the messages of a run to the one that it is part of. False if that fails.
bool journal_forward(Arena *arena, Platform platform, const char *from, const char *to);
