#include "formats/speller.h"

#include "formats/survey.h"

struct Speller {
    CellsOpen open;
    const FileSet *files;
    const GPtrArray *asked;
    GMutex lock;
    GPtrArray *surveyed; /* of Column */
    Survey *survey;
    GError *failure;
};

Speller *speller_new(CellsOpen open, const FileSet *files, const GPtrArray *columns)
{
    Speller *speller = g_new(Speller, 1);
    *speller = (Speller){.open = open, .files = files, .asked = columns, .surveyed = g_ptr_array_new()};
    g_mutex_init(&speller->lock);
    return speller;
}

void speller_free(Speller *speller)
{
    if (!speller)
        return;
    survey_free(speller->survey);
    g_ptr_array_unref(speller->surveyed);
    g_clear_error(&speller->failure);
    g_mutex_clear(&speller->lock);
    g_free(speller);
}

static bool has_spelling(const Column *column)
{
    Type type = column->type.kind == TYPE_TEXT ? column->wanted : column->type;
    return type_is_number(type) || type_is_dated(type) || column->type.kind == TYPE_UNKNOWN;
}

/* The columns that are not being read have their say too. */
static void choose_columns(Speller *speller)
{
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Column, column, speller->asked) {
        g_hash_table_add(chosen, (char *)column->name);
        if (has_spelling(column))
            list_add(speller->surveyed, column);
    }
    EACH(const Column, column, speller->files->table->columns)
        if (has_spelling(column) && !g_hash_table_contains(chosen, column->name))
            list_add(speller->surveyed, column);
}

static const Survey *survey_for(Speller *speller, const Cell *cell, guint *column, GError **error)
{
    g_mutex_lock(&speller->lock);
    if (!speller->survey && !speller->failure) {
        choose_columns(speller);
        speller->survey = survey_files(speller->open, speller->files, speller->surveyed, &speller->failure);
    }
    g_mutex_unlock(&speller->lock);
    if (speller->failure)
        g_propagate_error(error, g_error_copy(speller->failure));
    g_ptr_array_find(speller->surveyed, cell->column, column);
    return speller->survey;
}

static bool fail_in_doubt(const Cell *cell, const char *doubt, GError **error)
{
    g_autoptr(GString) value = g_string_new(NULL);
    text_append_excerpt(value, cell->text);
    return fail(error, "%s:%" G_GINT64_FORMAT ": %s: cannot tell whether %s %s", cell->file ? cell->file : "",
                cell->line, cell->column->name, value->str, doubt);
}

bool speller_decide_mark(Speller *speller, const Cell *cell, Spelling *spelling, GError **error)
{
    unsigned seen = evidence_of(cell->text);
    if (!(seen & (SEEN_FOR_COMMA | SEEN_MARK_IN_DOUBT)))
        return true;
    guint column = 0;
    const Survey *survey = survey_for(speller, cell, &column, error);
    if (!survey)
        return false;
    spelling->decimal_mark = survey_decimal_mark(survey, cell->file, column);
    if (spelling->decimal_mark)
        return true;
    fail_in_doubt(cell,
                  seen & SEEN_MARK_IN_DOUBT ? "has a fraction or thousands"
                                            : "is right, or the column's numbers with a decimal point are",
                  error);
    return error_hint(error, "give the datastore `decimal: \",\"` or `decimal: \".\"` (with weir copy: --decimal), or "
                             "declare the column as text");
}

bool speller_decide_order(Speller *speller, const Cell *cell, Spelling *spelling, GError **error)
{
    if (!(evidence_of(cell->text) & (SEEN_ORDER | SEEN_ORDER_IN_DOUBT)))
        return true;
    guint column = 0;
    const Survey *survey = survey_for(speller, cell, &column, error);
    if (!survey)
        return false;
    spelling->order = survey_date_order(survey, cell->file, column);
    if (spelling->order)
        return true;
    bool both = (survey_evidence(survey, cell->file, column)->seen & SEEN_ORDER) == SEEN_ORDER;
    fail_in_doubt(cell, both ? "has the day or the month first: the column has both" : "has the day or the month first",
                  error);
    return error_hint(error, "give the column `format: DD/MM/YYYY` or `format: MM/DD/YYYY` (with weir copy: "
                             "--date-format), or declare it as text");
}
