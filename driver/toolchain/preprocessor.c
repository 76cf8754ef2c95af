#include "toolchain/preprocessor.h"

#include <ctype.h>
#include <string.h>
#include <xxhash.h>

enum { MOST_OPERANDS = 6 };

// A directive's first tokens. Those that it lacks are empty.
typedef struct {
    Token keyword, operands[MOST_OPERANDS];
    size_t count;
} Directive;

Name *preprocessor_name(Preprocessor *preprocessor, Token word)
{
    Name **bucket =
        &preprocessor->names[XXH3_64bits(word.text, word.length) % PREPROCESSOR_BUCKETS];
    for (Name *name = *bucket; name; name = name->next)
        if (token_is(word, name->text))
            return name;
    Name name = {str_slice(preprocessor->arena, word.text, word.length), .next = *bucket};
    return *bucket = arena_copy(preprocessor->arena, &name, sizeof name);
}

void preprocessor_open(Preprocessor *preprocessor, SourceFile file)
{
    if (file.text)
        LIST_PUSH(preprocessor->arena, &preprocessor->files,
                  (OpenFile){file.path, lexer_open(file.text)});
}

// Reads the rest of the line after a #.
static Directive read_directive(Lexer *lexer)
{
    Token none = {.text = ""};
    Directive directive = {.keyword = lexer->next.starts_line ? none : lexer_take(lexer)};
    for (; directive.count < MOST_OPERANDS && !lexer->next.starts_line; directive.count++)
        directive.operands[directive.count] = lexer_take(lexer);
    for (size_t i = directive.count; i < MOST_OPERANDS; i++)
        directive.operands[i] = none;
    while (!lexer->next.starts_line)
        lexer_take(lexer);
    return directive;
}

static Truth both(Truth a, Truth b)
{
    return a < b ? a : b;
}

// Whether the compiler takes the outermost `depth` of the open branches.
static Truth is_taken(const Preprocessor *preprocessor, size_t depth)
{
    return depth ? preprocessor->branches.items[depth - 1].is_taken : TRUTH_YES;
}

static Truth value_of(Preprocessor *preprocessor, Token token)
{
    if (token.length == 1 && isdigit((unsigned char)*token.text))
        return *token.text == '0' ? TRUTH_NO : TRUTH_YES;
    return preprocessor_name(preprocessor, token)->value;
}

// Knows 0, X, defined X and defined(X), each with or without a !.
static Truth evaluate(Preprocessor *preprocessor, const Directive *directive)
{
    bool is_negated = token_is(directive->operands[0], "!");
    const Token *rest = directive->operands + is_negated;
    size_t count = directive->count - is_negated;
    Truth truth = TRUTH_UNKNOWN;
    if (token_is_any(directive->keyword, STRS("ifdef", "ifndef", "elifdef", "elifndef"))) {
        truth = preprocessor_name(preprocessor, rest[0])->is_macro;
        is_negated = token_is_any(directive->keyword, STRS("ifndef", "elifndef"));
    } else if (count == 1) {
        truth = value_of(preprocessor, rest[0]);
    } else if (token_is(rest[0], "defined") && count == (token_is(rest[1], "(") ? 4 : 2)) {
        truth = preprocessor_name(preprocessor, rest[count / 2])->is_macro;
    }
    return is_negated ? -truth : truth;
}

// #ifndef X, then #define X and no more. A file is read once, so this is its first time.
static bool is_guard(Preprocessor *preprocessor, const Directive *directive, Lexer rest)
{
    if (!token_is(directive->keyword, "ifndef") || !token_is(lexer_take(&rest), "#"))
        return false;
    Directive next = read_directive(&rest);
    const Name *name = preprocessor_name(preprocessor, directive->operands[0]);
    return !name->is_declared && token_is(next.keyword, "define") && next.count == 1 &&
           token_is(next.operands[0], name->text);
}

// Ends the innermost branch, and starts the next one of the same #if.
static void switch_branch(Preprocessor *preprocessor, Truth condition)
{
    size_t depth = preprocessor->branches.count;
    if (!depth)
        return;
    Branch *branch = &preprocessor->branches.items[depth - 1];
    if (branch->is_taken == TRUTH_UNKNOWN && branch->braces != preprocessor->braces) {
        preprocessor->is_lost = true;
        branch->was_taken = TRUTH_YES; // or its sibling would open the same brace again
    }
    branch->is_taken = both(is_taken(preprocessor, depth - 1), both(-branch->was_taken, condition));
    branch->was_taken = -both(-branch->was_taken, -condition);
    branch->braces = preprocessor->braces;
}

static void define(Preprocessor *preprocessor, const Directive *directive, Truth is_live)
{
    bool is_known = is_live == TRUTH_YES && token_is(directive->keyword, "define");
    Name *name = preprocessor_name(preprocessor, directive->operands[0]);
    Token body = directive->operands[1];
    name->is_declared = true;
    name->is_macro = is_known ? TRUTH_YES : TRUTH_UNKNOWN;
    name->value = is_known && directive->count == 2 && body.length == 1
                      ? value_of(preprocessor, body)
                      : TRUTH_UNKNOWN;
}

static void include(Preprocessor *preprocessor, const char *from, Token operand)
{
    bool is_quoted = *operand.text == '"';
    if (!is_quoted && *operand.text != '<')
        return;
    const char *name = str_until(preprocessor->arena, operand.text + 1, "\">\n");
    preprocessor_open(preprocessor,
                      preprocessor->include(preprocessor->context, from, name, is_quoted));
}

static void obey(Preprocessor *preprocessor, OpenFile *file)
{
    Directive directive = read_directive(&file->lexer);
    Token keyword = directive.keyword;
    Truth is_live = is_taken(preprocessor, preprocessor->branches.count);
    if (token_is_any(keyword, STRS("if", "ifdef", "ifndef"))) {
        LIST_PUSH(preprocessor->arena, &preprocessor->branches, (Branch){TRUTH_NO, TRUTH_NO, 0});
        switch_branch(preprocessor, is_guard(preprocessor, &directive, file->lexer)
                                        ? TRUTH_YES
                                        : evaluate(preprocessor, &directive));
    } else if (token_is_any(keyword, STRS("elif", "elifdef", "elifndef"))) {
        switch_branch(preprocessor, evaluate(preprocessor, &directive));
    } else if (token_is(keyword, "else")) {
        switch_branch(preprocessor, TRUTH_YES);
    } else if (token_is(keyword, "endif") && preprocessor->branches.count) {
        switch_branch(preprocessor, TRUTH_NO);
        preprocessor->branches.count--;
    } else if (is_live != TRUTH_NO && token_is_any(keyword, STRS("define", "undef"))) {
        define(preprocessor, &directive, is_live);
    } else if (is_live != TRUTH_NO && token_is(keyword, "include")) {
        include(preprocessor, file->path, directive.operands[0]);
    }
}

Token preprocessor_take(Preprocessor *preprocessor)
{
    while (preprocessor->files.count) {
        OpenFile *file = &preprocessor->files.items[preprocessor->files.count - 1];
        Token token = lexer_take(&file->lexer);
        Truth is_live = is_taken(preprocessor, preprocessor->branches.count);
        if (token.kind == TOKEN_END) {
            preprocessor->files.count--;
        } else if (token.starts_line && *token.text == '#') {
            obey(preprocessor, file);
        } else if (is_live != TRUTH_NO) {
            preprocessor->braces += (*token.text == '{') - (*token.text == '}');
            preprocessor->path = file->path;
            preprocessor->is_sure = is_live == TRUTH_YES && !preprocessor->is_lost;
            return token;
        }
    }
    return (Token){TOKEN_END, .text = ""};
}
