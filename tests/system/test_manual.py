"""The manual's links lead somewhere, its commands print what it shows, and its YAML has only keys that exist."""

import json
import os
import pty
import re
import subprocess
import tty

import jsonschema
import pytest
import yaml
from conftest import ROOT, WEIR

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
TUTORIAL = ROOT / "docs" / "tutorial.md"
BLOCK = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```", re.M | re.S)


def prose(page):
    return BLOCK.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links(page):
    targets = re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", re.sub("`[^`]*`", "", prose(page)))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in targets]


def test_links_lead_somewhere():
    assert [(page.name, target.name, anchor) for page in PAGES for target, anchor in links(page)
            if not target.exists() or anchor and anchor not in anchors(target)] == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) - {target for target, _ in links(PAGES[0])} == set()


def shown(command, folder, env):
    """What a terminal shows of the command's results, and then its messages."""
    screen, terminal = pty.openpty()
    tty.setraw(terminal)
    with open(screen, encoding="utf-8") as results, open(terminal, "w") as keyboard:
        done = subprocess.run(command, shell=True, cwd=folder, env=env, text=True,
                              stdout=keyboard, stderr=subprocess.PIPE)
        print("END", file=keyboard, flush=True)
        return done.returncode, "".join(iter(results.readline, "END\n")) + done.stderr


def without_times(text):
    return re.sub(r"[\d.]+ s\b", "", text)


def follow(page, folder, **variables):
    """Saves each block that has a file's name behind its language, and runs each line that starts with $."""
    env = os.environ | {"PATH": f"{WEIR.parent}:{os.environ['PATH']}"} | variables
    for _, name, text in BLOCK.findall(page.read_text()):
        if name:
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)
        for command, expected in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.M):
            if command.startswith("cd "):
                folder /= command[3:]
                continue
            status, output = shown(command, folder, env)
            assert bool(status) == bool(re.search("^(error|FAILED) ", expected, re.M)), output
            assert expected == "...\n" or without_times(output) == without_times(expected), command


@pytest.mark.parametrize("server", ["postgresql", "sqlite"])
def test_the_tutorial(servers, tmp_path, server):
    follow(TUTORIAL, tmp_path, DW_URL=servers.new_database(server, "dw"))


@pytest.mark.parametrize("name", [page.name for page in PAGES if page != TUTORIAL and "\n$ " in page.read_text()])
def test_commands_in_a_new_project(tmp_path, name):
    subprocess.run([WEIR, "init", tmp_path], check=True, capture_output=True)
    follow(ROOT / "docs" / name, tmp_path)


def test_whole_files_have_known_keys(tmp_path):
    """A block that starts with a top key of some kind of file must be such a file. Dialects have no schema."""
    subprocess.run([WEIR, "schemas", tmp_path], check=True, capture_output=True)
    schemas = [json.loads(path.read_text()) for path in tmp_path.glob("*.json")]
    blocks = [(page.name, yaml.load(text, yaml.BaseLoader)) for page in PAGES
              for language, _, text in BLOCK.findall(page.read_text())
              if language == "yaml" and not text.startswith("# technologies/")]
    files = [(name, block) for name, block in blocks if any(next(iter(block)) in s["properties"] for s in schemas)]
    assert len(files) > 30
    assert [file for file in files if not any(jsonschema.Draft7Validator(s).is_valid(file[1]) for s in schemas)] == []
