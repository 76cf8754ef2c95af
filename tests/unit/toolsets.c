#include "support.h"

#include "facts/compiler/choice.h"
#include "facts/toolkit/releases.h"

// The range of _MSC_VER in each release's host_config.h. A 0 is a limit that nobody has recorded.
static const struct {
    const char *releases;
    int oldest, newest;
} toolkits[] = {
    {"3.2", 0, 0},
    {"4.0 4.1 4.2 5.0", 1400, 1600},
    {"5.5 6.0", 1500, 1700},
    {"6.5 7.0 7.5", 1600, 1800},
    {"8.0", 1600, 1900},
    {"9.0 9.1", 1600, 1911},
    {"9.2", 1600, 1913},
    {"10.0", 0, 1919},
    {"10.1 10.2 11.0", 1700, 1929},
    {"11.1", 0, 1929},
    {"11.2 11.3 11.4", 1910, 1929},
    {"11.5 11.6 12.3", 1910, 0},
    {"11.7 11.8 12.0 12.1 12.2", 1910, 1939},
    {"12.4 12.5 12.6 12.8 12.9", 1910, 1949},
    {"13.0 13.1", 1920, 1949},
    {"13.2 13.3 13.4 13.5", 1920, 1959},
};

// The first and last compiler of each Visual Studio, and those at a toolkit's edge.
static const int numbers[] = {1500, 1600, 1700, 1800, 1900, 1910, 1911, 1912, 1913, 1914,
                              1916, 1920, 1929, 1930, 1939, 1940, 1944, 1950, 1959};

// In the shape of NVIDIA's, where the first mention of Microsoft is the refusal.
static const char *host_config(int oldest, int newest)
{
    return str_format(arena,
                      "#if defined(__CUDACC__)\n#if defined(_WIN32) /* Microsoft */\n"
                      "#if _MSC_VER < %d || _MSC_VER > %d\n"
                      "#error -- unsupported Microsoft Visual Studio version!\n"
                      "#elif _MSC_VER == 1600\n#pragma message(\"deprecated\")\n"
                      "#endif\n#endif\n#endif\n",
                      oldest, newest);
}

static Compiler judged(const char *header, int number)
{
    return (Compiler){
        .path = "cl.exe",
        .found_by = "vswhere",
        .verdict =
            msvc_toolkit_refuses(arena, header, number) ? VERDICT_REJECTED : VERDICT_ACCEPTED,
        .rejection = "outside the range",
        .family = FAMILY_MSVC,
        .version = {number / 100, number % 100},
        .processor = "x86_64",
    };
}

// With every Visual Studio installed, each in turn is the one in use.
static void check_pairings(const char *release, int oldest, int newest)
{
    const char *header = host_config(oldest, newest);
    Host host = {.current = {.verdict = VERDICT_ABSENT},
                 .need = {PLATFORM_WINDOWS, "x86_64", .is_checked = true, .newest_known = newest}};
    int best = 0;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        LIST_PUSH(arena, &host.candidates, judged(header, numbers[i]));
        best = numbers[i] <= newest ? numbers[i] : best;
    }
    const Compiler *choice = choice_best(arena, &host);
    cr_expect_eq(toolset_number(choice->version), best, "%s", release);

    LIST_EACH (const Compiler, current, host.candidates) {
        host.current = *current;
        int number = toolset_number(current->version);
        bool fits = number >= oldest && number <= newest;
        cr_expect_eq(choice_msvc_fault(&host, true), fits ? MSVC_USABLE : MSVC_UNSUPPORTED,
                     "%s with %d", release, number);
        choice = choice_best(arena, &host);
        if (!fits)
            cr_expect_eq(choice ? toolset_number(choice->version) : 0,
                         number >= 1900 && best >= 1900 ? best : 0, "%s with %d", release, number);
    }
}

Test(toolsets, every_toolkit_with_every_visual_studio)
{
    Releases table = built_in_releases;

    for (size_t i = 0; i < COUNT_OF(toolkits); i++) {
        StrList releases = str_split(arena, toolkits[i].releases, " ");
        LIST_EACH (const char *, release, releases) {
            int oldest = releases_fact(&table, version_parse(*release), RELEASE_MSVC_MIN);
            int newest = releases_fact(&table, version_parse(*release), RELEASE_MSVC_MAX);
            cr_expect(!toolkits[i].oldest || oldest == toolkits[i].oldest, "%s", *release);
            cr_expect(!toolkits[i].newest || newest == toolkits[i].newest, "%s", *release);
            check_pairings(*release, oldest, newest);
        }
    }
}

Test(toolsets, a_banner_is_read_in_any_language)
{
    const char *banners[] = {
        "Microsoft (R) C/C++ Optimizing Compiler Version 19.29.30159 for x64",
        "\xD3\xC3\xD3\xDA x64 \xB5\xC4 Microsoft (R) C/C++ 19.29.30159 \xB0\xE6",
        "Compilateur d'optimisation Microsoft (R) 32 bits C/C++ version\xFF"
        "19.29.30159 pour 80x86",
    };
    for (size_t i = 0; i < COUNT_OF(banners); i++)
        cr_expect_eq(toolset_number(toolset_read_banner(banners[i])), 1929);
}
