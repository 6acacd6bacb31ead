/* The command line: each command states its options in a table, which parsing, help, the manual
 * and the completions all read. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "canreach/canreach.h"

#include <glib.h>

enum { EXIT_BAD_INPUT = 2, EXIT_UNKNOWN = 3 };

struct cli_option {
    const char *name;
    const char *value; /* what help calls the value; NULL for a flag */
    const char *help;
    const char *choices; /* "a|b|c", if the value is one of a few */
    bool repeats;
};

/* How a command's operands mix with its options. */
enum cli_operands {
    OPERANDS_ANYWHERE,
    OPERANDS_END_OPTIONS, /* the first is a program, and the rest are its arguments */
    OPERANDS_ONLY,        /* nothing is parsed */
};

struct cli;

struct cli_command {
    const char *name;
    const char *usage; /* what follows the name */
    const char *summary;
    const char *description; /* or NULL */
    const char *example;
    const struct cli_option *options;        /* ended by one with no name; or NULL */
    const struct cli_option *shared_options; /* likewise, for a family of commands */
    enum cli_operands operands;
    int (*run)(struct cli *cli); /* returns the exit status */
    const char *verbs;           /* "a|b|c", if the first operand is one of a few */
    bool no_results;             /* of the common options, only --help applies */
    bool is_watched;             /* it may be cut off with `unknown`; see watch.h */
};

struct cli {
    const struct cli_command *command;
    struct canreach *context; /* with the common options applied */
    char **operands;          /* ended by NULL */
    unsigned operand_count;
    GHashTable *values; /* option name to a NULL-ended array */
};

extern const struct cli_command *const cli_commands[]; /* ended by NULL */
extern const struct cli_option cli_common_options[];

/* Returns the command's option number `index`, the common ones last, or NULL past the end. */
const struct cli_option *cli_option_at(const struct cli_command *command, unsigned index);
/* Fills in the operands and values. Returns false after printing an error. */
bool cli_parse(struct cli *cli, char **arguments);

bool cli_flag(const struct cli *cli, const char *name);
/* Returns NULL if the option was not given. */
const char *cli_value(const struct cli *cli, const char *name);
/* Every value of a repeating option, ended by NULL. Never NULL itself. */
const char *const *cli_values(const struct cli *cli, const char *name);
/* These leave `*out` alone if the option was not given, and return false after printing an error
 * if its value is bad. */
bool cli_number(const struct cli *cli, const char *name, uint64_t min, uint64_t max, uint64_t *out);
bool cli_seconds(const struct cli *cli, const char *name, double *out);
bool cli_size(const struct cli *cli, const char *name, size_t *out);

#define CLI_SHARD_OPTION                                                     \
    {                                                                        \
        "shard", "I/N", "Be search I of N, each with its own random choices" \
    }
/* Applies it to the context's seed. Returns false after printing an error. */
bool cli_shard(const struct cli *cli);

/* Prints a usage error and returns EXIT_BAD_INPUT. */
int cli_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Writes and frees the results, or prints the context's error if they are NULL. Returns the exit
 * status. */
int cli_finish(struct cli *cli, struct canreach_results *results);
/* Writes `text` to the file, whole or not at all, or to standard output if `path` is NULL.
 * Returns false after printing an error. */
bool cli_write(const char *path, const char *text);
/* Whether cli_write would put a new file at the path, and not write to a stream. */
bool cli_replaces(const char *path);
/* Whether the results could be written as the options ask, checked before the work that they would
 * be lost with. Returns false after printing an error. */
bool cli_check_output(const struct cli *cli);
/* Whether the file descriptor is a terminal that understands escape sequences. */
bool cli_is_terminal(int descriptor);
void cli_show_progress(const char *line, void *data);
void cli_clear_progress(void);

/* For NULL, prints the list of commands. */
void cli_help(const struct cli_command *command);
/* The option's help, with its choices. Free it with g_free. */
char *cli_option_help(const struct cli_option *option);

#endif
