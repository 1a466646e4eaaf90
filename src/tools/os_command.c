/* OdiOSCommand */
#include "base/names.h"
#include "base/temporary.h"
#include "tools/files/paths.h"
#include "tools/shell_text.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/stat.h>

enum { DEFAULT_LINES = 50, MOST_BYTES_LOGGED = 1 << 16, GRACE_MILLISECONDS = 2000 };

typedef enum { CAPTURE_NONE, CAPTURE_ON_ERROR, CAPTURE_ALL } Capture;

/* Standard output or error. It goes to a file and not a pipe, which a process left in the background would keep open.
 */
typedef struct {
    const char *file_parameter;
    const char *capture_parameter;
    const char *path; /* NULL for a temporary file, which has no name */
    int descriptor;
    off_t start;
    Capture capture;
    guint64 lines;
} Stream;

static void stream_close(Stream *stream)
{
    if (stream->descriptor >= 0)
        close(stream->descriptor);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stream, stream_close)

static bool read_capture(const ToolCall *call, Stream *stream, GError **error)
{
    static const char *const modes[] = {
        [CAPTURE_NONE] = "NONE", [CAPTURE_ON_ERROR] = "ON_ERROR", [CAPTURE_ALL] = "ALL", NULL};
    stream->capture = stream->path ? CAPTURE_ON_ERROR : CAPTURE_ALL;
    stream->lines = DEFAULT_LINES;
    g_auto(GStrv) parts = g_strsplit(tool_text(call, stream->capture_parameter, ""), ",", -1);
    for (char **part = parts; *part; part++) {
        int mode = names_find(names_from(call->arena, modes), g_strstrip(*part));
        if (mode >= 0)
            stream->capture = (Capture)mode;
        else if (!g_ascii_string_to_unsigned(*part, 10, 0, INT_MAX, &stream->lines, NULL))
            return fail_at(error, call->place,
                           "-%s is ALL, ON_ERROR or NONE, and perhaps a number of lines, as in ALL,20",
                           stream->capture_parameter);
    }
    return true;
}

static bool stream_open(const ToolCall *call, Stream *stream, GError **error)
{
    const char *file = tool_given(call, stream->file_parameter);
    if ((file && !(stream->path = tool_path(call, file, error))) || !read_capture(call, stream, error))
        return false;
    if (!file)
        return (stream->descriptor = temporary_open(error)) >= 0;

    int flags = O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | (tool_flag(call, "FILE_APPEND", true) ? 0 : O_TRUNC);
    if (!make_parent(stream->path, error))
        return false;
    if ((stream->descriptor = open(stream->path, flags, DEFFILEMODE)) < 0)
        return fail_on_path(error, "write", stream->path);
    stream->start = lseek(stream->descriptor, 0, SEEK_END);
    return true;
}

/* Its last lines, or "" where they are not to be logged. */
static const char *captured(Arena *arena, const Stream *stream, bool failed)
{
    off_t end = lseek(stream->descriptor, 0, SEEK_END);
    if (stream->capture < (failed ? CAPTURE_ON_ERROR : CAPTURE_ALL) || end <= stream->start)
        return "";
    size_t length = (size_t)MIN(end - stream->start, MOST_BYTES_LOGGED);
    g_autofree char *bytes = g_malloc(length);
    ssize_t got = pread(stream->descriptor, bytes, length, end - (off_t)length);
    char *text = g_strchomp(arena_own(arena, g_utf8_make_valid(bytes, MAX(got, 0)), g_free));
    const char *first = text + strlen(text);
    for (guint64 lines = 0; first > text && lines < stream->lines; first--)
        if (first[-1] == '\n' && ++lines == stream->lines)
            break;
    return first;
}

/* In a group of its own, so that a stop reaches all that it starts. */
static void lead_group(void *data G_GNUC_UNUSED)
{
    setpgid(0, 0);
    signal(SIGPIPE, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
}

static GSubprocess *start(ToolCall *call, const Stream *out, const Stream *err, GError **error)
{
    GPtrArray *variables = arena_list(call->arena);
    const char *command = shell_text(call->arena, tool_given(call, "COMMAND"), call->compiler->environment, call->place,
                                     variables, error);
    const char *folder = command ? tool_path(call, tool_text(call, "WORKING_DIR", "."), error) : NULL;
    if (!folder)
        return NULL;
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    for (guint i = 0; i < variables->len; i += 2)
        g_subprocess_launcher_setenv(launcher, variables->pdata[i], variables->pdata[i + 1], TRUE);
    g_subprocess_launcher_set_cwd(launcher, folder);
    g_subprocess_launcher_take_stdout_fd(launcher, fcntl(out->descriptor, F_DUPFD_CLOEXEC, 0));
    g_subprocess_launcher_take_stderr_fd(launcher, fcntl(err->descriptor, F_DUPFD_CLOEXEC, 0));
    g_subprocess_launcher_set_child_setup(launcher, lead_group, NULL, NULL);
    return g_subprocess_launcher_spawn(launcher, error, "/bin/sh", "-c", template_unprotect(call->arena, command),
                                       NULL);
}

static void stop(GSubprocess *process)
{
    enum { PAUSE_MILLISECONDS = 10 };
    const char *id = g_subprocess_get_identifier(process);
    pid_t group = id ? (pid_t)g_ascii_strtoll(id, NULL, 10) : 0;
    if (group <= 1 || killpg(group, SIGTERM) != 0)
        return;
    for (int waited = 0; waited < GRACE_MILLISECONDS; waited += PAUSE_MILLISECONDS) {
        g_usleep(PAUSE_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
        if (killpg(group, 0) != 0)
            return;
    }
    killpg(group, SIGKILL);
}

static bool report(ToolCall *call, GSubprocess *process, const Stream *out, const Stream *err, GError **error)
{
    bool failed = !g_subprocess_get_successful(process);
    const char *said = captured(call->arena, out, failed);
    const char *complaint = captured(call->arena, err, failed);
    if (*said)
        tool_note(call, "%s", said);
    if (*complaint && !failed)
        tool_note(call, "%s", complaint);
    if (!failed)
        return true;
    bool exited = g_subprocess_get_if_exited(process);
    return fail(error, "the command %s %d%s%s", exited ? "ended with status" : "was killed by signal",
                exited ? g_subprocess_get_exit_status(process) : g_subprocess_get_term_sig(process),
                *complaint ? ": " : "", complaint);
}

static bool run(ToolCall *call, GError **error)
{
    g_auto(Stream) out = {.file_parameter = "OUT_FILE", .capture_parameter = "CAPTURE_OUT_STREAM", .descriptor = -1};
    g_auto(Stream) err = {.file_parameter = "ERR_FILE", .capture_parameter = "CAPTURE_ERR_STREAM", .descriptor = -1};
    if (!stream_open(call, &out, error) || !stream_open(call, &err, error))
        return false;
    call->host->let_go(call);
    g_autoptr(GSubprocess) process = start(call, &out, &err, error);
    if (!process || !tool_flag(call, "SYNCHRONOUS", true))
        return process != NULL;
    if (!g_subprocess_wait(process, call->cancel, NULL)) {
        stop(process);
        return fail_cancelled(error);
    }

    return report(call, process, &out, &err, error);
}

const Tool tool_os_command = {
    .name = "OdiOSCommand",
    .summary = "Run a command in the shell",
    .parameters =
        (const ToolParameter[]){
            {.name = "COMMAND", .required = true, .body = true, .raw = true},
            FOLDER_PARAMETERS,
            {.name = "WORKING_DIR"},
            {.name = "OUT_FILE"},
            {.name = "ERR_FILE"},
            {.name = "FILE_APPEND", .kind = PARAMETER_FLAG},
            {.name = "SYNCHRONOUS", .kind = PARAMETER_FLAG},
            {.name = "CAPTURE_OUT_STREAM"},
            {.name = "CAPTURE_ERR_STREAM"},
            {0},
        },
    .run = run,
};
