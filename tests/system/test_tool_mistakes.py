"""A tool that is called wrongly says so, at the place of its command."""

import os

import pytest
from mistakes import deaf_port_fixture, each, fixture  # noqa: F401
from workbooks import pack

CALLS = [
    ("»OdiMkDir DIR=a", 'OdiMkDir cannot read "DIR=a"'),
    ('»OdiMkDir -DIR="a', 'a quote is not closed in -DIR="a'),
    ("»OdiMkDir -DIR", "-DIR of OdiMkDir needs a value: -DIR=..."),
    ("»OdiMkDir -DIR=a -DIR=b", "OdiMkDir is given -DIR twice"),
    ("»OdiMkDir -DIR=a -LSCHEMA=db", "OdiMkDir needs a folder, and the server of db is no file: server"),
    ("»OdiFileDelete -FILE=f.csv -DIR=folder", "OdiFileDelete needs either -FILE or -DIR"),
    ("»OdiFileDelete -FILE=f.csv -RECURSE=perhaps", '-RECURSE of OdiFileDelete is YES or NO, not "perhaps"'),
    ("»OdiFileCopy -DIR=folder -TOFILE=g.csv", "OdiFileCopy needs -TODIR, and no -TOFILE, for a folder"),
    ("»OdiZip -FILE=f.csv", "OdiZip needs -TOFILE"),
    ("»OdiOutFile -FILE=g.csv -TEXT=a -CHARSET_ENCODING=runes",
     '-CHARSET_ENCODING names the encoding "runes", which is unknown'),
    ("»OdiOutFile -FILE=g.csv -TEXT=a -XROW_SEP=0",
     "-XROW_SEP is pairs of hexadecimal digits other than 00, such as 0D0A"),
    ("»OdiFileWait -PATTERN=* -TIMEOUT=1", "OdiFileWait needs -DIR or -LSCHEMA"),
    ("»OdiFileWait -DIR=. -PATTERN=* -TIMEOUT=soon", '-TIMEOUT of OdiFileWait is a whole number, not "soon"'),
    ("»OdiFileWait -DIR=. -PATTERN=folder/* -TIMEOUT=1", "-PATTERN is a name with * and ?; its folder goes in -DIR"),
    ("»OdiFileWait -DIR=. -PATTERN=* -TIMEOUT=1 -ACTION=EAT", '"EAT" is not a choice for -ACTION of OdiFileWait'),
    ("»OdiFileWait -DIR=. -PATTERN=* -TIMEOUT=1 -ACTION=MOVE", "-ACTION=MOVE needs -TODIR or -TOFILE"),
    ("»OdiFileWait -DIR=. -PATTERN=* -TIMEOUT=1 -ACTION=COPY -TOFILE=g.csv -FILECOUNT=2 -OVERWRITE=YES",
     "each file would replace the one before: give -FILECOUNT=1, or a * in -TOFILE"),
    ("»OdiOSCommand -COMMAND=true -CAPTURE_OUT_STREAM=SOME",
     "-CAPTURE_OUT_STREAM is ALL, ON_ERROR or NONE, and perhaps a number of lines, as in ALL,20"),
    ("»OdiWaitForChildSession -MAX_CHILD_ERROR=some", '-MAX_CHILD_ERROR is a number or ALL, not "some"'),
    ("»OdiPurgeLog -FROMDATE=yesterday", '-FROMDATE is a time such as 2024/01/31 08:00:00, not "yesterday"'),
    ('»OdiSqlUnload -FILE=g.csv "-QUERY=select 1"', "OdiSqlUnload needs -LSCHEMA or -URL"),
    ("»OdiSqlUnload -FILE=g.csv -LSCHEMA=db", "OdiSqlUnload needs either a query or -QUERY_FILE"),
    ('»OdiSqlUnload -FILE=g.csv -LSCHEMA=files "-QUERY=select 1"', "OdiSqlUnload needs a server with SQL"),
    ('»OdiSqlUnload -FILE=g.csv -LSCHEMA=db "-QUERY=select 1; select 2"',
     "OdiSqlUnload takes one query, not 2 statements"),
    ('»OdiSqlUnload -FILE=g.csv -LSCHEMA=db "-QUERY=select 1" -FILE_FORMAT=FIXED -WIDTHS=1,2',
     "-WIDTHS needs a number for each of the 1 columns"),
    ('»OdiSqlUnload -FILE=g.csv -LSCHEMA=db "-QUERY=pragma foreign_keys = on"',
     "the statement has run, but is no query"),
    ("»OdiWaitForData -LSCHEMA=files -TABLE_NAME=f -TIMEOUT=1",
     "the server of files has no SQL; OdiFileWait waits for files"),
    ("»OdiWaitForData -LSCHEMA=db -TABLE_NAME=e -TIMEOUT=1 -RESUME_KEY_VARIABLE=v -RESUME_KEY_COL=code",
     "-RESUME_KEY_COL must name a column of e"),
    ("»OdiWaitForData -LSCHEMA=db -TABLE_NAME=e -TIMEOUT=1 -RESUME_KEY_VARIABLE=v -RESUME_KEY_COL=id",
     "there is no variable v"),
]
FAILURES = [
    ("OdiFileCopy -FILE=f.csv -TOFILE=folder -OVERWRITE=YES", "folder is a folder, where a file is to be"),
    ("OdiFileCopy -DIR=pipes -TODIR=copy", "pipes/pipe is neither a file, nor a link to one, nor a folder"),
    ("OdiOutFile -FILE=folder -TEXT=a -APPEND=YES", "cannot write folder: Is a directory"),
    ("OdiOSCommand -COMMAND=true -OUT_FILE=folder", "cannot write folder: Is a directory"),
    ("OdiUnZip -FILE=twice.zip -TODIR=out", "twice.zip holds ./a twice"),
    ("OdiUnZip -FILE=locked.zip -TODIR=out", "locked.zip: a is encrypted"),
    ('OdiSqlUnload -FILE=g.csv -LSCHEMA=db "-QUERY=select char(10) as a" -FILE_FORMAT=FIXED -WIDTHS=5',
     "column a: '\\n' has a line break, which would end the row"),
    ('OdiSqlUnload -FILE=g.csv -LSCHEMA=db "-QUERY=select char(1) as a" -FILE_FORMAT=XML',
     "column a: '\\x01' has a character that XML cannot hold"),
    ("OdiWaitForTable -LSCHEMA=db -TABLE_NAME=late -TIMEOUT=1", "there is still no table late after 1 ms"),
]
MAILS = [
    ("-MAILHOST=127.0.0.1", "OdiSendMail needs -TO, -CC or -BCC"),
    ("-MAILHOST=127.0.0.1/mail -TO=b@example.com",
     "-MAILHOST is a host's name or address alone, and -PORT a number from 1 to 65535"),
    ("-MAILHOST=127.0.0.1 -TO=b@example.com -AUTH=YES", "-AUTH=YES needs -USER"),
]


def call(command):
    return {"f.csv": "n\n1\n", "folder/kept": "", "packages/p.yaml": f"steps:\n  a:\n    tool: {command}"}


@each("command, cause", CALLS)
def test_call(mistakes, command, cause):
    mistakes.refuses("run p", cause, call(command))


@each("command, cause", FAILURES)
def test_failure_leaves_no_file(mistakes, command, cause):
    folder = mistakes.project.folder
    (folder / "pipes").mkdir()
    os.mkfifo(folder / "pipes/pipe")
    mistakes.project.write("twice.zip", pack({"a": "1", "./a": "2"}))
    # The lowest bit of a member's flags says that it is encrypted.
    mistakes.project.write("locked.zip", pack({"a": "1" * 99}).replace(b"\x14\0\0\0\x08", b"\x14\0\1\0\x08"))
    mistakes.refuses("run p", f"a: {cause}", call(command), status=1)
    assert not [path for name in ("g.csv", "out/*", "copy/*") for path in folder.glob(name)]


@pytest.mark.parametrize("sql", ["delete from e", "/* all */ DELETE from e returning id", "drop table e"])
def test_unload_changes_nothing(mistakes, sql):
    mistakes.refuses("run p", "the statement is no query", call(f'»OdiSqlUnload -FILE=g -LSCHEMA=db "-QUERY={sql}"'))
    assert mistakes.project.sql("db", "select count(*) from e") == [["2"]]


@each("parameters, cause", MAILS)
def test_mail(mistakes, deaf_port, parameters, cause):
    command = f"OdiSendMail {parameters} -FROM=a@example.com -PORT={deaf_port}"
    mistakes.refuses("run p", f"packages/p.yaml:3:11: {cause}", call(command))
