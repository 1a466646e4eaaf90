#include "formats/survey.h"

typedef struct {
    unsigned seen; /* in all its columns of numbers and dates */
    Evidence columns[];
} FileEvidence;

struct Survey {
    Arena *arena;
    const GPtrArray *columns;
    GPtrArray *labels;
    GHashTable *files; /* from a label to its FileEvidence */
    Evidence *overall; /* for each column, over all files */
    bool doubts_point;
    int64_t unreadable_end;

    /* While it runs. */
    CellSource *source;
    GMutex lock;
    int64_t last_sequence; /* of the batches with a record */
};

static bool is_thorough(const Column *column)
{
    return column->type.kind != TYPE_UNKNOWN || column->wanted.kind != TYPE_UNKNOWN;
}

static FileEvidence *file_evidence(Survey *survey, const char *label)
{
    FileEvidence *file = g_hash_table_lookup(survey->files, label);
    if (!file) {
        file = arena_alloc(survey->arena, sizeof *file + survey->columns->len * sizeof(Evidence));
        char *kept = arena_strdup(survey->arena, label);
        list_add(survey->labels, kept);
        g_hash_table_insert(survey->files, kept, file);
    }
    return file;
}

static void note_end(Survey *survey, const Batch *batch)
{
    guint rejects = list_length(batch->rejects);
    int64_t line = rejects ? ((const Reject *)batch->rejects->pdata[rejects - 1])->line : 0;
    g_mutex_lock(&survey->lock);
    if ((rejects || batch->rows) && batch->sequence >= survey->last_sequence) {
        survey->last_sequence = batch->sequence;
        survey->unreadable_end = line && (!batch->rows || line > batch->lines[batch->rows - 1]) ? line : 0;
    }
    g_mutex_unlock(&survey->lock);
}

static bool survey_batch(void *data, int worker, const Batch *batch, G_GNUC_UNUSED GError **error)
{
    Survey *survey = data;
    CellSource *source = survey->source;
    note_end(survey, batch);
    if (!batch->rows || !batch->width)
        return true;
    g_mutex_lock(&survey->lock);
    FileEvidence *file = file_evidence(survey, batch->file ? batch->file : "");
    g_autofree Evidence *found = g_memdup2(file->columns, batch->width * sizeof(Evidence));
    g_mutex_unlock(&survey->lock);
    EACH(const Column, column, survey->columns) {
        const uint8_t *origins = source->origins ? source->origins(source, worker, column_index) : NULL;
        evidence_add_all(&found[column_index], &batch->vectors[column_index], origins, batch->rows,
                         is_thorough(column));
    }
    g_mutex_lock(&survey->lock);
    for (guint i = 0; i < batch->width; i++)
        evidence_merge(&file->columns[i], &found[i]);
    g_mutex_unlock(&survey->lock);
    return true;
}

static void sum_up(Survey *survey)
{
    EACH(const char, label, survey->labels) {
        FileEvidence *file = file_evidence(survey, label);
        EACH(const Column, column, survey->columns) {
            Evidence *evidence = &file->columns[column_index];
            if (evidence->seen & SEEN_EMPTY && survey->source->means_empty_text)
                evidence->seen |= SEEN_TEXT;
            evidence_merge(&survey->overall[column_index], evidence);
            if (is_thorough(column) || !(evidence->seen & (SEEN_TEXT | SEEN_NESTED)))
                file->seen |= evidence->seen;
        }
    }
}

Survey *survey_files(CellsOpen open, const FileSet *files, const GPtrArray *columns, GError **error)
{
    CellSource *cells = open(files, columns, error);
    if (!cells)
        return NULL;
    g_autoptr(Source) source = &cells->source;
    Arena *arena = arena_new();
    g_autoptr(Survey) survey = ARENA_NEW(arena, Survey);
    *survey = (Survey){.arena = arena,
                       .columns = columns,
                       .labels = arena_list(arena),
                       .files = arena_map(arena, g_str_hash, g_str_equal),
                       .overall = arena_alloc(arena, (columns->len + 1) * sizeof(Evidence)),
                       .source = cells};
    g_mutex_init(&survey->lock);
    if (!source_drain(source, survey_batch, NULL, survey, error))
        return NULL;
    survey->doubts_point = cells->doubts_point;
    sum_up(survey);
    survey->source = NULL;
    return g_steal_pointer(&survey);
}

void survey_free(Survey *survey)
{
    if (!survey)
        return;
    g_mutex_clear(&survey->lock);
    arena_free(survey->arena);
}

const GPtrArray *survey_labels(const Survey *survey)
{
    return survey->labels;
}

int64_t survey_unreadable_end(const Survey *survey)
{
    return survey->unreadable_end;
}

static const FileEvidence *find_file(const Survey *survey, const char *file)
{
    return g_hash_table_lookup(survey->files, file ? file : "");
}

const Evidence *survey_evidence(const Survey *survey, const char *file, guint column)
{
    static const Evidence none = {0};
    const FileEvidence *found = find_file(survey, file);
    return found ? &found->columns[column] : &none;
}

static unsigned seen_in_file(const Survey *survey, const char *file)
{
    const FileEvidence *found = find_file(survey, file);
    return found ? found->seen : 0;
}

char survey_decimal_mark(const Survey *survey, const char *file, guint column)
{
    unsigned own = survey_evidence(survey, file, column)->seen;
    bool point = own & SEEN_FOR_POINT;
    bool comma = own & SEEN_FOR_COMMA;
    if (point || comma)
        return !point ? ',' : comma && survey->doubts_point ? '\0' : '.';
    unsigned others = seen_in_file(survey, file) & (SEEN_POINT | SEEN_COMMA);
    if (!others)
        others = survey->overall[column].seen & (SEEN_POINT | SEEN_COMMA);
    if (others == SEEN_POINT)
        return '.';
    /* Outside its home, one column's decimal comma does not make another's 1.234 a thousand times larger. */
    bool at_home = survey->doubts_point || seen_in_file(survey, file) & SEEN_POINT_GROUPS;
    if (others == SEEN_COMMA)
        return at_home || !(own & SEEN_POINT_IN_DOUBT) ? ',' : '\0';
    return survey->doubts_point || own & SEEN_COMMA_IN_DOUBT ? '\0' : '.';
}

bool survey_doubts_comma(const Survey *survey, const char *file, guint column)
{
    unsigned own = survey_evidence(survey, file, column)->seen;
    return own & SEEN_FOR_COMMA &&
           (own & SEEN_FOR_POINT || (!survey->doubts_point && seen_in_file(survey, file) & SEEN_POINT));
}

DateOrder survey_date_order(const Survey *survey, const char *file, guint column)
{
    unsigned seen = survey_evidence(survey, file, column)->seen & SEEN_ORDER;
    if (!seen)
        seen = seen_in_file(survey, file) & SEEN_ORDER;
    if (!seen)
        seen = survey->overall[column].seen & SEEN_ORDER;
    return seen == SEEN_DAY_FIRST ? ORDER_DAY_FIRST : seen == SEEN_MONTH_FIRST ? ORDER_MONTH_FIRST : ORDER_UNKNOWN;
}

const char *survey_date_mask(const Survey *survey, Arena *arena, guint column)
{
    DateOrder order = ORDER_UNKNOWN;
    EACH(const char, file, survey->labels) {
        if (!survey_evidence(survey, file, column)->date_separator)
            continue;
        DateOrder own = survey_date_order(survey, file, column);
        if (!own || (order && own != order))
            return NULL;
        order = own;
    }
    char gap = survey->overall[column].date_separator;
    return order ? arena_printf(arena, order == ORDER_DAY_FIRST ? "DD%cMM%cYYYY" : "MM%cDD%cYYYY", gap, gap) : NULL;
}

Spelling spelling_given(const FileOptions *options, const Column *column, Type type)
{
    return (Spelling){.decimal_mark = options->decimal ? *options->decimal : '\0',
                      .format = column->format || !type_is_dated(type) ? column->format : options->date_format,
                      .round = column->declared};
}
