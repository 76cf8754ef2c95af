// Follows #include and #if as far as that takes no guess. It expands no macro.
#pragma once

#include "toolchain/lexer.h"

typedef struct {
    const char *path, *text;
} SourceFile;

// Finds what `from` includes. A file with no text is passed over.
typedef SourceFile Includer(void *context, const char *from, const char *name, bool is_quoted);

// Ordered so that "and" is the least, and "not" is the negative.
typedef enum { TRUTH_NO = -1, TRUTH_UNKNOWN, TRUTH_YES } Truth;

// What is known of a word.
typedef struct Name {
    const char *text;
    struct Name *next;
    Truth is_macro, value;      // in #ifdef and #if
    bool is_declared;           // by the project, as a macro or a function, in any branch
    struct Function *functions; // those of this name, for the scan
} Name;

typedef struct {
    const char *path;
    Lexer lexer;
} OpenFile;

typedef struct {
    Truth is_taken, was_taken; // this branch, given the outer ones; any earlier branch
    int braces;                // at the start of this branch
} Branch;

enum { PREPROCESSOR_BUCKETS = 1024 };

typedef struct {
    Arena *arena;
    Includer *include;
    void *context;

    // Of the last token.
    const char *path;
    bool is_sure; // that the compiler sees it, and in the same braces

    LIST(OpenFile) files;
    LIST(Branch) branches;
    int braces;
    bool is_lost; // an unknown branch opened or closed a brace
    Name *names[PREPROCESSOR_BUCKETS];
} Preprocessor;

// The file's tokens come next, and then the rest of those opened before.
void preprocessor_open(Preprocessor *preprocessor, SourceFile file);
// The next token that is in no directive and no dead branch.
Token preprocessor_take(Preprocessor *preprocessor);
Name *preprocessor_name(Preprocessor *preprocessor, Token word);
