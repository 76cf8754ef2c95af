// An object has NUL bytes, so the input has two characters for each byte, and their low four bits
// count. The seed is a small object of mingw's.
#include "fuzz.h"

#include "rules/cublas/coff.h"

void fuzz(Arena *arena, const char *text)
{
    Buffer bytes = {0};
    for (; text[0] && text[1]; text += 2)
        buffer_add_char(arena, &bytes, (char)((text[0] & 15) << 4 | (text[1] & 15)));
    // Without the buffer's spare room, the sanitizer sees any read past the end.
    Buffer file = {arena_copy(arena, bytes.items, bytes.count), bytes.count}, merged = {0};
    const char *failure = coff_merge(arena, file, file, (Buffers){&file, 1}, &merged);
    REQUIRE(failure || merged.count);
}
