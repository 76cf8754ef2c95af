#include "toolchain/gate.h"

#include "toolchain/lexer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_EXPRESSION = 64 };

typedef struct {
    Token name;
    long value;
} Macro;

typedef struct {
    bool is_live, is_settled; // this branch; no later branch of the same #if can be live
} Block;

typedef struct {
    Arena *arena;
    Lexer lexer;
    LIST(Macro) macros;
    LIST(Block) blocks;
    int depth;
} Reader;

// Takes an operator, which the lexer gives a byte at a time.
static bool accept(Reader *reader, const char *text)
{
    Token next = reader->lexer.next;
    if (next.starts_line || next.kind != TOKEN_MARK || !str_starts_with(next.text, text))
        return false;
    while (*text++)
        lexer_take(&reader->lexer);
    return true;
}

static Token take_operand(Reader *reader)
{
    return reader->lexer.next.starts_line ? (Token){.text = ""} : lexer_take(&reader->lexer);
}

static const Macro *find_macro(const Reader *reader, Token name)
{
    for (size_t i = reader->macros.count; i > 0; i--) {
        const Macro *macro = &reader->macros.items[i - 1];
        if (macro->name.length == name.length && !memcmp(macro->name.text, name.text, name.length))
            return macro;
    }
    return NULL;
}

static long value_of(const Reader *reader, Token token)
{
    if (isdigit((unsigned char)*token.text))
        return strtol(token.text, NULL, 0);
    const Macro *macro = find_macro(reader, token);
    return macro ? macro->value : 0;
}

// NOLINTBEGIN(misc-no-recursion): parentheses nest
static long read_disjunction(Reader *reader);

static long read_term(Reader *reader)
{
    long value = 0;
    if (++reader->depth > DEEPEST_EXPRESSION) {
        take_operand(reader);
    } else if (accept(reader, "!")) {
        value = !read_term(reader);
    } else if (accept(reader, "(")) {
        value = read_disjunction(reader);
        accept(reader, ")");
    } else if (token_is(reader->lexer.next, "defined")) {
        take_operand(reader);
        bool has_parenthesis = accept(reader, "(");
        value = find_macro(reader, take_operand(reader)) != NULL;
        if (has_parenthesis)
            accept(reader, ")");
    } else {
        value = value_of(reader, take_operand(reader));
    }
    reader->depth--;
    return value;
}

static long read_comparison(Reader *reader)
{
    static const struct {
        const char *text;
        bool if_less, if_equal, if_greater;
    } operators[] = {
        {"<=", true, true, false}, {">=", false, true, true}, {"==", false, true, false},
        {"!=", true, false, true}, {"<", true, false, false}, {">", false, false, true},
    };
    long left = read_term(reader);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (!accept(reader, operators[i].text))
            continue;
        long right = read_term(reader);
        return left < right   ? operators[i].if_less
               : left > right ? operators[i].if_greater
                              : operators[i].if_equal;
    }
    return left;
}

static long read_conjunction(Reader *reader)
{
    long value = read_comparison(reader);
    while (accept(reader, "&&"))
        value = read_comparison(reader) && value;
    return value;
}

static long read_disjunction(Reader *reader)
{
    long value = read_conjunction(reader);
    while (accept(reader, "||"))
        value = read_conjunction(reader) || value;
    return value;
}
// NOLINTEND(misc-no-recursion)

// One that is more than we can read, such as arithmetic, is false and so proves nothing.
static bool read_condition(Reader *reader, Token keyword)
{
    if (token_is_any(keyword, STRS("ifdef", "ifndef")))
        return (find_macro(reader, take_operand(reader)) != NULL) == token_is(keyword, "ifdef");
    return token_is(keyword, "else") ||
           (read_disjunction(reader) && reader->lexer.next.starts_line);
}

static bool is_live(const Reader *reader)
{
    return !reader->blocks.count || reader->blocks.items[reader->blocks.count - 1].is_live;
}

static void read_directive(Reader *reader)
{
    Token keyword = take_operand(reader);
    bool opens = token_is_any(keyword, STRS("if", "ifdef", "ifndef"));
    if (opens) {
        Block block = {.is_settled = !is_live(reader)};
        LIST_PUSH(reader->arena, &reader->blocks, block);
    }
    if (token_is(keyword, "define") && is_live(reader)) {
        Macro macro = {take_operand(reader)};
        macro.value = value_of(reader, take_operand(reader));
        LIST_PUSH(reader->arena, &reader->macros, macro);
    } else if (reader->blocks.count && token_is(keyword, "endif")) {
        reader->blocks.count--;
    } else if (reader->blocks.count && (opens || token_is_any(keyword, STRS("elif", "else")))) {
        Block *block = &reader->blocks.items[reader->blocks.count - 1];
        block->is_live = !block->is_settled && read_condition(reader, keyword);
        block->is_settled |= block->is_live;
    }
}

bool gate_stops(Arena *arena, const char *header, const char *marker, StrList macros)
{
    Reader reader = {arena, lexer_open(header)};
    LIST_EACH (const char *, text, macros) {
        const char *value = str_after(*text, "=");
        Token name = {.text = *text, .length = strcspn(*text, "=")};
        LIST_PUSH(arena, &reader.macros, (Macro){name, value ? strtol(value, NULL, 0) : 1});
    }
    for (Token token; (token = lexer_take(&reader.lexer)).kind != TOKEN_END;) {
        if (token_is(token, marker))
            return is_live(&reader);
        if (token.starts_line && *token.text == '#')
            read_directive(&reader);
    }
    return false;
}
