// A COFF object, as read from a file or a library, and the layout of its records.
#pragma once

#include "base/str.h"

#include <stdint.h>

enum { SHORT_NAME_SIZE = 8 };
enum {
    SECTION_DATA_SIZE = 16,
    SECTION_DATA = 20,
    SECTION_RELOCATIONS = 24,
    SECTION_LINES = 28,
    SECTION_RELOCATION_COUNT = 32,
    SECTION_FLAGS = 36,
    SECTION_SIZE = 40,
};
enum { RELOCATION_SYMBOL = 4, RELOCATION_SIZE = 10 };
enum { CLASS_EXTERNAL = 2, CLASS_STATIC = 3, CLASS_WEAK_EXTERNAL = 105 };

// The ordinary format, or that of /bigobj.
typedef struct {
    size_t header_size, symbol_size;
    size_t number_size; // of a section's number
    // Offsets in the header. The count of symbols follows their place.
    size_t machine, section_count, symbols;
    size_t most_sections;
} CoffFormat;

typedef struct {
    const char *name;
    const char *header;
    uint32_t flags;
    size_t relocations, relocation_count;
} CoffSection;

typedef struct {
    const char *name; // NULL for an auxiliary record
    uint32_t value, type, class, auxiliary_count;
    size_t section; // from 1; 0 if it is in none
    bool is_undefined;
} CoffSymbol;

typedef struct {
    Buffer file;
    const CoffFormat *format;
    uint32_t machine;
    LIST(CoffSection) sections;
    LIST(CoffSymbol) symbols;
    Buffer symbol_table, strings; // within `file`
} CoffObject;

typedef LIST(CoffObject) CoffObjects;

// Numbers are little-endian, of at most four bytes.
uint32_t coff_get(const char *at, size_t size);
void coff_put(char *at, size_t size, size_t value);
// False unless the file is an object with machine code, whose tables all lie within it.
bool coff_read(Arena *arena, Buffer file, CoffObject *object);
// Adds those of a library's members that are such objects.
void coff_read_library(Arena *arena, Buffer library, CoffObjects *members);
