/* The library that is loaded into a program under test.
 *
 * A schedule counts that library's events, and a memory image is full of its addresses, so neither
 * means anything to another build of it. A witness or a snapshot therefore holds a copy of the one
 * that made it. Results live in the arena of `diags`, and are NULL after an error is reported. */
#ifndef PROGRAM_RUNTIME_H
#define PROGRAM_RUNTIME_H

#include "base/diag.h"

/* The program finds it under one name wherever it came from, which keeps addresses the same. */
#define RUNTIME_DESCRIPTOR 8
#define RUNTIME_AS_LOADED "/proc/self/fd/8"

struct runtime {
    int file;
    const void *bytes;
    size_t size;
};

/* A runtime as a file holds it: one zstd frame. */
struct packed_runtime {
    const void *bytes;
    size_t size;
};

/* A file that is installed with the runtime. */
const char *runtime_path(struct diags *diags, const char *name);
const struct runtime *runtime_installed(struct diags *diags);
/* The one that a launched program has loaded, whatever has been installed since. */
const struct runtime *runtime_of_process(struct diags *diags, int pid);
/* A hash of its bytes. */
const char *runtime_identity(struct arena *arena, const struct runtime *runtime);

struct packed_runtime runtime_pack(struct arena *arena, const struct runtime *runtime);
/* It must have this identity. `name` is that of the file that held it, for errors. */
const struct runtime *runtime_unpack(struct diags *diags, const char *name,
                                     struct packed_runtime packed, const char *identity);

#endif
