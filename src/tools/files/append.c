/* OdiFileAppend */
#include "base/names.h"
#include "drivers/file/identity.h"
#include "tools/files/actions.h"
#include "tools/files/drafts.h"

#include <errno.h>

#define UTF8_MARK "\xEF\xBB\xBF"

enum { LONGEST_HEADER_LINE = 1 << 20, START_BYTES = 1 << 16 };

typedef struct {
    Drafts *drafts;
    int64_t header_lines;
    bool keeps_header;    /* of the next file that has anything in it */
    bool has_begun;       /* something has been written */
    const char *line_end; /* as the first file with one has it; NULL until then */
    bool lacks_line_end;  /* behind what has been written */
    char *names;          /* the last header line of the first file, */
    const char *names_of; /* and that file */
} Merge;

static char *sorted_fields(const char *line)
{
    g_autoptr(Arena) arena = arena_new();
    g_auto(GStrv) parts = g_strsplit_set(line, ",;|\t", -1);
    GPtrArray *fields = names_from(arena, (const char *const *)parts);
    list_sort_strings(fields);
    return g_strdup(arena_join(arena, fields, ","));
}

/* Headers may differ, as where they hold a date. But the same names in another order would mix up the columns. */
static bool check_names(Merge *merge, char *line, const char *path, GError **error)
{
    g_strchomp(line);
    if (!merge->names) {
        merge->names = g_strdup(line);
        merge->names_of = path;
    }
    g_autofree char *these = sorted_fields(line);
    g_autofree char *first = sorted_fields(merge->names);
    if (g_str_equal(line, merge->names) || !g_str_equal(these, first))
        return true;
    fail(error, "%s has the columns of %s in another order, or with another delimiter", path, merge->names_of);
    return error_hint(error, "a datastore whose `file` is a glob reads such files by the names of their columns");
}

/* What the start of a file tells. */
typedef struct {
    long text_start; /* behind a byte-order mark */
    const char *line_end;
} Start;

static bool read_start(FILE *from, const char *path, Start *start, GError **error)
{
    g_autofree char *bytes = g_malloc0(START_BYTES + 1);
    size_t length = fread(bytes, 1, START_BYTES, from);
    bool is_utf16 = g_str_has_prefix(bytes, "\xFF\xFE") || g_str_has_prefix(bytes, "\xFE\xFF");
    if (is_utf16 || g_str_has_prefix(bytes, "\x1F\x8B") || g_str_has_prefix(bytes, "PK\x03\x04"))
        return fail(error, "%s is %s, and cannot be merged line by line", path, is_utf16 ? "in UTF-16" : "compressed");
    const char *feed = memchr(bytes, '\n', length);
    start->text_start = g_str_has_prefix(bytes, UTF8_MARK) ? (long)strlen(UTF8_MARK) : 0;
    start->line_end = feed                          ? (feed > bytes && feed[-1] == '\r' ? "\r\n" : "\n")
                      : memchr(bytes, '\r', length) ? "\r"
                                                    : NULL;
    return true;
}

/* Moves the stream to the first line behind the header. */
static bool skip_header(Merge *merge, FILE *from, const char *path, const Start *start, int64_t lines, GError **error)
{
    int last_byte = g_strcmp0(start->line_end, "\r") == 0 ? '\r' : '\n';
    g_autoptr(GString) line = g_string_new(NULL);
    fseek(from, start->text_start, SEEK_SET);
    for (int64_t i = 0; i < lines && !feof(from) && !ferror(from); i++) {
        g_string_truncate(line, 0);
        for (int byte; (byte = getc_unlocked(from)) != EOF && byte != last_byte;)
            if (line->len < LONGEST_HEADER_LINE)
                g_string_append_c(line, (char)byte);
    }
    return line->len == 0 || check_names(merge, line->str, path, error);
}

/* `is_target`: the rows that the target has already, which stay as they are. */
static bool add_file(Merge *merge, FILE *from, const char *path, bool is_target, GError **error)
{
    Start start = {0};
    int64_t lines = is_target && !merge->keeps_header ? 0 : merge->header_lines;
    if (!read_start(from, path, &start, error) || !skip_header(merge, from, path, &start, lines, error))
        return false;
    bool is_whole = !merge->has_begun && (is_target || merge->keeps_header || lines == 0);
    off_t first = is_whole ? 0 : ftello(from);
    if (fseeko(from, -1, SEEK_END) != 0 || ftello(from) < MAX(first, start.text_start))
        return true;
    int last_byte = getc_unlocked(from);
    if (!merge->line_end)
        merge->line_end = start.line_end;
    const char *line_end = merge->line_end ? merge->line_end : "\n";
    if (merge->lacks_line_end && !draft_write(merge->drafts, line_end, strlen(line_end), error))
        return false;
    merge->has_begun = true;
    merge->lacks_line_end = last_byte != '\n' && last_byte != '\r';
    fseeko(from, first, SEEK_SET);
    return draft_write_rest(merge->drafts, from, path, error);
}

static bool merge_all(Merge *merge, const GPtrArray *entries, const char *target, bool overwrite, GError **error)
{
    g_autoptr(FILE) earlier = overwrite ? NULL : fopen(target, "rbe");
    if (!overwrite && !earlier && errno != ENOENT)
        return fail_on_path(error, "read", target);
    if (!draft_begin(merge->drafts, target, error) || (earlier && !add_file(merge, earlier, target, true, error)))
        return false;
    EACH(const Entry, entry, entries) {
        g_autoptr(FILE) from = entry_open(entry, error);
        if (!from || !add_file(merge, from, entry->path, false, error) || !entry_check_unchanged(entry, error))
            return false;
    }
    const char *line_end = merge->line_end ? merge->line_end : "\n";
    return (!merge->lacks_line_end || draft_write(merge->drafts, line_end, strlen(line_end), error)) &&
           draft_end(merge->drafts, NULL, error);
}

/* A receipt is committed with the target, and lists the sources until they are removed: each as its identity and its
 * path, with a NUL behind both. */
static bool write_receipt(Drafts *drafts, Arena *arena, const char *receipt, const GPtrArray *entries, GError **error)
{
    if (!draft_begin(drafts, receipt, error))
        return false;
    EACH(const Entry, entry, entries) {
        const char *identity = file_identity(arena, entry->path);
        if (!draft_write(drafts, identity, strlen(identity) + 1, error) ||
            !draft_write(drafts, entry->path, strlen(entry->path) + 1, error))
            return false;
    }
    return draft_end(drafts, NULL, error);
}

/* Gives the entries that an earlier merge, which was killed before it removed its sources, has not added already. */
static GPtrArray *not_yet_merged(Arena *arena, const char *receipt, const GPtrArray *entries)
{
    g_autofree char *list = NULL;
    gsize length = 0;
    g_autoptr(GHashTable) merged = g_hash_table_new(g_str_hash, g_str_equal);
    g_file_get_contents(receipt, &list, &length, NULL);
    for (size_t at = 0; at < length && at + strlen(list + at) + 1 < length;) {
        char *identity = list + at, *path = identity + strlen(identity) + 1;
        g_hash_table_insert(merged, path, identity);
        at = (size_t)(path - list) + strlen(path) + 1;
    }
    GPtrArray *fresh = arena_list(arena);
    EACH(const Entry, entry, entries)
        if (g_strcmp0(g_hash_table_lookup(merged, entry->path), file_identity(arena, entry->path)) != 0)
            list_add(fresh, entry);
    return fresh;
}

bool files_append(ToolCall *call, const Selection *selection, const char *target, bool consume, GError **error)
{
    const GPtrArray *entries = selection->entries;
    g_autoptr(Drafts) drafts = drafts_new(call);
    if (entries->len == 0 || !drafts_take_turn(drafts, target, error))
        return entries->len == 0;
    const char *name = strrchr(target, '/') + 1;
    const char *receipt = arena_printf(call->arena, "%.*s.%s.merged", (int)(name - target), target, name);
    const GPtrArray *fresh = consume ? not_yet_merged(call->arena, receipt, entries) : entries;
    Merge merge = {
        .drafts = drafts,
        .header_lines = tool_integer(call, "HEADER", 0),
        .keeps_header = tool_flag(call, "KEEP_FIRST_HEADER", true),
    };
    bool overwrite = tool_flag(call, "OVERWRITE", false) && fresh->len == entries->len;
    bool merged = merge_all(&merge, fresh, target, overwrite, error) &&
                  (!consume || write_receipt(drafts, call->arena, receipt, entries, error)) &&
                  drafts_commit(drafts, error);
    g_free(merge.names);
    call->rows += merged ? entries->len : 0;
    if (!merged || !consume)
        return merged;
    return entries_remove(entries, true, error) && (unlink(receipt) == 0 || fail_on_path(error, "remove", receipt));
}

static bool run(ToolCall *call, GError **error)
{
    Selection selection;
    const char *target = target_file(call, error);
    if (!target || !selection_of(call, &selection, error))
        return false;
    selection_exclude(&selection, target);
    return files_append(call, &selection, target, false, error);
}

const Tool tool_file_append = {
    .name = "OdiFileAppend",
    .summary = "Add files to the end of another",
    .parameters = (const ToolParameter[]){FOLDER_PARAMETERS,
                                          {.name = "FILE", .required = true},
                                          {.name = "CASESENS", .kind = PARAMETER_FLAG},
                                          {.name = "NOFILE_ERROR", .kind = PARAMETER_FLAG},
                                          TARGET_PARAMETERS,
                                          HEADER_PARAMETERS,
                                          {0}},
    .run = run,
};
