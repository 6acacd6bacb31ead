/* A run of a program that waits for commands. A named session is a process that outlives its
 * driver, and a folder in which other drivers find its control block. One without a name ends when
 * it is closed. Functions that return false or NULL have reported an error. */
#ifndef PROGRAM_SNAPSHOT_SESSION_H
#define PROGRAM_SNAPSHOT_SESSION_H

#include "program/snapshot/file.h"

enum { MAX_SHOWN_BYTES = 1 << 20 };

struct session_handle {
    struct diags *diags;
    struct budget *budget;
    const char *name, *folder; /* or NULL */
    json_t *run;
    struct target *target;
    struct packed_runtime runtime; /* of the process, once a save has needed it */
    struct control *control;
    struct launch *launch; /* if this driver started it */
    const char *cut_short; /* the limit that has stopped a step, until a status tells of it */
    bool never_began;      /* that was its start, so it ends with the handle */
    int turn;              /* the locked folder, or 0 */
};

/* Leaves it frozen at its first choice. The handle lives in the arena of `diags`. */
bool session_start(struct session_handle *session, struct target *target,
                   const struct witness *how);
bool session_open(struct session_handle *session);
/* Uses the session's process if it is a run of the same program, and otherwise a fresh one. */
bool session_restore(struct session_handle *session, const char *path);
void session_stop(struct session_handle *session);
void session_close(struct session_handle *session);
/* Makes a handle that is not yet connected. */
struct session_handle *session_new(struct diags *diags, struct budget *budget, const char *name);
/* The names of the live sessions, in order. */
string_vec session_names(struct arena *arena);

const struct target *session_target(struct session_handle *session);
/* The command's arguments and answers are in the control block. */
bool session_ask(struct session_handle *session, enum session_command command);
bool session_save(struct session_handle *session, const char *path, const char *base);

#endif
