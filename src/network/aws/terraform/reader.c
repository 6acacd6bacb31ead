/* Recognises plans and states, and reads them once every .tf file has been seen. */
#include "network/aws/terraform/terraform.h"

#include "network/aws/terraform/types/types.h"

#include "base/digest.h"

static void free_scratch(void *reader)
{
    arena_free(((struct tf_reader *)reader)->arena);
    ((struct tf_reader *)reader)->arena = NULL;
}

static void *open_reader(struct aws_model *model)
{
    struct tf_reader *reader = ARENA_NEW(model->arena, struct tf_reader);
    reader->model = model;
    reader->arena = arena_new();
    reader->folders = table_by_name(reader->arena);
    return arena_defer(model->arena, free_scratch, reader);
}

static bool is_raw_state(const struct node *document)
{
    return node_get(document, "version") && node_get(document, "terraform_version") &&
           (node_get(document, "resources") || node_get(document, "modules") ||
            node_get(document, "lineage")) &&
           !node_get(document, "backend");
}

static bool is_plan(const struct node *document)
{
    return node_get(document, "format_version") &&
           (node_get(document, "planned_values") || node_get(document, "resource_changes"));
}

static bool is_shown_state(const struct node *document)
{
    return node_get(document, "format_version") &&
           (node_get(node_get(document, "values"), "root_module") || node_count(document) == 1);
}

/* Returns why a document that is Terraform's cannot be read, or NULL. */
static const char *refusal(const struct node *document)
{
    const char *format = node_get_text(document, "format_version");
    if (node_get(document, "encrypted_data") && node_get(document, "encryption_version"))
        return "this state is encrypted; give the output of `tofu show -json`";
    if (is_raw_state(document) && g_strcmp0(node_get_text(document, "version"), "4") != 0)
        return "only version 4 of the state format is read; give the output of `terraform show "
               "-json`";
    if (!is_plan(document) && !is_shown_state(document))
        return NULL;
    if (!format || (!g_str_has_prefix(format, "0.") && !g_str_has_prefix(format, "1.")))
        return "only versions 0 and 1 of Terraform's JSON format are read";
    if (g_strcmp0(node_get_text(document, "errored"), "true") == 0)
        return "Terraform failed to finish this plan, so it lacks resources";
    if (is_plan(document) && !node_get(document, "resource_changes") &&
        node_count(node_get(node_get(document, "planned_values"), "root_module")) &&
        !node_get(document, "prior_state"))
        return "this plan has lost its resource_changes; give all of `terraform show -json`";
    return NULL;
}

static void add_root(struct tf_reader *reader, struct source *source, const struct node *document)
{
    struct reading *reading = reader->model->reading;
    struct tf_root *root = ARENA_NEW(reader->arena, struct tf_root);
    *root = (struct tf_root){reader, reader->arena,        source->path,
                             source, .document = document, .is_plan = is_plan(document)};
    root->digest = root->is_plan ? digest_text(source->text, 0) : 0;
    reading->has_plan |= root->is_plan;
    root->is_planned = root->is_plan && !reading->before;
    vec_push(reader->arena, &reader->roots, root);
    tf_start_tree(root);
    tf_read_instances(root);
}

static enum aws_use read_document(void *state, struct source *source, const struct node *document)
{
    struct tf_reader *reader = state;
    struct reading *reading = reader->model->reading;
    const char *reason = refusal(document);
    if (!reason && !is_plan(document) && !is_shown_state(document) && !is_raw_state(document)) {
        if (g_str_has_suffix(node_get_text(document, "@module") ?: "", ".ui")) {
            reader->log = reader->log ?: document->at;
            return AWS_DONE;
        }
        if (!tf_is_json_source(source->path))
            return AWS_UNRELATED;
        tf_add_source(reader, source);
        return AWS_KEPT;
    }
    source->is_secret = true;
    if (reason)
        diag_error(reading->diags, document->at, "%s", reason);
    else
        add_root(reader, source, document);
    return AWS_KEPT;
}

static void read_text(void *state, struct source *source)
{
    tf_add_source(state, source);
}

static char *folder_name(const char *file)
{
    g_autofree char *absolute = g_canonicalize_filename(file, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    return g_path_get_basename(folder);
}

static char *file_stem(const char *file)
{
    g_autofree char *name = g_path_get_basename(file);
    return g_strndup(name, strcspn(name, "."));
}

static char *whole_path(const char *file)
{
    return g_strdup(file);
}

/* Several roots are told apart by their folders' names, or else by their files'. */
static void name_roots(struct tf_reader *reader)
{
    char *(*const ways[])(const char *) = {folder_name, file_stem, whole_path};
    bool distinct = reader->roots.count < 2;
    for (size_t i = 0; i < G_N_ELEMENTS(ways) && !distinct; i++) {
        g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        distinct = true;
        VEC_EACH (root, &reader->roots) {
            char *name = ways[i]((*root)->file);
            (*root)->name = arena_strdup(reader->arena, name);
            distinct &= g_hash_table_add(names, name);
        }
    }
}

static void add_id(GHashTable *ids, const struct node *values)
{
    if (node_get_text(values, "id"))
        g_hash_table_add(ids, (gpointer)node_get_text(values, "id"));
}

static bool is_prior_state(const struct tf_root *state, const struct tf_root *plan)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    VEC_EACH (instance, &plan->instances)
        add_id(ids, (*instance)->before);
    VEC_EACH (instance, &plan->removed)
        add_id(ids, (*instance)->before);
    NODE_EACH (item, node_get(plan->document, "resource_drift"))
        add_id(ids, node_get(node_get(item, "change"), "before"));
    VEC_EACH (instance, &state->instances) {
        const char *id = node_get_text((*instance)->values, "id");
        if (id && !(*instance)->block->is_data && !g_hash_table_contains(ids, id))
            return false;
    }
    return true;
}

/* Whether it is the state of the plan's own folder, and has what the plan is yet to make. */
static bool is_later_state(const struct tf_root *state, const struct tf_root *plan)
{
    g_autofree char *folder = g_path_get_dirname(plan->file);
    g_autofree char *path = g_build_filename(folder, "terraform.tfstate", NULL);
    g_autofree char *wanted = g_canonicalize_filename(path, NULL);
    g_autofree char *file = g_canonicalize_filename(state->file, NULL);
    VEC_EACH (instance, &plan->instances)
        if ((*instance)->is_new && strcmp(file, wanted) == 0 &&
            g_hash_table_contains(state->instances_by_address, (*instance)->address))
            return true;
    return false;
}

static bool is_superseded(const struct tf_root *state, const struct tf_root *plan)
{
    if (!plan->is_plan || is_prior_state(state, plan))
        return plan->is_plan;
    if (is_later_state(state, plan))
        diag_error(
            state->reader->model->reading->diags, state->document->at,
            "this state is newer than the plan %s; give only one of them, or make a new plan",
            plan->file);
    return false;
}

/* A folder that is given for its .tf files often holds the state that the plan was made from. */
static void drop_prior_states(struct tf_reader *reader)
{
    uint32_t kept = 0;
    __auto_type all = reader->roots;
    all.items = arena_copy(reader->arena, all.items, all.count * sizeof *all.items);
    VEC_EACH (state, &all) {
        bool superseded = false;
        if (is_raw_state((*state)->document) && (tf_is_beside_sources(reader, (*state)->file) ||
                                                 strstr((*state)->file, "terraform.tfstate.d/")))
            VEC_EACH (plan, &all)
                superseded |= is_superseded(*state, *plan);
        if (!superseded)
            reader->roots.items[kept++] = *state;
    }
    reader->roots.count = kept;
}

static void read_roots(struct tf_reader *reader)
{
    const struct reading *reading = reader->model->reading;
    if (reading->diags->error_count || budget_spent(reading->budget))
        return;
    VEC_EACH (root, &reader->roots)
        source_drop_text(reading->diags->sources, (*root)->source);
    drop_prior_states(reader);
    name_roots(reader);
    tf_find_types(reader);
    VEC_EACH (root, &reader->roots)
        tf_choose_folder(*root);
    if (!reader->model->reading->diags->error_count)
        tf_describe_all(reader);
}

static void finish(void *state)
{
    struct tf_reader *reader = state;
    if (reader->roots.count)
        read_roots(reader);
    else if (reader->log && !reader->model->records.count)
        diag_error(reader->model->reading->diags, reader->log,
                   "this is the log that `terraform plan -json` prints; give the output of "
                   "`terraform plan -out tfplan && terraform show -json tfplan`");
    else if (reader->given_folders.count && !reader->model->records.count)
        diag_error(reader->model->reading->diags,
                   reader->given_folders.items[0]->files.items[0]->start,
                   ".tf files need their plan or state beside them: `terraform plan -out tfplan && "
                   "terraform show -json tfplan > plan.json`");
    free_scratch(reader);
}

const struct aws_reader aws_terraform_reader = {open_reader, read_document, tf_is_source, read_text,
                                                finish};
