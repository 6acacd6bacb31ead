/* Writing what must not be lost: witnesses, snapshots and inputs. */
#ifndef PROGRAM_OUTPUT_H
#define PROGRAM_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

/* The file appears whole, or what was there stays, even after a kill or on a full disk. Returns
 * false with errno set. */
bool output_write(const char *path, const void *bytes, size_t size, int mode);
/* Writes to an open file, and goes on after a short write. */
bool output_write_all(int file, const void *start, size_t size);

#endif
