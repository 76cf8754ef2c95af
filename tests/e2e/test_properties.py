"""Seeded random lines, built from the option table. Real nvcc says which of them are valid."""

import random
import re

import pytest
from lines import ORIGINS, explain, help_entries, option_table, place, share_cache

# Where the help lists none. Several look like flags that nvccw would repair.
VALUES = {
    "D": ["A", "A=1,B=2", "A=-pthread"],
    "Werror": ["all-warnings", "reorder,deprecated-declarations"],
    "Xcompiler": ["-fPIC", "-Ofast", "-O2,-g", "-std=gnu++17", "-Werror", "-DA=1,-Wall"],
    "Xlinker": ["-rpath,/lib", "-O1", "libz.so.1"],
    "arch": ["sm_80", "compute_75", "all-major", "native", "sm_90a"],
    "ccbin": ["g++"],
    "gencode": ["arch=compute_80,code=sm_80", "arch=compute_75,code=[sm_86,compute_75]"],
    "include": ["k.h"],
    "keep-dir": ["."],
    "odir": ["."],
    "optf": ["empty.rsp"],
    "run-args": ["-pthread", "-G0"],
    "target-dir": ["x86_64-linux"],
}
FAULTS = """
    -pthread | -fPIC | -Wall | -march=native | -iquote . | -isystem. | -MFk.d | -G0 | -ccbin=
    -Os | -Ofast | -O -g | -Werror -w | -Werror=shadow | -std=gnu++17 | -std=c++2a | -std=gnu11
    -Wl,-z,now | -Wl,--as-needed | -Wl,--whole-archive libk.a -Wl,--no-whole-archive | libz.so.1
    @gcc.rsp | -DA=1,2 | -Xcompiler=-Wl,-O1 | --rdc=true | -arch=sm_35 | -arch=sm_101
    -gencode arch=compute_30,code=compute_30 | -gencode arch=compute_35,code=[sm_35,sm_80]
    -gencode arch=compute_80,code=sm_80,compute_80
"""


class Lines:
    def __init__(self, project, seed):
        self.project = project
        self.random = random.Random(seed)
        self.allowed = {option.short: values for option, values in help_entries(project)}
        self.options = [row for row in option_table() if row.short in self.allowed]
        project.write("gcc.rsp", "'-DTEXT=a b' -fno-common")
        for name in "empty.rsp", "k.h", "k.cpp", "k.o":
            project.write(name, "")

    def spell(self, option):
        choose = self.random.choice
        name = choose([f"-{option.short}", f"--{option.long}"])
        if option.shape == "FLAG":
            return [name]
        value = choose(VALUES.get(option.short) or self.allowed[option.short] or ["1", "32"])
        joined = [[f"-{option.short}{value}"]] if option.can_join else []
        return choose([[name, value], [f"{name}={value}"], *joined])

    def around(self, groups):
        """Mixes `groups` of words with other options and an input, and moves some out of argv."""
        others = [self.spell(option) for option in self.random.sample(self.options, 3)]
        groups = [*groups, *others, [self.random.choice(["k.cu", "k.cu", "k.cpp", "k.o"])]]
        self.random.shuffle(groups)
        moved, kept = sum(groups[:2], []), sum(groups[2:], [])
        args, env = place(self.project, self.random.choice(ORIGINS), moved)
        return args + kept, env


@pytest.fixture(
    params=[("full", 1), *(pytest.param((r, 2), marks=pytest.mark.slow) for r in ("12.0", "13.2"))],
    ids=str,
)
def lines(project, request):
    release, seed = request.param
    project.env["CUDA_VISIBLE_DEVICES"] = ""
    return Lines(share_cache(project.use(release, gcc=11)), seed)


def test_a_valid_line_is_not_changed(project, lines):
    valid = 0
    for option in lines.options:
        args, env = lines.around([lines.spell(option)])
        if project.bare("--dryrun", *args, env=env).status == 0:
            valid += 1
            plan = explain(project, *args, env=env)
            assert (plan.args, plan.env) == (args, env) and "NW" not in plan.reasons, plan
    assert valid > len(lines.options) / 2


def test_repairing_twice_equals_repairing_once(project, lines):
    faults, repaired = [fault.split() for fault in re.split(r"[|\n]", FAULTS.strip())], 0
    for _ in range(100):
        args, env = lines.around(lines.random.sample(faults, 4))
        once = explain(project, *args, env=env)
        if once.args and once.args != args:
            repaired += 1
            twice = explain(project, *once.args, env=once.env)
            assert twice.args == once.args and "NW" not in twice.reasons, (args, env, twice)
    assert repaired > 75
