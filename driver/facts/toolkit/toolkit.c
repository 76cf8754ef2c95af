#include "facts/toolkit/toolkit.h"

Version toolkit_parse_version(const char *version_output)
{
    // Cuda compilation tools, release 12.4, V12.4.131
    const char *release = str_after(version_output, "Cuda compilation tools, release ");
    Version version = version_parse(release);
    Version build = version_parse(release ? str_after(release, ", V") : NULL);
    // Up to 5.0 the build number had nothing to do with the release.
    return build.major == version.major && build.minor == version.minor ? build : version;
}

const char *toolkit_name(Arena *arena, const Toolkit *toolkit)
{
    if (!toolkit->version.major)
        return "this toolkit";
    return str_format(arena, "CUDA %s", version_text(arena, toolkit->version));
}

const char *toolkit_help_entry(Arena *arena, const Toolkit *toolkit, const char *long_name)
{
    const char *marker = str_format(arena, "\n--%s ", long_name);
    const char *entry = toolkit->help ? str_after(toolkit->help, marker) : NULL;
    return entry ? str_until(arena, entry, "\r\n") : NULL;
}
