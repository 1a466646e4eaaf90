#include "km/load/selector.h"

#include "base/names.h"

#include <string.h>

enum { MAX_NESTING = 50 };

typedef enum {
    SELECT_INS,
    SELECT_UPD,
    SELECT_CMP,
    SELECT_TRG,
    SELECT_FLOW,
    SELECT_UK,
    SELECT_PK,
    SELECT_REW,
    SELECT_MAP,
    SELECT_NULL,
    SELECT_AUTO,
    SELECT_PREVIOUS,
    SELECT_SK,
    SELECT_NK,
    SELECT_OVERWRITE,
    SELECT_ADD_ROW,
    SELECT_FLAG,
    SELECT_START,
    SELECT_END,
    SELECT_UD1,
} Selection;

static const char *const WORDS[] = {
    "INS",  "UPD",      "CMP",    "TRG",    "FLOW",    "UK",      "PK",       "REW",       "MAP",     "NULL",
    "AUTO", "PREVIOUS", "SCD_SK", "SCD_NK", "SCD_UPD", "SCD_INS", "SCD_FLAG", "SCD_START", "SCD_END", "UD1",
    "UD2",  "UD3",      "UD4",    "UD5",    "UD6",     "UD7",     "UD8",      "UD9",       "UD10",    NULL};

typedef struct {
    const Subject *subject;
    const Field *field; /* NULL while only the syntax is checked */
    const char *selector;
    const char *at;
    int nesting;
    GError *error;
} Reader;

static bool has_role(const Field *field, Selection selection)
{
    ScdRole role = field->column->scd;
    switch (selection) {
    case SELECT_SK:
        return role == SCD_SURROGATE_KEY;
    case SELECT_NK:
        return role == SCD_NATURAL_KEY || field->in_update_key;
    case SELECT_OVERWRITE:
        return role == SCD_OVERWRITE && !field->in_update_key;
    case SELECT_ADD_ROW:
        return (role == SCD_ADD_ROW || role == SCD_UNMARKED) && !field->in_update_key;
    case SELECT_FLAG:
        return role == SCD_CURRENT_FLAG;
    case SELECT_START:
        return role == SCD_START;
    default:
        return role == SCD_END;
    }
}

static bool is_selected(const Subject *subject, const Field *field, Selection selection)
{
    const TargetColumn *mapped = field->mapped;
    const Key *primary = subject->target ? subject->target->table->primary_key : NULL;
    bool updated = mapped && mapped->update && !field->column->previous_of;
    switch (selection) {
    case SELECT_INS:
        return !mapped || mapped->insert;
    case SELECT_UPD:
        return updated;
    case SELECT_CMP:
        return updated && mapped->compare && !field->on_target && !field->in_update_key;
    case SELECT_TRG:
        return field->on_target != NULL;
    case SELECT_FLOW:
        return field->position >= 0;
    case SELECT_UK:
        return field->in_update_key || (list_length(subject->target ? subject->target->update_key : NULL) == 0 &&
                                        list_has(subject_key(subject), field));
    case SELECT_PK:
        return primary && names_find(primary->columns, field->column->name) >= 0;
    case SELECT_REW:
        return !field->column->read_only;
    case SELECT_MAP:
        return mapped || field->position >= 0;
    case SELECT_NULL:
        return field->column->not_null;
    case SELECT_AUTO:
        return field->column->automatic || field->column->default_sql;
    case SELECT_PREVIOUS:
        return field->column->previous_of != NULL;
    default:
        if (selection < SELECT_UD1)
            return has_role(field, selection);
        return mapped && (mapped->user_flags >> (selection - SELECT_UD1 + 1) & 1);
    }
}

static size_t word_length(Reader *reader)
{
    while (g_ascii_isspace(*reader->at))
        reader->at++;
    size_t length = 0;
    while (g_ascii_isalnum(reader->at[length]) || reader->at[length] == '_')
        length++;
    return length;
}

static bool take_sign(Reader *reader, const char *sign)
{
    word_length(reader);
    bool found = !reader->error && g_str_has_prefix(reader->at, sign);
    reader->at += found ? strlen(sign) : 0;
    return found;
}

static bool take_word(Reader *reader, const char *word)
{
    size_t length = word_length(reader);
    bool found = !reader->error && length == strlen(word) && g_ascii_strncasecmp(reader->at, word, length) == 0;
    reader->at += found ? length : 0;
    return found;
}

static bool refuse(Reader *reader)
{
    Arena *arena = reader->subject->arena;
    size_t length = word_length(reader);
    if (reader->error)
        return false;
    if (length == 0)
        return fail_at(&reader->error, NOWHERE, "the selector \"%s\" is malformed", reader->selector);
    const char *word = arena_strndup(arena, reader->at, length);
    fail_at(&reader->error, NOWHERE, "the selector \"%s\" has the unexpected word %s", reader->selector, word);
    return error_suggest(&reader->error, word, names_from(arena, WORDS));
}

static bool read_either(Reader *reader);

static bool read_operand(Reader *reader)
{
    bool negated = false;
    while (take_word(reader, "not") || take_sign(reader, "!"))
        negated = !negated;
    if (reader->nesting < MAX_NESTING && take_sign(reader, "(")) {
        reader->nesting++;
        bool value = read_either(reader);
        reader->nesting--;
        return take_sign(reader, ")") ? value != negated : refuse(reader);
    }
    for (int selection = 0; WORDS[selection]; selection++)
        if (take_word(reader, WORDS[selection]))
            return reader->field && is_selected(reader->subject, reader->field, (Selection)selection) != negated;
    return refuse(reader);
}

static bool read_both(Reader *reader)
{
    bool value = read_operand(reader);
    while (take_word(reader, "and") || take_sign(reader, "&&"))
        value &= read_operand(reader);
    return value;
}

static bool read_either(Reader *reader)
{
    bool value = read_both(reader);
    while (take_word(reader, "or") || take_sign(reader, "||"))
        value |= read_both(reader);
    return value;
}

static bool evaluate(const Subject *subject, const Field *field, const char *selector, bool *value, GError **error)
{
    Reader reader = {.subject = subject, .field = field, .selector = selector, .at = selector};
    word_length(&reader);
    *value = !*reader.at || read_either(&reader);
    if (*reader.at)
        refuse(&reader);
    if (reader.error)
        g_propagate_error(error, reader.error);
    return !reader.error;
}

GPtrArray *selector_apply(const Subject *subject, const GPtrArray *fields, const char *selector, GError **error)
{
    GPtrArray *chosen = arena_list(subject->arena);
    bool selected = false;
    if (list_length(fields) == 0 && !evaluate(subject, NULL, selector, &selected, error))
        return NULL;
    EACH(const Field, field, fields) {
        if (!evaluate(subject, field, selector, &selected, error))
            return NULL;
        if (selected)
            list_add(chosen, field);
    }
    return chosen;
}
