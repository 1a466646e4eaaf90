"""The tools that wait for, copy, move, merge, delete, pack and write files."""

import os
import subprocess
import tempfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import Project

NOW = ("-SETTLE=0", "-TIMEOUT=1")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project", {"inbox": "file:in"})


def fill(project, files):
    for name, content in files.items():
        project.write(name, content)


def tree(project, folder):
    """The files below a folder, with their bytes."""
    root = project.folder / folder
    return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def refused(project, *arguments):
    done = project.weir("tool", *arguments, status=None)
    assert done.returncode in (1, 2), done.stderr
    return done.stderr


def test_copy_by_mask_renames_and_ignores_case(project):
    fill(project, {"in/a.csv": "a", "in/B.CSV": "b", "in/.c.csv": "hidden", "in/d.txt": "d", "in/sub/e.csv": "e"})
    os.utime(project.folder / "in/a.csv", (0, 86400))
    project.weir("tool", "OdiFileCopy", "-FILE=in/*.csv", "-TOFILE=out/old_*.txt")
    assert tree(project, "out") == {"old_a.txt": b"a", "old_B.txt": b"b"}
    assert (project.folder / "out/old_a.txt").stat().st_mtime == 86400
    project.weir("tool", "SnpsFileCopy", "-LSCHEMA=inbox", "-FILE=*.csv", "-CASESENS=YES", "-RECURSE=YES",
                 "-TGT_LSCHEMA=files", "-TODIR=deep")
    assert tree(project, "deep") == {"a.csv": b"a", "sub/e.csv": b"e"}


@pytest.mark.parametrize("tool", ["OdiFileCopy", "OdiFileMove"])
def test_a_clash_changes_nothing(project, tool):
    fill(project, {"in/a.csv": "a", "in/b.csv": "b", "out/b.csv": "old"})
    assert "-OVERWRITE" in refused(project, tool, "-FILE=in/*", "-TODIR=out")
    assert "another of the files" in refused(project, tool, "-FILE=in/*", "-TOFILE=out/one", "-OVERWRITE=YES")
    assert "same file" in refused(project, tool, "-FILE=in/*", "-TODIR=in", "-OVERWRITE=YES")
    assert "within" in refused(project, tool, "-DIR=in", "-TODIR=in/again")
    assert "no file matches" in refused(project, tool, "-FILE=in/*.xml", "-TODIR=out")
    assert tree(project, "in") == {"a.csv": b"a", "b.csv": b"b"} and tree(project, "out") == {"b.csv": b"old"}
    project.weir("tool", tool, "-FILE=in/*", "-TODIR=out", "-OVERWRITE=YES")
    assert tree(project, "out") == {"a.csv": b"a", "b.csv": b"b"}


@pytest.mark.parametrize("parent", [None, "/dev/shm"])
def test_move_a_folder(project, parent):
    """/dev/shm is as a rule another file system, where a move is a copy."""
    files = {"a": b"a", ".hidden": b"h"} | {f"sub{n}/b": b"b" for n in range(210)}
    fill(project, {f"in/{name}": content for name, content in files.items()})
    (project.folder / "in/empty").mkdir()
    with tempfile.TemporaryDirectory(dir=parent) as there:
        project.weir("tool", "OdiFileMove", "-DIR=in", f"-TODIR={there}/moved")
        assert tree(project, f"{there}/moved") == files and Path(there, "moved/empty").is_dir()
    assert not (project.folder / "in").exists()


def test_delete(project):
    fill(project, {"in/old.log": "", "in/new.log": "", "in/sub/old.log": "", "kept/a": "a"})
    (project.folder / "in/link").symlink_to("../kept")
    for name in ("in/old.log", "in/sub/old.log"):
        os.utime(project.folder / name, (0, 86400 + 3600))
    assert "-TODATE" in refused(project, "OdiFileDelete", "-DIR=in", "-TODATE=")
    project.weir("tool", "OdiFileDelete", "-FILE=in/*.log", "-TODATE=1970/01/02 00:30:00")
    assert len(tree(project, "in")) == 3
    project.weir("tool", "OdiFileDelete", "-FILE=in/*.log", "-TODATE=1970/01/02")
    assert set(tree(project, "in")) == {"new.log", "sub/old.log"}
    assert "the project is in it" in refused(project, "OdiFileDelete", "-DIR=in/..")
    assert "the project is in it" in refused(project, "OdiFileMove", "-FILE=../*", "-RECURSE=YES", "-TODIR=out")
    project.weir("tool", "OdiFileDelete", "-DIR=in")
    assert not (project.folder / "in").exists() and tree(project, "kept") == {"a": b"a"}
    refused(project, "OdiFileDelete", "-DIR=in")
    project.weir("tool", "OdiFileDelete", "-DIR=in", "-NOFILE_ERROR=NO")
    project.weir("tool", "OdiMkDir", "-DIR=in/x/y")
    assert (project.folder / "in/x/y").is_dir()


@pytest.mark.parametrize("files, options, merged", [
    (["h\n1", "", "h\n", "h", "h\n2\n"], ["-HEADER=1"], "h\n1\n2\n"),
    (["\ufeffh\r\n1", "\ufeffh\r\n2"], ["-HEADER=1"], "\ufeffh\r\n1\r\n2\r\n"),
    (["t1\nh\n1\n", "t2\nh\n2\n"], ["-HEADER=2", "-KEEP_FIRST_HEADER=NO"], "1\n2\n"),
    (["h\r1\r", "h\r2\r"], ["-HEADER=1"], "h\r1\r2\r"),
    (["", "1", "\ufeff2\n"], [], "1\n2\n"),
])
def test_append(project, files, options, merged):
    fill(project, {f"in/{n}.csv": content for n, content in enumerate(files)})
    for _ in range(2):
        project.weir("tool", "OdiFileAppend", "-FILE=in/*.csv", "-TOFILE=in/all.csv", "-OVERWRITE=YES", *options)
        assert tree(project, "in")["all.csv"] == merged.encode()


def test_appends_take_turns(project):
    fill(project, {f"in/{n}.csv": f"n\n{n}\n" for n in range(6)})
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: project.weir("tool", "OdiFileAppend", f"-FILE=in/{n}.csv", "-TOFILE=out/all.csv",
                                             "-HEADER=1"), range(6)))
    assert sorted(tree(project, "out")["all.csv"].decode().split()) == list("012345n")


@pytest.mark.parametrize("second, cause", [("b,a\n2,1\n", "another order"), ("a,b\n".encode("utf-16"), "UTF-16")])
def test_a_merge_that_would_garble_keeps_its_sources(project, second, cause):
    fill(project, {"in/1.csv": "a,b\n1,2\n", "in/2.csv": second})
    assert cause in refused(project, "OdiFileWait", "-DIR=in", "-PATTERN=*", "-ACTION=APPEND", "-TOFILE=out/all.csv",
                            "-HEADER=1", *NOW)
    assert len(tree(project, "in")) == 2 and not os.listdir(project.folder / "out")


@pytest.mark.parametrize("action, left, made", [
    ("NONE", "abc", ""), ("DELETE", "c", ""), ("COPY", "abc", "ab"), ("MOVE", "c", "ab"),
    ("APPEND", "c", "z"), ("ZIP", "abc", "z"),
])
def test_wait_actions(project, action, left, made):
    fill(project, {f"in/{name}": name for name in "abc"})
    name = ["-TOFILE=z"] if made == "z" else []
    project.weir("tool", "OdiFileWait", "-DIR=in", "-PATTERN=?", f"-ACTION={action}", "-TODIR=out", "-FILECOUNT=2",
                 "-SETTLE=0", *name)
    assert set(tree(project, "in")) == set(left) and set(tree(project, "out")) == set(made)


def test_wait_wakes_on_arrival(project):
    (project.folder / "in").mkdir()
    threading.Timer(0.3, project.write, ("in/a", "a")).start()
    project.weir("tool", "OdiFileWait", "-LSCHEMA=inbox", "-PATTERN=a", "-POLLINT=99999999", "-SETTLE=50",
                 "-ACTION=DELETE")
    assert not tree(project, "in")


def test_wait_leaves_a_file_that_is_open(project):
    with project.write("in/a", "").open("w") as writer:
        writer.write("half")
        writer.flush()
        assert "no complete file" in refused(project, "OdiFileWait", "-DIR=in", "-PATTERN=a", "-NOFILE_ERROR", *NOW)
    project.weir("tool", "OdiFileWait", "-DIR=in", "-PATTERN=a", "-NOFILE_ERROR", *NOW)


def test_wait_leaves_a_file_that_grows(project):
    path = project.write("in/a", "")
    command = [project.program, "tool", "OdiFileWait", "-DIR=in", "-PATTERN=a", "-ACTION=COPY", "-TODIR=out"]
    with subprocess.Popen(command, cwd=project.folder) as waiter:
        for _ in range(60):
            with path.open("a") as writer:
                writer.write("x")
            time.sleep(0.02)
    assert waiter.returncode == 0 and tree(project, "out") == {"a": b"x" * 60}


def test_zip_and_back(project):
    files = {"a.csv": os.urandom(600000), "sub/é ü.txt": b"text", "empty": b""}
    fill(project, {f"in/{name}": content for name, content in files.items()})
    project.weir("tool", "OdiZip", "-DIR=in", "-TOFILE=all.zip")
    with zipfile.ZipFile(project.folder / "all.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == files | {"sub/": b""}
    assert "-OVERWRITE" in refused(project, "OdiZip", "-DIR=in", "-TOFILE=all.zip")
    project.weir("tool", "OdiUnZip", "-FILE=all.zip", "-TODIR=out")
    assert tree(project, "out") == files
    assert "-OVERWRITE" in refused(project, "OdiUnZip", "-FILE=all.zip", "-TODIR=out")


def archive_of(project, *members):
    path = project.folder / "a.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for member in ("first", *members):
            archive.writestr(member, "content")
    return path


@pytest.mark.parametrize("name", ["../escaped", "sub/../../escaped", "{folder}/escaped", "link/escaped"])
def test_unzip_stays_inside_its_folder(project, name):
    archive_of(project, name.format(folder=project.folder))
    (project.folder / "out").mkdir()
    (project.folder / "out/link").symlink_to("..")
    assert "outside" in refused(project, "OdiUnZip", "-FILE=a.zip", "-TODIR=out")
    assert os.listdir(project.folder / "out") == ["link"] and not (project.folder / "escaped").exists()


def test_unzip_makes_no_links(project):
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    archive_of(project, link)
    assert "link" in refused(project, "OdiUnZip", "-FILE=a.zip", "-TODIR=out")


@pytest.mark.parametrize("damage", [
    lambda data: data[:-30], lambda data: data.replace(b"secondcontent", b"secondcontXnt"), lambda data: b"a,b\n",
])
def test_a_damaged_archive_leaves_nothing(project, damage):
    path = archive_of(project, "second")
    path.write_bytes(damage(path.read_bytes()))
    assert "a.zip" in refused(project, "OdiUnZip", "-FILE=a.zip", "-TODIR=out")
    assert not os.listdir(project.folder / "out")


def test_unzip_names_in_an_old_encoding(project):
    path = archive_of(project, "cafX")
    path.write_bytes(path.read_bytes().replace(b"cafX", "café".encode("cp850")))
    assert "-ENCODING" in refused(project, "OdiUnZip", "-FILE=a.zip", "-TODIR=out")
    project.weir("tool", "OdiUnZip", "-FILE=a.zip", "-TODIR=out", "-ENCODING=Cp850")
    assert "café" in tree(project, "out")


def test_out_file(project):
    project.weir("tool", "OdiOutFile -FILE=out/a.txt\né\n  two")
    assert tree(project, "out") == {"a.txt": b"\xe9\r\n  two\r\n"}
    assert "-CHARSET_ENCODING" in refused(project, "OdiOutFile -FILE=out/a.txt\n€")
    for _ in range(2):
        project.weir("tool", "OdiOutFile -FILE=out/b.txt -APPEND -CHARSET_ENCODING=UTF-16 -XROW_SEP=0A\n€")
    assert tree(project, "out") == {"a.txt": b"\xe9\r\n  two\r\n", "b.txt": "€\n€\n".encode("utf-16")}
