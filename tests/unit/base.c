#include "support.h"

#include "base/inifile.h"
#include "base/version.h"

Test(str, matches_whole_lines_with_stars)
{
    cr_expect(str_matches("k.cu(3): error: x", "*): error*"));
    cr_expect(str_matches("aab", "*ab"));
    cr_expect(str_matches("", "*"));
    cr_expect_not(str_matches("error: x", "error"));
    cr_expect_not(str_matches("ab", "a*b*c"));
}

Test(str, finds_the_nearest_spelling)
{
    cr_expect_str_eq(str_nearest(arena, "lancher", STRS("mode", "launcher", "nvcc")), "launcher");
}

Test(str, splits_without_empty_pieces)
{
    EXPECT_WORDS(str_split(arena, ",a,, b ", ", "), "a|b");
}

Test(path, parents_stop_at_the_root)
{
    cr_expect_str_eq(path_parent(arena, PLATFORM_POSIX, "/a/b//"), "/a");
    cr_expect_str_eq(path_parent(arena, PLATFORM_POSIX, "/"), "/");
    cr_expect_str_eq(path_parent(arena, PLATFORM_POSIX, "a\\b"), ".");
    cr_expect_str_eq(path_parent(arena, PLATFORM_WINDOWS, "C:\\a"), "C:\\");
    cr_expect_str_eq(path_parent(arena, PLATFORM_WINDOWS, "x64\\Debug/k.obj"), "x64\\Debug");
}

Test(path, joins_with_one_separator)
{
    cr_expect_str_eq(path_join(arena, PLATFORM_POSIX, "/", "a"), "/a");
    cr_expect_str_eq(path_join(arena, PLATFORM_POSIX, "/a", "/b"), "/b");
    cr_expect_str_eq(path_join(arena, PLATFORM_WINDOWS, "C:\\a", "b"), "C:\\a\\b");
}

Test(env, names_ignore_letter_case_on_windows_alone)
{
    Env windows = make_env(PLATFORM_WINDOWS, STRS("Path=old", "PATH=\"C:\\a b\";;D:\\"));
    cr_expect_eq(windows.variables.count, 1);
    EXPECT_WORDS(env_path(arena, &windows), "C:\\a b|D:\\");
    Env posix = make_env(PLATFORM_POSIX, STRS("Path=/a"));
    cr_expect_null(env_get(&posix, "PATH"));
}

Test(env, a_change_spares_earlier_copies)
{
    Env env = make_env(PLATFORM_POSIX, STRS("A=1")), copy = env;
    env_set(arena, &env, "A", "2");
    cr_expect_str_eq(env_get(&copy, "A"), "1");
}

Test(version, prefixes_are_whole_numbers)
{
    cr_expect(version_has_prefix(version_parse("12.4.131"), "12.4"));
    cr_expect(version_has_prefix(version_parse("12.4.131"), "12"));
    cr_expect_not(version_has_prefix(version_parse("12.10"), "12.1"));
    cr_expect_gt(version_compare(version_parse("12.10"), version_parse("12.9")), 0);
}

Test(inifile, keeps_windows_paths_and_counts_lines)
{
    IniFile file = inifile_parse(arena, "; a\r\n\r\n  nvcc = C:\\a;b #1\\nvcc.exe ; why\r\nC:\\x");
    cr_assert_eq(file.entries.count, 1);
    cr_expect_str_eq(file.entries.items[0].value, "C:\\a;b #1\\nvcc.exe");
    cr_expect_eq(file.entries.items[0].line, 3);
    cr_expect_eq(file.bad_line, 4);
}
