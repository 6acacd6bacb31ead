/* All that it takes to repeat a failure, and its file: versioned JSON. */
#ifndef PROGRAM_WITNESS_H
#define PROGRAM_WITNESS_H

#include "program/target.h"

#include <jansson.h>

struct witness {
    struct settings settings;
    const char *input_path; /* a file name under which the program finds the input too, or NULL */
    const uint8_t *input;
    size_t input_size;
    const struct move *moves; /* the default schedule takes over where they end */
    uint32_t move_count;
    enum failure_kind kind;
};

/* Copies the failure that a launch has found, into `arena`. */
struct witness witness_of(struct arena *arena, const struct control *control);
/* Makes a file, or standard input for "-", the input. Returns false after reporting an error. */
bool witness_read_input(struct diags *diags, const char *path, struct witness *witness);
/* Puts the input and the moves in the control block. */
void witness_load(const struct witness *witness, struct control *control);
/* Makes a launch that is ready to follow the witness. Returns NULL after reporting an error. */
struct launch *witness_launch(const struct target *target, const struct witness *witness,
                              enum mode mode);

/* The text of the file, in the target's arena. */
const char *witness_text(const struct target *target, const struct witness *witness);
/* Returns the program, which must not have been rebuilt, or NULL after reporting an error. */
struct target *witness_read(struct diags *diags, const char *path, struct witness *witness);

/* A witness with no failure says how a program is run, which snapshots need too. `name` is the
 * file's, for errors. The JSON only names the runtime, so the target has none. */
json_t *witness_to_json(const struct target *target, const struct witness *witness);
struct target *witness_from_json(struct diags *diags, span at, json_t *root, const char *name,
                                 struct witness *witness);

/* The identity of the runtime that such JSON names, or NULL. */
const char *run_runtime(json_t *run);

/* Paths and arguments are bytes, and JSON's strings are not, so they are escaped as in C. */
json_t *json_from_bytes(const char *text);
const char *bytes_from_json(struct arena *arena, const char *text);

#endif
