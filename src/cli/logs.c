#include "cli/logs.h"

Repository *log_open(const Call *call, bool create, GError **error)
{
    const char *folder = call_project_folder(call);
    if (folder)
        return repository_open(folder, create, error);
    fail_at(error, NOWHERE, "there is no weir.yaml in %s or above it", call->folder);
    error_hint(error, "sessions are kept with their project: go to its folder");
    return NULL;
}

bool call_session_id(const Call *call, int64_t *id, GError **error)
{
    const char *word = call_word(call, 0);
    gint64 number = 0;
    if (word && !g_ascii_string_to_signed(word, 10, 1, G_MAXINT64, &number, NULL)) {
        fail_at(error, NOWHERE, "%s is not the number of a session", word);
        return error_hint(error, "`weir sessions` lists them");
    }
    *id = number;
    return true;
}
