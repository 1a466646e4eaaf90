#include "agent/credentials.h"
#include "cli/logs.h"
#include "cli/output.h"
#include "km/moment.h"
#include "project/duration.h"

#include <stdio.h>
#include <unistd.h>

static char *role_text, *expires_text;

static bool list(const Call *call, Repository *repository, GError **error)
{
    static const char *const columns[] = {"kind", "name", "role", "created", "expires", NULL};
    g_autoptr(Printer) printer = printer_new(call->format, output_columns(call->arena, columns));
    for (AccountKind kind = ACCOUNT_USER; kind <= ACCOUNT_TOKEN; kind++) {
        const GPtrArray *accounts = repository_accounts(repository, call->arena, kind, NULL, NULL, error);
        if (!accounts)
            return false;
        EACH(const Account, account, accounts)
            printer_row(printer,
                        (const char *const[]){kind == ACCOUNT_USER ? "user" : "token", account->name,
                                              role_name(account->role), moment_text(call->arena, account->created),
                                              account->expires ? moment_text(call->arena, account->expires) : NULL});
    }
    return true;
}

static const char *read_password(Arena *arena, GError **error)
{
    if (isatty(STDIN_FILENO)) {
        const char *password = arena_strdup(arena, getpass("Password: "));
        if (password && g_strcmp0(password, getpass("Again: ")) == 0)
            return password;
        fail_at(error, NOWHERE, "the two passwords differ");
        return NULL;
    }
    g_autofree char *line = NULL;
    if (getline(&line, &(size_t){0}, stdin) > 0 && g_utf8_validate(line, -1, NULL))
        return arena_strndup(arena, line, strcspn(line, "\r\n"));
    fail_at(error, NOWHERE, "the password is the first line of standard input, in UTF-8");
    return NULL;
}

static bool add_user(const Call *call, Repository *repository, Role role, GError **error)
{
    if (expires_text)
        return fail_at(error, NOWHERE, "--expires is for tokens");
    const char *password = read_password(call->arena, error);
    if (!password || !user_put(repository, call_word(call, 1), role, password, error))
        return false;
    output_message("%s can log in, with the role %s", call_word(call, 1), role_name(role));
    return true;
}

static bool add_token(const Call *call, Repository *repository, Role role, GError **error)
{
    int64_t life = 0;
    if (expires_text && (!duration_parse(expires_text, &life) || !life))
        return fail_at(error, NOWHERE, "--expires is a length of time, such as 90d or 12h");
    const char *token = token_put(repository, call->arena, call_word(call, 1), role,
                                  life ? g_get_real_time() + life * G_TIME_SPAN_MILLISECOND : 0, error);
    if (!token)
        return false;
    puts(token);
    output_message("This token has the role %s, and is shown only now", role_name(role));
    return true;
}

static bool run(Call *call, GError **error)
{
    guint count = call->arguments->len;
    bool removes = count == 3 && g_str_equal(call_word(call, 0), "remove");
    const char *kind = call_word(call, removes);
    bool is_user = g_strcmp0(kind, "user") == 0;
    if (count && (count != 2U + removes || (!is_user && !g_str_equal(kind, "token"))))
        return fail_at(error, NOWHERE,
                       "write `weir access`, followed by nothing, user NAME, token NAME or remove user|token NAME");
    Role role = ROLE_VIEWER;
    if (role_text && !role_parse(role_text, &role, error))
        return false;
    g_autoptr(Repository) repository = log_open(call, count == 2, error);
    if (!repository)
        return false;
    if (removes)
        return repository_account_remove(repository, is_user ? ACCOUNT_USER : ACCOUNT_TOKEN, call_word(call, 2), error);
    return count ? (is_user ? add_user : add_token)(call, repository, role, error) : list(call, repository, error);
}

const Command command_access = {
    .usage = "[user NAME | token NAME | remove user|token NAME]",
    .summary = "List, add or remove the users and tokens that may call the agent",
    .details = "A user's password is asked for, or read from standard input. A token is printed once. Either replaces\n"
               "the one of that name. A running agent sees a change within a second.",
    .example = "weir access token airflow --role operator --expires 365d\nweir access user ada --role developer\n"
               "weir access remove token airflow",
    .max_arguments = 3,
    .options =
        (const GOptionEntry[]){
            {"role", 0, 0, G_OPTION_ARG_STRING, &role_text, "viewer (the default), operator or developer", "ROLE"},
            {"expires", 0, 0, G_OPTION_ARG_STRING, &expires_text, "How long a token works (default: for ever)", "90d"},
            {0},
        },
    .prints_rows = true,
    .run = run,
};
