#include "fuzz.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    Arena arena = {0};
    fuzz(&arena, str_slice(&arena, (const char *)bytes, count));
    arena_release(&arena);
    return 0;
}
