"""Holds driver/cmdline/options.def, and the releases that brought options, against real nvcc."""

import re

import pytest
from lines import help_entries, option_table, share_cache

RELEASES = ["12.0", "12.4", "12.9", "full", "13.2", "13.5"]
BETWEEN = ["12.1", "12.2", "12.6", "12.8", "13.1", "13.3", "13.4"]
HOST_FLAGS = "fmax-errors", "stdlib", "utf-8", "Wconversion"  # earlier releases get them forwarded
each_release = pytest.mark.parametrize(
    "release", RELEASES + [pytest.param(release, marks=pytest.mark.slow) for release in BETWEEN]
)


def knows(project, word):
    return "Unknown option" not in project.bare(word).err


def names(options):
    """Apart, since -r has had two long names."""
    return {
        (name, option.shape.replace("PATHS", "LIST"))
        for option in options
        for name in (f"-{option.short}", f"--{option.long}")
    }


@each_release
def test_the_table_has_each_option_of_the_help(project, release):
    table, listed = names(option_table()), names(o for o, _ in help_entries(project.use(release)))
    assert len(listed) > 200
    # The help forgets the values of these.
    forgetful = "-MF", "--dependency-output", "-qpp-config", "--qpp-config"
    assert listed - table <= {(name, "FLAG") for name in forgetful}


def test_each_row_is_an_option_of_some_nvcc(project):
    rows = option_table()
    for release in RELEASES:
        project.use(release)
        rows = [row for row in rows if not knows(project, f"--{row.long}")]
    assert [row.long for row in rows] == ["forward-slash-prefix-opts"]  # for Windows


def test_rows_take_a_value_as_nvcc_does(project):
    """The help is silent on hidden options, and on joining."""
    project.use(RELEASES[-1])
    wrong = []
    for row in option_table():
        complaint = project.bare(f"-{row.short}").err
        if "Unknown" not in complaint and ("argument expected" in complaint) == (
            row.shape == "FLAG"
        ):
            wrong.append(row.short)
        if len(row.short) == 1 and row.shape != "FLAG":
            assert knows(project, f"-{row.short}7") == row.can_join, row
    assert wrong == ["Ofc", "hls"]  # at the end of a line, these two get by without their value


@each_release
def test_an_option_that_a_release_lacks_is_dated_after_it(project, release):
    newest = list(help_entries(project.use(RELEASES[-1])))
    share_cache(project.use(release, gcc=11))
    project.write("m.c", "int main(void) { return 0; }")
    for option, values in newest:
        if knows(project, f"--{option.long}") or option.long in HOST_FLAGS:
            continue
        value = "" if option.shape == "FLAG" else f"={(values or ['1'])[0]}"
        said = project.nvccw(f"--{option.long}{value}", "-c", "m.c").said
        assert re.search(r"NW222: .* came with CUDA", said), (option, said)
