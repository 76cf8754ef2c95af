#include "fuzz.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

const char *no_file(Arena *arena, const char *path, size_t limit, Buffer *contents)
{
    (void)arena, (void)path, (void)limit, (void)contents;
    return "no such file";
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    Arena arena = {0};
    fuzz(&arena, str_slice(&arena, (const char *)bytes, count));
    arena_release(&arena);
    return 0;
}
