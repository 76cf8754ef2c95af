#include "facts/msvc/installer.h"

#define COMPONENT "Microsoft.VisualStudio.Component."

// Its Build Tools offer the widest range of toolsets that CUDA supports.
enum { BUILD_TOOLS_YEAR = 2022, NO_LAST_YEAR = 9999 };

// From Microsoft's lists of component IDs. "Tools.x86.x64" moves on with each update, and
// Visual Studio 2019 gets no more.
static const struct {
    int number;
    const char *id;
    int first_year, last_year; // of the Visual Studios that offer it
} toolsets[] = {
    {1950, "14.50.18.0.x86.x64", 2026, NO_LAST_YEAR},
    {1944, "14.44.17.14.x86.x64", 2022, NO_LAST_YEAR},
    {1938, "14.38.17.8.x86.x64", 2022, 2022},
    {1929, "14.29.16.11.x86.x64", 2022, NO_LAST_YEAR},
    {1929, "Tools.x86.x64", 2019, 2019},
    {1916, "v141.x86.x64", 2019, NO_LAST_YEAR},
    {1900, "140", 2017, NO_LAST_YEAR},
};

// Of its Visual Studio, which may be newer than the toolset. 0 before 2017, or if there is none.
static int installer_year(const Compiler *compiler)
{
    const char *folder = compiler->toolset.name ? compiler->toolset.installation : NULL;
    if (!folder || compiler->verdict == VERDICT_ABSENT)
        return 0;
    int release = version_parse(str_after(folder, "Visual Studio\\")).major;
    return release == 18    ? 2026
           : release > 2000 ? release
                            : toolset_year(toolset_number(compiler->version));
}

static const char *find_toolset(int year, int oldest, int newest)
{
    for (size_t i = 0; i < COUNT_OF(toolsets); i++)
        if (oldest <= toolsets[i].number && toolsets[i].number <= newest &&
            toolsets[i].first_year <= year && year <= toolsets[i].last_year)
            return toolsets[i].id;
    return NULL;
}

static const char *sdk_of(int year)
{
    return year >= 2022   ? "Windows11SDK.26100"
           : year >= 2019 ? "Windows10SDK.19041"
                          : "Windows10SDK.17763";
}

static const char *modify(Arena *arena, const Compiler *present, const char *component)
{
    return str_format(arena,
                      "\"%%ProgramFiles(x86)%%\\Microsoft Visual Studio\\Installer\\setup.exe\" "
                      "modify --installPath \"%s\" --add " COMPONENT "%s",
                      present->toolset.installation, component);
}

static const char *install(Arena *arena, const char *toolset)
{
    return str_format(
        arena,
        "winget install Microsoft.VisualStudio.%d.BuildTools --override \"--passive --wait "
        "--add Microsoft.VisualStudio.Workload.VCTools --includeRecommended --add " COMPONENT
        "VC.%s --add " COMPONENT "%s\"",
        BUILD_TOOLS_YEAR, toolset, sdk_of(BUILD_TOOLS_YEAR));
}

const char *installer_add_toolset(Arena *arena, const Compiler *present, int oldest, int newest)
{
    const char *id = find_toolset(installer_year(present), oldest, newest);
    if (id)
        return modify(arena, present, str_format(arena, "VC.%s", id));
    id = find_toolset(BUILD_TOOLS_YEAR, oldest, newest);
    return id ? install(arena, id) : NULL;
}

const char *installer_add_sdk(Arena *arena, const Compiler *present)
{
    int year = installer_year(present);
    return year ? modify(arena, present, sdk_of(year))
                : "winget install Microsoft.WindowsSDK.10.0.26100";
}

const char *installer_advice(Arena *arena, const char *command)
{
    return str_format(arena, "run this%s: %s", str_contains(command, "%") ? " in cmd" : "",
                      command);
}
