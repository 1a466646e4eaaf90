#include "cli/monitor.h"

#include "cli/cells.h"
#include "cli/output.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Work that ends sooner shows no progress line. */
static const int64_t REDRAW_PERIOD = 200 * G_TIME_SPAN_MILLISECOND;

typedef struct {
    int64_t session;
    int step;
    char *name;
    int64_t began; /* by the monotonic clock */
    int64_t rows;
    double share;
    double seconds; /* when it last told its rows */
} Running;

typedef struct {
    GMutex lock;
    GCond ended;
    bool has_ended;
    bool line_is_drawn;
    GPtrArray *running;
    GCancellable *cancel;
} Monitor;

static void running_free(void *data)
{
    Running *running = data;
    g_free(running->name);
    g_free(running);
}

/* 1,234,567 */
static void append_count(GString *out, int64_t count)
{
    gssize start = (gssize)out->len;
    g_string_append_printf(out, "%" PRId64, count);
    for (gssize at = (gssize)out->len - 3; at > start; at -= 3)
        g_string_insert_c(out, at, ',');
}

static void append_duration(GString *out, double seconds, int decimals)
{
    int64_t whole = (int64_t)seconds;
    if (seconds < 60)
        g_string_append_printf(out, "%.*f s", decimals, seconds);
    else if (seconds < 3600)
        g_string_append_printf(out, "%d min %d s", (int)(whole / 60), (int)(whole % 60));
    else
        g_string_append_printf(out, "%" PRId64 " h %d min", whole / 3600, (int)(whole / 60 % 60));
}

/* "12 inserted, 1 rejected, " */
static void append_counts(GString *out, const Counts *counts)
{
    for (int i = 0; count_names[i]; i++) {
        if (!count_at(counts, i))
            continue;
        append_count(out, count_at(counts, i));
        g_string_append_printf(out, " %s, ", count_names[i]);
    }
}

static void append_progress(GString *line, const Running *step)
{
    double seconds = (double)(g_get_monotonic_time() - step->began) / G_USEC_PER_SEC;
    cell_append_visible(line, (Text){step->name, strlen(step->name)});
    g_string_append(line, ": ");
    append_duration(line, seconds, 0);
    if (step->rows <= 0 || step->seconds <= 0)
        return;
    g_string_append(line, ", ");
    append_count(line, step->rows);
    g_string_append(line, " rows, ");
    append_count(line, (int64_t)((double)step->rows / step->seconds));
    g_string_append(line, " a second");
    if (step->share < 0.01 || step->share >= 1)
        return;
    g_string_append_printf(line, ", %d%%, ", (int)(step->share * 100));
    append_duration(line, step->seconds * (1 - step->share) / step->share + 0.5, 0);
    g_string_append(line, " left");
}

/* A line that wraps could not be drawn over. */
static void fit_to_terminal(GString *line)
{
    struct winsize size = {0};
    int width = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    while (line->len && cell_width(line->str) >= width)
        g_string_truncate(line, g_utf8_prev_char(line->str + line->len) - line->str);
}

static void clear_line(Monitor *monitor)
{
    if (monitor->line_is_drawn)
        fputs("\r\033[K", stderr);
    monitor->line_is_drawn = false;
}

static void draw_line(Monitor *monitor)
{
    guint count = monitor->running->len;
    if (!count)
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    if (g_cancellable_is_cancelled(monitor->cancel))
        g_string_append(line, "Stopping, and rolling back; Ctrl-C again ends at once");
    else
        append_progress(line, monitor->running->pdata[count - 1]);
    if (count > 1)
        g_string_append_printf(line, " (%u steps are running)", count);
    fit_to_terminal(line);
    /* The cursor goes back, so that a message from elsewhere overwrites the line instead of following it. */
    fprintf(stderr, "\r%s\033[K\r", line->str);
    monitor->line_is_drawn = true;
}

static void *keep_drawing(void *data)
{
    Monitor *monitor = data;
    g_mutex_lock(&monitor->lock);
    while (!monitor->has_ended)
        if (!g_cond_wait_until(&monitor->ended, &monitor->lock, g_get_monotonic_time() + REDRAW_PERIOD))
            draw_line(monitor);
    clear_line(monitor);
    g_mutex_unlock(&monitor->lock);
    return NULL;
}

static Running *find_running(const Monitor *monitor, const SessionEvent *event)
{
    EACH(Running, running, monitor->running)
        if (running->session == event->session && running->step == event->step)
            return running;
    return NULL;
}

static void print_event(Monitor *monitor, const SessionEvent *event)
{
    g_autoptr(GString) detail = g_string_new(NULL);
    const char *label = event->kind == EVENT_WARNING ? "warning" : "skipped";
    /* The message of a failure comes once, at the end. */
    if (event->message && (event->kind != EVENT_ENDED || event->status != STATUS_ERROR))
        g_string_append_printf(detail, "%s%s", event->message, event->kind == EVENT_ENDED ? ", " : "");
    if (event->kind == EVENT_ENDED) {
        label = status_name(event->status);
        append_counts(detail, &event->counts);
        append_duration(detail, event->seconds, 2);
    }
    clear_line(monitor);
    output_message("%-8s%*s%s: %s", label, event->depth * 2, "", event->name, detail->str);
}

static void observe(void *data, const SessionEvent *event)
{
    Monitor *monitor = data;
    g_mutex_lock(&monitor->lock);
    Running *running = find_running(monitor, event);
    if (event->kind == EVENT_BEGAN) {
        Running step = {event->session, event->step, g_strdup(event->name), g_get_monotonic_time(), .share = -1};
        g_ptr_array_add(monitor->running, g_memdup2(&step, sizeof step));
    } else if (event->kind != EVENT_PROGRESS) {
        print_event(monitor, event);
    } else if (running) {
        running->rows = event->rows;
        running->share = event->share;
        running->seconds = event->seconds;
    }
    if (event->kind == EVENT_ENDED && running)
        g_ptr_array_remove(monitor->running, running);
    g_mutex_unlock(&monitor->lock);
}

static void print_summary(const Summary *summary)
{
    g_autoptr(GString) detail = g_string_new(NULL);
    if (summary->steps > 1)
        g_string_append_printf(detail, "%d steps, ", summary->steps);
    if (summary->steps > 1 && summary->failed)
        g_string_append_printf(detail, "%d failed, ", summary->failed);
    if (summary->skipped)
        g_string_append_printf(detail, "%d skipped, ", summary->skipped);
    if (summary->steps > 1)
        append_counts(detail, &summary->counts);
    append_duration(detail, summary->seconds, 2);
    output_message("Session %" PRId64 ": %s (%s)", summary->session, status_name(summary->status), detail->str);
}

static char *summary_json(const Summary *summary)
{
    const Counts *counts = &summary->counts;
    g_autofree char *session = summary->session ? g_strdup_printf("%" PRId64, summary->session) : g_strdup("null");
    return g_strdup_printf("{\"session\": %s, \"status\": \"%s\", \"inserted\": %" PRId64 ", \"updated\": %" PRId64
                           ", \"deleted\": %" PRId64 ", \"rejected\": %" PRId64 "}",
                           session, status_name(summary->status), counts->inserted, counts->updated, counts->deleted,
                           counts->rejected);
}

static bool has_terminal(void)
{
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool monitor_session(Call *call, SessionOptions options, bool json, SessionStart start, void *data, GError **error)
{
    g_autoptr(GPtrArray) running = g_ptr_array_new_with_free_func(running_free);
    Monitor monitor = {.running = running, .cancel = call->cancel};
    g_mutex_init(&monitor.lock);
    g_cond_init(&monitor.ended);
    GThread *drawer = has_terminal() ? g_thread_new("progress", keep_drawing, &monitor) : NULL;

    options.project = call->project;
    options.context = call->context;
    options.cancel = call->cancel;
    options.observe = observe;
    options.observer = &monitor;
    Summary summary = {.status = STATUS_ERROR};
    bool done = start(&options, data, &summary, error);

    g_mutex_lock(&monitor.lock);
    monitor.has_ended = true;
    g_cond_signal(&monitor.ended);
    g_mutex_unlock(&monitor.lock);
    if (drawer)
        g_thread_join(drawer);
    g_cond_clear(&monitor.ended);
    g_mutex_clear(&monitor.lock);

    /* A session in a repository of the caller's own is one that `weir log` cannot show. */
    if (summary.session && !options.repository)
        print_summary(&summary);
    if (json) {
        g_autofree char *line = summary_json(&summary);
        puts(line);
    }
    return done;
}

bool start_names(const SessionOptions *options, void *names, Summary *summary, GError **error)
{
    return session_run(options, names, summary, error);
}

static bool start_remote(const SessionOptions *options, void *remote, Summary *summary, GError **error)
{
    return remote_run(remote, options, summary, error);
}

bool monitor_remote(Call *call, SessionOptions options, bool json, RemoteRun remote, GError **error)
{
    const char *agent = remote.agent.url;

    g_autoptr(Problems) ignored = problems_new();
    g_autoptr(Project) project = strstr(agent, "://") ? NULL : project_open(call->folder, ignored);
    if (project && project_has_agent(project, agent) &&
        !project_agent(project, call->arena, agent, &remote.agent, error))
        return false;
    return monitor_session(call, options, json, start_remote, &remote, error);
}
