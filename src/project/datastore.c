/* One datastore of a model: its columns, its constraints and how to read its file. */
#include "project/datastore.h"

#include "base/names.h"
#include "project/duration.h"
#include "project/keys.h"

typedef struct {
    Arena *arena;
    const char *schema;
    Table *table;
    Problems *problems;
} Reader;

/* In the order of ScdRole, from SCD_SURROGATE_KEY. */
static const char *const ROLES[] = {"surrogate_key", "natural_key", "add_row", "overwrite",
                                    "current_flag",  "start",       "end",     NULL};

static int read_count(const Node *map, const char *key, int least, Problems *problems)
{
    int64_t value = node_integer(map, key, least, problems);
    if (value >= least && value <= G_MAXINT / 2)
        return node_is_empty(node_get(map, key)) ? 0 : (int)value;
    g_autofree char *hint = g_strdup_printf("write a whole number from %d", least);
    problem_at(problems, node_get(map, key)->place, hint, "%s cannot be %s", key, node_get(map, key)->text);
    return 0;
}

/* Cuts a last word, in any letter case, off the text. */
static bool cut_word(char *text, const char *word)
{
    size_t length = strlen(g_strchomp(text));
    if (length < strlen(word))
        return false;
    char *start = text + length - strlen(word);
    if (g_ascii_strcasecmp(start, word) != 0 || (start > text && !g_ascii_isspace(start[-1])))
        return false;
    *start = '\0';
    return true;
}

/* "integer not null" */
static void read_type(Column *column, const Node *node, Problems *problems)
{
    if (node_is_empty(node) || !node_expect(node, NODE_SCALAR, problems))
        return;
    g_autofree char *text = g_strdup(node->text);
    column->not_null = cut_word(text, "null") && cut_word(text, "not");
    GError *error = NULL;
    if (strcasestr(text, "primary key"))
        problem_at(problems, node->place, "add \"primary_key: [COLUMN]\" beside \"columns:\"",
                   "a key is not part of a type");
    else if (*g_strchomp(text))
        column->declared = type_parse(text, node->place, &column->type, &error);
    problems_take(problems, &error);
}

const char *const column_keys[] = {"type",   "not_null", "description", "scd", "previous_of",
                                   "format", "start",    "width",       NULL};

static Column *read_column(Reader *reader, const Node *node)
{
    Problems *problems = reader->problems;
    Column *column = column_new(reader->arena, node->key, TYPE_OF(TYPE_UNKNOWN));
    column->place = node->key_place;
    if (node->kind != NODE_MAP) {
        read_type(column, node, problems);
        return column;
    }
    node_check_keys(node, column_keys, problems);
    read_type(column, node_get(node, "type"), problems);
    column->not_null = node_flag(node, "not_null", column->not_null, problems);
    column->description = node_text(node, "description", problems);
    column->scd = SCD_SURROGATE_KEY + node_choice(node, "scd", ROLES, -1, problems);
    column->previous_of = node_text(node, "previous_of", problems);
    column->format = node_text(node, "format", problems);
    column->start = read_count(node, "start", 1, problems);
    column->width = read_count(node, "width", 1, problems);
    return column;
}

/* Where the model lists no columns, the server has the last word. */
static void check_column_name(Reader *reader, const char *name, Place place)
{
    const Table *table = reader->table;
    if (table->columns->len && !columns_find(table->columns, name))
        problem_unknown(reader->problems, place, name, columns_names(reader->arena, table->columns),
                        "%s has no column %s", table->name, name);
}

static void check_role(Reader *reader, const Column *column, const Column **holders)
{
    ScdRole role = column->scd;
    if (role != SCD_SURROGATE_KEY && role != SCD_CURRENT_FLAG && role != SCD_START && role != SCD_END)
        return;
    const char *name = ROLES[role - SCD_SURROGATE_KEY];
    if (holders[role])
        problem_at(reader->problems, column->place, "only one column can have this role", "%s and %s are both scd: %s",
                   holders[role]->name, column->name, name);
    holders[role] = column;
    if ((role == SCD_START || role == SCD_END) && column->declared && !type_is_dated(column->type))
        problem_at(reader->problems, column->place, "make it a timestamp or a date",
                   "%s is scd: %s, and its type is %s", column->name, name, type_text(reader->arena, column->type));
}

/* A column without `start` follows the one before it. */
static void place_fixed_columns(Reader *reader)
{
    bool is_fixed = false;
    EACH(const Column, column, reader->table->columns)
        is_fixed |= column->start || column->width;
    int64_t next = 1;
    EACH(Column, column, is_fixed ? reader->table->columns : NULL) {
        if (!column->width)
            problem_at(reader->problems, column->place, "in a fixed-width file, every column needs its width",
                       "%s has no width", column->name);
        if (!column->start)
            column->start = (int)MIN(next, G_MAXINT / 2);
        next = (int64_t)column->start + column->width;
    }
}

static void read_columns(Reader *reader, const Node *datastore)
{
    EACH(const Node, node, node_members(datastore, "columns", reader->problems))
        list_add(reader->table->columns, read_column(reader, node));
    const Column *holders[SCD_END + 1] = {0};
    EACH(const Column, column, reader->table->columns) {
        check_role(reader, column, holders);
        if (name_equal(column->previous_of, column->name))
            problem_at(reader->problems, column->place, "name the column whose earlier value it keeps",
                       "%s cannot be previous_of itself", column->name);
        else if (column->previous_of)
            check_column_name(reader, column->previous_of, column->place);
    }
    place_fixed_columns(reader);
}

/* A list of the table's own columns. NULL if it names none. */
static GPtrArray *read_column_names(Reader *reader, const Node *list)
{
    GPtrArray *names = arena_list(reader->arena);
    const GPtrArray *items = node_as_list(reader->arena, list);
    if (!items->len)
        problem_at(reader->problems, list->key_place, "list them: [a, b]", "%s names no columns", list->key);
    EACH(const Node, item, items) {
        if (!node_expect(item, NODE_SCALAR, reader->problems))
            continue;
        if (names_find(names, item->text) >= 0)
            problem_at(reader->problems, item->place, "remove one", "%s is given twice", item->text);
        check_column_name(reader, item->text, item->place);
        const Column *column = columns_find(reader->table->columns, item->text);
        list_add(names, column ? column->name : item->text);
    }
    return names->len ? names : NULL;
}

static Key *read_key(Reader *reader, const char *name, const Node *node)
{
    Key *key = key_new(reader->arena, name);
    key->place = node->key_place;
    key->columns = read_column_names(reader, node);
    return key->columns ? key : NULL;
}

const char *const reference_keys[] = {"columns", "to", "to_columns", "description", NULL};

static Reference *read_reference(Reader *reader, const Node *node)
{
    Problems *problems = reader->problems;
    if (!node_check_keys(node, reference_keys, problems))
        return NULL;
    const Node *columns = node_require(node, "columns", problems);
    const char *to = node_require(node, "to", problems) ? node_text(node, "to", problems) : NULL;
    if (!columns || !to)
        return NULL;
    const char *dot = strchr(to, '.');
    Reference reference = {
        .name = node->key,
        .columns = read_column_names(reader, columns),
        .to_schema = dot ? arena_strndup(reader->arena, to, dot - to) : reader->schema,
        .to_table = dot ? dot + 1 : to,
        .to_columns = node_texts(reader->arena, node_get(node, "to_columns"), problems),
        .place = node_get(node, "to")->place,
    };
    return reference.columns ? ARENA_COPY(reader->arena, Reference, &reference) : NULL;
}

const char *const condition_keys[] = {"condition", "message", "description", NULL};

/* A map with the condition and its message, or the condition alone. */
static Condition *read_condition(Reader *reader, const Node *node)
{
    Problems *problems = reader->problems;
    const Node *text = node;
    if (node->kind != NODE_SCALAR || node_is_empty(node)) {
        if (!node_check_keys(node, condition_keys, problems))
            return NULL;
        text = node_require(node, "condition", problems);
    }
    if (!text || !node_expect(text, NODE_SCALAR, problems))
        return NULL;
    Condition condition = {node->key, text->text, node_text(node, "message", problems), text->place};
    return ARENA_COPY(reader->arena, Condition, &condition);
}

GPtrArray *datastore_rule_names(Arena *arena, const Table *table)
{
    GPtrArray *names = LIST_OF(arena, "primary_key", "update_key", "not_null", "type", "scope", "out_of_order");
    EACH(const Key, key, table->alternate_keys)
        list_add(names, key->name);
    EACH(const Reference, reference, table->references)
        list_add(names, reference->name);
    EACH(const Condition, condition, table->conditions)
        list_add(names, condition->name);
    return names;
}

/* Rejects and `constraints:` tell rules apart by name alone. */
static void add_rule(Reader *reader, GPtrArray *taken, const Node *node, GPtrArray *rules, const void *rule)
{
    if (names_find(taken, node->key) >= 0)
        problem_at(reader->problems, node->key_place, "rename it", "%s is the name of another rule of %s", node->key,
                   reader->table->name);
    list_add(taken, node->key);
    if (rule)
        list_add(rules, rule);
}

static void read_constraints(Reader *reader, const Node *datastore)
{
    Table *table = reader->table;
    const Node *primary_key = node_get(datastore, "primary_key");
    if (primary_key)
        table->primary_key = read_key(reader, "primary_key", primary_key);
    GPtrArray *taken = datastore_rule_names(reader->arena, table);
    EACH(const Node, node, node_members(datastore, "alternate_keys", reader->problems))
        add_rule(reader, taken, node, table->alternate_keys, read_key(reader, node->key, node));
    EACH(const Node, node, node_members(datastore, "references", reader->problems))
        add_rule(reader, taken, node, table->references, read_reference(reader, node));
    EACH(const Node, node, node_members(datastore, "conditions", reader->problems))
        add_rule(reader, taken, node, table->conditions, read_condition(reader, node));
}

static const char *read_delimiter(const Node *datastore, Problems *problems)
{
    const Node *node = node_get(datastore, "delimiter");
    if (!node || !node_expect(node, NODE_SCALAR, problems))
        return NULL;
    if (!*node->text || strpbrk(node->text, "\r\n"))
        problem_at(problems, node->key_place, "put it in quotes, as in \"|\" and \"#\"; a tab is \"\\t\"",
                   "the delimiter is empty, or holds a line break");
    return name_equal(node->text, "tab") || g_str_equal(node->text, "\\t") ? "\t" : node->text;
}

static const char *read_encoding(const Node *datastore, Problems *problems)
{
    const char *encoding = node_text(datastore, "encoding", problems);
    g_autofree char *converted = encoding ? g_convert("", 0, "UTF-8", encoding, NULL, NULL, NULL) : NULL;
    if (encoding && !converted)
        problem_at(problems, node_get(datastore, "encoding")->place,
                   "for example windows-1252, iso-8859-1 or utf-16le; `iconv -l` lists all", "unknown encoding %s",
                   encoding);
    return encoding;
}

static void override(const char **option, const char *value)
{
    if (value)
        *option = value;
}

void file_options_read(FileOptions *file, const Node *datastore, Problems *problems)
{
    const char *decimal = node_text(datastore, "decimal", problems);
    if (decimal && !g_str_equal(decimal, ".") && !g_str_equal(decimal, ","))
        problem_at(problems, node_get(datastore, "decimal")->place, "write \".\" or \",\"", "decimal cannot be %s",
                   decimal);
    override(&file->decimal, decimal);
    override(&file->path, node_text(datastore, "file", problems));
    override(&file->delimiter, read_delimiter(datastore, problems));
    override(&file->quote, node_text(datastore, "quote", problems));
    override(&file->encoding, read_encoding(datastore, problems));
    override(&file->date_format, node_text(datastore, "date_format", problems));
    override(&file->null, node_text(datastore, "null", problems));
    override(&file->sheet, node_text(datastore, "sheet", problems));
    if (node_get(datastore, "skip"))
        file->skip = read_count(datastore, "skip", 0, problems);
    if (!node_is_empty(node_get(datastore, "header")))
        file->header = node_flag(datastore, "header", true, problems) ? HEADER_YES : HEADER_NO;
}

static void read_message_options(MessageOptions *options, const Node *datastore, Problems *problems)
{
    static const char *const payloads[] = {"json", "xml", "delimited", NULL};
    *options = (MessageOptions){
        .queue = node_text(datastore, "queue", problems),
        .topic = node_text(datastore, "topic", problems),
        .subscription = node_text(datastore, "subscription", problems),
        .selector = node_text(datastore, "selector", problems),
        .payload = (Payload)node_choice(datastore, "payload", payloads, PAYLOAD_JSON, problems),
        .record = node_text(datastore, "record", problems),
        .max_messages = read_count(datastore, "max_messages", 1, problems),
    };
    const char *wait = node_text(datastore, "wait", problems);
    if (wait && (!duration_parse(wait, &options->wait) || options->wait <= 0 || options->wait > G_MAXINT))
        problem_at(problems, node_get(datastore, "wait")->place, "write a time such as 500ms or 2m",
                   "wait cannot be %s", wait);
    if (options->queue && options->topic)
        problem_at(problems, node_get(datastore, "topic")->key_place, NULL, "give a queue or a topic, not both");
    if (options->subscription && !options->topic)
        problem_at(problems, node_get(datastore, "subscription")->key_place, NULL, "a subscription needs a topic");
    if (options->record && options->payload != PAYLOAD_XML)
        problem_at(problems, node_get(datastore, "record")->key_place, NULL, "record needs payload: xml");
}

const char *const datastore_keys[] = {
    "columns", "primary_key", "alternate_keys", "references", "conditions", "description",  "view",
    "file",    "delimiter",   "quote",          "header",     "skip",       "encoding",     "decimal",
    "null",    "sheet",       "date_format",    "queue",      "topic",      "subscription", "selector",
    "payload", "record",      "max_messages",   "wait",       NULL};

Table *datastore_read(Arena *arena, const char *schema, const Node *node, Problems *problems)
{
    Table *table = table_new(arena, node->key);
    Reader reader = {arena, schema, table, problems};
    node_check_keys(node, datastore_keys, problems);
    table->place = node->key_place;
    table->description = node_text(node, "description", problems);
    table->is_view = node_flag(node, "view", false, problems);
    file_options_read(&table->file, node, problems);
    read_message_options(&table->file.messages, node, problems);
    read_columns(&reader, node);
    read_constraints(&reader, node);
    return table;
}
