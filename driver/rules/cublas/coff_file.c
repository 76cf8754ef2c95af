#include "rules/cublas/coff_file.h"

#include <stdlib.h>
#include <string.h>

enum { HAS_MANY_RELOCATIONS = 0x1000000 };

static const CoffFormat ordinary = {20, 18, 2, .section_count = 2, .symbols = 8, 0xFEFF};
static const CoffFormat big = {56, 20, 4, .machine = 6, .section_count = 44, 48, INT32_MAX};

uint32_t coff_get(const char *at, size_t size)
{
    uint32_t value = 0;
    while (size--)
        value = value << 8 | (unsigned char)at[size];
    return value;
}

void coff_put(char *at, size_t size, size_t value)
{
    for (size_t i = 0; i < size; i++)
        at[i] = (char)(value >> 8 * i);
}

static bool holds(Buffer file, uint64_t start, uint64_t size)
{
    return start + size <= file.count;
}

// An import, and an object of /GL, begin as one of /bigobj does.
static const CoffFormat *format_of(Buffer file)
{
    static const char big_id[] = "\xC7\xA1\xBA\xD1\xEE\xBA\xA9\x4B\xAF\x20\xFA\xF6\x6A\xA4\xDC\xB8";
    if (file.count < big.header_size)
        return NULL;
    if (coff_get(file.items, 4) == 0xFFFF0000)
        return memcmp(file.items + 12, big_id, sizeof big_id - 1) == 0 ? &big : NULL;
    bool has_optional_header = coff_get(file.items + 16, 2);
    return has_optional_header ? NULL : &ordinary;
}

static const char *short_name(Arena *arena, const char *at)
{
    return str_slice(arena, at, SHORT_NAME_SIZE);
}

static const char *long_name(const CoffObject *object, size_t offset)
{
    Buffer strings = object->strings;
    bool is_whole =
        offset < strings.count && memchr(strings.items + offset, 0, strings.count - offset);
    return is_whole ? strings.items + offset : NULL;
}

static bool read_section(Arena *arena, CoffObject *object, const char *header)
{
    Buffer file = object->file;
    CoffSection section = {short_name(arena, header), header, coff_get(header + SECTION_FLAGS, 4),
                           coff_get(header + SECTION_RELOCATIONS, 4),
                           coff_get(header + SECTION_RELOCATION_COUNT, 2)};
    if (*header == '/')
        section.name = long_name(object, (size_t)strtol(section.name + 1, NULL, 10));
    if (section.flags & HAS_MANY_RELOCATIONS) { // the first is their count, and includes itself
        if (!holds(file, section.relocations, RELOCATION_SIZE))
            return false;
        section.relocation_count = coff_get(file.items + section.relocations, 4) - 1;
        section.relocations += RELOCATION_SIZE;
    }
    LIST_PUSH(arena, &object->sections, section);
    uint32_t data = coff_get(header + SECTION_DATA, 4);
    return section.name && (!data || holds(file, data, coff_get(header + SECTION_DATA_SIZE, 4))) &&
           holds(file, section.relocations, (uint64_t)section.relocation_count * RELOCATION_SIZE);
}

static bool read_symbol(Arena *arena, CoffObject *object, const char *record)
{
    size_t number_size = object->format->number_size, section = coff_get(record + 12, number_size);
    const char *rest = record + 12 + number_size;
    CoffSymbol symbol = {
        .name = coff_get(record, 4) ? short_name(arena, record)
                                    : long_name(object, coff_get(record + 4, 4)),
        .value = coff_get(record + 8, 4),
        .type = coff_get(rest, 2),
        .class = coff_get(rest + 2, 1),
        .auxiliary_count = coff_get(rest + 3, 1),
        .section = section <= object->sections.count ? section : 0,
    };
    symbol.is_undefined = symbol.class == CLASS_EXTERNAL && !section && !symbol.value;
    LIST_PUSH(arena, &object->symbols, symbol);
    for (size_t i = 0; i < symbol.auxiliary_count; i++)
        LIST_PUSH(arena, &object->symbols, (CoffSymbol){0});
    return symbol.name != NULL;
}

bool coff_read(Arena *arena, Buffer file, CoffObject *object)
{
    const CoffFormat *format = format_of(file);
    if (!format)
        return false;
    uint64_t sections = coff_get(file.items + format->section_count, format->number_size),
             table = coff_get(file.items + format->symbols, 4),
             symbols = coff_get(file.items + format->symbols + 4, 4),
             strings = table + symbols * format->symbol_size;
    if (!holds(file, format->header_size, sections * SECTION_SIZE) || !holds(file, strings, 4))
        return false;
    *object = (CoffObject){file, format, coff_get(file.items + format->machine, 2),
                           .symbol_table = {file.items + table, strings - table},
                           .strings = {file.items + strings, coff_get(file.items + strings, 4)}};
    bool is_valid = object->strings.count >= 4 && holds(file, strings, object->strings.count);
    for (size_t i = 0; is_valid && i < sections; i++)
        is_valid = read_section(arena, object, file.items + format->header_size + i * SECTION_SIZE);
    while (is_valid && object->symbols.count < symbols)
        is_valid = read_symbol(arena, object,
                               file.items + table + object->symbols.count * format->symbol_size);
    return is_valid && object->symbols.count == symbols;
}

void coff_read_library(Arena *arena, Buffer library, CoffObjects *members)
{
    enum { SIGNATURE_SIZE = 8, SIZE_AT = 48, SIZE_DIGITS = 10, HEADER_SIZE = 60 };
    for (size_t at = SIGNATURE_SIZE; holds(library, at, HEADER_SIZE);) {
        char *header = library.items + at;
        uint32_t size = (uint32_t)strtol(str_slice(arena, header + SIZE_AT, SIZE_DIGITS), NULL, 10);
        bool is_index = header[0] == '/' && (header[1] < '0' || header[1] > '9');
        CoffObject member;
        if (!is_index && holds(library, at + HEADER_SIZE, size) &&
            coff_read(arena, (Buffer){header + HEADER_SIZE, size}, &member))
            LIST_PUSH(arena, members, member);
        at += (size_t)HEADER_SIZE + size + size % 2;
    }
}
