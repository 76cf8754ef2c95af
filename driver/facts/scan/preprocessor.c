#include "facts/scan/preprocessor.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { DEEPEST_EXPRESSION = 64 };

static const Value unknown = {0};

static Value known(long number)
{
    return (Value){true, number};
}

static Truth truth_of(Value value)
{
    return !value.is_known ? TRUTH_UNKNOWN : value.number ? TRUTH_YES : TRUTH_NO;
}

static Value value_of_truth(Truth truth)
{
    return truth == TRUTH_UNKNOWN ? unknown : known(truth == TRUTH_YES);
}

static Truth both(Truth a, Truth b)
{
    return a < b ? a : b;
}

static Truth either(Truth a, Truth b)
{
    return a > b ? a : b;
}

Name *preprocessor_name(Preprocessor *preprocessor, Token word)
{
    Name **slot = &preprocessor->names;
    for (uint64_t hash = XXH3_64bits(word.text, word.length); *slot; hash <<= 2) {
        if (token_is(word, (*slot)->text))
            return *slot;
        slot = &(*slot)->children[hash >> 62];
    }
    Name name = {str_slice(preprocessor->arena, word.text, word.length)};
    if (preprocessor->knows_all_macros) {
        name.is_macro = TRUTH_NO;
        name.value = known(0);
    }
    return *slot = arena_copy(preprocessor->arena, &name, sizeof name);
}

// A directive's next token; an empty one at its end.
static Token take_operand(Lexer *lexer)
{
    return lexer->next.starts_line ? (Token){.text = ""} : lexer_take(lexer);
}

static Value value_of(Preprocessor *preprocessor, Token token)
{
    if (isdigit((unsigned char)*token.text))
        return known(strtol(token.text, NULL, 0));
    return token.kind == TOKEN_WORD ? preprocessor_name(preprocessor, token)->value : unknown;
}

// A macro has a known value only if its body, the rest of the line, is one token.
static void define(Preprocessor *preprocessor, Token word, Lexer *body, Truth is_macro)
{
    Value value = value_of(preprocessor, take_operand(body));
    Name *name = preprocessor_name(preprocessor, word);
    name->is_declared = true;
    name->is_macro = is_macro;
    name->value = is_macro == TRUTH_YES && body->next.starts_line ? value : unknown;
}

void preprocessor_read_definitions(Preprocessor *preprocessor)
{
    LIST_EACH (const char *, definition, preprocessor->definitions) {
        Token name = {TOKEN_WORD, *definition, strcspn(*definition, "=(")};
        Lexer body = lexer_open(name.text[name.length] ? name.text + name.length : "=1");
        lexer_take(&body);
        define(preprocessor, name, &body, TRUTH_YES);
    }
    preprocessor->definitions.count = 0;
}

void preprocessor_open(Preprocessor *preprocessor, SourceFile file)
{
    if (file.text)
        LIST_PUSH(preprocessor->arena, &preprocessor->files,
                  (OpenFile){file.path, lexer_open(file.text)});
}

// The condition of an #if: !, &&, ||, comparisons, parentheses and defined.
typedef struct {
    Preprocessor *preprocessor;
    Lexer *lexer;
    int depth;
} Expression;

// Takes an operator, which the lexer gives a byte at a time.
static bool accept(const Expression *expression, const char *text)
{
    Token next = expression->lexer->next;
    if (next.starts_line || next.kind != TOKEN_MARK || !str_starts_with(next.text, text))
        return false;
    while (*text++)
        lexer_take(expression->lexer);
    return true;
}

static Truth read_defined(const Expression *expression)
{
    bool has_parenthesis = accept(expression, "(");
    Name *name = preprocessor_name(expression->preprocessor, take_operand(expression->lexer));
    if (has_parenthesis)
        accept(expression, ")");
    return name->is_macro;
}

// NOLINTBEGIN(misc-no-recursion): parentheses nest
static Value read_disjunction(Expression *expression);

static Value read_term(Expression *expression)
{
    Value value = unknown;
    if (++expression->depth > DEEPEST_EXPRESSION) {
        take_operand(expression->lexer);
    } else if (accept(expression, "!")) {
        value = value_of_truth(-truth_of(read_term(expression)));
    } else if (accept(expression, "(")) {
        value = read_disjunction(expression);
        accept(expression, ")");
    } else {
        Token token = take_operand(expression->lexer);
        value = token_is(token, "defined") ? value_of_truth(read_defined(expression))
                                           : value_of(expression->preprocessor, token);
    }
    expression->depth--;
    return value;
}

static Value read_comparison(Expression *expression)
{
    static const struct {
        const char *text;
        bool if_less, if_equal, if_greater;
    } operators[] = {
        {"<=", true, true, false}, {">=", false, true, true}, {"==", false, true, false},
        {"!=", true, false, true}, {"<", true, false, false}, {">", false, false, true},
    };
    Value left = read_term(expression);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (!accept(expression, operators[i].text))
            continue;
        Value right = read_term(expression);
        if (!left.is_known || !right.is_known)
            return unknown;
        return known(left.number < right.number   ? operators[i].if_less
                     : left.number > right.number ? operators[i].if_greater
                                                  : operators[i].if_equal);
    }
    return left;
}

static Value read_conjunction(Expression *expression)
{
    Value value = read_comparison(expression);
    while (accept(expression, "&&"))
        value = value_of_truth(both(truth_of(value), truth_of(read_comparison(expression))));
    return value;
}

static Value read_disjunction(Expression *expression)
{
    Value value = read_conjunction(expression);
    while (accept(expression, "||"))
        value = value_of_truth(either(truth_of(value), truth_of(read_conjunction(expression))));
    return value;
}
// NOLINTEND(misc-no-recursion)

// #ifndef X, then #define X and no more. A file is read once, so this is its first time.
static bool is_include_guard(Preprocessor *preprocessor, Lexer rest)
{
    const Name *name = preprocessor_name(preprocessor, take_operand(&rest));
    return !name->is_declared && token_is(lexer_take(&rest), "#") &&
           token_is(take_operand(&rest), "define") && token_is(take_operand(&rest), name->text) &&
           rest.next.starts_line;
}

// A condition with more than Expression knows, such as arithmetic, is unknown.
static Truth read_condition(Preprocessor *preprocessor, Token keyword, Lexer *lexer)
{
    Expression expression = {preprocessor, lexer};
    if (token_is(keyword, "else") ||
        (token_is(keyword, "ifndef") && is_include_guard(preprocessor, *lexer)))
        return TRUTH_YES;
    if (token_is_any(keyword, STRS("ifdef", "elifdef")))
        return read_defined(&expression);
    if (token_is_any(keyword, STRS("ifndef", "elifndef")))
        return -read_defined(&expression);
    Truth truth = truth_of(read_disjunction(&expression));
    return lexer->next.starts_line ? truth : TRUTH_UNKNOWN;
}

// Whether the compiler takes the outermost `depth` of the open branches.
static Truth is_taken(const Preprocessor *preprocessor, size_t depth)
{
    return depth ? preprocessor->branches.items[depth - 1].is_taken : TRUTH_YES;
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
    branch->was_taken = either(branch->was_taken, condition);
    branch->braces = preprocessor->braces;
}

static SourceFile find_included(const Preprocessor *preprocessor, const char *from, Token operand)
{
    bool is_quoted = *operand.text == '"';
    if (!preprocessor->include || (!is_quoted && *operand.text != '<'))
        return (SourceFile){0};
    const char *name = str_until(preprocessor->arena, operand.text + 1, "\">\n");
    return preprocessor->include(preprocessor->context, from, name, is_quoted);
}

static void run_directive(Preprocessor *preprocessor, OpenFile *file)
{
    Lexer *lexer = &file->lexer;
    Token keyword = take_operand(lexer);
    Truth is_live = is_taken(preprocessor, preprocessor->branches.count);
    SourceFile included = {0};
    if (!token_is_any(keyword, STRS("include", "pragma")))
        preprocessor_read_definitions(preprocessor);
    if (token_is_any(keyword, STRS("if", "ifdef", "ifndef"))) {
        LIST_PUSH(preprocessor->arena, &preprocessor->branches, (Branch){TRUTH_NO, TRUTH_NO, 0});
        switch_branch(preprocessor, read_condition(preprocessor, keyword, lexer));
    } else if (token_is_any(keyword, STRS("elif", "elifdef", "elifndef", "else"))) {
        switch_branch(preprocessor, read_condition(preprocessor, keyword, lexer));
    } else if (token_is(keyword, "endif") && preprocessor->branches.count) {
        switch_branch(preprocessor, TRUTH_NO);
        preprocessor->branches.count--;
    } else if (is_live != TRUTH_NO && token_is_any(keyword, STRS("define", "undef"))) {
        Token name = take_operand(lexer);
        bool is_sure = is_live == TRUTH_YES && token_is(keyword, "define");
        define(preprocessor, name, lexer, is_sure ? TRUTH_YES : TRUTH_UNKNOWN);
    } else if (is_live != TRUTH_NO && token_is(keyword, "include")) {
        included = find_included(preprocessor, file->path, take_operand(lexer));
    } else if (preprocessor->knows_all_macros && token_is(keyword, "error")) {
        return;
    }
    while (!lexer->next.starts_line)
        lexer_take(lexer);
    preprocessor_open(preprocessor, included); // last, since it may move `file`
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
            run_directive(preprocessor, file);
        } else if (is_live != TRUTH_NO) {
            preprocessor->braces += (*token.text == '{') - (*token.text == '}');
            preprocessor->path = file->path;
            preprocessor->is_sure = is_live == TRUTH_YES && !preprocessor->is_lost;
            return token;
        }
    }
    return (Token){TOKEN_END, .text = ""};
}
