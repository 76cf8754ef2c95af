#include "facts/msvc/msvc.h"

#include "facts/scan/preprocessor.h"

// Whether the compiler is sure to reach `marker`, given that `macros` are all the predefined ones.
static bool version_check_fails(Arena *arena, const char *header, const char *marker,
                                StrList macros)
{
    Preprocessor preprocessor = {arena, .knows_all_macros = true, .definitions = macros};
    preprocessor_open(&preprocessor, (SourceFile){"", header});
    for (Token token; (token = preprocessor_take(&preprocessor)).kind != TOKEN_END;)
        if (preprocessor.is_sure && token_is(token, marker))
            return true;
    return false;
}

bool msvc_toolkit_refuses(Arena *arena, const char *host_config, int number)
{
    const char *version = str_format(arena, "_MSC_VER=%d", number);
    return version_check_fails(arena, host_config, "Microsoft",
                               STRS("_WIN32", "__CUDACC__", version));
}

Version msvc_stl_needs(Arena *arena, const char *yvals_core, Version cuda)
{
    StrList macros = STRS("__CUDACC__", str_format(arena, "__CUDACC_VER_MAJOR__=%d", cuda.major),
                          str_format(arena, "__CUDACC_VER_MINOR__=%d", cuda.minor),
                          str_format(arena, "__CUDACC_VER_BUILD__=%d", cuda.patch));
    if (!version_check_fails(arena, yvals_core, "STL1002", macros))
        return (Version){0};
    return version_parse(str_after(yvals_core, "expected CUDA "));
}
