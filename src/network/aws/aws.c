#include "network/aws/aws.h"

#include "network/aws/cloudformation/cloudformation.h"
#include "network/aws/dump/dump.h"
#include "network/aws/naming/endpoints.h"
#include "network/aws/reader.h"
#include "network/aws/terraform/terraform.h"

/* A document goes to the first reader that takes it. */
static const struct aws_reader *const readers[] = {
    &aws_terraform_reader,
    &aws_dump_reader,
    &aws_cloudformation_reader, /* last, since its access scopes look at what the others read */
    NULL,
};

struct aws {
    struct reading *reading;
    struct aws_model *model;
    bool has_input, finished;
    void *states[sizeof readers / sizeof *readers];
};

struct aws *aws_new(struct reading *reading)
{
    struct aws *aws = ARENA_NEW(reading->arena, struct aws);
    aws->reading = reading;
    return aws;
}

static void *state_of(struct aws *aws, size_t reader)
{
    if (!aws->model)
        aws->model = aws_model_new(aws->reading);
    if (!aws->states[reader])
        aws->states[reader] = readers[reader]->open(aws->model);
    return aws->states[reader];
}

static size_t text_reader(const char *path)
{
    size_t i = 0;
    while (readers[i] && !(readers[i]->wants_text && readers[i]->wants_text(path)))
        i++;
    return i;
}

bool aws_wants_text(const char *path)
{
    return readers[text_reader(path)] != NULL;
}

void aws_read_text(struct aws *aws, struct source *source)
{
    size_t i = text_reader(source->path);
    if (!readers[i])
        return;
    aws->has_input = true;
    readers[i]->read_text(state_of(aws, i), source);
}

bool aws_take_item(void *aws, struct source *source, const char *key, const struct node *item)
{
    for (size_t i = 0; readers[i]; i++)
        if (readers[i]->take_item && readers[i]->take_item(state_of(aws, i), source, key, item))
            return true;
    return false;
}

bool aws_defers(const char *top, const char *parent, const char *key)
{
    return tf_defers(top, parent, key);
}

enum aws_use aws_read_document(struct aws *aws, struct source *source, const struct node *document)
{
    for (size_t i = 0; readers[i]; i++) {
        enum aws_use use = readers[i]->read_document(state_of(aws, i), source, document);
        if (use != AWS_UNRELATED) {
            aws->has_input = true;
            return use;
        }
    }
    return AWS_UNRELATED;
}

struct aws_model *aws_finish_model(struct aws *aws)
{
    for (size_t i = 0; readers[i] && !aws->finished; i++)
        if (aws->states[i] && readers[i]->finish)
            readers[i]->finish(aws->states[i]);
    aws->finished = true;
    return aws->has_input && !aws->reading->diags->error_count ? aws->model : NULL;
}

struct part *aws_finish(struct aws *aws)
{
    struct aws_model *model = aws_finish_model(aws);
    const struct aws_index *index = model ? aws_index_new(model) : NULL;
    if (!index)
        return NULL;
    struct estate *estate = estate_new(model->arena, index, (struct aws_presence){0});
    aws_add_questions(estate, aws->reading);
    return aws->reading->diags->error_count ? NULL : &estate->part;
}
