// Follows #include and #if as far as that takes no guess. It expands no macro in the code.
#pragma once

#include "facts/scan/lexer.h"

typedef struct {
    const char *path, *text;
} SourceFile;

// Finds what `from` includes. A file with no text is skipped.
typedef SourceFile Includer(void *context, const char *from, const char *name, bool is_quoted);

// Ordered so that "and" is the least, and "not" is the negative.
typedef enum { TRUTH_NO = -1, TRUTH_UNKNOWN, TRUTH_YES } Truth;

// Of an expression in an #if.
typedef struct {
    bool is_known;
    long number;
} Value;

// What is known of an identifier.
typedef struct Name {
    const char *text;
    struct Name *children[4]; // in a trie of the names' hashes
    Truth is_macro;
    Value value;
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

typedef struct {
    Arena *arena;
    Includer *include; // NULL skips every #include
    void *context;
    // A name that has not been defined is then no macro, and the words of an #error are tokens.
    // Otherwise a header that was skipped may have defined it.
    bool knows_all_macros;
    StrList definitions; // each is NAME or NAME=value, as after -D; there may be thousands

    // Of the last token.
    const char *path;
    bool is_sure; // that the compiler sees it, and in the same braces

    LIST(OpenFile) files;
    LIST(Branch) branches;
    int braces;
    bool is_lost; // an unknown branch opened or closed a brace
    Name *names;
} Preprocessor;

// Makes `definitions` known by name. The first directive that needs them does this too.
void preprocessor_read_definitions(Preprocessor *preprocessor);
// The file's tokens come next, and then the rest of those opened before.
void preprocessor_open(Preprocessor *preprocessor, SourceFile file);
// The next token that is in no directive and no dead branch.
Token preprocessor_take(Preprocessor *preprocessor);
Name *preprocessor_name(Preprocessor *preprocessor, Token word);
