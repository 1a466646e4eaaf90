"""Runs every example of docs/components.md."""

import re
from pathlib import Path

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "components.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```(yaml|csv) ?(\S*)\n(.*?)^```", PAGE, flags=re.M | re.S)
FRAME = "e: {source: src.e}\nd: {source: src.d}\nout: {target: files.out%d, from: result, integration: replace}\n"


def test_each_example_gives_its_rows(new_project, engine):
    project = new_project(src=engine)
    for language, name, text in BLOCKS:
        if name and language == "csv":
            project.weir("copy", project.write(f"given/{name}.csv", text), f"src.{name}")
        elif name:
            project.write(name, text)
    unnamed = [text for _, name, text in BLOCKS if not name]
    examples = list(zip(unnamed[::2], unnamed[1::2]))
    assert len(examples) == len(re.findall("^### ", PAGE, flags=re.M))
    for number, (components, _) in enumerate(examples):
        project.write(f"mappings/m{number}.yaml", "components:\n" + re.sub("(?m)^", "  ", FRAME % number + components))
    project.run("--all")
    for number, (components, rows) in enumerate(examples):
        header, *got = (project.folder / f"out{number}.csv").read_text().splitlines()
        want_header, *want = rows.splitlines()
        arranged = list if "sort:" in components else sorted
        assert (header, arranged(got)) == (want_header, arranged(want)), components
