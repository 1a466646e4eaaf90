"""Builds workbooks byte by byte, so that tests can have cells as any program stores them."""

import io
import struct
import zipfile
from xml.sax.saxutils import escape, quoteattr

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"


def cell(value):
    """A number, a text, None for an empty cell, or a cell's own XML."""
    if value is None:
        return "<c/>"
    if not isinstance(value, str):
        return f"<c><v>{value!r}</v></c>"
    return value if value.startswith("<c") else f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'


def parts(sheets, strings=(), formats=(), from_1904=False):
    """`sheets` maps names to lists of rows. Style n shows formats[n - 1], which is a code or a built-in number."""
    links = [("worksheet", f"worksheets/sheet{n}.xml") for n in range(1, len(sheets) + 1)]
    links += [("styles", "styles.xml"), ("sharedStrings", "sharedStrings.xml")]
    codes = {code: code if isinstance(code, int) else 200 + n for n, code in enumerate(formats)}
    made = {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types"/>',
        "_rels/.rels": f'<Relationships xmlns="{PACKAGE}/relationships"><Relationship Id="a" '
                       f'Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
        "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{PACKAGE}/relationships">' + "".join(
            f'<Relationship Id="rId{n}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
            for n, (kind, target) in enumerate(links, 1)) + "</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><workbookPr date1904="{from_1904:d}"/>'
                           "<sheets>" + "".join(f'<sheet name={quoteattr(name)} sheetId="{n}" r:id="rId{n}"/>'
                                                for n, name in enumerate(sheets, 1)) + "</sheets></workbook>",
        "xl/sharedStrings.xml": f'<sst xmlns="{MAIN}">' + "".join(f"<si>{text}</si>" for text in strings) + "</sst>",
        "xl/styles.xml": f'<styleSheet xmlns="{MAIN}"><numFmts>' + "".join(
            f'<numFmt numFmtId="{n}" formatCode={quoteattr(code)}/>' for code, n in codes.items() if code != n)
        + "</numFmts><cellXfs><xf/>" + "".join(f'<xf numFmtId="{n}"/>' for n in codes.values())
        + "</cellXfs></styleSheet>",
    }
    for n, rows in enumerate(sheets.values(), 1):
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        made[f"xl/worksheets/sheet{n}.xml"] = f'<worksheet xmlns="{MAIN}"><sheetData>{data}</sheetData></worksheet>'
    return made


def pack(named):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as package:
        for name, text in named.items():
            package.writestr(name, text)
    return content.getvalue()


def xlsx(rows, **options):
    return pack(parts({"Sheet1": rows}, **options))


def record(kind, layout="", *values, tail=b""):
    content = struct.pack("<" + layout, *values) + tail
    return struct.pack("<HH", kind, len(content)) + content


def xls(shared, cells):
    """A BIFF8 workbook of one sheet, from the records that all sheets share and those of its cells."""
    start, end = record(0x809, "HH", 0x600, 5) + shared, record(0x0A)
    entry_size = len(record(0x85, "IBBBB", 0, 0, 0, 1, 0, tail=b"S"))
    entry = record(0x85, "IBBBB", len(start) + entry_size + len(end), 0, 0, 1, 0, tail=b"S")
    stream = (start + entry + end + record(0x809, "HH", 0x600, 16) + cells + end).ljust(4096, b"\0")
    last, free = -2, -1
    table = [-3, last, *range(3, 10), last] + [free] * 118
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16) + struct.pack(
        "<5H6x9i109i", 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, last, 0, last, 0, 0, *[free] * 108)
    directory = b"".join(
        struct.pack("<64sHBB3i36xiI4x", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, free, free, *rest)
        for name, kind, *rest in [("Root Entry", 5, 1, last, 0), ("Workbook", 2, free, 2, len(stream))])
    return header + struct.pack("<128i", *table) + directory.ljust(512, b"\0") + stream
