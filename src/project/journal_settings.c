#include "project/journal_settings.h"

#include "base/names.h"
#include "project/duration.h"
#include "project/keys.h"

#include <string.h>

enum { DEFAULT_LOOK_BACK_MILLISECONDS = 5 * 60 * 1000, DEFAULT_LOOK_BACK_NUMBERS = 10000 };

static const char *const CAPTURES[] = {"trigger", "log", "timestamp", "sequence", NULL};

const char *capture_name(CaptureKind capture)
{
    return CAPTURES[capture];
}

bool capture_is_complete(CaptureKind capture)
{
    return capture == CAPTURE_TRIGGER || capture == CAPTURE_LOG;
}

const Node *journal_listed(const JournalSettings *settings, const char *datastore)
{
    EACH(const Node, listed, settings ? settings->datastores : NULL)
        if (name_equal(listed->text, datastore))
            return listed;
    return NULL;
}

const Node *journal_column(const JournalSettings *settings, const char *datastore)
{
    const Node *column = settings->column;
    return column && column->kind == NODE_MAP ? node_get(column, datastore) : column;
}

bool subscriber_check_name(const char *name, Place place, GError **error)
{
    return (*name && strlen(name) <= SUBSCRIBER_MAX_BYTES && g_utf8_validate(name, -1, NULL)) ||
           fail_at(error, place, "a subscriber's name is text of 1 to %d bytes", SUBSCRIBER_MAX_BYTES);
}

static void read_datastores(Arena *arena, JournalSettings *settings, const Node *node, Problems *problems)
{
    settings->datastores = arena_list(arena);
    const Node *given = node_require(node, "datastores", problems);
    EACH(const Node, name, node_as_list(arena, given)) {
        if (!node_expect(name, NODE_SCALAR, problems))
            continue;
        if (journal_listed(settings, name->text))
            problem_at(problems, name->place, "remove one", "%s is listed twice", name->text);
        list_add(settings->datastores, name);
    }
    if (given && !settings->datastores->len)
        problem_at(problems, given->place, "list the tables whose changes are wanted", "the journal has no datastore");
}

static void read_column(JournalSettings *settings, const Node *node, Problems *problems)
{
    settings->column = node_get(node, "column");
    EACH(const Node, datastore, settings->datastores) {
        const Node *column = journal_column(settings, datastore->text);
        if (node_is_empty(column))
            problem_at(problems, datastore->place, "add `column: NAME`, or `column: {DATASTORE: NAME, ...}`",
                       "capture by %s needs a column of %s", capture_name(settings->capture), datastore->text);
        else
            node_expect(column, NODE_SCALAR, problems);
    }
}

static void read_look_back(JournalSettings *settings, const Node *node, Problems *problems)
{
    bool is_time = settings->capture == CAPTURE_TIMESTAMP;
    const char *text = node_text(node, "look_back", problems);
    settings->look_back = is_time ? DEFAULT_LOOK_BACK_MILLISECONDS : DEFAULT_LOOK_BACK_NUMBERS;
    if (text && !(is_time ? duration_parse(text, &settings->look_back)
                          : g_ascii_string_to_signed(text, 10, 0, G_MAXINT32, &settings->look_back, NULL)))
        problem_at(problems, node_get(node, "look_back")->place,
                   is_time ? "write 30s, 5m or 1h" : "write how many numbers back to look",
                   "look_back cannot be \"%s\"", text);
}

static void refuse_key(const Node *node, const char *key, Problems *problems)
{
    if (node_get(node, key))
        problem_at(problems, node_get(node, key)->key_place, "it is for `capture: timestamp` and `capture: sequence`",
                   "%s has no effect on this journal", key);
}

const char *const journal_keys[] = {"mode",   "capture",   "datastores", "order", "subscribers",
                                    "column", "look_back", "options",    NULL};

const JournalSettings *journal_settings_read(Arena *arena, const Node *node, Problems *problems)
{
    if (!node_check_keys(node, journal_keys, problems) && node->kind != NODE_MAP)
        return NULL;
    JournalSettings settings = {
        .consistent = node_choice(node, "mode", (const char *const[]){"simple", "consistent", NULL}, 0, problems),
        .capture = (CaptureKind)node_choice(node, "capture", CAPTURES, CAPTURE_TRIGGER, problems),
        .as_listed = node_choice(node, "order", (const char *const[]){"references", "listed", NULL}, 0, problems),
        .subscribers = node_texts(arena, node_get(node, "subscribers"), problems),
        .options = node_members(node, "options", problems) ? node_get(node, "options") : NULL,
        .place = node->key_place,
    };
    read_datastores(arena, &settings, node, problems);
    EACH(const char, name, settings.subscribers) {
        GError *error = NULL;
        subscriber_check_name(name, node_get(node, "subscribers")->place, &error);
        problems_take(problems, &error);
    }
    if (capture_is_complete(settings.capture)) {
        refuse_key(node, "column", problems);
        refuse_key(node, "look_back", problems);
    } else {
        read_column(&settings, node, problems);
        read_look_back(&settings, node, problems);
    }
    return ARENA_COPY(arena, JournalSettings, &settings);
}
