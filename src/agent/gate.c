#include "agent/gate.h"

#include "agent/credentials.h"
#include "agent/http/server.h"
#include "agent/throttle.h"
#include "base/secrets.h"

enum {
    LOGIN_SECONDS = 12 * 60 * 60,
    CODE_SECONDS = 10 * 60,
    TRUST_SECONDS = 1, /* how long a caller is let in without a look at the repository */
    MOST_REMEMBERED = 10000,
    LEAST_TOKEN = 16,
};

typedef struct {
    Account account; /* as it was when it matched; it owns its texts */
    int64_t checked;
} Caller;

struct Gate {
    const char *token;  /* the digest of WEIR_TOKEN, or NULL */
    const char *salt;   /* so that the digests of passwords in `callers` are of no use elsewhere */
    const char *cookie; /* its name has the port, since browsers send cookies to every port of a host */
    GMutex lock;
    GHashTable *callers; /* from the digest of what they showed */
    char *code;          /* the digest of the link's, until it is used */
    int64_t code_expires;
};

static void caller_free(void *data)
{
    Caller *caller = data;
    g_free((char *)caller->account.name);
    g_free((char *)caller->account.hash);
    g_free(caller);
}

static bool make_first_token(Agent *agent, GError **error)
{
    for (AccountKind kind = ACCOUNT_USER; kind <= ACCOUNT_TOKEN; kind++) {
        const GPtrArray *accounts = repository_accounts(agent->repository, agent->arena, kind, NULL, NULL, error);
        if (!accounts || accounts->len)
            return accounts != NULL;
    }
    const char *token = token_put(agent->repository, agent->arena, "first", ROLE_DEVELOPER, 0, error);
    if (token)
        g_printerr("This developer's token is shown only now; `weir access` makes others:\n  WEIR_TOKEN=%s\n", token);
    return token != NULL;
}

Gate *gate_new(Agent *agent, GError **error)
{
    const char *token = g_getenv("WEIR_TOKEN");
    token = token && *token ? token : NULL;
    if (token && strlen(token) < LEAST_TOKEN && (!agent->on_loopback || agent->options.proxy)) {
        fail_at(error, NOWHERE, "a WEIR_TOKEN of fewer than %d characters could be guessed", LEAST_TOKEN);
        error_hint(error, "`weir access token NAME` makes a good one");
        return NULL;
    }
    /* A command that prints its environment must not put it in the log. */
    if (token && strlen(token) >= LEAST_TOKEN)
        secret_remember(token);
    /* An account's token is there for the clients of the same shell. It keeps its role, and ends with its account. */
    token = token && token_is_issued(token) ? NULL : token;
    if (!token && !agent->options.personal && !make_first_token(agent, error))
        return NULL;
    Gate *gate = ARENA_NEW(agent->arena, Gate);
    *gate = (Gate){.token = token ? credential_digest(agent->arena, token) : NULL,
                   .salt = credential_new(agent->arena),
                   .cookie = arena_printf(agent->arena, "weir_login_%d", agent->options.proxy ? 0 : agent->port),
                   .callers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, caller_free)};
    g_mutex_init(&gate->lock);
    return gate;
}

void gate_free(Gate *gate)
{
    if (!gate)
        return;
    g_hash_table_unref(gate->callers);
    g_free(gate->code);
    g_mutex_clear(&gate->lock);
}

static bool refuse_stranger(Request *request, const char *why, GError **error)
{
    /* A browser would answer a Basic challenge with a dialog of its own. */
    answer_header(request, "WWW-Authenticate", "Bearer realm=\"weir\"");
    if (!request_header(request, "Sec-Fetch-Mode"))
        answer_header(request, "WWW-Authenticate", "Basic realm=\"weir\", charset=\"UTF-8\"");
    refuse(request, error, 401, "%s", why);
    return error_hint(error, "send `Authorization: Bearer TOKEN`, or log in");
}

static bool let_in(Request *request, const Account *account)
{
    Account *own = ARENA_COPY(request->arena, Account, account);
    own->name = arena_strdup(request->arena, account->name);
    own->hash = arena_strdup(request->arena, account->hash);
    request->account = own;
    request->user = own->name;
    request->role = own->role;
    return true;
}

/* True if the caller is still trusted. Else *hash, unless it is NULL, gets what it matched before, if anything. */
static bool recall(Request *request, const char *digest, const char **hash)
{
    Gate *gate = request->agent->gate;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gate->lock);
    const Caller *caller = g_hash_table_lookup(gate->callers, digest);
    if (caller && hash)
        *hash = arena_strdup(request->arena, caller->account.hash);
    return caller && g_get_monotonic_time() - caller->checked <= TRUST_SECONDS * G_TIME_SPAN_SECOND &&
           let_in(request, &caller->account);
}

static bool remember(Request *request, const char *digest, const Account *account)
{
    Gate *gate = request->agent->gate;
    Caller caller = {*account, g_get_monotonic_time()};
    caller.account.name = g_strdup(account->name);
    caller.account.hash = g_strdup(account->hash);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gate->lock);
    if (g_hash_table_size(gate->callers) >= MOST_REMEMBERED)
        g_hash_table_remove_all(gate->callers);
    g_hash_table_replace(gate->callers, g_strdup(digest), g_memdup2(&caller, sizeof caller));
    return let_in(request, account);
}

static bool know_by_secret(Request *request, AccountKind kind, const char *secret, GError **error)
{
    const char *digest = credential_digest(request->arena, secret);
    if (g_strcmp0(digest, request->agent->gate->token) == 0) {
        request->user = "WEIR_TOKEN";
        request->role = ROLE_DEVELOPER;
        return true;
    }
    if (recall(request, digest, NULL))
        return true;
    const GPtrArray *found = repository_accounts(request->agent->repository, request->arena, kind, NULL, digest, error);
    if (found && !found->len)
        return refuse_stranger(request, kind == ACCOUNT_LOGIN ? "the login has ended" : "the token is not known",
                               error);
    return found && remember(request, digest, found->pdata[0]);
}

/* Attempts take turns, so that many at once cannot all pass the count. */
static bool try_password(Request *request, const char *name, const char *hash, const char *password, GError **error)
{
    static GMutex turn;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&turn);
    if (!throttle_allows(request, name, error))
        return false;
    if (password_matches(hash, password))
        return true;
    throttle_count_failure(request, name);
    request->agent->failed_logins++;
    return refuse_stranger(request, "the name or the password is wrong", error);
}

/* With `recalls`, a password that has matched before is not hashed again: Basic sends it with every call. */
static bool know_by_password(Request *request, const char *name, const char *password, bool recalls, GError **error)
{
    Arena *arena = request->arena;
    /* Also for a password that is remembered, or guessing could go on while wrong ones are turned away. */
    if (!throttle_allows(request, name, error))
        return false;
    const char *shown = arena_printf(arena, "%s%zu:%s%s", request->agent->gate->salt, strlen(name), name, password);
    const char *digest = credential_digest(arena, shown), *matched = NULL;
    if (recalls && recall(request, digest, &matched))
        return true;
    const GPtrArray *found = repository_accounts(request->agent->repository, arena, ACCOUNT_USER, name, NULL, error);
    if (!found)
        return false;
    const Account *user = found->len ? found->pdata[0] : NULL;
    bool unchanged = user && g_strcmp0(user->hash, matched) == 0;
    return (unchanged || try_password(request, name, user ? user->hash : NULL, password, error)) && user &&
           remember(request, digest, user);
}

static bool know_by_basic(Request *request, const char *encoded, GError **error)
{
    gsize length = 0;
    g_autofree guchar *bytes = g_base64_decode(encoded, &length);
    char *name = arena_strndup(request->arena, (const char *)bytes, length), *colon = strchr(name, ':');
    if (!colon || !g_utf8_validate(name, (gssize)length, NULL))
        return refuse_stranger(request, "Basic authorization is NAME:PASSWORD, in UTF-8 and Base64", error);
    *colon = '\0';
    return know_by_password(request, name, colon + 1, true, error);
}

static const char *behind(const char *header, const char *scheme)
{
    size_t length = strlen(scheme);
    return header && !g_ascii_strncasecmp(header, scheme, length) ? header + length + strspn(header + length, " ")
                                                                  : NULL;
}

static bool identify(Request *request, GError **error)
{
    const char *header = request_header(request, "Authorization");
    const char *token = behind(header, "Bearer "), *basic = behind(header, "Basic ");
    if (token)
        return know_by_secret(request, ACCOUNT_TOKEN, token, error);
    if (basic)
        return know_by_basic(request, basic, error);
    const char *login = request_cookie(request, request->agent->gate->cookie);
    return login ? know_by_secret(request, ACCOUNT_LOGIN, login, error)
                 : refuse_stranger(request, "this needs a token or a login", error);
}

bool gate_admit(Request *request, Role needed, GError **error)
{
    if (needed == ROLE_ANYONE)
        return true;
    return identify(request, error) && (role_allows(request->role, needed) ||
                                        refuse(request, error, 403, "this needs the role %s, and %s has the role %s",
                                               role_name(needed), request->user, role_name(request->role)));
}

bool gate_still_admits(const Request *request)
{
    const Account *account = request->account;
    g_autoptr(Arena) arena = arena_new();
    return !account || list_length(repository_accounts(request->agent->repository, arena, account->kind, NULL,
                                                       account->hash, NULL)) > 0;
}

static void set_cookie(Request *request, const char *value, int seconds)
{
    answer_header(request, "Set-Cookie",
                  arena_printf(request->arena, "%s=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict%s",
                               request->agent->gate->cookie, value, seconds,
                               g_str_has_prefix(request_base_url(request), "https:") ? "; Secure" : ""));
}

static bool begin_login(Request *request, GError **error)
{
    const char *secret = credential_new(request->arena);
    int64_t now = g_get_real_time();
    Account login = {ACCOUNT_LOGIN, request->user,
                     request->role, credential_digest(request->arena, secret),
                     now,           now + LOGIN_SECONDS * G_TIME_SPAN_SECOND};
    if (!repository_account_put(request->agent->repository, &login, error))
        return false;
    set_cookie(request, secret, LOGIN_SECONDS);
    return true;
}

bool gate_log_in(Request *request, const char *user, const char *password, GError **error)
{
    return know_by_password(request, user, password, false, error) && begin_login(request, error);
}

char *agent_login_url(Agent *agent)
{
    g_autoptr(Arena) arena = arena_new();
    const char *code = credential_new(arena);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&agent->gate->lock);
    g_free(agent->gate->code);
    agent->gate->code = g_strdup(credential_digest(arena, code));
    agent->gate->code_expires = g_get_monotonic_time() + CODE_SECONDS * G_TIME_SPAN_SECOND;
    return g_strdup_printf("%s/enter?code=%s", agent->url, code);
}

static bool use_code(Gate *gate, const char *digest)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gate->lock);
    if (g_strcmp0(digest, gate->code) != 0)
        return false;
    g_clear_pointer(&gate->code, g_free);
    return g_get_monotonic_time() < gate->code_expires;
}

bool gate_enter(Request *request, const char *code, GError **error)
{
    if (!use_code(request->agent->gate, credential_digest(request->arena, code)))
        return identify(request, NULL) || refuse(request, error, 401, "this link has been used, or is too old");
    request->user = g_get_user_name();
    request->role = ROLE_DEVELOPER;
    return begin_login(request, error);
}

bool gate_log_out(Request *request, GError **error)
{
    Gate *gate = request->agent->gate;
    const char *login = request_cookie(request, gate->cookie);
    if (!login)
        return true;
    const char *digest = credential_digest(request->arena, login);
    set_cookie(request, "", 0);
    bool ended = repository_login_end(request->agent->repository, digest, error);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gate->lock);
    g_hash_table_remove(gate->callers, digest);
    return ended;
}
