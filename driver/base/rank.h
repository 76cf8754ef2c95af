// Ranks a candidate by a list of merits, each of which outweighs all those after it.
#pragma once

#include "base/str.h"

#define RANK_BY(...) rank_by((const bool[]){__VA_ARGS__}, COUNT_OF(((const bool[]){__VA_ARGS__})))

static inline int rank_by(const bool *merits, size_t count)
{
    int rank = 0;
    for (size_t i = 0; i < count; i++)
        rank = 2 * rank + merits[i];
    return rank;
}
