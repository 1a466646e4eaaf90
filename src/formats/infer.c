#include "formats/infer.h"

#include "base/convert/date_mask.h"
#include "base/convert/number.h"
#include "formats/survey.h"

/* SQLite keeps decimals of up to 15 digits as numbers. */
enum { DECIMAL_PREFERRED = 15, SPARE_DIGITS = 1, GROUP_DIGITS = 3 };

/* The digits that values such as 1.234 need: as a fraction, as thousands, or as either while the mark is unknown. */
static void settle_doubts(Evidence *evidence, char mark)
{
    unsigned doubts = evidence->seen & SEEN_MARK_IN_DOUBT;
    unsigned as_groups = mark == '.' ? SEEN_COMMA_IN_DOUBT : mark == ',' ? SEEN_POINT_IN_DOUBT : doubts;
    if (doubts)
        evidence->whole = MAX(evidence->whole, doubts & as_groups ? 2 * GROUP_DIGITS : GROUP_DIGITS);
    if (doubts && (!mark || doubts & ~as_groups))
        evidence->scale = MAX(evidence->scale, GROUP_DIGITS);
}

/* What one file shows, once its spelling is decided. */
static Evidence settled(const Survey *survey, const char *file, guint column, char given_mark)
{
    Evidence evidence = *survey_evidence(survey, file, column);
    unsigned seen = evidence.seen;
    settle_doubts(&evidence, given_mark ? given_mark : survey_decimal_mark(survey, file, column));
    bool against_mark = given_mark ? seen & (given_mark == ',' ? SEEN_FOR_POINT : SEEN_FOR_COMMA)
                                   : survey_doubts_comma(survey, file, column);
    bool maybe_code = seen & SEEN_MAYBE_CODE && !(seen & (SEEN_POINT | SEEN_COMMA | SEEN_MARK_IN_DOUBT));
    if (against_mark || maybe_code || (seen & SEEN_ORDER) == SEEN_ORDER)
        evidence.seen |= SEEN_TEXT;
    return evidence;
}

static Type number_type(const Evidence *evidence)
{
    if (evidence->scale == 0 && !(evidence->seen & SEEN_BEYOND_BIGINT))
        return TYPE_OF(TYPE_BIGINT);
    int digits = MAX(evidence->whole, 1) + evidence->scale;
    if (digits + SPARE_DIGITS < DECIMAL_PREFERRED)
        return DECIMAL_OF(DECIMAL_PREFERRED, evidence->scale);
    if (digits + SPARE_DIGITS < DECIMAL_MAX_NARROW)
        return DECIMAL_OF(DECIMAL_MAX_NARROW, evidence->scale);
    if (digits <= DECIMAL_MAX_FIXED)
        return DECIMAL_OF(DECIMAL_MAX_FIXED, evidence->scale);
    return TYPE_OF(evidence->seen & SEEN_BEYOND_DOUBLE ? TYPE_TEXT : TYPE_DOUBLE);
}

static Type type_from(const Evidence *evidence)
{
    switch (evidence->seen & SEEN_KINDS) {
    case SEEN_BOOLEAN:
        return TYPE_OF(TYPE_BOOLEAN);
    case SEEN_NUMBER:
        return number_type(evidence);
    case SEEN_DATE:
        return TYPE_OF(TYPE_DATE);
    case SEEN_TIME:
        return TYPE_OF(TYPE_TIME);
    case SEEN_TIMESTAMP:
    case SEEN_TIMESTAMP | SEEN_DATE:
        return TYPE_OF(TYPE_TIMESTAMP);
    case SEEN_TIMESTAMPTZ:
        return TYPE_OF(TYPE_TIMESTAMPTZ);
    default:
        return TYPE_OF(evidence->seen & SEEN_NESTED ? TYPE_JSON : TYPE_TEXT);
    }
}

static bool infer_freely(CellsOpen open, Arena *arena, const FileSet *files, const GPtrArray *all, GError **error)
{
    const FileOptions *options = &files->table->file;
    g_autoptr(Survey) survey = survey_files(open, files, all, error);
    if (!survey)
        return false;
    EACH(Column, column, all) {
        if (column->type.kind != TYPE_UNKNOWN || column->wanted.kind != TYPE_UNKNOWN)
            continue;
        Evidence evidence = {0};
        EACH(const char, file, survey_labels(survey)) {
            Evidence more = settled(survey, file, column_index, options->decimal ? *options->decimal : '\0');
            evidence_merge(&evidence, &more);
        }
        column->type = type_from(&evidence);
        column->guessed = true;
        column->blank = !evidence.seen;
        if (column->type.kind == TYPE_DATE && !column->format && !options->date_format)
            column->format = survey_date_mask(survey, arena, column_index);
    }
    return true;
}

static bool note_misfits(void *data, G_GNUC_UNUSED int worker, const Batch *batch, G_GNUC_UNUSED GError **error)
{
    int *misfit = data;
    for (guint i = 0; i < batch->misfits->len; i++)
        g_atomic_int_set(&misfit[g_array_index(batch->misfits, Misfit, i).column], true);
    return true;
}

/* Reads the columns in their `wanted` types, to see whether every value fits. */
static bool try_wanted(CellsOpen open, const FileSet *files, const GPtrArray *columns, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *trials = arena_list(arena);
    EACH(const Column, column, columns) {
        Column *trial = ARENA_COPY(arena, Column, column);
        trial->type = column->wanted;
        trial->declared = false;
        list_add(trials, trial);
    }
    int *misfit = arena_alloc(arena, columns->len * sizeof(int));
    g_autoptr(Source) source = cells_read(open, files, trials, error);
    if (!source || !source_drain(source, note_misfits, NULL, misfit, error))
        return false;
    EACH(Column, column, columns)
        column->type = misfit[column_index] ? TYPE_OF(TYPE_TEXT) : column->wanted;
    return true;
}

/* The type of a column that has a mask and no type. */
static Type type_by_mask(const char *mask)
{
    bool dated = mask_has(mask, PART_YEAR) || mask_has(mask, PART_SHORT_YEAR);
    if (mask_has(mask, PART_HOUR))
        return TYPE_OF(!dated ? TYPE_TIME : mask_has(mask, PART_OFFSET) ? TYPE_TIMESTAMPTZ : TYPE_TIMESTAMP);
    return dated ? TYPE_OF(TYPE_DATE) : DECIMAL_OF(DECIMAL_MAX_NARROW, number_mask_parse(mask).scale);
}

bool cells_infer(CellsOpen open, Arena *arena, const FileSet *files, GPtrArray *columns, GError **error)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_autoptr(GPtrArray) surveyed = g_ptr_array_new();
    bool any_free = false;
    EACH(Column, column, columns) {
        if (column->type.kind == TYPE_UNKNOWN && column->wanted.kind == TYPE_UNKNOWN && column->format)
            column->wanted = type_by_mask(column->format);
        if (column->type.kind == TYPE_UNKNOWN && type_equal(column->wanted, TYPE_OF(TYPE_TEXT)))
            column->type = column->wanted;
        if (column->type.kind == TYPE_UNKNOWN && column->wanted.kind != TYPE_UNKNOWN)
            list_add(wanted, column);
        else
            any_free |= column->type.kind == TYPE_UNKNOWN;
        if (column->type.kind != TYPE_TEXT)
            list_add(surveyed, column);
    }
    return (!any_free || infer_freely(open, arena, files, surveyed, error)) &&
           (!wanted->len || try_wanted(open, files, wanted, error));
}
