#include "formats/text/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

/* Level 2 is three times as fast as gzip's usual 6, for files that are about a sixth larger. */
enum { GZIP_LEVEL = 2, GZIP_MEMORY_LEVEL = 8, COPY_BYTES = 1 << 20, WRITE_BACK_BYTES = 1 << 23 };

/* Part of the file. In a gzip file each is compressed by itself and ends on a byte, so that they join as one stream. */
typedef struct {
    GString *bytes;
    GString *spare;
    size_t plain_length;
    uLong checksum;
} Piece;

struct TextWriter {
    FileWriter base;
    Arena *arena;
    const char *label;
    TextFile *previous;
    const char *line_break;
    int file;
    const char *encoding; /* NULL for UTF-8 */
    bool gzip;
    uLong checksum;
    uint64_t plain_length;
    off_t written, written_back;
    RowPrinter printer;
    Piece own;
    Piece *pieces; /* one for each worker, while rows are written */
    int64_t rows;
};

static Piece piece_new(Arena *arena)
{
    return (Piece){.bytes = arena_string(arena), .spare = arena_string(arena)};
}

static bool encode(const TextWriter *writer, GString *bytes, GError **error)
{
    gsize read = 0;
    gsize length;
    g_autofree char *encoded =
        g_convert(bytes->str, (gssize)bytes->len, writer->encoding, "UTF-8", &read, &length, NULL);
    if (encoded) {
        g_string_append_len(g_string_truncate(bytes, 0), encoded, (gssize)length);
        return true;
    }
    g_autoptr(GString) place = g_string_new(NULL);
    Text rest = {bytes->str + read, bytes->len - read};
    text_append_excerpt(place, text_take_line(&rest, '\n'));
    return fail(error, "cannot write %s: the encoding %s lacks the first character of %s", writer->label,
                writer->encoding, place->str);
}

static void compress_piece(Piece *piece)
{
    GString *plain = piece->bytes;
    piece->plain_length = plain->len;
    piece->checksum = crc32_z(0, (const Bytef *)plain->str, plain->len);
    z_stream stream = {0};
    if (deflateInit2(&stream, GZIP_LEVEL, Z_DEFLATED, -MAX_WBITS, GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("out of memory");
    GString *packed = g_string_truncate(piece->spare, 0);
    for (size_t at = 0; at < plain->len; at += COPY_BYTES) {
        stream.next_in = (const Bytef *)plain->str + at;
        stream.avail_in = (uInt)MIN(plain->len - at, COPY_BYTES);
        stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in) + 64;
        size_t had = packed->len;
        stream.next_out = (Bytef *)g_string_set_size(packed, had + stream.avail_out)->str + had;
        deflate(&stream, Z_SYNC_FLUSH);
        g_string_truncate(packed, packed->len - stream.avail_out);
    }
    deflateEnd(&stream);
    piece->bytes = packed;
    piece->spare = plain;
}

static bool pack(const TextWriter *writer, Piece *piece, GError **error)
{
    if (writer->encoding && !encode(writer, piece->bytes, error))
        return false;
    if (writer->gzip)
        compress_piece(piece);
    return true;
}

static bool fail_to_write(const TextWriter *writer, GError **error)
{
    return fail(error, "cannot write %s: %s", writer->label, g_strerror(errno));
}

static bool write_bytes(TextWriter *writer, const char *bytes, size_t length, GError **error)
{
    for (size_t done = 0; done < length;) {
        ssize_t count = write(writer->file, bytes + done, length - done);
        if (count < 0 && errno != EINTR)
            return fail_to_write(writer, error);
        done += (size_t)MAX(count, 0);
    }
    /* The disk starts now on what the commit would otherwise wait for. */
    writer->written += (off_t)length;
    if (writer->written - writer->written_back >= WRITE_BACK_BYTES) {
        sync_file_range(writer->file, writer->written_back, 0, SYNC_FILE_RANGE_WRITE);
        writer->written_back = writer->written;
    }
    return true;
}

static bool write_piece(TextWriter *writer, const Piece *piece, GError **error)
{
    if (writer->gzip) {
        writer->checksum = crc32_combine(writer->checksum, piece->checksum, (z_off_t)piece->plain_length);
        writer->plain_length += piece->plain_length;
    }
    return write_bytes(writer, piece->bytes->str, piece->bytes->len, error);
}

bool text_writer_put(TextWriter *writer, Text text, GError **error)
{
    g_string_append_len(g_string_truncate(writer->own.bytes, 0), text.data, (gssize)text.length);
    return pack(writer, &writer->own, error) && write_piece(writer, &writer->own, error);
}

static size_t length_without(const GString *text, size_t length, const char *trimmed)
{
    while (length && text->str[length - 1] && strchr(trimmed, text->str[length - 1]))
        length--;
    return length;
}

bool text_writer_copy(TextWriter *writer, const char *trimmed, char closer, char *last, GError **error)
{
    const TextFile *file = writer->previous;
    g_autoptr(Input) input = input_open(file->path, file->label, input_encoding(file->input), error);
    g_autoptr(GString) text = g_string_new(NULL);
    int64_t line = 1;
    for (bool ended = false; !ended;) {
        size_t had = text->len;
        if (!input || !input_read(input, text, MAX(had, COPY_BYTES), error))
            return false;
        ended = text->len == had;
        size_t length = length_without(text, text->len, trimmed);
        if (closer && length && text->str[length - 1] == closer)
            length = length_without(text, length - 1, trimmed);
        else if (closer && ended)
            return fail(error, "cannot append to %s: it does not end with '%c'", file->label, closer);
        /* The last character waits, since it may be incomplete. */
        while (!ended && length && (text->str[--length] & 0xc0) == 0x80)
            continue;
        if (last && length)
            *last = text->str[length - 1];
        Text part = {text->str, length};
        if (!text_check_encoding(part, file->label, line, file->newline, error) ||
            !text_writer_put(writer, part, error))
            return false;
        for (Text rest = part; memchr(rest.data, file->newline, rest.length); line++)
            text_take_line(&rest, file->newline);
        g_string_erase(text, 0, (gssize)length);
    }
    return true;
}

bool text_writer_copy_lines(TextWriter *writer, bool keep_blank_lines, GError **error)
{
    char last = '\0';
    return text_writer_copy(writer, keep_blank_lines ? "\x1a" : "\r\n\x1a", 0, &last, error) &&
           (last == writer->previous->newline || text_writer_put(writer, text_from(writer->line_break), error));
}

static bool prepare_batch(void *data, int worker, const Batch *batch, GError **error)
{
    const TextWriter *writer = data;
    Piece *piece = &writer->pieces[worker];
    return writer->printer.print(writer->printer.data, batch, g_string_truncate(piece->bytes, 0), error) &&
           pack(writer, piece, error);
}

static bool write_batch(void *data, int worker, const Batch *batch, GError **error)
{
    TextWriter *writer = data;
    RowPrinter *printer = &writer->printer;
    if (!batch->rows)
        return true;
    if (printer->between && printer->continues && !text_writer_put(writer, text_from(printer->between), error))
        return false;
    printer->continues = true;
    writer->rows += (int64_t)batch->rows;
    return write_piece(writer, &writer->pieces[worker], error);
}

static bool writer_write(FileWriter *base, Source *source, int64_t *rows, GError **error)
{
    TextWriter *writer = (TextWriter *)base;
    g_autoptr(Arena) arena = arena_new();
    writer->pieces = arena_alloc(arena, (size_t)source->workers * sizeof(Piece));
    for (int i = 0; i < source->workers; i++)
        writer->pieces[i] = piece_new(arena);
    writer->rows = 0;
    bool written = source_drain(source, prepare_batch, write_batch, writer, error);
    *rows = writer->rows;
    return written;
}

static bool end_gzip(TextWriter *writer, GError **error)
{
    static const char empty_last_block[] = {3, 0};
    uint32_t trailer[] = {GUINT32_TO_LE((uint32_t)writer->checksum), GUINT32_TO_LE((uint32_t)writer->plain_length)};
    return write_bytes(writer, empty_last_block, sizeof empty_last_block, error) &&
           write_bytes(writer, (const char *)trailer, sizeof trailer, error);
}

static bool writer_finish(FileWriter *base, GError **error)
{
    TextWriter *writer = (TextWriter *)base;
    const char *closing = writer->printer.closing;
    if ((closing && !text_writer_put(writer, text_from(closing), error)) || (writer->gzip && !end_gzip(writer, error)))
        return false;
    int file = writer->file;
    writer->file = -1;
    return close(file) == 0 || fail_to_write(writer, error);
}

void text_writer_free(TextWriter *writer)
{
    if (!writer)
        return;
    if (writer->file >= 0)
        close(writer->file);
    text_file_free(writer->previous);
    arena_free(writer->arena);
}

static void writer_free(FileWriter *base)
{
    text_writer_free((TextWriter *)base);
}

/* "UTF-16" would put a byte-order mark before every piece. True if the file starts with one. */
static bool choose_encoding(TextWriter *writer, const Table *table)
{
    const TextFile *like = writer->previous;
    const char *name = like ? input_encoding(like->input) : table->file.encoding;
    bool wide = name && (text_is_word(text_from(name), "UTF-16") || text_is_word(text_from(name), "UTF-32"));
    writer->encoding = wide ? arena_printf(writer->arena, "%sLE", name) : arena_strdup(writer->arena, name);
    return like ? input_has_byte_order_mark(like->input) : wide;
}

static bool open_previous(TextWriter *writer, const char *path, const Table *table, GError **error)
{
    g_autoptr(Input) input = input_open(path, writer->label, table->file.encoding, error);
    g_autoptr(GString) start = g_string_new(NULL);
    if (!input || !input_read(input, start, COPY_BYTES, error))
        return false;
    if (start->len < COPY_BYTES / 4 && strspn(start->str, "\r\n") == start->len)
        return true;
    writer->previous = text_file_open(path, writer->label, &table->file, error);
    if (writer->previous)
        writer->line_break = text_file_line_break(writer->previous);
    return writer->previous != NULL;
}

TextWriter *text_writer_open(const char *path, const char *previous, bool append, const Table *table, GError **error)
{
    static const char gzip_header[] = {0x1f, '\x8b', Z_DEFLATED, 0, 0, 0, 0, 0, 0, 3};
    Arena *arena = arena_new();
    g_autoptr(TextWriter) writer = ARENA_NEW(arena, TextWriter);
    *writer = (TextWriter){.base = {writer_write, writer_finish, writer_free},
                           .arena = arena,
                           .label = arena_strdup(arena, table->file.path),
                           .line_break = "\n",
                           .gzip = path_is_gzipped(table->file.path),
                           .own = piece_new(arena),
                           .file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)};
    if (writer->file < 0) {
        fail_to_write(writer, error);
        return NULL;
    }
    if (previous && append && !open_previous(writer, previous, table, error))
        return NULL;
    bool has_mark = choose_encoding(writer, table);
    g_autofree char *trial = g_convert("", 0, writer->encoding ? writer->encoding : "UTF-8", "UTF-8", NULL, NULL, NULL);
    if (!trial) {
        fail_at(error, table->place, "there is no encoding named %s", writer->encoding);
        return NULL;
    }
    if ((writer->gzip && !write_bytes(writer, gzip_header, sizeof gzip_header, error)) ||
        (has_mark && !text_writer_put(writer, text_from("\ufeff"), error)))
        return NULL;
    return g_steal_pointer(&writer);
}

FileWriter *text_writer_start(TextWriter *writer, const RowPrinter *printer)
{
    writer->printer = *printer;
    return &writer->base;
}

Arena *text_writer_arena(const TextWriter *writer)
{
    return writer->arena;
}

TextFile *text_writer_previous(const TextWriter *writer)
{
    return writer->previous;
}

const char *text_writer_line_break(const TextWriter *writer)
{
    return writer->line_break;
}
