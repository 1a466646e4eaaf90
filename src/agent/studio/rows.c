/* Looking at the rows of a datastore, changing them, and mending its rejects. */
#include "agent/api/common.h"
#include "agent/services/call.h"
#include "project/overlay.h"
#include "run/check.h"
#include "run/preview.h"

enum { USUAL_ROWS = 200 };

static bool open_call(Request *request, const SessionOptions *options, bool writable, ServiceCall *call, GError **error)
{
    Arena *arena = request->arena;
    Service *service =
        service_open_unpublished(arena, options->project, options->context, request_text(request, "schema"),
                                 request_text(request, "name"), writable, error);
    *call = (ServiceCall){.service = service, .arena = arena, .cancel = request->cancel};
    if (service)
        call->pool = arena_own(arena, pool_new(), (GDestroyNotify)pool_free);
    return service != NULL;
}

static bool read_criteria(const Request *request, const Service *service, GPtrArray *criteria, GError **error)
{
    const json_t *filter = json_object_get(request->json, "filter");
    for (size_t i = 0; i < json_array_size(filter); i++) {
        const json_t *term = json_array_get(filter, i);
        const Column *column = service_column(service, member_text(term, "column"), error);
        if (!column || !criteria_add(request->arena, criteria, column, member_text(term, "test"),
                                     member_text(term, "value"), error))
            return false;
    }
    return true;
}

static bool read_table(Request *request, const SessionOptions *options, FirstRows *first, GError **error)
{
    Arena *arena = request->arena;
    ServiceCall call;
    GPtrArray *criteria = arena_list(arena);
    if (!open_call(request, options, false, &call, error) || !read_criteria(request, call.service, criteria, error))
        return false;
    const json_t *after = json_object_get(request->json, "after");
    Selection selection = {criteria, json_is_array(after) ? texts_from_json(arena, after) : NULL, first->rows};
    call.read = first_rows_read;
    call.reader = first;
    json_object_set_new(first->data, "key", texts_to_json(columns_names(arena, call.service->key)));
    return service_list(&call, &selection, error);
}

/* As the preview of a mapping that is only this source, in a session that leaves no trace. */
static bool read_file(Request *request, SessionOptions *options, FirstRows *first, GError **error)
{
    static const char name[] = "(rows)";
    if (json_array_size(json_object_get(request->json, "filter")) ||
        json_array_size(json_object_get(request->json, "after")))
        return fail_at(error, NOWHERE, "only the rows of a database can be filtered and paged");
    Arena *arena = project_arena(options->project);
    g_autoptr(json_t) mapping = json_pack("{s:{s:{s:s++}}}", "components", "rows", "source",
                                          request_text(request, "schema"), ".", request_text(request, "name"));
    const Node *root = node_parse(arena, json_text_in(arena, mapping), name, error);
    g_autoptr(Repository) unlogged = root ? repository_in_memory(error) : NULL;
    if (!unlogged)
        return false;
    options->repository = unlogged;
    project_put_document(options->project, DOCUMENT_MAPPING, name, root);
    return preview_run(options, name, "rows", first, error);
}

static bool read_rows(Request *request, GError **error)
{
    g_autoptr(json_t) rows = json_object();
    FirstRows first = {request_limit(request, USUAL_ROWS, SERVICE_MOST_ROWS, error), rows_read, rows, 0};
    SessionOptions options;
    const Schema *schema =
        first.rows && request_options(request, &options, error)
            ? project_schema(options.project, options.context, request_text(request, "schema"), NOWHERE, error)
            : NULL;
    if (!schema)
        return false;
    if (schema->server->has_messages) {
        fail_at(error, NOWHERE, "%s holds messages, and looking would mark them as redelivered", schema->logical);
        return error_hint(error, "to look all the same, preview them in a mapping");
    }
    if (schema->server->technology ? !read_table(request, &options, &first, error)
                                   : !read_file(request, &options, &first, error))
        return services_give_status(request, error);
    json_object_set_new(rows, "unreadable", json_integer(first.unreadable));
    return answer_json(request, json_incref(rows));
}

static bool expect_cell(const char *name, const json_t *value, GError **error)
{
    return json_is_string(value) || json_is_null(value) ||
           fail_at(error, NOWHERE, "the value of %.100s must be a string or null", name);
}

static Record *read_record(const Request *request, const Service *service, GError **error)
{
    Record *record = record_new(request->arena, service);
    json_t *row = json_object_get(request->json, "row");
    for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at)) {
        const json_t *value = json_object_iter_value(at);
        const Column *column = service_column(service, json_object_iter_key(at), error);
        if (!column || !expect_cell(column->name, value, error) ||
            !record_set(request->arena, service, record, column, json_string_value(value), error))
            return NULL;
    }
    return record;
}

static bool change_row(Request *request, GError **error)
{
    const char *change = request_text(request, "change");
    ChangeKind kind = g_str_equal(change, "add")      ? CHANGE_ADD
                      : g_str_equal(change, "update") ? CHANGE_UPDATE
                                                      : CHANGE_DELETE;
    SessionOptions options;
    ServiceCall call;
    const Record *record = request_options(request, &options, error) && open_call(request, &options, true, &call, error)
                               ? read_record(request, call.service, error)
                               : NULL;
    return (record && service_change(&call, kind, LIST_OF(request->arena, record), error)) ||
           services_give_status(request, error);
}

static bool mend_reject(Request *request, GError **error)
{
    json_t *row = json_object_get(request->json, "row"), *changed = json_object_get(request->json, "changed");
    GPtrArray *values = arena_list(request->arena);
    size_t changes = 0;
    for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at)) {
        const char *name = json_object_iter_key(at);
        const json_t *listed = json_object_iter_value(at), *mended = json_object_get(changed, name);
        if (!expect_cell(name, listed, error) || (mended && !expect_cell(name, mended, error)))
            return false;
        RejectedValue value = {name, json_string_value(listed), json_string_value(mended ? mended : listed)};
        list_add(values, ARENA_COPY(request->arena, RejectedValue, &value));
        changes += mended != NULL;
    }
    if (!changes || changes < json_object_size(changed))
        return fail_at(error, NOWHERE, "changed must have some of the columns of row, and no others");
    g_autoptr(DryRun) dry_run = request_dry_run(request, true, error);
    return dry_run &&
           rejects_mend(&dry_run->compiler, dry_run->pool, request_text(request, "datastore"), values, error);
}

#define OF_DATASTORE "schema: string, name: string, context?: string"

const RouteTable row_routes = {
    "rows",
    (const Route[]){
        {"POST", "/api/v1/data/rows", ROLE_DEVELOPER,
         "A datastore's rows; in a database they have a `key`, and follow the one in `after`",
         .body = "{" OF_DATASTORE ", filter?: [{column: string, test: string, value: string}], after?: [string],"
                 " limit?: integer}",
         .answer = "{columns: [TypedColumn], rows: [[any]], key?: [string], unreadable: integer}", .handle = read_rows},
        {"POST", "/api/v1/data/change", ROLE_DEVELOPER, "Add, update or delete one row, within the model's constraints",
         .body = "{" OF_DATASTORE ", change: add|update|delete, row: object}", .handle = change_row},
        {"POST", "/api/v1/errors/{datastore}", ROLE_DEVELOPER,
         "Mend a reject that waits to be recycled; `row` has all of its values as they are listed",
         .body = "{row: object, changed: object, context?: string}", .handle = mend_reject},
        {0},
    },
    NULL,
};
