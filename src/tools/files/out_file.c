/* OdiOutFile */
#include "base/convert.h"
#include "tools/files/drafts.h"
#include "tools/files/text_out.h"

/* In place and in one write, as others may be adding to the same log. */
static bool append_to(const char *path, Encoder *encoder, Text text, GError **error)
{
    if (!make_parent(path, error))
        return false;
    struct stat status;
    Text bytes;
    /* A first piece that is thrown away takes the byte-order mark with it. */
    if (stat(path, &status) == 0 && status.st_size > 0 && !encoder_run(encoder, text_from(" "), &bytes, error))
        return false;
    if (!encoder_run(encoder, text, &bytes, error))
        return false;
    g_autoptr(FILE) stream = fopen(path, "abe");
    if (!stream || setvbuf(stream, NULL, _IONBF, 0) != 0 || fwrite(bytes.data, 1, bytes.length, stream) != bytes.length)
        return fail_on_path(error, "write", path);
    return true;
}

static bool run(ToolCall *call, GError **error)
{
    const char *path = tool_path(call, tool_given(call, "FILE"), error);
    const char *line_end = path ? separator_of(call, "ROW_SEP", "\r\n", error) : NULL;
    Encoder *encoder = line_end ? encoder_new(call, error) : NULL;
    if (!encoder)
        return false;
    GString *text = g_string_assign(arena_string(call->arena), tool_text(call, "TEXT", ""));
    if (text->len > 0 && !g_str_has_suffix(text->str, "\n"))
        g_string_append_c(text, '\n');
    g_string_replace(text, "\r\n", "\n", 0);
    call->rows = g_string_replace(text, "\n", line_end, 0);
    if (tool_flag(call, "APPEND", false))
        return append_to(path, encoder, text_from(text->str), error);
    g_autoptr(Drafts) drafts = drafts_new(call);
    Text bytes;
    return encoder_run(encoder, text_from(text->str), &bytes, error) && draft_begin(drafts, path, error) &&
           draft_write(drafts, bytes.data, bytes.length, error) && draft_end(drafts, NULL, error) &&
           drafts_commit(drafts, error);
}

const Tool tool_out_file = {
    .name = "OdiOutFile",
    .summary = "Write text to a file",
    .parameters =
        (const ToolParameter[]){
            FOLDER_PARAMETERS,
            {.name = "FILE", .required = true},
            {.name = "APPEND", .kind = PARAMETER_FLAG},
            {.name = "CHARSET_ENCODING"},
            {.name = "ROW_SEP"},
            {.name = "XROW_SEP"},
            {.name = "TEXT", .body = true},
            {0},
        },
    .run = run,
};
