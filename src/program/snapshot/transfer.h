/* Moving a state out of a session's process, and into it. Each returns false after reporting an
 * error. */
#ifndef PROGRAM_SNAPSHOT_TRANSFER_H
#define PROGRAM_SNAPSHOT_TRANSFER_H

#include "program/snapshot/session.h"

/* The snapshot lives in `arena`, and has no runtime yet. */
bool session_capture(struct session_handle *session, struct arena *arena,
                     struct snapshot *snapshot);
bool session_add_runtime(struct session_handle *session, struct snapshot *snapshot);
/* The process must be idle, and a run of the snapshot's program. `path` is for errors. */
bool session_load(struct session_handle *session, const struct snapshot *snapshot,
                  const char *path);

#endif
