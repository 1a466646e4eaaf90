/* Finds the command, runs it, and turns its error into a message and an exit status. */
#include "base/names.h"
#include "cli/arguments.h"
#include "cli/interrupt.h"
#include "cli/output.h"

#include <locale.h>
#include <stdio.h>

#define COMMAND(name) extern const Command command_##name;
#include "commands.inc"
#undef COMMAND

static const struct {
    const char *name;
    const Command *command;
} COMMANDS[] = {
#define COMMAND(name) {#name, &command_##name},
#include "commands.inc"
#undef COMMAND
};

enum { EXIT_DONE, EXIT_FAILED, EXIT_INVALID };

static void print_commands(FILE *stream)
{
    fprintf(stream, "Weir loads and transforms data between databases and files.\n\n"
                    "Usage: weir COMMAND [ARGUMENT...]\n\nCommands:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        fprintf(stream, "  %-11s %s\n", COMMANDS[i].name, COMMANDS[i].command->summary);
    fprintf(stream, "\n`weir COMMAND --help` shows its options and an example. To begin: weir init my_project\n");
}

static const Command *find_command(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        if (g_str_equal(COMMANDS[i].name, name))
            return COMMANDS[i].command;
        list_add(names, COMMANDS[i].name);
    }
    fail_at(error, NOWHERE, "unknown command %s", name);
    if (name[0] == '-')
        error_hint(error, "the command comes first, and options after it; `weir --help` lists the commands");
    else
        error_suggest(error, name, names);
    return NULL;
}

static bool run_command(const char *name, char **words, GError **error)
{
    const Command *command = find_command(name, error);
    if (!command)
        return false;
    Call call = {.arena = arena_new(), .cancel = interrupt_start()};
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
