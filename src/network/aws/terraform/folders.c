/* Gathers .tf files into modules, and finds the folder of each module that they call. */
#include "network/aws/terraform/root.h"

enum { MAX_CALLS = 100000, MAX_CALL_DEPTH = 64, BASE_FUEL = 10000000, FUEL_PER_INSTANCE = 5000 };

bool tf_is_source(const char *path)
{
    return g_str_has_suffix(path, ".tf") || g_str_has_suffix(path, ".tofu");
}

bool tf_is_json_source(const char *path)
{
    return g_str_has_suffix(path, ".tf.json") || g_str_has_suffix(path, ".tofu.json");
}

static struct diags *diags_of(const struct tf_reader *reader)
{
    return reader->model->reading->diags;
}

static struct tf_folder *folder_at(struct tf_reader *reader, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    struct tf_folder *folder = g_hash_table_lookup(reader->folders, absolute);
    if (!folder) {
        folder = ARENA_NEW(reader->arena, struct tf_folder);
        folder->path = arena_strdup(reader->arena, path);
        folder->absolute = arena_strdup(reader->arena, absolute);
        g_hash_table_insert(reader->folders, (gpointer)folder->absolute, folder);
    }
    return folder;
}

static const char *file_name(const struct source *source)
{
    const char *slash = strrchr(source->path, '/');
    return slash ? slash + 1 : source->path;
}

static struct source *file_named(const struct tf_folder *folder, const char *name)
{
    VEC_EACH (file, &folder->files)
        if (strcmp(file_name(*file), name) == 0)
            return *file;
    return NULL;
}

void tf_add_source(struct tf_reader *reader, struct source *source)
{
    g_autofree char *path = g_path_get_dirname(source->path);
    struct tf_folder *folder = folder_at(reader, path);
    if (!folder->files.count)
        vec_push(reader->arena, &reader->given_folders, folder);
    if (!file_named(folder, file_name(source)))
        vec_push(reader->arena, &folder->files, source);
}

bool tf_is_beside_sources(struct tf_reader *reader, const char *file)
{
    g_autofree char *path = g_path_get_dirname(file);
    return folder_at(reader, path)->files.count > 0;
}

/* Terraform reads a whole folder, so the same is done here whichever files were given. */
static void read_missing_files(struct tf_reader *reader, struct tf_folder *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder->path, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = strcmp(folder->path, ".") == 0
                                    ? g_strdup(name)
                                    : g_build_filename(folder->path, name, NULL);
        if (!(tf_is_source(name) || tf_is_json_source(name)) || name[0] == '.' ||
            file_named(folder, name) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        struct source *source = source_read(diags_of(reader), path);
        if (source)
            vec_push(reader->arena, &folder->files, source);
    }
}

static char *stem_of(const struct source *source)
{
    const char *name = file_name(source);
    char *stem = g_strndup(name, strlen(name) - (tf_is_json_source(name) ? strlen(".json") : 0));
    *strrchr(stem, '.') = '\0';
    return stem;
}

static bool is_override(const struct source *source)
{
    g_autofree char *stem = stem_of(source);
    return strcmp(stem, "override") == 0 || g_str_has_suffix(stem, "_override");
}

/* OpenTofu reads a.tofu in place of a.tf. */
static bool is_superseded(const struct tf_folder *folder, const struct source *source)
{
    g_autofree char *stem = stem_of(source);
    g_autofree char *other =
        g_strconcat(stem, ".tofu", tf_is_json_source(source->path) ? ".json" : "", NULL);
    return strcmp(file_name(source), other) != 0 && file_named(folder, other);
}

static int compare_files(const void *left, const void *right)
{
    const struct source *a = *(struct source *const *)left, *b = *(struct source *const *)right;
    int order = is_override(a) - is_override(b);
    return order ? order : strcmp(file_name(a), file_name(b));
}

/* An override's attributes, and its blocks of each type, take the place of the original's. */
static const struct hcl_block *overridden(struct arena *arena, const struct hcl_block *original,
                                          const struct hcl_block *override)
{
    struct hcl_block merged = {original->type, original->at, original->labels};
    VEC_EACH (attribute, &override->attributes)
        vec_push(arena, &merged.attributes, *attribute);
    VEC_EACH (attribute, &original->attributes)
        if (!hcl_has_member(override, attribute->name))
            vec_push(arena, &merged.attributes, *attribute);
    VEC_EACH (block, &original->blocks)
        if (!hcl_has_member(override, hcl_block_kind(block)))
            vec_push(arena, &merged.blocks, *block);
    VEC_EACH (block, &override->blocks)
        vec_push(arena, &merged.blocks, *block);
    return arena_copy(arena, &merged, sizeof merged);
}

static void declare(struct tf_reader *reader, struct tf_folder *folder, const char *name,
                    const struct hcl_block *block, bool overrides)
{
    const struct hcl_block *earlier = g_hash_table_lookup(folder->declared, name);
    if (!earlier) {
        vec_push(reader->arena, &folder->names, name);
    } else if (overrides) {
        block = overridden(reader->arena, earlier, block);
    } else {
        diag_error(diags_of(reader), block->at, "%s is declared twice", name);
        diag_note(diags_of(reader), earlier->at, "first declared here");
    }
    g_hash_table_insert(folder->declared, (gpointer)name, (gpointer)block);
}

static const char *local_name(struct arena *arena, const struct hcl_block *block)
{
    static const struct {
        const char *type, *prefix;
        uint32_t labels;
    } kinds[] = {{"resource", "", 2},
                 {"data", "data.", 2},
                 {"module", "module.", 1},
                 {"variable", "var.", 1},
                 {"output", "output.", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (strcmp(block->type, kinds[i].type) == 0 && block->labels.count == kinds[i].labels)
            return arena_printf(arena, "%s%s", kinds[i].prefix,
                                strings_join(arena, &block->labels, "."));
    return NULL;
}

static void declare_all(struct tf_reader *reader, struct tf_folder *folder,
                        const struct hcl_block *file, bool overrides)
{
    struct arena *arena = reader->arena;
    VEC_EACH (block, &file->blocks) {
        const char *name = local_name(arena, block);
        if (name)
            declare(reader, folder, name, block, overrides);
        if (strcmp(block->type, "locals") != 0)
            continue;
        VEC_EACH (local, &block->attributes) {
            struct hcl_block holder = {"local", local->at};
            vec_push(arena, &holder.attributes,
                     (struct hcl_attribute){"value", local->at, local->expr});
            declare(reader, folder, arena_printf(arena, "local.%s", local->name),
                    arena_copy(arena, &holder, sizeof holder), overrides);
        }
    }
}

static const struct hcl_block *parse_file(struct tf_reader *reader, struct source *file)
{
    if (tf_is_source(file->path))
        return hcl_parse(reader->arena, file, diags_of(reader));
    const struct node *documents =
        document_parse(reader->arena, file, diags_of(reader), reader->model->reading->budget);
    return node_count(documents) ? hcl_parse_json(reader->arena, documents->items, diags_of(reader))
                                 : NULL;
}

bool tf_parse_folder(struct tf_reader *reader, struct tf_folder *folder)
{
    if (!folder->declared) {
        folder->declared = table_by_name(reader->arena);
        read_missing_files(reader, folder);
        vec_sort(&folder->files, compare_files);
        VEC_EACH (file, &folder->files) {
            const struct hcl_block *body =
                is_superseded(folder, *file) ? NULL : parse_file(reader, *file);
            if (body)
                declare_all(reader, folder, body, is_override(*file));
        }
    }
    return !diags_of(reader)->error_count;
}

/* Joins two paths, resolving the `.` and `..` that the second starts with. */
static const char *path_from(struct arena *arena, const char *start, const char *path)
{
    char *base = arena_strdup(arena, start);
    for (;;) {
        char *last = strrchr(base, '/') ? strrchr(base, '/') + 1 : base;
        if (g_str_has_prefix(path, "./")) {
            path += 2;
        } else if (g_str_has_prefix(path, "../") && last[strspn(last, ".")] && last != base + 1) {
            strcpy(last == base ? base : last - 1, last == base ? "." : "");
            path += 3;
        } else {
            break;
        }
    }
    return !*path ? base
           : g_path_is_absolute(path) || g_str_equal(base, ".")
               ? path
               : arena_printf(arena, "%s/%s", base, path);
}

/* Where `terraform init` put each module, by its key: vpc.endpoints. */
static GHashTable *installed_modules(struct tf_root *root, const struct tf_folder *top)
{
    GHashTable *installed = table_by_name(root->arena);
    struct diags *unseen = diags_new(root->arena);
    const char *path = path_from(root->arena, top->path, ".terraform/modules/modules.json");
    struct source *source =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? source_read(unseen, path) : NULL;
    NODE_EACH (document,
               source ? document_parse(root->arena, source, unseen, root->evaluator.budget) : NULL)
        NODE_EACH (module, node_get(document, "Modules"))
            if (node_get_text(module, "Key") && node_get_text(module, "Dir"))
                g_hash_table_insert(
                    installed, (gpointer)node_get_text(module, "Key"),
                    (gpointer)path_from(root->arena, top->path, node_get_text(module, "Dir")));
    return installed;
}

static const char *module_path(struct tf_root *root, const struct tf_call *call, const char *key,
                               GHashTable *installed)
{
    const struct hcl_expr *source = hcl_find_expr(tf_declared(call->parent, call->name), "source");
    const char *text = source && source->literal && source->literal->kind == HCL_STRING
                           ? source->literal->text
                           : "";
    if (g_str_has_prefix(text, "./") || g_str_has_prefix(text, "../"))
        return path_from(root->arena, call->parent->folder->path, text);
    return g_hash_table_lookup(installed, key);
}

static void attach(struct tf_root *root, struct tf_call *call, struct tf_folder *folder,
                   const char *key, GHashTable *installed)
{
    int depth = 0;
    for (const struct tf_call *outer = call->parent; outer; outer = outer->parent)
        if (outer->folder == folder || ++depth > MAX_CALL_DEPTH)
            return;
    if (!tf_parse_folder(root->reader, folder) || !folder->files.count ||
        g_hash_table_size(root->calls) > MAX_CALLS)
        return;
    call->folder = folder;
    VEC_EACH (name, &folder->names) {
        if (!g_str_has_prefix(*name, "module."))
            continue;
        struct tf_call *child = tf_call_in(root, call, *name);
        const char *child_key = arena_printf(root->arena, "%s%s", key, strchr(*name, '.'));
        const char *path = module_path(root, child, child_key + 1, installed);
        if (path)
            attach(root, child, folder_at(root->reader, path), child_key, installed);
    }
}

static void detach(struct tf_call *call)
{
    call->folder = NULL;
    VEC_EACH (child, &call->children)
        detach(*child);
}

void tf_attach_folder(struct tf_root *root, struct tf_folder *folder)
{
    detach(root->top->call);
    g_hash_table_remove_all(root->memo);
    VEC_EACH (instance, &root->instances) {
        (*instance)->memo = (*instance)->written = NULL;
        (*instance)->rests_on_files = false;
    }
    root->evaluator = (struct hcl_evaluator){
        root->arena, root->reader->model->reading->budget, folder ? folder->path : NULL,
        BASE_FUEL + FUEL_PER_INSTANCE * (int64_t)root->instances.count};
    if (folder)
        attach(root, root->top->call, folder, "", installed_modules(root, folder));
    VEC_EACH (block, &root->blocks)
        (*block)->declared = tf_declared((*block)->module->call, (*block)->name);
}
