/* Every input that the workers of one search know, and the folder that keeps them.
 *
 * Files are named by the SHA-1 of their contents, as libFuzzer names them. None is ever changed or
 * removed, so any number of searches can share a folder with no locks. Any thread may call these.
 */
#ifndef PROGRAM_FUZZ_POOL_H
#define PROGRAM_FUZZ_POOL_H

#include "base/budget.h"
#include "base/diag.h"

#include <glib.h>

enum { NO_WORKER = -1 };

struct pool;

/* `folder`, which may be NULL, is where found inputs go. */
struct pool *pool_new(const char *folder);
void pool_free(struct pool *pool);

/* Adds the files at `path` that have not been read yet, shortest first, until the budget is
 * spent. With no `diags`, skips those that cannot be read. */
bool pool_read(struct pool *pool, struct diags *diags, struct budget *budget, const char *path);
/* Adds an input that a worker found, or else one that it found useful, and saves it unless the
 * folder has it. Returns false, with errno set, if it could not be saved. */
bool pool_add(struct pool *pool, GBytes *input, int worker);

unsigned pool_count(struct pool *pool);
size_t pool_longest(struct pool *pool);
/* The input lasts as long as the pool. `worker` gets who found it. */
GBytes *pool_get(struct pool *pool, unsigned index, int *worker);

#endif
