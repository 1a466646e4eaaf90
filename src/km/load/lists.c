#include "km/load/lists.h"

#include "km/load/fragments.h"
#include "km/load/selector.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PLACEHOLDER = 40 };

static bool is_count(const char *text)
{
    return *text && strspn(text, "0123456789") == strlen(text) && strlen(text) < 6;
}

bool list_form_read(const TemplateCall *call, ListForm *form, GError **error)
{
    if (!call_expect(call, 1, 6, error))
        return false;
    guint count = call->arguments->len;
    bool numbered = count == 6 || (count == 5 && is_count(call_argument(call, 0, "")));
    guint at = numbered ? 1 : 0;
    *form = (ListForm){.dataset = numbered ? (int)strtol(call_argument(call, 0, ""), NULL, 10) : 0};
    form->start = count > 3 ? call_argument(call, at++, "") : "";
    form->pattern = call_argument(call, at++, "");
    form->separator = call_argument(call, at++, "");
    form->end = count > 3 ? call_argument(call, at++, "") : "";
    form->selector = call_argument(call, at, "");
    return true;
}

typedef struct {
    GString *out;
    char quote; /* the one that the template's own text has left open, or 0 */
} Expansion;

static void add_text(Expansion *expansion, const char *text, size_t length)
{
    for (const char *at = text; at < text + length; at++)
        if (expansion->quote ? *at == expansion->quote : strchr("'\"`", *at) != NULL)
            expansion->quote = expansion->quote ? 0 : *at;
    g_string_append_len(expansion->out, text, (gssize)length);
}

static void expand(Arena *arena, Expansion *expansion, const char *pattern, guint index, Placeholder placeholder,
                   const void *data)
{
    for (const char *at = pattern; *at; at++) {
        const char *close = *at == '[' ? strchr(at, ']') : NULL;
        const char *value = NULL;
        if (close && close - at <= LONGEST_PLACEHOLDER) {
            Slot slot = {.name = arena_strndup(arena, at + 1, (size_t)(close - at - 1)),
                         .quote = expansion->quote,
                         .before = at > pattern ? at[-1] : 0,
                         .after = close[1]};
            value = placeholder(data, index, &slot);
        }
        if (value) {
            g_string_append(expansion->out, template_protect(arena, value));
            at = close;
        } else {
            add_text(expansion, at, 1);
        }
    }
}

bool list_answer(TemplateCall *call, const ListForm *form, guint count, Placeholder placeholder, const void *data)
{
    GString *out = arena_string(call->arena);
    Expansion expansion = {.out = out};
    for (guint index = 0; index < count; index++) {
        const char *lead = index == 0 ? form->start : form->separator;
        add_text(&expansion, lead, strlen(lead));
        expand(call->arena, &expansion, form->pattern, index, placeholder, data);
    }
    g_string_append(out, count > 0 ? form->end : "");
    call->kind = ANSWER_TEXT;
    call->text = out->str;
    return true;
}

/* A module's own SQL sees the query's blocks, unless their values need converting or are on another server. */
static bool shows_flow_table(const Subject *subject)
{
    if (!subject->target || !subject->marks_misfits)
        return false;
    EACH(const Field, field, subject->held)
        if (field->fits)
            return true;
    return subject->crosses;
}

int flow_block_count(const Subject *subject)
{
    return !subject->query ? 0 : shows_flow_table(subject) ? 1 : (int)MAX(list_length(subject->query->blocks), 1);
}

const SelectBlock *flow_block(Subject *subject, int dataset, GError **error)
{
    Arena *arena = subject->arena;
    if (dataset < 0 || dataset >= flow_block_count(subject)) {
        fail_at(error, NOWHERE, "the flow has no dataset %d", dataset);
        return NULL;
    }
    bool staged = shows_flow_table(subject) && subject->dialect;
    if (!staged && list_length(subject->query->blocks) > 0)
        return subject->query->blocks->pdata[dataset];
    SelectBlock *block = ARENA_NEW(arena, SelectBlock);
    const char *from = staged ? arena_printf(arena, "%s S", fragment_flow(subject, true)) : subject->query->file->name;
    *block = (SelectBlock){"", arena_list(arena), from, "", "", ""};
    EACH(const Field, field, subject->held)
        list_add(block->expressions, staged ? fragment_value(subject, field, "S") : field->from->name);
    return block;
}

typedef struct {
    Subject *subject;
    const GPtrArray *fields;
    const SelectBlock *block; /* may be NULL */
} Columns;

/* Whether `name` is one of the words in `choices`, each of which has a space on both sides. */
static bool is_any(const char *name, const char *choices)
{
    const char *found = *name ? strstr(choices, name) : NULL;
    for (; found; found = strstr(found + 1, name))
        if (found > choices && found[-1] == ' ' && found[strlen(name)] == ' ')
            return true;
    return false;
}

static const char *or_blank(const char *text)
{
    return text ? text : "";
}

static const char *number(Arena *arena, int value)
{
    return arena_printf(arena, "%d", value);
}

/* A pattern with the flow's expressions is for the server that runs them. */
static const char *name_beside_expression(const Subject *subject, const Field *field)
{
    if (!subject->crosses || shows_flow_table(subject))
        return field->name;
    const Dialect *dialect = subject->query->dialect ? subject->query->dialect : dialect_built_in("standard");
    return sql_identifier(subject->arena, dialect, field->column->name);
}

static const char *describe_column(const Columns *columns, const Field *field, guint index, const char *name)
{
    Arena *arena = columns->subject->arena;
    const Column *column = field->column;
    if (is_any(name, " COL_NAME CX_COL_NAME "))
        return columns->block ? name_beside_expression(columns->subject, field) : field->name;
    if (g_str_equal(name, "EXPRESSION"))
        return field->on_target                         ? field->on_target
               : columns->block && field->position >= 0 ? columns->block->expressions->pdata[field->position]
                                                        : field->name;
    if (g_str_equal(name, "ALIAS_SEP"))
        return "as";
    if (g_str_equal(name, "COL_HEADING"))
        return column->name;
    if (g_str_equal(name, "COL_DESC"))
        return or_blank(column->description);
    if (g_str_equal(name, "COL_FORMAT"))
        return or_blank(column->format);
    if (g_str_equal(name, "DEF_VALUE"))
        return or_blank(column->default_sql);
    if (g_str_equal(name, "COL_MANDATORY"))
        return column->not_null ? "1" : "0";
    if (g_str_equal(name, "COL_NULL"))
        return column->not_null ? "NOT NULL" : "NULL";
    if (g_str_equal(name, "POS"))
        return number(arena, (int)index + 1);
    if (g_str_equal(name, "LONGC"))
        return number(arena, column->type.size);
    if (g_str_equal(name, "SCALE"))
        return number(arena, column->type.scale);
    if (g_str_equal(name, "FILE_POS"))
        return number(arena, column->start);
    if (g_str_equal(name, "FILE_END_POS"))
        return number(arena, column->start + column->width - 1);
    return g_str_equal(name, "BYTES") ? number(arena, column->width) : NULL;
}

static const char *type_of_column(const Subject *subject, const Field *field, const char *name)
{
    Arena *arena = subject->arena;
    bool of_source = is_any(name, " SOURCE_DT SOURCE_CRE_DT SOURCE_WRI_DT ");
    if (!of_source && !is_any(name, " DEST_DT DEST_CRE_DT DEST_WRI_DT "))
        return NULL;
    const Column *column = of_source && field->from ? field->from : field->column;
    const Dialect *dialect = of_source && subject->query ? subject->query->dialect : subject->dialect;
    const char *type = !dialect                      ? type_text(arena, column->type)
                       : strstr(name, "CRE") != NULL ? sql_column_type(arena, dialect, column, field->in_update_key)
                                                     : sql_type(arena, dialect, column->type, false);
    if (dialect && g_str_equal(name, "DEST_WRI_DT"))
        return arena_printf(arena, "%s%s", type, sql_optional(arena, dialect));
    return is_any(name, " SOURCE_DT DEST_DT ") ? arena_strndup(arena, type, strcspn(type, "(")) : type;
}

static const char *of_parent(const Subject *subject, const Field *field, const char *name)
{
    Arena *arena = subject->arena;
    const Check *check = subject->check;
    guint index = 0;
    if (!check || check->kind != CHECK_REFERENCE || !g_ptr_array_find(check->fields, field, &index))
        return NULL;
    const Column *column = check->parent_columns->pdata[index];
    if (g_str_equal(name, "PK_COL_NAME"))
        return sql_identifier(arena, subject->dialect, column->name);
    char alias[2] = {0};
    if (sscanf(name, "REFERS(S,%1[A-Z])", alias) != 1)
        return NULL;
    return fragment_refers(subject, field, "S", column, alias);
}

static const char *of_history(const Subject *subject, const Field *field, const char *name)
{
    const History *history = &subject->history;
    bool is_flag = field->column->scd == SCD_CURRENT_FLAG;
    if (g_str_equal(name, "NEXT_KEY"))
        return fragment_next_key(subject, field);
    if (g_str_equal(name, "KEY_SOURCE"))
        return fragment_key_source(subject, field);
    if (is_flag && is_any(name, " OPEN CLOSED "))
        return fragment_flag(subject, field, g_str_equal(name, "OPEN"));
    if (!history->effective || !type_is_dated(field->column->type))
        return NULL;
    if (is_any(name, " EFFECTIVE CLOSED FIRST "))
        return fragment_time(subject, field,
                             g_str_equal(name, "FIRST") && history->first ? history->first : history->effective);
    return g_str_equal(name, "OPEN") ? fragment_time(subject, field, history->open) : NULL;
}

static const char *previous_value(const Subject *subject, const Field *field, const char *flow, const char *target)
{
    const Field *tracked = field->column->previous_of ? subject_field(subject, field->column->previous_of) : NULL;
    if (!tracked)
        return NULL;
    Arena *arena = subject->arena;
    const char *old = sql_convert(arena, subject->dialect, fragment_value(subject, tracked, target),
                                  tracked->column->type, field->column->type);
    const char *value =
        arena_printf(arena, "case when %s then %s else %s end", fragment_differs(subject, tracked, flow, target), old,
                     fragment_value(subject, field, target));
    return sql_write_column(arena, subject->dialect, value, field->column);
}

/* Those of the form NAME(A) and NAME(A,B), where A and B are aliases. */
static const char *of_rows(const Subject *subject, const Field *field, const char *placeholder)
{
    Arena *arena = subject->arena;
    char name[16] = {0};
    char a[16] = {0};
    char b[16] = {0};
    int parts = sscanf(placeholder, "%15[A-Z](%15[A-Za-z0-9_], %15[A-Za-z0-9_])", name, a, b);
    if (parts < 2)
        return NULL;
    if (g_str_equal(name, "VALUE"))
        return fragment_value(subject, field, a);
    if (g_str_equal(name, "WRITE"))
        return fragment_written(subject, field, a);
    const char *loose = fragment_as_server_key(subject, field, a);
    if (g_str_equal(name, "GROUPED") && loose)
        return loose;
    if (g_str_equal(name, "GROUPED"))
        return sql_groupable(arena, subject->dialect, fragment_value(subject, field, a), field->column->type);
    if (g_str_equal(name, "STORED"))
        return fragment_as_stored(subject, field, a);
    if (g_str_equal(name, "COMPARED"))
        return sql_groupable(arena, subject->dialect, fragment_as_stored(subject, field, a), field->column->type);
    if (g_str_equal(name, "SET"))
        return dialect_has(subject->dialect, "load.set_qualified") ? arena_printf(arena, "%s.%s", a, field->name)
                                                                   : field->name;
    if (parts < 3)
        return NULL;
    if (g_str_equal(name, "SAME"))
        return fragment_same(subject, field, a, b);
    if (g_str_equal(name, "EQUAL") && loose)
        return arena_printf(arena, "%s = %s.%s", loose, b, field->name);
    if (is_any(name, " EQUAL IDENTICAL "))
        return sql_same(arena, subject->dialect, fragment_value(subject, field, a), fragment_value(subject, field, b),
                        field->column->type, g_str_equal(name, "IDENTICAL"));
    if (g_str_equal(name, "DIFFERS"))
        return fragment_differs(subject, field, a, b);
    return g_str_equal(name, "PREVIOUS") ? previous_value(subject, field, a, b) : NULL;
}

static bool is_name_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

/* ODI's names have no quotes, so its patterns also put them in strings, in longer names and after the colon of a bound
 * value. There, a name goes without its own. */
static const char *embedded_name(const Subject *subject, const char *name, const Slot *slot)
{
    Arena *arena = subject->arena;
    if (slot->quote == '\'' && subject->dialect)
        return fragment_unquoted(subject, name);
    if (slot->quote) {
        const char quote[] = {slot->quote, 0}, twice[] = {slot->quote, slot->quote, 0};
        GString *escaped = g_string_append(arena_string(arena), name);
        g_string_replace(escaped, quote, twice, 0);
        return escaped->str;
    }
    bool is_plain = true;
    for (const char *at = name; *at; at++)
        is_plain &= is_name_character(*at) || (unsigned char)*at >= 0x80;
    bool binds = slot->before == ':' || slot->before == '#';
    return is_plain && (binds || is_name_character(slot->before) || is_name_character(slot->after)) ? name : NULL;
}

static const char *column_placeholder(const void *data, guint index, const Slot *slot)
{
    const Columns *columns = data;
    const Subject *subject = columns->subject;
    const Field *field = columns->fields->pdata[index];
    const char *name = slot->name;
    const char *value =
        is_any(name, " COL_NAME CX_COL_NAME ") ? embedded_name(subject, field->column->name, slot) : NULL;
    value = value ? value : describe_column(columns, field, index, name);
    value = value ? value : type_of_column(subject, field, name);
    if (value || !subject->dialect)
        return value;
    if (g_str_equal(name, "FITTED") && field->from)
        return fragment_fitted(subject, field);
    value = of_rows(subject, field, name);
    value = value ? value : of_parent(subject, field, name);
    return value ? value : of_history(subject, field, name);
}

bool list_answer_columns(Subject *subject, TemplateCall *call, const GPtrArray *fields, GError **error)
{
    ListForm form;
    if (!list_form_read(call, &form, error))
        return false;
    Columns columns = {subject, selector_apply(subject, fields, form.selector, error), NULL};
    if (!columns.fields)
        return false;
    if (subject->query && strstr(form.pattern, "[EXPRESSION]") &&
        !(columns.block = flow_block(subject, form.dataset, error)))
        return false;
    return list_answer(call, &form, columns.fields->len, column_placeholder, &columns);
}

static const char *hexadecimal(Arena *arena, const char *text)
{
    GString *out = arena_string(arena);
    for (const char *at = text; *at; at++)
        g_string_append_printf(out, "%02X", (unsigned char)*at);
    return out->str;
}

static const char *source_placeholder(const void *data, guint index, const Slot *slot)
{
    const char *name = slot->name;
    const Subject *subject = data;
    Arena *arena = subject->arena;
    const QuerySource *source = subject->query->sources->pdata[index];
    const FileOptions *file = &source->table->file;
    const char *delimiter = file->delimiter ? file->delimiter : ",";
    const char *schema = source->schema->name ? source->schema->name : file->path ? source->schema->server->path : "";
    const Column *first = list_length(source->table->columns) ? source->table->columns->pdata[0] : NULL;
    if (g_str_equal(name, "TABLE_NAME"))
        return source->table->name;
    if (g_str_equal(name, "RES_NAME"))
        return file->path ? file->path : source->table->name;
    if (g_str_equal(name, "SCHEMA"))
        return or_blank(schema);
    if (g_str_equal(name, "WORK_SCHEMA"))
        return or_blank(source->schema->work_schema ? source->schema->work_schema : schema);
    if (is_any(name, " POP_TAB_ALIAS TABLE_ALIAS "))
        return or_blank(source->alias);
    if (g_str_equal(name, "FILE_FORMAT"))
        return first && first->width > 0 ? "F" : "D";
    if (g_str_equal(name, "FILE_FIRST_ROW"))
        return number(arena, file->skip + (file->header == HEADER_NO ? 0 : 1));
    if (g_str_equal(name, "FILE_ENC_FIELD"))
        return file->quote ? file->quote : "\"";
    if (is_any(name, " SFILE_SEP_FIELD FILE_SEP_FIELD "))
        return delimiter;
    if (g_str_equal(name, "XFILE_SEP_FIELD"))
        return hexadecimal(arena, delimiter);
    if (g_str_equal(name, "XFILE_SEP_ROW"))
        return "0A";
    return g_str_equal(name, "METADATA") ? "" : NULL;
}

bool list_answer_sources(Subject *subject, TemplateCall *call, GError **error)
{
    ListForm form;
    return list_form_read(call, &form, error) &&
           list_answer(call, &form, subject->query ? list_length(subject->query->sources) : 0, source_placeholder,
                       subject);
}
