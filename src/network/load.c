#include "network/load.h"

#include "base/interner.h"
#include "network/aws/aws.h"
#include "network/design/design.h"
#include "network/folder.h"

#include <dirent.h>
#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct loader {
    struct reading *reading;
    struct aws *aws;
    node_vec designs;
    struct interner seen; /* files and folders, so that links and repeats count once */
    VEC(bool) is_read;    /* of each; what was passed over may yet be named */
    bool found;
};

/* A file of which nothing is used is unrelated, and of one that is kept the tree is still needed.
 */
static enum aws_use read_documents(struct loader *loader, struct source *source,
                                   const struct node *documents, bool named)
{
    struct reading *reading = loader->reading;
    enum aws_use most = AWS_UNRELATED;
    NODE_EACH (document, documents) {
        if (document->kind == NODE_NULL)
            continue;
        enum aws_use use = aws_read_document(loader->aws, source, document);
        if (use == AWS_UNRELATED &&
            (design_recognises(document) ||
             (most && document->kind == NODE_SCALAR) || /* what a cut leaves of a document */
             ((named || most) &&
              (node_get(document, "networks") || node_get(document, "properties"))))) {
            vec_push(reading->arena, &loader->designs, document);
            use = AWS_KEPT;
        }
        most = MAX(most, use);
    }
    if (named && !most)
        diag_error(reading->diags, documents->count ? documents->items->at : source_span(source, 0),
                   !documents->count || documents->items->kind == NODE_NULL
                       ? "the file is empty"
                       : "this is not a design, a CloudFormation template, a Terraform plan or "
                         "state, or AWS CLI output");
    return most;
}

/* Returns whether the file is input. */
static bool read_file(struct loader *loader, const char *path, bool named)
{
    struct reading *reading = loader->reading;
    struct source *source = source_read(reading->diags, path);
    if (!source)
        return true;
    if (aws_wants_text(path)) {
        aws_read_text(loader->aws, source);
        return true;
    }
    struct arena *arena = arena_new();
    struct diags before = *reading->diags;
    const struct node *documents =
        document_stream(arena, source, reading->diags, reading->budget,
                        &(struct item_sink){aws_take_item, loader->aws, aws_defers});
    if (!documents && named && g_regex_match_simple("\\.(smv|aag|aig|btor2?)$", path, 0, 0))
        diag_note(reading->diags, NO_SPAN, "a state machine is checked by `canreach prove`");
    if (!documents && !named && !budget_spent(reading->budget)) {
        if (folder_looks_related(source->text, source->size))
            diag_note(reading->diags, NO_SPAN,
                      "%s may be part of the network; mend it, or name the inputs without it",
                      path);
        else
            *reading->diags = before;
    }
    enum aws_use use = documents ? read_documents(loader, source, documents, named) : AWS_UNRELATED;
    if (use == AWS_KEPT) {
        arena_defer(reading->arena, (void (*)(void *))arena_free, arena);
        return true;
    }
    arena_free(arena);
    bool failed = reading->diags->error_count != before.error_count;
    if (source->size > 1 << 20 && !failed)
        source_drop_text(reading->diags->sources, source);
    return use || failed;
}

static void read_path(struct loader *loader, const char *path, bool named);

static int is_wanted_entry(const struct dirent *entry)
{
    return !folder_skips(entry->d_name);
}

static int compare_entries(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static void read_folder(struct loader *loader, const char *path)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_wanted_entry, compare_entries);
    if (count < 0) {
        diag_error(loader->reading->diags, NO_SPAN, "cannot read %s: %s", path, g_strerror(errno));
        return;
    }
    for (int i = 0; i < count; i++) {
        g_autofree char *child = g_build_filename(path, entries[i]->d_name, NULL);
        read_path(loader, child, false);
        free(entries[i]);
    }
    free(entries);
}

static void read_path(struct loader *loader, const char *path, bool named)
{
    struct stat status;
    if (budget_spent(loader->reading->budget))
        return;
    if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0) {
        int error = errno;
        /* A link that leads nowhere matters only if it is named like an input. */
        if (named || (error != ENOENT && error != ELOOP) || folder_names_input(path))
            diag_error(loader->reading->diags, NO_SPAN, "cannot read %s: %s", path,
                       g_strerror(error));
        return;
    }
    uint32_t index = intern(&loader->seen, (uint64_t[]){status.st_dev, status.st_ino});
    if (index == loader->is_read.count)
        vec_push(NULL, &loader->is_read, false);
    if (loader->is_read.items[index])
        return;
    if (S_ISDIR(status.st_mode)) {
        loader->is_read.items[index] = true;
        read_folder(loader, path);
    } else if (named ||
               (S_ISREG(status.st_mode) && folder_may_be_input(path, (size_t)status.st_size))) {
        loader->found |= loader->is_read.items[index] = read_file(loader, path, named);
    }
}

static int compare_questions(const void *a, const void *b, void *unused)
{
    (void)unused;
    span left = (*(struct question *const *)a)->at, right = (*(struct question *const *)b)->at;
    return (left > right) - (left < right);
}

struct network *network_load(struct reading *reading, const char *const *paths)
{
    struct loader loader = {reading, aws_new(reading), .seen = INTERNER(uint64_t[2])};
    struct diags *diags = reading->diags;
    for (const char *const *path = paths; *path; path++)
        read_path(&loader, *path, true);
    interner_clear(&loader.seen);
    vec_free(&loader.is_read);
    if (!loader.found && !diags->error_count && !budget_spent(reading->budget))
        diag_error(diags, NO_SPAN,
                   "no design, CloudFormation template, Terraform plan or state, or AWS CLI output "
                   "was found");
    if (diags->error_count || budget_spent(reading->budget))
        return NULL;

    struct part *aws = aws_finish(loader.aws), *design = NULL;
    if (loader.designs.count && !diags->error_count)
        design = design_read(reading, &loader.designs, aws);
    if (diags->error_count || budget_spent(reading->budget))
        return NULL;
    struct network *network = ARENA_NEW(reading->arena, struct network);
    *network = (struct network){reading->arena, diags, .questions = reading->questions,
                                .silences = reading->silences};
    if (design)
        vec_push(reading->arena, &network->parts, design);
    if (aws)
        vec_push(reading->arena, &network->parts, aws);
    if (network->questions.count)
        g_qsort_with_data(network->questions.items, (gint)network->questions.count, sizeof(void *),
                          compare_questions, NULL);
    return network;
}
