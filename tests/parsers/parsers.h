/* A harness for each of our parsers. scripts/fuzz runs them under two fuzzers, and seeded_test.c
 * on mutants of the same seeds, which are in data/NAME/. */
#ifndef PARSERS_PARSERS_H
#define PARSERS_PARSERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns whether the bytes were accepted. Aborts if what came of them breaks a promise. */
typedef bool harness(const uint8_t *data, size_t size);

/* The network readers and the model readers each tell formats apart by content, so their parsers
 * differ only in their seeds. */
harness try_network, try_model, try_hcl, try_witness, try_snapshot;

struct parser {
    const char *name;
    harness *try;
};

/* Ends with a NULL name. */
extern const struct parser parsers[];

/* Aborts, showing `text`, unless the promise is kept. */
void require(bool kept, const char *promise, const char *text);

/* A file that holds the bytes until `fd` is closed. */
struct scratch_file {
    int fd;
    char path[32];
};
struct scratch_file scratch_file(const uint8_t *data, size_t size);

struct canreach;
struct canreach_results;
/* Checks how a call ended: with results that can be written, or with an error. Frees them. */
void check_outcome(struct canreach *context, struct canreach_results *results);

#endif
