"""The manual, held against the code."""

import re

import lab
import pytest
from project import NVCCW

README = lab.ROOT / "README.md"
PAGES = sorted((lab.ROOT / "docs").glob("*.md"))


def test_the_tables_of_rules_and_codes_are_current(project):
    tables = project.run("sh", lab.ROOT / "scripts/rule-tables", NVCCW).succeeds().out
    assert (lab.ROOT / "docs/rules.md").read_text() == tables, "`make format` rewrites it"


def test_each_listed_rule_can_be_skipped(project):
    table = (lab.ROOT / "docs/rules.md").read_text().split("| Subject |")[1].split("##")[0]
    names = re.findall(r"`([\w-]+)`", table)
    result = project.use(project.recorder()).nvccw("--version", env={"NVCCW_SKIP": ",".join(names)})
    assert len(names) > 90 and result.succeeds().said == ""


def test_each_code_in_the_driver_is_listed_once(project):
    sources = "".join(path.read_text() for path in (lab.ROOT / "driver").rglob("*.c"))
    rows = re.findall(r"^\| (NW\d+) \| (\S+) \|", (lab.ROOT / "docs/rules.md").read_text(), re.M)
    assert [code for code, _ in rows] == sorted(set(re.findall(r'"(NW\d{3})"', sources)))
    assert len({name for _, name in rows}) == len(rows)


def test_each_setting_is_in_the_manual_the_help_and_the_annotated_file(project):
    variables = set(re.findall(r"^  (NVCCW_\w+)", project.nvccw("help").out, re.M))
    rows = re.findall(r"^\| `(\w+)` \| `(\w+)`", (lab.ROOT / "docs/settings.md").read_text(), re.M)
    assert {variable for _, variable in rows} == variables
    annotated = re.findall(r"^[;#]? ?(\w+) =", (lab.ROOT / "config/nvccw.ini").read_text(), re.M)
    assert {key for key, _ in rows} == set(annotated)


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_links_and_codes_lead_somewhere(page):
    text = page.read_text()
    links = re.findall(r"\]\((?!https:)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    known = (lab.ROOT / "docs/rules.md").read_text()
    assert [code for code in re.findall(r"\bNW\d{3}\b", text) if code not in known] == []
    assert page == README or f"(docs/{page.name})" in README.read_text()
