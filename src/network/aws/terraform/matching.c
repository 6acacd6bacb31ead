/* Finds the folder that a plan or a state was made from, and makes sure that it still fits.
 *
 * Files that were edited after the plan would fill its holes with something that will not be
 * applied. So one difference from the plan, anywhere, sets all of them aside. */
#include "network/aws/terraform/root.h"

static const char *try_folder(struct tf_root *root, struct tf_folder *folder)
{
    tf_attach_folder(root, folder);
    if (!root->is_plan)
        return NULL;
    const char *difference = tf_compare_configuration(root);
    return difference || !root->is_planned ? difference : tf_compare_outcome(root);
}

/* How many of the root module's resources and modules the folder declares. */
static uint32_t overlap(const struct tf_root *root, const struct tf_folder *folder)
{
    uint32_t count = 0;
    VEC_EACH (block, &root->top->blocks)
        count += g_hash_table_lookup(folder->declared, (*block)->name) != NULL;
    VEC_EACH (call, &root->top->call->children)
        count += (*call)->instances.count && g_hash_table_contains(folder->declared, (*call)->name);
    return count;
}

/* The plan's own folder is nearest; then those with the longest path in common. */
static size_t nearness(const char *own, const char *other)
{
    if (strcmp(own, other) == 0)
        return SIZE_MAX;
    size_t shared = 1;
    for (size_t i = 0;; i++) {
        shared += strchr("/", own[i]) && strchr("/", other[i]);
        if (own[i] != other[i])
            return shared;
    }
}

typedef VEC(struct tf_folder *) folder_vec;

/* Of the nearest folders that have anything to do with the root, those that have most. */
static folder_vec find_candidates(struct tf_root *root)
{
    struct tf_reader *reader = root->reader;
    g_autofree char *folder = g_path_get_dirname(root->file);
    g_autofree char *own = g_canonicalize_filename(folder, NULL);
    folder_vec best = {0};
    for (size_t limit = SIZE_MAX, next = 0; limit && !best.count; limit = next, next = 0) {
        uint32_t most = 1;
        VEC_EACH (item, &reader->given_folders) {
            size_t near = nearness(own, (*item)->absolute);
            if (near < limit)
                next = MAX(next, near);
            uint32_t count =
                near == limit && tf_parse_folder(reader, *item) ? overlap(root, *item) : 0;
            if (count > most)
                best.count = 0;
            if (count >= most)
                vec_push(root->arena, &best, *item);
            most = MAX(most, count);
        }
    }
    return best;
}

void tf_choose_folder(struct tf_root *root)
{
    folder_vec candidates = find_candidates(root), fitting = {0};
    root->advice = "the plan alone does not tell; give the folder of its .tf files too";
    const char *advice = root->advice;
    VEC_EACH (folder, &candidates) {
        const char *difference = try_folder(root, *folder);
        if (!difference)
            vec_push(root->arena, &fitting, *folder);
        else
            advice = arena_printf(root->arena,
                                  "the .tf files in %s do not match the plan (%s); make a new "
                                  "plan, or give the files that it was made from",
                                  (*folder)->path, difference);
    }
    if (fitting.count > 1)
        advice =
            arena_printf(root->arena, "both %s and %s match the plan; give only its own folder",
                         fitting.items[0]->path, fitting.items[1]->path);
    root->advice = fitting.count == 1 ? "the .tf files of its module are missing; run `terraform "
                                        "init` in the folder, so that they are installed"
                                      : advice;
    if (candidates.count != 1 || fitting.count != 1)
        tf_attach_folder(root, fitting.count == 1 ? fitting.items[0] : NULL);
}
