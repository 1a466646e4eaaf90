/* Finds the command, runs it, and turns its error into a message and an exit status. */
#include "cli/arguments.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "cli/registry.h"

#include <locale.h>
#include <sqlite3.h>
#include <stdio.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_INVALID };

static void print_commands(FILE *stream)
{
    fprintf(stream, "Weir loads and transforms data between databases and files.\n\n"
                    "Usage: weir COMMAND [ARGUMENT...]\n\nCommands:\n");
    for (const NamedCommand *each = all_commands; each->name; each++)
        fprintf(stream, "  %-11s %s\n", each->name, each->command->summary);
    fprintf(stream, "\n`weir COMMAND --help` shows its options and an example. To begin: weir init my_project\n");
}

static bool run_command(const char *name, char **words, GError **error)
{
    const Command *command = command_named(name, error);
    if (!command)
        return false;
    Call call = {.arena = arena_new(), .cancel = interrupt_start()};
    call.folder = arena_own(call.arena, g_get_current_dir(), g_free);
    bool done = arguments_parse(&call, name, command, words, error) && (!call.arguments || command->run(&call, error));
    call_end(&call);
    arguments_release(command);
    interrupt_stop();
    return done;
}

static bool dispatch(char **words, GError **error)
{
    for (char **word = words; *word; word++)
        if (!g_utf8_validate(*word, -1, NULL))
            return fail_at(error, NOWHERE, "argument %d is not valid UTF-8", (int)(word - words) + 1);

    bool wants_help = g_str_equal(words[0], "help") || g_str_equal(words[0], "--help") || g_str_equal(words[0], "-h");
    if (wants_help && words[1])
        return run_command(words[1], (char *[]){"--help", NULL}, error);
    if (wants_help)
        print_commands(stdout);
    else if (g_str_equal(words[0], "--version"))
        printf("weir %s\n", WEIR_VERSION);
    else
        return run_command(words[0], words + 1, error);
    return true;
}

int main(int count, char **words)
{
    /* Arguments and output are UTF-8, whatever the locale of the shell or the scheduler. */
    setlocale(LC_CTYPE, "C.UTF-8");
    /* SQLite would take a lock for each allocation, to count bytes that nobody asks for. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    if (count < 2) {
        print_commands(stderr);
        return EXIT_INVALID;
    }
    g_autoptr(GError) error = NULL;
    if (dispatch(words + 1, &error) && output_flush(&error))
        return EXIT_DONE;
    if (error)
        output_error(error);
    return g_error_matches(error, WEIR_ERROR, ERROR_INVALID) ? EXIT_INVALID : EXIT_FAILED;
}
