#include "formats/text/chunks.h"

#include "formats/text/block.h"

#include <stdatomic.h>
#include <sys/stat.h>

/* A chunk and its cells fit a core's cache, and its rows fit one of DuckDB's vectors. */
enum { CHUNK_ROWS = 2048, FEWEST_ROWS = 16, CHUNK_CELLS = 1 << 16, SMALLEST_READ = 1 << 15, LARGEST_READ = 1 << 20 };
/* Below this size, a second thread costs more than it gives. */
enum { WORTH_THREADS = 1 << 17 };

typedef struct {
    Chunk chunk;
    GString *buffer;
    Arena **layout_memory; /* counted: workers may still be on a file that the reader has left */
} Worker;

typedef struct {
    CellSource cells;
    const Syntax *syntax;
    const FileSet *files;
    size_t most_rows;
    int64_t total_bytes;
    Worker *workers;
    _Atomic int64_t bytes_read, blank_lines;
    GString *remarks;

    GMutex lock; /* guards what follows */
    guint files_opened;
    TextFile *file;
    const FileLayout *layout;
    Arena **layout_memory;
    bool at_first;
    int64_t position; /* in the file, as far as `bytes_read` has it */
    size_t read_size;
    int64_t sequence;
    int64_t title_lines;
    bool lacks_header;
    GError *failure;
} Reader;

Cut cut_lines(const FileLayout *layout, const TextFile *file, size_t most)
{
    Text text = text_file_window(file);
    Cut cut = {0};
    for (size_t at = 0; at < text.length && cut.records < most; at += BLOCK) {
        uint64_t ends = block_equal(text.data + at, layout->newline) & block_limit(text.length - at);
        for (; ends && cut.records < most; ends &= ends - 1, cut.records++)
            cut.length = at + block_first(ends) + 1;
    }
    cut.lines = (int64_t)cut.records;
    return cut;
}

static void clear_arena(void *arena)
{
    arena_free(*(Arena **)arena);
}

static void release(Arena ***memory)
{
    if (*memory)
        g_atomic_rc_box_release_full(g_steal_pointer(memory), clear_arena);
}

static bool open_next_file(Reader *reader, GError **error)
{
    const FileSet *files = reader->files;
    guint index = reader->files_opened++;
    release(&reader->layout_memory);
    reader->file = text_file_open(files->paths->pdata[index], file_label(files, index), &files->table->file, error);
    if (!reader->file)
        return false;
    reader->layout_memory = g_atomic_rc_box_new(Arena *);
    Arena *arena = *reader->layout_memory = arena_new();
    FileLayout *layout = reader->syntax->open(arena, reader->file, files, reader->cells.source.columns, error);
    if (!layout)
        return false;
    layout->newline = reader->file->newline;
    reader->layout = layout;
    reader->at_first = true;
    reader->position = 0;
    reader->title_lines += layout->title_lines;
    reader->blank_lines += layout->blank_lines;
    reader->lacks_header |= layout->lacks_header;
    if (index == 0) {
        reader->cells.doubts_point = layout->doubts_point;
        reader->cells.means_empty_text = layout->means_empty_text;
    }
    return true;
}

/* The cut's length is 0 at the end of the file. */
static bool find_cut(Reader *reader, Cut *cut, GError **error)
{
    TextFile *file = reader->file;
    if (!text_file_fill(file, reader->read_size, error))
        return false;
    while (!(*cut = reader->syntax->cut(reader->layout, file, reader->most_rows)).length && !file->ended)
        if (!text_file_widen(file, error))
            return false;
    if (cut->records) {
        size_t wanted = cut->length * reader->most_rows / cut->records;
        reader->read_size = CLAMP(wanted + wanted / 16, SMALLEST_READ, LARGEST_READ);
    }
    int64_t position = input_position(file->input);
    reader->bytes_read += position - reader->position;
    reader->position = position;
    return true;
}

static void hand_over(Reader *reader, Worker *worker, Cut cut)
{
    TextFile *file = reader->file;
    Chunk *chunk = &worker->chunk;
    if (!chunk->batch) {
        worker->buffer = g_string_new(NULL);
        chunk->batch = cells_batch_new(list_length(reader->cells.source.columns), reader->most_rows);
        chunk->records = g_new(Text, reader->most_rows);
        chunk->origins = reader->syntax->has_origins ? g_malloc0_n(chunk->batch->width + 1, reader->most_rows) : NULL;
    }
    release(&worker->layout_memory);
    worker->layout_memory = g_atomic_rc_box_acquire(reader->layout_memory);
    chunk->layout = reader->layout;
    chunk->line = file->line;
    chunk->first = reader->at_first;
    chunk->text = text_file_take(file, cut.length, cut.lines, &worker->buffer);
    chunk->last = file->ended && !text_file_window(file).length;
    chunk->unterminated = chunk->last && file->unterminated;
    chunk->batch->file = file->label;
    chunk->batch->sequence = reader->sequence++;
    reader->at_first = false;
}

static bool take_chunk(Reader *reader, Worker *worker, bool *taken, GError **error)
{
    while (reader->file || reader->files_opened < reader->files->paths->len) {
        Cut cut;
        if (g_cancellable_is_cancelled(reader->files->cancel))
            return fail_cancelled(error);
        if ((!reader->file && !open_next_file(reader, error)) || !find_cut(reader, &cut, error))
            return false;
        if (cut.length) {
            hand_over(reader, worker, cut);
            return *taken = true;
        }
        reader->blank_lines += reader->file->blank_lines_at_end;
        g_clear_pointer(&reader->file, text_file_free);
    }
    return true;
}

static bool reader_next(Source *source, int number, Batch **batch, GError **error)
{
    Reader *reader = (Reader *)source;
    Chunk *chunk = &reader->workers[number].chunk;
    bool taken = false;
    *batch = NULL;
    g_mutex_lock(&reader->lock);
    bool failed = reader->failure || !take_chunk(reader, &reader->workers[number], &taken, &reader->failure);
    g_mutex_unlock(&reader->lock);
    if (failed)
        g_propagate_error(error, g_error_copy(reader->failure));
    if (!taken)
        return !failed;
    batch_clear(chunk->batch);
    chunk->blank_lines = 0;
    if (!text_check_encoding(chunk->text, chunk->batch->file, chunk->line, chunk->layout->newline, error) ||
        !reader->syntax->parse(chunk, error))
        return false;
    reader->blank_lines += chunk->blank_lines;
    *batch = chunk->batch;
    return true;
}

const Chunk *chunks_latest(const CellSource *source, int worker)
{
    return &((const Reader *)source)->workers[worker].chunk;
}

static const uint8_t *reader_origins(CellSource *source, int worker, guint column)
{
    const Chunk *chunk = chunks_latest(source, worker);
    return chunk->origins + column * chunk->batch->capacity;
}

static Text reader_record(CellSource *source, int worker, size_t row)
{
    return chunks_latest(source, worker)->records[row];
}

static double reader_progress(Source *source)
{
    Reader *reader = (Reader *)source;
    return MIN((double)reader->bytes_read / (double)MAX(reader->total_bytes, 1), 1);
}

static void remark_lines(GString *remarks, int64_t count, const char *kind)
{
    if (count)
        g_string_append_printf(remarks, "%s %" G_GINT64_FORMAT " %s line%s", remarks->len ? " and" : "skipped", count,
                               kind, count == 1 ? "" : "s");
}

static const char *reader_remarks(Source *source)
{
    Reader *reader = (Reader *)source;
    GString *remarks = g_string_truncate(reader->remarks, 0);
    remark_lines(remarks, reader->title_lines, "title");
    remark_lines(remarks, reader->blank_lines, "blank");
    if (reader->lacks_header)
        g_string_append_printf(remarks, "%sfound no header", remarks->len ? "; " : "");
    return remarks->len ? remarks->str : NULL;
}

static void reader_free(Source *source)
{
    Reader *reader = (Reader *)source;
    for (int i = 0; i < source->workers; i++) {
        Worker *worker = &reader->workers[i];
        if (worker->chunk.scratch)
            reader->syntax->free_scratch(worker->chunk.scratch);
        if (worker->buffer)
            g_string_free(worker->buffer, TRUE);
        batch_free(worker->chunk.batch);
        g_free(worker->chunk.records);
        g_free(worker->chunk.origins);
        release(&worker->layout_memory);
    }
    release(&reader->layout_memory);
    text_file_free(reader->file);
    g_string_free(reader->remarks, TRUE);
    g_clear_error(&reader->failure);
    g_mutex_clear(&reader->lock);
    g_free(reader->workers);
    g_free(reader);
}

static int64_t total_size(const GPtrArray *paths)
{
    int64_t total = 0;
    EACH(const char, path, paths) {
        struct stat status;
        total += stat(path, &status) == 0 ? status.st_size : 0;
    }
    return total;
}

CellSource *chunks_open(const Syntax *syntax, const FileSet *files, const GPtrArray *columns, GError **error)
{
    Reader *reader = g_new0(Reader, 1);
    reader->total_bytes = total_size(files->paths);
    reader->cells = (CellSource){.source = {.columns = columns,
                                            .workers = reader->total_bytes < WORTH_THREADS ? 1 : source_max_workers(),
                                            .next = reader_next,
                                            .progress = reader_progress,
                                            .remarks = reader_remarks,
                                            .free = reader_free},
                                 .origins = syntax->has_origins ? reader_origins : NULL,
                                 .record = reader_record};
    reader->syntax = syntax;
    reader->files = files;
    reader->most_rows = CLAMP(CHUNK_CELLS / MAX(list_length(columns), 1), FEWEST_ROWS, CHUNK_ROWS);
    reader->read_size = SMALLEST_READ;
    reader->workers = g_new0(Worker, reader->cells.source.workers);
    reader->remarks = g_string_new(NULL);
    g_mutex_init(&reader->lock);
    if (open_next_file(reader, error))
        return &reader->cells;
    reader_free(&reader->cells.source);
    return NULL;
}
