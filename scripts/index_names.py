"""Writes config/names.txt: the headers, names and PTX instructions that some toolkits lack.

    index_names.py G++ NVCC...

The nvccs come oldest first, and all must take that g++. The headers only suggest names.
Each toolkit's own compiler then says which of them it has.
"""

from __future__ import annotations

import re
import subprocess
import sys
import tempfile
import textwrap
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from os import cpu_count
from pathlib import Path

HEADING = """\
; Written by `make names`. The first line lists the toolkits that were read. Each section has the
; names that a run of them has and the others lack, from its first release to its last.
"""
PUBLIC_HEADER = re.compile(
    r"(cuda(?!EGL|libxt|GL|VDPAU|Prof|debug|_egl|_gl|_vdpau|_prof|_stdint|rt_plat)\w*\.h"
    r"|(mma|cooperative_groups(/\w+)?)\.h|thrust/(iterator/)?\w+\.h"
    r"|cub/((block|device|grid|iterator|thread|warp)/)?\w+\.cuh|cuda/(std/)?[a-z]\w*|nv/target)"
)
RUNTIME_HEADER = re.compile(r"cuda(_runtime|_fp\d+|_bf16)?\.h|mma\.h|cooperative_groups\.h")
GLOBAL_NAME = re.compile(
    r"(cuda[A-Z]|cu[A-Z]|CU[a-z]|CU_|CUDA_[A-Z]|__nv_(fp|bf|cvt|atomic)|make_|__[a-z])\w+|\w+4_\d+a"
)
# Internal or versioned spellings, which code does not use.
PRIVATE_NAME = re.compile(
    r".*(_st|_enum|_union|_v\d|_ptsz|_ptds|_impl|__|_params|::_\w*)|__(internal|cuda|nv_tex).*"
    r"|cub::\w*(Agent|Dispatch|Policy|Kernel|Tuning|Helper|Scan\w*State)\w*"
    r"|cuda::(std|ptx)::\w*_[tv]|cuda::ptx::(tcgen05|get_sreg)_\w+|CU_AD_FORMAT_\w+"
)
NAMESPACES = "thrust", "cub", "cuda", "cuda::std", "cuda::ptx", "cooperative_groups"
# Instructions that no header uses.
MORE_PTX = """movmatrix.sync.aligned.m8n8.trans.b16 griddepcontrol.wait wgmma.fence.sync.aligned
wgmma.commit_group.sync.aligned wgmma.wait_group.sync.aligned mapa.u32 szext.clamp.u32
wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 createpolicy.cvt.L2.b64 discard.L2
applypriority.global.L2::evict_normal"""
STRUCTURES = "cudaDeviceProp", "cudaFuncAttributes", "cudaPointerAttributes"


@dataclass
class Toolkit:
    nvcc: Path
    release: str
    flags: list[str]
    headers: set[str]
    roots: list[Path]


def run(*argv: str | Path) -> str:
    result = subprocess.run(argv, capture_output=True, text=True, errors="replace", check=False)
    return result.stdout + result.stderr


def open_toolkit(nvcc: Path, compiler: str) -> Toolkit:
    release = re.findall(r"release (\d+\.\d+)", run(nvcc, "--version"))[0]
    flags = ["-ccbin", compiler, "-std=c++17", "-arch=sm_80" if release < "11.8" else "-arch=sm_90"]
    flags += ["-w", "-DLIBCUDACXX_ENABLE_EXPERIMENTAL_MEMORY_RESOURCE", "-x", "cu"]
    include = Path(re.findall(r"(\S+)/cuda_runtime\.h", run(nvcc, *flags, "-M", "/dev/null"))[0])
    roots = [include, include / "cccl"]
    names = (
        str(path.relative_to(root)) for root in roots for path in root.rglob("*") if path.is_file()
    )
    return Toolkit(nvcc, release, flags, set(filter(PUBLIC_HEADER.fullmatch, names)), roots)


def compile_lines(toolkit: Toolkit, lines: list[str], *flags: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "names.cu")
        source.write_text("\n".join(lines) + "\n")
        return run(toolkit.nvcc, *toolkit.flags, *flags, source)


def includes(toolkit: Toolkit) -> list[str]:
    """Of the headers that declare the names, less those that refuse this compiler or dialect."""
    wanted = (name for name in toolkit.headers if "/" in name or RUNTIME_HEADER.fullmatch(name))
    lines = [f"#include <{name}>" for name in sorted(wanted, key=lambda name: ("/" in name, name))]
    while "error" in (log := compile_lines(toolkit, lines, "-E", "-o", "/dev/null")):
        del lines[int(re.findall(r"names\.cu:(\d+)", log)[0]) - 1]
    return lines


def declared_names(text: str) -> set[str]:
    """Each word that is directly in a namespace of preprocessed text, with that namespace."""
    names: set[str] = set()
    scopes: list[str | None] = []  # None is a class or a function; "" is transparent
    statement: list[str] = []
    text = re.sub(r'^#.*|"(\\.|[^"\\\n])*"|\'(\\.|[^\'\\\n])+\'', " ", text, flags=re.M)
    for token in re.findall(r"[A-Za-z_]\w*|[{};]", text):
        if token == "{":
            if "namespace" in statement:
                parts = statement[statement.index("namespace") + 1 :]
                scopes.append("" if "inline" in statement else "::".join(parts))
            else:
                is_enum = "enum" in statement and "class" not in statement
                scopes.append("" if is_enum or statement == ["extern"] else None)
        elif token == "}" and scopes:
            scopes.pop()
        elif token != ";" and None not in scopes:
            names.add("::".join([*filter(None, scopes), token]))
        statement = [] if token in "{};" else [*statement[-40:], token]
    return names


def is_public(name: str) -> bool:
    scope, _, word = name.rpartition("::")
    is_indexed = scope in NAMESPACES if scope else GLOBAL_NAME.fullmatch(word)
    return bool(is_indexed) and not PRIVATE_NAME.fullmatch(name)


def own_words(toolkit: Toolkit) -> set[str]:
    """Those of the runtime's and the driver's headers, outside comments."""
    paths = [*toolkit.roots[0].glob("*.h"), *toolkit.roots[0].glob("crt/*.h")]
    text = "".join(path.read_text("latin-1") for path in paths)
    return set(re.findall(r"\w+", re.sub(r"/\*.*?\*/|//[^\n]*", " ", text, flags=re.S)))


def suggest_names(toolkit: Toolkit, prologue: list[str]) -> set[str]:
    text = compile_lines(toolkit, prologue, "-E")
    words = own_words(toolkit)
    names = {name for name in declared_names(text) if "::" in name or name in words}
    names = set(filter(is_public, names))
    for structure in STRUCTURES:
        for body in re.findall(rf"struct[^{{;]* {structure}\s*{{(.*?)}};", text, re.S):
            fields = re.findall(r"(\w+)(?:\[\d+\])?;", body)
            names |= {f"{structure}::{field}" for field in fields if "reserved" not in field}
    return names


def present_names(toolkit: Toolkit, prologue: list[str], names: list[str]) -> set[str]:
    """Each name has a line, which is an error if the toolkit lacks it. A macro counts too."""
    lines = list(prologue)
    for number, name in enumerate(names):
        use = (
            f"auto p = &{name}"
            if name.startswith(STRUCTURES) and "::" in name
            else f"using ::{name}"
        )
        guard = "1" if "::" in name else f"!defined({name})"
        lines += [f"#if {guard}", f"namespace n{number} {{ {use}; }}", "#endif"]
    limit = "-Xcudafe", "--error_limit=1000000"
    log = compile_lines(toolkit, [*lines, "last_line;"], *limit, "-ptx", "-o", "/dev/null")
    failed = {int(line) for line in re.findall(r"names\.cu\((\d+)\): error", log)}
    if len(lines) + 1 not in failed:
        sys.exit(f"CUDA {toolkit.release} stopped before the last name:\n{log[-2000:]}")
    return {name for at, name in enumerate(names) if len(prologue) + 3 * at + 2 not in failed}


def suggest_instructions(toolkit: Toolkit) -> set[str]:
    """From the headers' inline PTX."""
    patterns = "cuda_*.hpp", "cuda/__ptx/**/*.h", "cuda/std/detail/**/ptx*.h", "crt/*.hpp"
    paths = (path for root in toolkit.roots for each in patterns for path in root.glob(each))
    text = "".join(path.read_text("latin-1") for path in paths)
    found = re.findall(r'"[{\s]*([a-z][a-z0-9]+(?:\.[\w:]+)+)', text) + MORE_PTX.split()
    return {each for each in found if not each.endswith((".h", "pp"))}


def few_covering(instructions: set[str]) -> list[str]:
    """Enough of them to show each modifier of each opcode; also without the parts after ::."""
    seen: set[tuple[str, str]] = set()
    kept = set()
    for each in sorted(instructions, key=lambda text: (text.count("."), text)):
        opcode, *modifiers = each.split(".")
        pairs = {(opcode, re.sub(r"^x?\d.*|::.*", "", modifier)) for modifier in modifiers}
        if not pairs <= seen:
            kept |= {each, re.sub(r"::\w+", "", each)}
        seen |= pairs
    return sorted(kept)


def complaints(toolkit: Toolkit, instructions: list[str]) -> list[set[str]]:
    """For each, the words that ptxas does not know, as it quotes them; "" for a syntax error."""
    unknown = r"(?:known instruction:|Unknown modifier) '([^']+)'|Parsing error"
    result = []
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "names.ptx")
        for each in instructions:
            source.write_text(f".version 7.2\n.target sm_80\n.entry k() {{ {each} 0, 0; }}\n")
            log = run(toolkit.nvcc.with_name("ptxas"), "-arch=sm_80", source, "-o", "/dev/null")
            result.append(set(re.findall(unknown, log)))
    return result


def read_ptx(toolkits: list[Toolkit]) -> list[set[str]]:
    """One error can hide another, so a toolkit has a word only if it and all later ones know a
    whole instruction."""
    instructions = few_covering(set[str]().union(*map(suggest_instructions, toolkits)))
    with ThreadPoolExecutor(cpu_count()) as pool:
        answers = list(pool.map(complaints, toolkits, [instructions] * len(toolkits)))
    known: list[set[str]] = [set() for _ in toolkits]
    for by_release in zip(*answers, strict=True):
        words = {f"ptx::{word}" for word in set[str]().union(*by_release) if word[:1] not in ":"}
        for at, own in enumerate(known):
            own |= set() if any(by_release[at:]) else words
    return known


def read_toolkits(toolkits: list[Toolkit]) -> list[set[str]]:
    """All that each has, spelled as in the table."""
    with ThreadPoolExecutor(cpu_count()) as pool:
        prologues = list(pool.map(includes, toolkits))
        candidates = sorted(set[str]().union(*pool.map(suggest_names, toolkits, prologues)))
        names = list(pool.map(present_names, toolkits, prologues, [candidates] * len(toolkits)))
    # A name that a toolkit mentions but did not declare may only be in a header that was not read.
    unsure = set[str]().union(*(own_words(t) - own for t, own in zip(toolkits, names, strict=True)))
    names = [own - unsure for own in names]
    return [
        own | ptx | {f"<{name}>" for name in toolkit.headers}
        for toolkit, own, ptx in zip(toolkits, names, read_ptx(toolkits), strict=True)
    ]


def table(releases: list[str], contents: list[set[str]]) -> str:
    sections = defaultdict(list)
    for name in sorted(set[str]().union(*contents)):
        having = [at for at, names in enumerate(contents) if name in names]
        if len(having) < len(releases) and having == [*range(having[0], having[-1] + 1)]:
            sections[having[0], having[-1]].append(name)
    text = HEADING + " ".join(releases) + "\n"
    for (first, last), names in sorted(sections.items()):
        lines = textwrap.fill(" ".join(names), 100, break_long_words=False, break_on_hyphens=False)
        text += f"[{releases[first]} {releases[last]}]\n{lines}\n"
    return text


if __name__ == "__main__":
    opened = [open_toolkit(Path(nvcc), sys.argv[1]) for nvcc in sys.argv[2:]]
    print(table([toolkit.release for toolkit in opened], read_toolkits(opened)), end="")
