#include "formats/text/input.h"

#include "base/convert.h"

#include <errno.h>
#include <zlib.h>

enum { PEEK_BYTES = 8, MOST_AT_ONCE = 1 << 24, UTF8_PER_BYTE = 4 };

struct Input {
    const char *label;
    gzFile file;
    int64_t expanded;
    const char *encoding;
    bool has_mark;
    GIConv decoder; /* where there is an encoding */
    GString *raw;   /* read, and not passed on yet */
    bool ended;
};

#define BYTES(literal)                                                                                                 \
    {                                                                                                                  \
        literal, sizeof(literal) - 1                                                                                   \
    }

static bool starts_with(const GString *bytes, Text start)
{
    return bytes->len >= start.length && memcmp(bytes->str, start.data, start.length) == 0;
}

static bool read_raw(Input *input, GString *out, size_t size, GError **error)
{
    size_t had = out->len;
    g_string_set_size(out, had + size);
    int count = gzread(input->file, out->str + had, (unsigned)size);
    g_string_truncate(out, had + (size_t)MAX(count, 0));
    int problem;
    gzerror(input->file, &problem);
    if (problem == Z_ERRNO)
        return fail(error, "%s: %s", input->label, g_strerror(errno));
    if (problem != Z_OK)
        return fail(error, "%s: the compressed file is %s, near byte %" G_GINT64_FORMAT, input->label,
                    problem == Z_BUF_ERROR ? "cut short" : "damaged", input_position(input));
    input->ended = (size_t)count < size;
    input->expanded += count;
    if (input->expanded >> 20 >= GZIP_FREE_MEGABYTES && input->expanded / GZIP_MAX_RATIO > input_position(input)) {
        fail(error, "%s: the file expands to more than %d times its size, which is the limit", input->label,
             GZIP_MAX_RATIO);
        return error_hint(error, "if it is what you expect, unpack it first");
    }
    return true;
}

static bool refuse_other_formats(const Input *input, GError **error)
{
    static const struct {
        Text start;
        const char *what;
    } others[] = {{BYTES("PK\3\4"), "a zip archive or an .xlsx workbook"},
                  {BYTES("\xd0\xcf\x11\xe0"), "an .xls workbook"},
                  {BYTES("PAR1\x15"), "a Parquet file"},
                  {BYTES("%PDF-"), "a PDF document"},
                  {BYTES("<?xml "), "an XML document"},
                  {BYTES("<!DOCTYP"), "a web page"},
                  {BYTES("<!doctyp"), "a web page"},
                  {BYTES("<html"), "a web page"}};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (starts_with(input->raw, others[i].start)) {
            fail(error, "%s:1: this is %s, not what its name says", input->label, others[i].what);
            return error_hint(error, "the extension gives the format: rename the file, or export it again");
        }
    return true;
}

static const char *take_byte_order_mark(Input *input, const char *otherwise)
{
    static const struct {
        Text mark;
        const char *encoding;
    } marks[] = {{BYTES("\xef\xbb\xbf"), NULL},
                 {BYTES("\xff\xfe\0\0"), "UTF-32LE"},
                 {BYTES("\0\0\xfe\xff"), "UTF-32BE"},
                 {BYTES("\xff\xfe"), "UTF-16LE"},
                 {BYTES("\xfe\xff"), "UTF-16BE"}};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (starts_with(input->raw, marks[i].mark)) {
            g_string_erase(input->raw, 0, (gssize)marks[i].mark.length);
            input->has_mark = true;
            return marks[i].encoding;
        }
    return otherwise;
}

Input *input_open(const char *path, const char *label, const char *encoding, GError **error)
{
    g_autoptr(Input) input = g_new0(Input, 1);
    *input = (Input){.label = label, .raw = g_string_new(NULL), .file = gzopen(path, "rbe")};
    if (!input->file) {
        fail(error, "cannot read %s: %s", label, g_strerror(errno));
        return NULL;
    }
    if (!read_raw(input, input->raw, PEEK_BYTES, error) || !refuse_other_formats(input, error))
        return NULL;
    encoding = take_byte_order_mark(input, encoding);
    if (encoding) {
        input->decoder = g_iconv_open("UTF-8", encoding);
        if ((intptr_t)input->decoder == -1) {
            fail_at(error, NOWHERE, "%s: there is no encoding named %s", label, encoding);
            error_hint(error, "`iconv --list` shows the names; Western Windows uses windows-1252");
            return NULL;
        }
        input->encoding = encoding;
    }
    return g_steal_pointer(&input);
}

void input_free(Input *input)
{
    if (!input)
        return;
    if (input->file)
        gzclose(input->file);
    if (input->encoding)
        g_iconv_close(input->decoder);
    g_string_free(input->raw, TRUE);
    g_free(input);
}

static void decode(Input *input, GString *text)
{
    size_t had = text->len;
    char *from = input->raw->str;
    size_t left = input->raw->len;
    size_t room = (left + 1) * UTF8_PER_BYTE;
    g_string_set_size(text, had + room);
    char *to = text->str + had;
    bool broken = g_iconv(input->decoder, &from, &left, &to, &room) == (gsize)-1 &&
                  (errno == EILSEQ || (errno == EINVAL && input->ended));
    /* Some decoders hold a letter back, in case an accent follows. */
    if (input->ended && !left)
        g_iconv(input->decoder, NULL, NULL, &to, &room);
    g_string_truncate(text, (size_t)(to - text->str));
    g_string_erase(input->raw, 0, broken ? -1 : from - input->raw->str);
    if (broken) {
        g_string_append_c(text, '\xff');
        input->ended = true;
    }
}

bool input_read(Input *input, GString *text, size_t size, GError **error)
{
    size = CLAMP(size, PEEK_BYTES, MOST_AT_ONCE);
    if (!input->encoding) {
        g_string_append_len(text, input->raw->str, (gssize)input->raw->len);
        g_string_truncate(input->raw, 0);
        return input->ended || read_raw(input, text, size, error);
    }
    size_t had = text->len;
    do {
        if (!input->ended && !read_raw(input, input->raw, size, error))
            return false;
        decode(input, text);
    } while (text->len == had && !input->ended);
    return true;
}

int64_t input_position(const Input *input)
{
    return gzoffset(input->file);
}

const char *input_encoding(const Input *input)
{
    return input->encoding;
}

bool input_has_byte_order_mark(const Input *input)
{
    return input->has_mark;
}
