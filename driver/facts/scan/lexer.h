// Cuts C++ text into tokens. It takes any bytes, and always reaches the end.
#pragma once

#include "base/str.h"

typedef enum {
    TOKEN_END,
    TOKEN_WORD,    // a name, a keyword or a number
    TOKEN_LITERAL, // a string or a character, with its quotes
    TOKEN_MARK,    // any other single byte
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *text;
    size_t length;
    int line;
    bool starts_line; // true of TOKEN_END too, so that a directive ends there
} Token;

typedef struct {
    const char *at;
    int line;
    Token next; // what lexer_take will return
} Lexer;

Lexer lexer_open(const char *text);
Token lexer_take(Lexer *lexer);

bool token_is(Token token, const char *text);
bool token_is_any(Token token, StrList texts);
