/* For functions that the toolkit still declares. An overload would make their address ambiguous,
 * and an object-like macro would change their name, so a function-like macro changes calls alone.
 */
#ifndef NVCCW_CALLS_H
#define NVCCW_CALLS_H

/* cl.exe's traditional preprocessor splits a forwarded __VA_ARGS__ only when it scans it again. */
#define NVCCW_EXPAND(tokens) tokens
#define NVCCW_SEVENTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, chosen, ...) chosen

/* Calls `three` or `four` with that many arguments, and `f` with any other number. The
 * preprocessor also counts the commas in braces and in template arguments. */
#define NVCCW_CALL(f, three, four, ...)                                                            \
    NVCCW_EXPAND(NVCCW_SEVENTEENTH(__VA_ARGS__, f, f, f, f, f, f, f, f, f, f, f, f, four, three,   \
                                   f, f, 0)(__VA_ARGS__))

#endif
