/* What in a folder counts as input. Folders hold much else, which must not get in the way; but
 * passing over a damaged part of the network would give a wrong verdict. */
#ifndef NETWORK_FOLDER_H
#define NETWORK_FOLDER_H

#include <stdbool.h>
#include <stddef.h>

/* Whether a file or folder of this name is some tool's own. */
bool folder_skips(const char *name);
/* Whether the name alone says that the file is to be read. */
bool folder_names_input(const char *path);
/* Whether a regular file of this size is worth parsing. */
bool folder_may_be_input(const char *path, size_t size);
/* Whether text that does not parse could be part of the network. */
bool folder_looks_related(const char *text, size_t size);

#endif
