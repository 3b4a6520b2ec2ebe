import re
from pathlib import Path

import pytest

import frisson

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
READING = re.compile(r"^Reading:\n(?:  .*\n)+", re.MULTILINE)
GENERATED = "<!-- The rest is generated from the code, by python/tests/test_docs.py. -->\n"


def by_name(page):
    return page.name


def assert_generated(name, text):
    """Rewrites an outdated page and fails, so that the next run passes."""
    page = ROOT / "docs" / name
    before = page.read_text(encoding="utf-8")
    after = before.split(GENERATED)[0] + GENERATED + text
    if after != before:
        page.write_text(after, encoding="utf-8")
        pytest.fail(f"docs/{name} was out of date and has been rewritten; commit it")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))], ids=by_name
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile("".join(EXAMPLE.findall(page.read_text("utf-8"))), page.name, "exec"), {})


def test_the_column_dictionary_is_current():
    text = ""
    for (table, row), columns in frisson.eda.columns().groupby(["table", "row"], sort=False):
        text += f"\n## `{table}`\n\nA row: {row[0].lower()}{row[1:]}.\n\n"
        text += "| Column | Meaning |\n|---|---|\n"
        text += "".join(f"| `{each.column}` | {each.meaning} |\n" for each in columns.itertuples())
    assert_generated("tables.md", text)


def test_the_command_reference_is_current(command):
    def describe(*words):
        usage = command(*words, "--help").stdout
        listed = re.search(r"^Commands:\n((?:  .*\n)+)", usage, re.MULTILINE)
        names = re.findall(r"^  (\S+)", listed[1], re.MULTILINE) if listed else []
        usage = re.sub(r" +\n", "\n", usage)
        own = f"\n## `{' '.join(['frisson', *words])}`\n\n```text\n{usage}```\n"
        inner = "".join(describe(*words, name) for name in names if name != "help")
        return inner if words and names else own + inner

    text = describe()
    reading = READING.findall(text)[0]
    text = text.replace(reading, "Reading: see the end of this page\n")
    assert_generated("commands.md", f"{text}\n## Reading\n\n```text\n{reading}```\n")
