/* AWS inputs of every kind, read into one estate and offered to the engine as one part. */
#ifndef NETWORK_AWS_AWS_H
#define NETWORK_AWS_AWS_H

#include "document/document.h"
#include "network/graph/reading.h"

struct aws;
struct aws_model;

/* Lives in the reading's arena. Must cost next to nothing: designs pay for it too. */
struct aws *aws_new(struct reading *reading);

/* Whether a file is AWS input that is neither YAML nor JSON, going by its name: Terraform's. */
bool aws_wants_text(const char *path);
void aws_read_text(struct aws *aws, struct source *source);

enum aws_use {
    AWS_UNRELATED, /* not AWS input */
    AWS_DONE,      /* read; the tree may be freed */
    AWS_KEPT,      /* the tree must live as long as the network */
};

/* For struct item_sink, with the `struct aws` as its data. */
bool aws_take_item(void *aws, struct source *source, const char *key, const struct node *item);
bool aws_defers(const char *top, const char *parent, const char *key);

/* Offers one document of a file. Errors go to the reading's diagnostics. */
enum aws_use aws_read_document(struct aws *aws, struct source *source, const struct node *document);

/* Lets the readers finish, and returns what they read: NULL if there was nothing, or after an
 * error. */
struct aws_model *aws_finish_model(struct aws *aws);

/* Joins everything that was read. Returns NULL if there was nothing, or after an error. */
struct part *aws_finish(struct aws *aws);

#endif
