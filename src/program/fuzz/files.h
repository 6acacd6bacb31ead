/* Inputs as files. Each function that returns false or NULL has reported an error, unless `diags`
 * is NULL. */
#ifndef PROGRAM_FUZZ_FILES_H
#define PROGRAM_FUZZ_FILES_H

#include "base/diag.h"

#include <glib.h>

/* Appends the paths, to be freed with g_free, of the inputs at `path`, in order of name: a file,
 * or those in a folder and below it. Leaves out hidden files, and AFL's own records. */
bool files_list(struct diags *diags, const char *path, GPtrArray *paths);
/* Reads at most `limit` bytes. */
GBytes *file_read_start(struct diags *diags, const char *path, size_t limit);
/* Makes the folder and its parents, and checks that it can be written. */
bool folder_make(struct diags *diags, const char *path);
/* Writes it whole or not at all. */
bool file_write(struct diags *diags, const char *path, GBytes *bytes);

#endif
