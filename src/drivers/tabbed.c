#include "drivers/tabbed.h"

static const char ESCAPES[256] = {['\0'] = '0', ['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['\\'] = '\\'};

static void escape_from(GString *out, size_t start)
{
    size_t extra = 0;
    for (size_t i = start; i < out->len; i++)
        extra += ESCAPES[(guchar)out->str[i]] != 0;
    if (!extra)
        return;
    size_t from = out->len;
    char *text = g_string_set_size(out, from + extra)->str;
    for (size_t to = out->len; to > from;) {
        char escape = ESCAPES[(guchar)text[--from]];
        text[--to] = (char)(escape ? escape : text[from]);
        if (escape)
            text[--to] = '\\';
    }
}

void tabbed_append(GString *out, const Batch *batch, const ValueWriter *writers)
{
    g_autofree const Text **misfits = batch_misfit_cells(batch);
    for (size_t row = 0; row < batch->rows; row++) {
        for (guint column = 0; column < batch->width; column++) {
            const Vector *vector = &batch->vectors[column];
            const Text *misfit = misfits ? misfits[row * batch->width + column] : NULL;
            size_t start = out->len;
            if (misfit) {
                escape_from(g_string_append_len(out, misfit->data, (gssize)misfit->length), start);
            } else if (vector_is_null(vector, row)) {
                g_string_append_len(out, "\\N", 2);
            } else {
                writers[column](out, vector, row);
                escape_from(out, start);
            }
            g_string_append_c(out, column + 1 < batch->width ? '\t' : '\n');
        }
    }
}
