// The user's object keeps its sections and symbols, with their numbers, so whatever else in it
// refers to them stays true. Those of the other objects, the parts, follow.
#include "rules/cublas/coff.h"

#include "rules/cublas/coff_file.h"

#include <string.h>

enum { IS_FOR_LINKER = 0xA00, IS_COMDAT = 0x1000, WEAK_IS_ALIAS = 3, LONGEST_RECORD = 20 };
#define IS_WRITABLE 0x80000000u
#define NO_SYMBOL SIZE_MAX

typedef struct {
    const CoffObject *object;
    size_t *sections; // the new number of each, by its old one; 0 if it is left out
    size_t *symbols;  // likewise, or NO_SYMBOL
} Part;

typedef struct {
    const char *name;
    size_t number;
} Reference;

typedef struct {
    Arena *arena;
    const CoffObject *own;
    LIST(Part) parts;
    LIST(Reference) references; // what only the parts leave undefined
    size_t section_count;
    size_t contents_at; // in the merged file
    Buffer headers, contents, symbols, strings;
    const char *failure;
} Merge;

// The number of an external symbol that the object defines, or NO_SYMBOL.
static size_t find_definition(const CoffObject *object, const char *name)
{
    LIST_EACH (const CoffSymbol, symbol, object->symbols)
        if (symbol->class == CLASS_EXTERNAL && symbol->section && str_equal(symbol->name, name))
            return (size_t)(symbol - object->symbols.items);
    return NO_SYMBOL;
}

static const Part *find_part(const Merge *merge, const char *name)
{
    LIST_EACH (const Part, part, merge->parts)
        if (find_definition(part->object, name) != NO_SYMBOL)
            return part;
    return NULL;
}

// The others are directives, debug information, and tables that list symbols by their numbers.
static bool is_needed(const CoffSection *section)
{
    return !(section->flags & IS_FOR_LINKER) &&
           !str_matches_any(section->name, ".debug* .gfids* .giats* .gljmp* .gehcont* .voltbl*");
}

static void add_part(Merge *merge, const CoffObject *object)
{
    Arena *arena = merge->arena;
    Part part = {object, arena_alloc(arena, (object->sections.count + 1) * sizeof(size_t)),
                 arena_alloc(arena, (object->symbols.count + 1) * sizeof(size_t))};
    for (size_t i = 0; i < object->sections.count; i++)
        if (is_needed(&object->sections.items[i]))
            part.sections[i + 1] = ++merge->section_count;
    LIST_PUSH(arena, &merge->parts, part);
}

// As a linker does, takes each member that defines what a part lacks.
static void add_members(Merge *merge, CoffObjects members)
{
    for (size_t i = 0; i < merge->parts.count; i++) {
        const CoffObject *object = merge->parts.items[i].object;
        LIST_EACH (const CoffSymbol, symbol, object->symbols)
            LIST_EACH (const CoffObject, member, members)
                if (symbol->is_undefined && member->machine == object->machine &&
                    find_definition(member, symbol->name) != NO_SYMBOL &&
                    !find_part(merge, symbol->name))
                    add_part(merge, member);
    }
}

static size_t add_string(Merge *merge, const char *text)
{
    size_t offset = merge->strings.count;
    buffer_add(merge->arena, &merge->strings, text, strlen(text) + 1);
    return offset;
}

static char *record_of(const Merge *merge, size_t number)
{
    return merge->symbols.items + number * merge->own->format->symbol_size;
}

static size_t add_record(Merge *merge)
{
    static const char zeros[LONGEST_RECORD];
    size_t size = merge->own->format->symbol_size;
    buffer_add(merge->arena, &merge->symbols, zeros, size);
    return merge->symbols.count / size - 1;
}

static void put_short_name(char *field, const char *name)
{
    memset(field, 0, SHORT_NAME_SIZE);
    for (size_t i = 0; name[i]; i++)
        field[i] = name[i];
}

static void write_symbol(Merge *merge, size_t number, CoffSymbol symbol)
{
    size_t number_size = merge->own->format->number_size;
    char *record = record_of(merge, number), *rest = record + 12 + number_size;
    bool is_long = strlen(symbol.name) > SHORT_NAME_SIZE;
    put_short_name(record, is_long ? "" : symbol.name);
    if (is_long)
        coff_put(record + 4, 4, add_string(merge, symbol.name));
    coff_put(record + 8, 4, symbol.value);
    coff_put(record + 12, number_size, symbol.section);
    coff_put(rest, 2, symbol.type);
    coff_put(rest + 2, 1, symbol.class);
    coff_put(rest + 3, 1, symbol.auxiliary_count);
}

// Its auxiliary record, if it has one, follows as zeros.
static size_t add_symbol(Merge *merge, CoffSymbol symbol)
{
    size_t number = add_record(merge);
    write_symbol(merge, number, symbol);
    if (symbol.auxiliary_count)
        add_record(merge);
    return number;
}

// nvlink finds relocatable code by these names, and must find only the user's.
static const char *new_name(const CoffSection *section)
{
    if (!str_matches_any(section->name, "__nv_* .nvHR*"))
        return section->name;
    return section->flags & IS_WRITABLE ? ".data" : ".rdata";
}

// Without its COMDAT selection, or the linker would keep one copy for the whole program.
static size_t add_section_symbol(Merge *merge, const CoffSection *section, size_t new_number)
{
    size_t number = add_symbol(merge, (CoffSymbol){new_name(section), .class = CLASS_STATIC,
                                                   .auxiliary_count = 1, new_number});
    memcpy(record_of(merge, number + 1), section->header + SECTION_DATA_SIZE, 4);
    memcpy(record_of(merge, number + 1) + 4, section->header + SECTION_RELOCATION_COUNT, 2);
    return number;
}

static size_t add_definition(Merge *merge, const Part *part, CoffSymbol symbol)
{
    size_t section = part->sections[symbol.section];
    if (!section)
        return NO_SYMBOL;
    if (symbol.class == CLASS_STATIC && symbol.auxiliary_count && !symbol.type)
        return add_section_symbol(merge, &part->object->sections.items[symbol.section - 1],
                                  section);
    return add_symbol(merge, (CoffSymbol){symbol.name, symbol.value, symbol.type, CLASS_STATIC,
                                          .section = section});
}

static size_t add_reference(Merge *merge, CoffSymbol symbol)
{
    const Part *part = find_part(merge, symbol.name);
    if (part)
        return part->symbols[find_definition(part->object, symbol.name)];
    LIST_EACH (const CoffSymbol, own, merge->own->symbols)
        if (own->class == CLASS_EXTERNAL && str_equal(own->name, symbol.name))
            return (size_t)(own - merge->own->symbols.items);
    LIST_EACH (const Reference, reference, merge->references)
        if (str_equal(reference->name, symbol.name))
            return reference->number;
    if (str_starts_with(symbol.name, "__fatbinwrap_"))
        merge->failure = str_format(merge->arena, "no library has %s", symbol.name);
    symbol.auxiliary_count = 0;
    size_t number = add_symbol(merge, symbol);
    LIST_PUSH(merge->arena, &merge->references, (Reference){symbol.name, number});
    return number;
}

static void add_symbols(Merge *merge)
{
    LIST_EACH (const Part, part, merge->parts)
        for (size_t i = 0; i < part->object->symbols.count; i++)
            part->symbols[i] = add_definition(merge, part, part->object->symbols.items[i]);
    LIST_EACH (const Part, part, merge->parts)
        for (size_t i = 0; i < part->object->symbols.count; i++)
            if (part->object->symbols.items[i].is_undefined)
                part->symbols[i] = add_reference(merge, part->object->symbols.items[i]);
}

// The object registers its device code through a function that a device link defines. That becomes
// a weak external, which means the one in this file unless the program has another.
static size_t make_weak(Merge *merge, size_t number, const Part *part)
{
    const char *name = merge->own->symbols.items[number].name;
    size_t found = find_definition(part->object, name);
    CoffSymbol definition = part->object->symbols.items[found];
    definition.section = part->sections[definition.section];
    definition.auxiliary_count = 0;
    definition.name = str_format(merge->arena, "nvccw%s", name);
    write_symbol(merge, number, definition);
    size_t weak =
        add_symbol(merge, (CoffSymbol){name, .class = CLASS_WEAK_EXTERNAL, .auxiliary_count = 1});
    coff_put(record_of(merge, weak + 1), 4, number);
    coff_put(record_of(merge, weak + 1) + 4, 4, WEAK_IS_ALIAS);
    return weak;
}

static Part bind_own_symbols(Merge *merge)
{
    const CoffObject *own = merge->own;
    Part bound = {own,
                  .symbols = arena_alloc(merge->arena, (own->symbols.count + 1) * sizeof(size_t))};
    for (size_t i = 0; i < own->symbols.count; i++) {
        const CoffSymbol *symbol = &own->symbols.items[i];
        const char *name = symbol->is_undefined && !symbol->auxiliary_count ? symbol->name : "";
        bool is_register = str_starts_with(name, "__cudaRegisterLinkedBinary_");
        const Part *part = is_register ? find_part(merge, name) : NULL;
        // The private copy would be the wrong one after a later device link.
        if (str_starts_with(name, "nvccw_") && find_part(merge, name))
            merge->failure = str_format(merge->arena, "host code uses %s", name);
        bound.symbols[i] = part ? make_weak(merge, i, part) : i;
    }
    return bound;
}

// Copies the bytes from `start` to `end` of the part's file, and returns their place.
static size_t add_contents(Merge *merge, const Part *part, size_t start, size_t end)
{
    size_t place = merge->contents_at + merge->contents.count;
    buffer_add(merge->arena, &merge->contents, part->object->file.items + start, end - start);
    return end > start ? place : 0;
}

static size_t add_relocations(Merge *merge, const Part *part, const CoffSection *section)
{
    size_t size = section->relocation_count * RELOCATION_SIZE;
    size_t place = add_contents(merge, part, coff_get(section->header + SECTION_RELOCATIONS, 4),
                                section->relocations + size);
    for (size_t left = size; left; left -= RELOCATION_SIZE) {
        char *field = merge->contents.items + merge->contents.count - left + RELOCATION_SYMBOL;
        size_t old = coff_get(field, 4);
        if (old < part->object->symbols.count && part->symbols[old] != NO_SYMBOL)
            coff_put(field, 4, part->symbols[old]);
        else
            merge->failure = "a relocation has a kind of symbol that nvccw cannot move";
    }
    return place;
}

// Returns the new header, which is valid until the next is added.
static char *add_section(Merge *merge, const Part *part, const CoffSection *section)
{
    buffer_add(merge->arena, &merge->headers, section->header, SECTION_SIZE);
    char *header = merge->headers.items + merge->headers.count - SECTION_SIZE;
    size_t data = coff_get(header + SECTION_DATA, 4),
           size = coff_get(header + SECTION_DATA_SIZE, 4);
    if (data)
        coff_put(header + SECTION_DATA, 4, add_contents(merge, part, data, data + size));
    coff_put(header + SECTION_RELOCATIONS, 4, add_relocations(merge, part, section));
    if (coff_get(header + SECTION_LINES, 4))
        merge->failure = "a section has COFF line numbers";
    return header;
}

static void set_name(Merge *merge, char *header, const char *name)
{
    if (strlen(name) > SHORT_NAME_SIZE)
        name = str_format(merge->arena, "/%zu", add_string(merge, name));
    if (strlen(name) > SHORT_NAME_SIZE)
        merge->failure = "the object has too many names";
    else
        put_short_name(header, name);
}

static void add_sections(Merge *merge, const Part *own)
{
    LIST_EACH (const CoffSection, section, own->object->sections) {
        char *header = add_section(merge, own, section);
        // cl.exe's checksum of each section would lack the new ones. An object needs none.
        if (str_equal(section->name, ".chks64"))
            set_name(merge, header, ".unused");
    }
    LIST_EACH (const Part, part, merge->parts)
        LIST_EACH (const CoffSection, section, part->object->sections) {
            if (!is_needed(section))
                continue;
            char *header = add_section(merge, part, section);
            set_name(merge, header, new_name(section));
            coff_put(header + SECTION_FLAGS, 4, section->flags & ~(uint32_t)IS_COMDAT);
        }
}

static Buffer assemble(Merge *merge)
{
    const CoffFormat *format = merge->own->format;
    Buffer file = {0};
    buffer_add(merge->arena, &file, merge->own->file.items, format->header_size);
    coff_put(file.items + format->section_count, format->number_size, merge->section_count);
    coff_put(file.items + format->symbols, 4, merge->contents_at + merge->contents.count);
    coff_put(file.items + format->symbols + 4, 4, merge->symbols.count / format->symbol_size);
    coff_put(merge->strings.items, 4, merge->strings.count);
    Buffer pieces[] = {merge->headers, merge->contents, merge->symbols, merge->strings};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        buffer_add(merge->arena, &file, pieces[i].items, pieces[i].count);
    return file;
}

const char *coff_merge(Arena *arena, Buffer object, Buffer device_link, Buffers libraries,
                       Buffer *merged)
{
    CoffObject own, link;
    if (!coff_read(arena, object, &own) || !coff_read(arena, device_link, &link))
        return "the compiler did not write a COFF object with machine code";
    CoffObjects members = {0};
    LIST_EACH (const Buffer, library, libraries)
        coff_read_library(arena, *library, &members);

    Merge merge = {arena, &own, .section_count = own.sections.count};
    add_part(&merge, &link);
    add_members(&merge, members);
    if (merge.section_count > own.format->most_sections)
        return "the object has too many sections without /bigobj";
    merge.contents_at = own.format->header_size + merge.section_count * SECTION_SIZE;
    buffer_add(arena, &merge.symbols, own.symbol_table.items, own.symbol_table.count);
    buffer_add(arena, &merge.strings, own.strings.items, own.strings.count);
    add_symbols(&merge);
    Part bound = bind_own_symbols(&merge);
    add_sections(&merge, &bound);
    *merged = assemble(&merge);
    return merge.failure;
}
