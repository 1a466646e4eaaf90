#include "formats/json/records.h"

#include "formats/text/block.h"

bool json_find_shape(TextFile *file, Shape *shape, GError **error)
{
    Text window;
    JsonScanner scanner;
    char first;
    for (;;) {
        scanner = json_scanner(window = text_file_window(file));
        first = json_peek(&scanner);
        if (file->ended || first == '[' || memchr(scanner.at, file->newline, (size_t)(scanner.end - scanner.at)))
            break;
        if (!text_file_widen(file, error))
            return false;
    }
    text_file_skip(file, (size_t)(scanner.at - window.data) + (first == '['));
    if (first != '[' && first != '{') {
        fail(error, "%s:%" G_GINT64_FORMAT ": %s", file->label, file->line,
             scanner.at == scanner.end ? "the file is empty" : "expected a JSON object, or an array of objects");
        return first && error_hint(error, "the extension gives the format: is it the right one?");
    }
    Text rest = text_file_window(file);
    Text line = text_trimmed(text_take_line(&rest, file->newline));
    bool lines = path_has_extension(file->label, "json") ? json_is_valid(line) && rest.length : line.length > 1;
    *shape = first == '[' ? SHAPE_ARRAY : lines ? SHAPE_LINES : SHAPE_SEQUENCE;
    if (first == '[' && file->ended && !text_file_window(file).length)
        return fail(error, "%s:%" G_GINT64_FORMAT ": the file is cut short", file->label, file->line);
    return true;
}

FileLayout *json_open(Arena *arena, TextFile *file, const FileSet *files, const GPtrArray *columns, GError **error)
{
    JsonLayout *layout = ARENA_NEW(arena, JsonLayout);
    *layout = (JsonLayout){.table = files->table, .columns = columns};
    return json_find_shape(file, &layout->shape, error) ? &layout->base : NULL;
}

/* The quotes of a block that no backslash escapes. *escaped carries over to the next block's first byte. */
static inline uint64_t real_quotes(const char *data, uint64_t *escaped)
{
    uint64_t hidden = *escaped;
    *escaped = 0;
    for (uint64_t left = block_equal(data, '\\') & ~hidden; left; left &= (left - 1) & ~hidden) {
        uint64_t backslash = left & (0 - left);
        hidden |= backslash << 1;
        *escaped = backslash >> 63;
    }
    return block_equal(data, '"') & ~hidden;
}

/* A record ends where its brackets close. What is no JSON is cut anywhere, and fails when it is parsed. */
static Cut cut_by_depth(Text text, size_t most)
{
    Cut cut = {0};
    uint64_t inside = 0;
    uint64_t escaped = 0;
    int64_t depth = 0;
    for (size_t at = 0; at < text.length && cut.records < most; at += BLOCK) {
        const char *data = text.data + at;
        uint64_t strings = block_between(real_quotes(data, &escaped)) ^ inside;
        inside = block_carry(strings);
        uint64_t openers = block_equal(data, '{') | block_equal(data, '[');
        uint64_t brackets =
            (openers | block_equal(data, '}') | block_equal(data, ']')) & ~strings & block_limit(text.length - at);
        for (; brackets && cut.records < most; brackets &= brackets - 1) {
            size_t bit = block_first(brackets);
            depth = MAX(depth + (openers >> bit & 1 ? 1 : -1), 0);
            if (depth == 0 && data[bit] == '}')
                cut = (Cut){.length = at + bit + 1, .records = cut.records + 1};
        }
    }
    return cut;
}

Cut json_cut(const FileLayout *layout, const TextFile *file, size_t most)
{
    if (((const JsonLayout *)layout)->shape == SHAPE_LINES)
        return cut_lines(layout, file, most);
    Text window = text_file_window(file);
    Cut cut = cut_by_depth(window, most);
    if (file->ended && cut.records < most)
        cut.length = window.length;
    cut.lines = (int64_t)count_bytes(window.data, cut.length, layout->newline);
    return cut;
}

/* The strings that have no escape are most of a file. */
static inline bool take_string(JsonScanner *scanner, Text *content, bool *has_escapes)
{
    const char *start = scanner->at + 1;
    for (const char *at = start; at < scanner->end; at += LANE) {
        uint64_t special = lane_equal(at, '"') | lane_equal(at, '\\') | lane_controls(at);
        if (!special)
            continue;
        at += block_first(special);
        if (*at != '"' || at >= scanner->end)
            break;
        *content = (Text){start, (size_t)(at - start)};
        *has_escapes = false;
        scanner->at = at + 1;
        return true;
    }
    return json_take_string(scanner, content, has_escapes);
}

/* Not JSON, but Python writes them. */
static bool take_special_float(JsonScanner *scanner, const char *start)
{
    static const char *const words[] = {"NaN", "Infinity", "-Infinity"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if ((size_t)(scanner->end - start) >= strlen(words[i]) && memcmp(start, words[i], strlen(words[i])) == 0) {
            scanner->at = start + strlen(words[i]);
            return true;
        }
    return false;
}

static inline bool take_member(JsonScanner *scanner, Member *member)
{
    if (json_peek(scanner) != '"')
        return json_fail(scanner, "expected a key in double quotes");
    if (!take_string(scanner, &member->key, &member->has_escapes))
        return false;
    if (json_peek(scanner) != ':')
        return json_fail(scanner, "expected ':'");
    scanner->at++;
    char first = json_peek(scanner);
    const char *start = scanner->at;
    member->origin = first == '"' ? CELL_STRING : first == '{' || first == '[' ? CELL_NESTED : CELL_VALUE;
    if (first == '"')
        return take_string(scanner, &member->value, &member->has_escapes);
    if (!json_skip_value(scanner) && !take_special_float(scanner, start))
        return false;
    member->value = (Text){first == 'n' ? NULL : start, (size_t)(scanner->at - start)};
    member->has_escapes = false;
    return true;
}

static bool take_object(JsonScanner *scanner, GArray *members, Record *record)
{
    scanner->at++;
    for (char next = json_peek(scanner); next != '}';) {
        if (record->count == COLUMNS_MAX)
            return json_fail(scanner, "a record has more than 16384 keys, which is the limit");
        if (record->count == members->len)
            g_array_set_size(members, members->len * 2 + 1);
        if (!take_member(scanner, &g_array_index(members, Member, record->count++)))
            return false;
        next = json_peek(scanner);
        if (next != ',' && next != '}')
            return json_fail(scanner, "expected ',' or '}'");
        scanner->at += next == ',';
    }
    scanner->at++;
    record->members = (const Member *)members->data;
    return true;
}

/* Leaves `record->members` NULL for a value that is no object. */
static bool take_record(JsonScanner *scanner, GArray *members, Record *record)
{
    const char *start = scanner->at;
    bool taken = *start == '{' ? take_object(scanner, members, record) : json_skip_value(scanner);
    record->text = (Text){start, (size_t)(scanner->at - start)};
    return taken;
}

static void pass_on(Chunk *chunk, const Record *record, RecordVisitor visit)
{
    if (*record->text.data == '{')
        visit(chunk, record);
    else
        cells_reject(chunk->batch, record->line, record->text, "the record is not a JSON object");
}

static void visit_lines(Chunk *chunk, GArray *members, RecordVisitor visit)
{
    int64_t number = chunk->line;
    for (Text rest = chunk->text; rest.length; number++) {
        Text line = text_take_line(&rest, chunk->layout->newline);
        JsonScanner scanner = json_scanner(line);
        Record record = {.line = number};
        json_peek(&scanner);
        if (scanner.at == scanner.end)
            chunk->blank_lines++;
        else if (take_record(&scanner, members, &record) && ((!json_peek(&scanner) && scanner.at == scanner.end) ||
                                                             json_fail(&scanner, "expected the end of the line")))
            pass_on(chunk, &record, visit);
        else
            cells_reject(chunk->batch, number, line, "not JSON at character %zu: %s",
                         text_characters((Text){line.data, (size_t)(scanner.at - line.data)}) + 1, scanner.problem);
    }
}

/* Takes what stands before an array's next item. Sets *closed at its end. */
static bool take_separator(JsonScanner *scanner, bool at_start, bool *closed)
{
    char next = json_peek(scanner);
    *closed = next == ']';
    if (!*closed && !at_start && next != ',')
        return json_fail(scanner, "expected ',' or ']'");
    scanner->at += *closed || !at_start;
    json_peek(scanner);
    if (*closed)
        return scanner->at == scanner->end || json_fail(scanner, "expected the end of the file");
    return scanner->at < scanner->end || json_fail(scanner, "expected a value");
}

static bool visit_items(Chunk *chunk, JsonScanner *scanner, GArray *members, RecordVisitor visit)
{
    bool array = ((const JsonLayout *)chunk->layout)->shape == SHAPE_ARRAY;
    bool closed = false;
    const char *counted = scanner->at;
    int64_t line = chunk->line;
    for (bool at_start = chunk->first; json_peek(scanner) || scanner->at < scanner->end; at_start = false) {
        if (array && !take_separator(scanner, at_start, &closed))
            return false;
        if (closed)
            return true;
        line += (int64_t)count_bytes(counted, (size_t)(scanner->at - counted), chunk->layout->newline);
        counted = scanner->at;
        Record record = {.line = line};
        if (!take_record(scanner, members, &record))
            return false;
        pass_on(chunk, &record, visit);
    }
    return !array || !chunk->last || json_fail(scanner, "expected ']'");
}

bool json_visit_records(Chunk *chunk, GArray *members, RecordVisitor visit, GError **error)
{
    if (((const JsonLayout *)chunk->layout)->shape == SHAPE_LINES) {
        visit_lines(chunk, members, visit);
        return true;
    }
    JsonScanner scanner = json_scanner(chunk->text);
    if (visit_items(chunk, &scanner, members, visit))
        return true;
    bool at_end = chunk->last && scanner.end - scanner.at <= 1;
    size_t place = (size_t)(scanner.at - chunk->text.data) - (scanner.at == scanner.end);
    g_autoptr(GString) near = g_string_new(at_end ? "the file is cut short" : "at ");
    Text rest = {scanner.at, (size_t)(scanner.end - scanner.at)};
    if (!at_end)
        text_append_excerpt(near, text_take_line(&rest, chunk->layout->newline));
    return fail(error, "%s:%" G_GINT64_FORMAT ": not JSON: %s (%s)", chunk->batch->file,
                chunk->line + (int64_t)count_bytes(chunk->text.data, place, chunk->layout->newline), scanner.problem,
                near->str);
}

char *json_key_name(Arena *arena, Text key)
{
    char *room = arena_alloc(arena, key.length + 1);
    Text name = text_trimmed((Text){room, (size_t)(json_unescape(room, key) - room)});
    return name.length && *name.data ? arena_strndup(arena, name.data, name.length) : arena_strdup(arena, "column");
}
