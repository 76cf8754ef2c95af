"""Seeded random commands, made from the options that a toolkit's own `nvcc --help` lists."""

import platform
import random
import re
import shlex
from dataclasses import dataclass

from lines import help_entries

FILES = {
    "k.cu": '#include "own.h"\nextern "C" __global__ void kernel(int *p) { int unused; *p = 1; }\n'
    "int main() { return 0; }\n",
    "my kernel.cu": "__global__ void other(int *p) { *p = 2; }\n",
    "m.cpp": '#include "own.h"\nint main() { return 0; }\n',
    "c.c": '#include "own.h"\nint main(void) { return 0; }\n',
    "own.h": "",
    "inc/first.h": "",
    "my inc/second.h": "",
    "out/.keep": "",
    "my out/.keep": "",
    "empty.rsp": "",
    "macro.rsp": "-DFROM_FILE\n",
}
CUDA_INPUTS = 3 * [["k.cu"]] + [["./k.cu"], ["my kernel.cu", "m.cpp"]]
HOST_INPUTS = [["m.cpp"], ["c.c"], ["main.o"]]
PHASES = "-c -c -c -c -dc -ptx -cubin -fatbin -E -M -MM -lib -shared -dlink -link -link"
PHASE_OPTIONS = (
    "cuda cubin fatbin ptx optix-ir ltoir astoolspatch E M MM c dc dw dlink link lib run"
)
GLUED = list("DILOUlt")

FOLDERS = ["inc", ".", "my inc", "inc/", "absent", "$PWD/inc", "inc -Iout", "-pthread"]
NUMBERS = ["1", "32", "064", " 2"]
# By short name, beside what the help allows. Many look like something that nvccw would repair.
# No output is a device such as /dev/null, since -clean and -lib delete their outputs.
VALUES = {
    "D": [
        "A",
        "B=1",
        "C=-pthread",
        "D=a b",
        r"E=1\,2",
        "F='x'",
        r"G=\"text\"",
        "H=",
        "I=-G0",
        "J=é",
    ],
    "I": FOLDERS,
    "L": FOLDERS,
    "MF": ["k.d", "out/k.d", "my out/k.d"],
    "MT": ["k.o", "a b", "-Wall"],
    "O": ["0", "2", "3", "03", " 2", "+1"],
    "U": ["A", "NDEBUG"],
    "Xarchive": ["-v", "-D"],
    "Xcompiler": [
        *["-fPIC", "-Ofast", "-Os", "-O", "-Wall", "-Werror=shadow", "-pthread", "-fopenmp"],
        *["-fshort-enums", "-funsigned-char", "-fvisibility=hidden", "-std=gnu++17", "-Wno-error"],
        *["-Wall -Wextra", r"-Wl\,-z\,now", '"-Wl,-O1"', "-DA='x,y'", r"-DA=\"x,y\"", "-I,inc"],
    ],
    "Xlinker": ["-rpath,/lib", "-rpath=/lib", "-O1", "--as-needed", "-z now", "-lm", "-g", "-s"],
    "Xnvlink": ["-w", "--suppress-stack-size-warning"],
    "Xptxas": ["-v", "-O1", "-dlcm=cg", "-warn-spills -O2"],
    "arbin": ["ar", "/usr/bin/ar"],
    "arch": ["native", "all-major"],
    "ccbin": ["g++", "gcc", "/usr/bin", "/usr/bin/", "/usr/bin/g++", "c++"],
    "code": ["sm_80", "sm_86", "compute_80"],
    "compress-mode": ["size", "none"],
    "e": ["kernel"],
    "fdevice-sanitize": ["memcheck"],
    "fdevice-time-trace": ["timings"],
    "gencode": [
        "arch=compute_80,code=sm_80",
        "arch=compute_75,code=[sm_86,compute_75]",
        'arch=compute_80,code="sm_80,compute_80"',
        r"arch=compute_80,code=\"sm_80,compute_80\"",
        "code=sm_90a,arch=compute_90a",
        "arch=compute_80,code=lto_80",
    ],
    "include": ["own.h", "inc/first.h", "my inc/second.h", "stddef.h"],
    "isystem": FOLDERS,
    "keep-dir": [".", "out", "my out", "out/", "absent"],
    "l": ["m", "dl", "cudadevrt", ":libm.so.6"],
    "m": ["64"],
    "maxrregcount": ["32", "64"],
    "o": ["result", "out/k.o", "my out/k.o", "libk.so.1", "$PWD/k.out", "-Wall", "k,1.o"],
    "odir": [".", "out", "my out", "out/"],
    "optf": ["empty.rsp", "macro.rsp"],
    "qpp-config": ["gcc_ntox86_64"],
    "run-args": ["-pthread", "-G0", "@file", "a b"],
    "sanitize": ["memcheck"],
    "t": ["1", "2", " 1"],
    "target-dir": ["x86_64-linux" if platform.machine() == "x86_64" else "sbsa-linux"],
    "time": ["timings.csv"],
    **dict.fromkeys(["diag-error", "diag-suppress", "diag-warn"], ["177", "550", "20012"]),
    **dict.fromkeys(["ddp", "dp", "idp"], ["/cygdrive/", "/"]),
}
# Without its companion, nvcc refuses the option.
COMPANIONS = {
    "MF": ["-MD"],
    "astoolspatch": ["-cubin"],
    "code": ["-arch=compute_80"],
    "ltoir": ["-dlto"],
    "noprof": ["-ldir", "."],
}
# These have the most rules, so every command gets some.
COMMON = """D I L O U Werror Xcompiler Xlinker Xptxas arch ccbin gencode include isystem keep-dir
    l o odir std t"""
# What CMake's -forward-unknown-to-host-compiler lets through, and nvccw would otherwise repair.
FORWARDED = """-fPIC -pthread -Wall -Wl,-z,now -Wl,--as-needed -fshort-enums -isysteminc
    -fno-strict-aliasing -fopenmp -pipe -ffast-math -Wno-error -rdynamic -Wp,-DA=1"""


@dataclass
class Command:
    args: list
    env: dict
    files: dict  # its options files, by name
    options: set  # the short names of those that it took from the help

    def __str__(self):
        """For a shell, in a folder that holds FILES."""
        files = [f"printf %s {shlex.quote(text)} >{name};" for name, text in self.files.items()]
        variables = [f"{name}={shlex.quote(text)}" for name, text in self.env.items()]
        return " ".join([*files, *variables, "nvcc", shlex.join(self.args)])


def quote_for_variable(word):
    """nvcc keeps these quotes in the word, so they must come after the option's name."""
    name = re.match(r"(-[\w-]+=|-\w)?", word)[0]
    return f'{name}"{word[len(name) :]}"' if " " in word and '"' not in word else word


class Commands:
    """An endless supply. Not all are valid: bare nvcc says which."""

    def __init__(self, project, seed, inputs):
        self.inputs = inputs
        self.random = random.Random(seed)
        self.choose = self.random.choice
        self.entries = list(help_entries(project))
        self.switches = re.findall(r"\{true\|false\} *\(-([\w-]+)\)", project.bare("--help").out)

    def chance(self, share):
        return self.random.random() < share

    def value(self, option, allowed):
        # The help lists every architecture, and a few of those are enough to tell them apart.
        allowed = self.random.sample(allowed, min(len(allowed), 4))
        values = VALUES.get(option.short, []) + (allowed if option.short != "code" else [])
        values = values or (["true", "false"] if option.short in self.switches else NUMBERS)
        count = self.choose([1, 1, 2, 3]) if option.shape == "LIST" else 1
        items = self.random.sample(
            values, 1 if option.short == "gencode" else min(count, len(values))
        )
        items = [f'"{item}"' if self.chance(0.05) else item for item in items]
        return (", " if self.chance(0.03) else ",").join(items)

    def spell(self, option, allowed):
        name = self.choose([f"-{option.short}", f"--{option.long}"])
        if option.shape == "FLAG" and option.short not in VALUES:  # the help forgets a few values
            return [name]
        value = self.value(option, allowed)
        spellings = 3 * [[name, value], [f"{name}={value}"]]
        if option.short in GLUED:
            spellings += 3 * [[f"-{option.short}{value}"]] + [[f"-{option.short} {value}"]]
        return self.choose(spellings)

    def quote_for_file(self, word):
        word = word.replace("\\", "\\\\").replace('"', '\\"')
        return f'"{word}"' if " " in word or self.chance(0.1) else word

    def options_file(self, groups, files):
        """Moves `groups` of words into a new file, and returns the words that name it."""
        if len(groups) > 1 and self.chance(0.3):
            groups = [self.options_file(groups[:1], files), *groups[1:]]
        name = f"flags{len(files)}.rsp"
        blank = self.choose([" ", "\n", "\r\n", "\t "])
        files[name] = blank.join(map(self.quote_for_file, sum(groups, []))) + self.choose(
            ["", blank]
        )
        option = self.choose(["-optf", "--options-file"])
        return self.choose([[option, name], [f"{option}={name}"]])

    def spread(self, groups, options):
        """Deals `groups` of words among argv, an options file and the two variables."""
        places = {name: [] for name in ("argv", "file", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS")}
        used = ["argv", *self.random.sample(list(places), self.choose([0, 1, 2, 4]))]
        self.random.shuffle(groups)
        for group in groups:
            places[self.choose(used)].append(group)
        files = {}
        if moved := places.pop("file"):
            places[self.choose(list(places))].append(self.options_file(moved, files))
        args = sum(places.pop("argv"), [])
        env = {
            name: " ".join(map(quote_for_variable, sum(groups, [])))
            for name, groups in places.items()
            if groups
        }
        return Command(args, env, files, options)

    def __iter__(self):
        """Takes the options in turn, so that each leads as many commands as any other."""
        while True:
            for first in self.random.sample(self.entries, len(self.entries)):
                yield self.around(first)

    def around(self, first):
        common = [entry for entry in self.entries if entry[0].short in COMMON.split()]
        entries = [first, *self.random.sample(self.entries, self.choose([0, 1, 2]))]
        entries += self.random.sample(common, self.choose([1, 2, 3]))
        options = {option.short for option, _ in entries}
        groups = [self.spell(*entry) for entry in entries]
        groups += [COMPANIONS[name] for name in sorted(options) if name in COMPANIONS]
        groups += [[name] for name in self.choose(self.inputs)]
        if not options & set(PHASE_OPTIONS.split()):
            groups.append([self.choose(PHASES.split())])
        if self.chance(0.2) and ["-E"] not in groups:
            groups.append([self.choose(["-MD", "-MMD"])])
        if self.chance(0.2):
            groups.append(["-forward-unknown-to-host-compiler"])
            groups += [[flag] for flag in self.random.sample(FORWARDED.split(), 2)]
        return self.spread(groups, options)
