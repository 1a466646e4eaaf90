/* Plays a document's events, and collects what belongs to one table. Workers take turns to cut a batch, and convert it
 * side by side. */
#include "formats/xml/reader.h"

#include "formats/xml/escape.h"

enum { BATCH_ROWS = 2048, BATCH_CELLS = 256 * 1024, BATCH_BYTES = 4 * 1024 * 1024, REST_BYTES = 4 * 1024 * 1024 };

/* What reading needs of an element. */
typedef struct {
    const XmlTable *table; /* NULL unless it is a row */
    guint counter;
    int value, whole_text; /* slots of a row, or -1 */
    bool alternates;
    GPtrArray *fallbacks; /* its attributes that are read and have a default, or NULL */
} Part;

/* A row that is open has a slot for each column of its table. A text is NULL where `data` is. */
typedef struct {
    Text *slots;
    GPtrArray *pieced; /* of GString: texts that came in pieces */
} Row;

typedef struct {
    const Part *part;
    int64_t key, order, line;
    int64_t own_rows, all_rows; /* its children so far: those of the table that is read, and of any */
    const uint8_t *content;     /* its first event */
    GString *text;              /* what stood before its children */
    bool has_children;
} Frame;

typedef struct {
    XmlColumn role;
    int slot;       /* -1 where the document has no such column */
    bool any_level; /* a parent's key, however far up that parent is */
    bool trim;
    bool is_date;
} Wanted;

typedef struct {
    CellSource cells;
    Arena *arena;
    XmlView view;
    Batch **batches;
    Wanted *wanted;
    GString *absent;

    GMutex lock;
    int64_t sequence;
    const uint8_t *at, *end, *rested;
    int permille;
    Part *parts;
    int64_t *counters;
    int64_t line, marked_key;
    bool marked;
    Frame frames[XML_MAX_DEPTH + 1]; /* the first stands for what lies around the root */
    Frame *top;
    Row rows[XML_MAX_DEPTH + 1]; /* from 1 */
    Row *row;
    bool too_long;
} Reader;

static void free_string(void *string)
{
    g_string_free(string, TRUE);
}

static void open_row(Reader *reader, Frame *frame)
{
    Frame *parent = frame - 1;
    frame->order = parent->part->alternates ? parent->all_rows : parent->own_rows;
    parent->own_rows++;
    Row *row = ++reader->row;
    size_t size = reader->view.table->roles->len * sizeof(Text);
    if (!row->slots) {
        row->slots = arena_alloc(reader->arena, size);
        row->pieced =
            arena_own(reader->arena, g_ptr_array_new_with_free_func(free_string), (GDestroyNotify)g_ptr_array_unref);
    }
    memset(row->slots, 0, size);
}

static inline void open_element(Reader *reader, const Part *part)
{
    reader->line += (int64_t)spool_number(&reader->at);
    reader->top->has_children = true;
    int64_t *counter = &reader->counters[part->counter];
    if (reader->marked)
        *counter = reader->marked_key;
    reader->marked = false;
    Frame *frame = ++reader->top;
    *frame = (Frame){.part = part, .key = *counter, .line = reader->line, .content = reader->at};
    *counter += *counter < INT64_MAX;
    if (part->table == reader->view.table)
        open_row(reader, frame);
    frame[-1].all_rows += part->table != NULL;
    EACH(const Element, attribute, part->fallbacks)
        reader->row->slots[reader->parts[attribute->id].value] = text_from(attribute->fallback);
}

static void add_piece(Reader *reader, GString **text, Text piece)
{
    if (!*text)
        g_ptr_array_add(reader->row->pieced, *text = g_string_new(NULL));
    reader->too_long |= (*text)->len + piece.length > XML_MAX_TEXT;
    if (!reader->too_long)
        g_string_append_len(*text, piece.data, (gssize)piece.length);
}

static Text pieced_text(const GString *text)
{
    Text trimmed = escape_trimmed((Text){text->str, text->len});
    return trimmed.length ? trimmed : (Text){0};
}

/* Plays the events of the element that has just closed again, for their text alone. */
static Text whole_text(Reader *reader, const Frame *frame)
{
    GString *text = NULL;
    add_piece(reader, &text, (Text){"", 0});
    for (const uint8_t *at = frame->content; at < reader->at;) {
        EventKind kind = spool_number(&at) & EVENT_MASK;
        if (kind == EVENT_OPEN || kind == EVENT_KEY)
            spool_number(&at);
        else if (kind == EVENT_ATTRIBUTE)
            spool_text(&at);
        else if (kind != EVENT_CLOSE_NIL)
            add_piece(reader, &text, spool_text(&at));
    }
    return pieced_text(text);
}

static Text number_text(Batch *batch, int64_t number)
{
    char digits[VALUE_TEXT_MAX];
    Vector vector = {.type = TYPE_OF(TYPE_BIGINT), .values = &number};
    return batch_keep(batch, digits, (size_t)(value_print(digits, &vector, 0) - digits));
}

static Text parent_key(const Reader *reader, Batch *batch, const Wanted *wanted)
{
    for (const Frame *frame = reader->top - 1; frame > reader->frames; frame--) {
        if (frame->part->table == wanted->role.parent)
            return number_text(batch, frame->key);
        if (frame->part->table && !wanted->any_level)
            break;
    }
    return (Text){0};
}

/* XML Schema lets a date name its zone, and Java's libraries do: 2024-01-31+01:00. It is that day all the same. */
static Text without_zone(Text date)
{
    const size_t day = strlen("YYYY-MM-DD");
    bool zoned = date.length == day + strlen("+HH:MI") ? strchr("+-", date.data[day]) && date.data[day + 3] == ':'
                                                       : date.length == day + 1 && date.data[day] == 'Z';
    return zoned ? (Text){date.data, day} : date;
}

static Text cell_text(const Reader *reader, Batch *batch, const Wanted *wanted)
{
    if (wanted->role.role == ROLE_KEY)
        return number_text(batch, reader->top->key);
    if (wanted->role.role == ROLE_ORDER)
        return number_text(batch, reader->top->order);
    if (wanted->role.role == ROLE_PARENT)
        return parent_key(reader, batch, wanted);
    Text text = wanted->slot < 0 ? (Text){0} : reader->row->slots[wanted->slot];
    text = wanted->trim ? escape_trimmed(text) : text;
    text = wanted->is_date ? without_zone(text) : text;
    return text.data && reader->row->pieced->len ? batch_keep(batch, text.data, text.length) : text;
}

static void close_row(Reader *reader, Batch *batch)
{
    size_t row = batch->rows++;
    batch->lines[row] = reader->top->line;
    for (guint i = 0; i < batch->width; i++) {
        Text text = VECTOR_AT(&batch->vectors[i], Text, row) = cell_text(reader, batch, &reader->wanted[i]);
        if (!text.data)
            vector_set_null(&batch->vectors[i], row);
    }
    if (reader->row->pieced->len)
        g_ptr_array_set_size(reader->row->pieced, 0);
    reader->row--;
}

/* `text` is what stands before the end tag. True if a row is complete. */
static inline bool close_element(Reader *reader, Batch *batch, Text text)
{
    Frame *frame = reader->top;
    const Part *part = frame->part;
    if (part->value >= 0 && frame->has_children && text.data) {
        add_piece(reader, &frame->text, text);
        text = pieced_text(frame->text);
    }
    if (part->value >= 0)
        reader->row->slots[part->value] = text;
    if (part->whole_text >= 0)
        reader->row->slots[part->whole_text] = frame->has_children ? whole_text(reader, frame) : text;
    bool is_row = part->table == reader->view.table;
    if (is_row)
        close_row(reader, batch);
    reader->top--;
    return is_row;
}

/* True if the event completes a row. */
static inline bool play_event(Reader *reader, Batch *batch)
{
    uint64_t event = spool_number(&reader->at);
    const Part *part = &reader->parts[event >> EVENT_BITS];
    Text text;
    switch ((EventKind)(event & EVENT_MASK)) {
    case EVENT_OPEN:
        open_element(reader, part);
        return false;
    case EVENT_ATTRIBUTE:
        text = spool_text(&reader->at);
        if (part->value >= 0)
            reader->row->slots[part->value] = text;
        return false;
    case EVENT_TEXT:
        text = spool_text(&reader->at);
        if (reader->top->part->value >= 0)
            add_piece(reader, &reader->top->text, text);
        return false;
    case EVENT_KEY:
        reader->marked_key = (int64_t)spool_number(&reader->at);
        reader->marked = true;
        return false;
    case EVENT_CLOSE:
        return close_element(reader, batch, spool_text(&reader->at));
    default:
        return close_element(reader, batch, (Text){0});
    }
}

/* A batch also ends where much has been played, so that memory is given back and a cancel is seen. */
static bool next(Source *source, int worker, Batch **result, GError **error)
{
    Reader *reader = (Reader *)source;
    const Document *document = reader->view.document;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&reader->lock);
    Batch *batch = *result = reader->at < reader->end ? reader->batches[worker] : NULL;
    if (!batch)
        return true;
    if (reader->at - reader->rested > REST_BYTES) {
        spool_rest(&document->events);
        reader->rested = reader->at;
    }
    batch_clear(batch);
    batch->sequence = reader->sequence++;
    batch->file = document->label;
    for (const uint8_t *limit = reader->at + MIN(reader->end - reader->at, BATCH_BYTES); reader->at < limit;)
        if (play_event(reader, batch) && batch->rows == batch->capacity)
            break;
    g_atomic_int_set(&reader->permille,
                     (int)(1000 * (size_t)(reader->at - document->events.data) / document->events.size));
    return !reader->too_long || fail(error, "%s:%" G_GINT64_FORMAT ": a text is longer than the limit of %d MiB",
                                     document->label, reader->line, XML_MAX_TEXT >> 20);
}

static double progress(Source *source)
{
    return g_atomic_int_get(&((Reader *)source)->permille) / 1000.0;
}

static const char *remarks(Source *source)
{
    const GString *absent = ((Reader *)source)->absent;
    return absent->len ? absent->str : NULL;
}

static void reader_free(Source *source)
{
    Reader *reader = (Reader *)source;
    spool_rest(&reader->view.document->events);
    g_mutex_clear(&reader->lock);
    arena_free(reader->arena);
}

/* True if the column is part of a table inside this one, which an earlier delivery had only once. */
static bool moved_to_table(Arena *arena, const XmlTable *table, const char *column)
{
    for (char *name = arena_strdup(arena, column), *end; !g_hash_table_contains(table->folded, name); *end = 0)
        if (!(end = strrchr(name, '_')))
            return false;
    return true;
}

static bool want_absent(Reader *reader, const Column *column, Wanted *wanted, GError **error)
{
    const XmlView *view = &reader->view;
    const char *parent = tables_parent_name(reader->arena, column->name), *label = view->document->label;
    if (parent && (wanted->role.parent = tables_find(view->tables, parent))) {
        wanted->role.role = ROLE_PARENT;
        wanted->any_level = true;
        return true;
    }
    if (moved_to_table(reader->arena, view->table, column->name)) {
        fail(error, "%s: %s is no column of %s, because its element repeats", label, column->name,
             view->table->table->name);
        return error_hint(error, "read it as a table of its own; `schema_file` gives every delivery the same tables");
    }
    if (view->document->has_schema) {
        fail(error, "%s: %s has no column %s", label, view->table->table->name, column->name);
        return error_suggest(error, column->name, columns_names(reader->arena, view->table->table->columns));
    }
    g_string_append_printf(reader->absent, reader->absent->len ? ", %s" : "not in the document, so NULL: %s",
                           column->name);
    return true;
}

static bool is_text(const Column *column)
{
    return column->type.kind == TYPE_TEXT && (column->wanted.kind == TYPE_UNKNOWN || column->wanted.kind == TYPE_TEXT);
}

static bool want_columns(Reader *reader, bool *used, GError **error)
{
    const XmlTable *table = reader->view.table;
    EACH(const Column, column, reader->cells.source.columns) {
        Wanted *wanted = &reader->wanted[column_index];
        *wanted = (Wanted){.role = {.role = ROLE_VALUE},
                           .slot = columns_index(table->table->columns, column->name),
                           .trim = !is_text(column) && !reader->view.verbatim};
        wanted->is_date = wanted->trim && column->type.kind == TYPE_DATE;
        if (wanted->slot < 0 && !want_absent(reader, column, wanted, error))
            return false;
        if (wanted->slot >= 0) {
            wanted->role = *(XmlColumn *)table->roles->pdata[wanted->slot];
            used[wanted->slot] = true;
        }
    }
    return true;
}

static bool prepare(Reader *reader, GError **error)
{
    const XmlView *view = &reader->view;
    const GPtrArray *elements = view->document->shape->elements;
    bool *used = arena_alloc(reader->arena, view->table->roles->len * sizeof(bool));
    if (!want_columns(reader, used, error))
        return false;
    bool occurs = false;
    reader->counters = arena_alloc(reader->arena, elements->len * sizeof(int64_t));
    reader->parts = arena_alloc(reader->arena, elements->len * sizeof(Part));
    EACH(const Element, element, elements) {
        Placement placement = view->tables->placements[element->id];
        bool mine = placement.table == view->table;
        reader->parts[element->id] = (Part){
            .table = placement.is_row ? placement.table : NULL,
            .counter = element->counter,
            .value = mine && placement.value >= 0 && used[placement.value] ? placement.value : -1,
            .whole_text = mine && placement.whole_text >= 0 && used[placement.whole_text] ? placement.whole_text : -1,
            .alternates = element->alternates};
        if (element->fallback && reader->parts[element->id].value >= 0) {
            Part *owner = &reader->parts[element->parent->id];
            owner->fallbacks = owner->fallbacks ? owner->fallbacks : arena_list(reader->arena);
            list_add(owner->fallbacks, element);
        }
        occurs |= mine && element->occurs;
    }
    reader->frames[0].part = ARENA_NEW(reader->arena, Part);
    reader->top = reader->frames;
    reader->row = reader->rows;
    reader->at = reader->rested = view->document->events.data;
    reader->end = reader->at + (occurs ? view->document->events.size : 0);
    return true;
}

CellSource *xml_cells(const XmlView *view, const GPtrArray *columns, GError **error)
{
    Arena *arena = arena_new();
    Reader *reader = ARENA_NEW(arena, Reader);
    guint width = list_length(columns);
    int workers = source_max_workers();
    reader->cells.source = (Source){columns, workers, next, progress, remarks, reader_free};
    reader->arena = arena;
    reader->view = *view;
    reader->wanted = arena_alloc(arena, width * sizeof(Wanted));
    reader->absent = arena_string(arena);
    reader->batches = (Batch **)arena_alloc(arena, (size_t)workers * sizeof(void *));
    for (int i = 0; i < workers; i++)
        reader->batches[i] = arena_own(arena, cells_batch_new(width, CLAMP(BATCH_CELLS / (width + 1), 1, BATCH_ROWS)),
                                       (GDestroyNotify)batch_free);
    g_mutex_init(&reader->lock);
    if (!view->table || prepare(reader, error))
        return &reader->cells;
    reader_free(&reader->cells.source);
    return NULL;
}
