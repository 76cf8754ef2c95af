"""What the tests of command lines share."""

import re
import shlex
from dataclasses import dataclass

import lab

ORIGINS = ["argv", "options file", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"]


def share_cache(project):
    """Spares a table's rows from each asking the compilers again."""
    project.env["NVCCW_CACHE_DIR"] = str(project.base.parent / "shared-cache")
    return project


def place(project, origin, words):
    """The arguments and variables that give nvcc `words`, which hold no blank, from `origin`."""
    if origin == "argv":
        return words, {}
    if origin == "options file":
        project.write("flags.rsp", "\r\n".join(words))
        return ["--options-file", "flags.rsp"], {}
    return [], {origin: " ".join(words)}


@dataclass
class Explained:
    reasons: str
    args: list  # for nvcc; None if nvccw refuses
    env: dict  # what is left of the variables that were given


def explain(project, *args, env=None):
    result = project.nvccw("explain", *args, env=env)
    if result.status:
        return Explained(result.said, None, {})
    *reasons, command = result.out.splitlines()
    words = shlex.split(command)
    nvcc = words.index(str(project.nvcc))
    kept = {name: value for name, value in (env or {}).items() if name not in words[:nvcc]}
    return Explained("\n".join(reasons), words[nvcc + 1 :], kept)


@dataclass
class Option:
    short: str
    long: str
    shape: str
    can_join: bool = False


def option_table():
    text = (lab.ROOT / "driver/cmdline/options.def").read_text()
    rows = re.findall(r'^OPTION\(\w+, "(.+?)", "(.+?)", (\w+)(.*)\)$', text, re.M)
    return [Option(short, long, shape, "can_join" in rest) for short, long, shape, rest in rows]


def help_entries(project):
    """Each option in `nvcc --help`, with the values that it lists for it."""
    for entry in project.bare("--help").out.split("\n--")[1:]:
        head, _, body = entry.partition("\n")
        if match := re.fullmatch(r"([\w-]+) *(.*?) *\(-([\w-]+)\) *", head):
            long, value, short = match.groups()
            shape = "FLAG" if not value else "LIST" if value.endswith(",...") else "VALUE"
            allowed = body.partition("Allowed values")[2].partition("Default")[0]
            yield Option(short, long, shape), re.findall(r"'([^']+)'", allowed)
