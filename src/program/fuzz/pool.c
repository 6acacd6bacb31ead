#include "program/fuzz/pool.h"

#include "fuzz/exchange.h"
#include "program/fuzz/files.h"

#include <errno.h>

struct member {
    GBytes *input;
    int worker;
};

struct pool {
    GMutex lock;
    char *folder;
    VEC(struct member) members;
    GHashTable *known; /* of the members' inputs; the value tells whether the folder has it */
    GHashTable *paths; /* that need not be read */
    size_t longest;
};

struct pool *pool_new(const char *folder)
{
    struct pool *pool = g_new0(struct pool, 1);
    g_mutex_init(&pool->lock);
    pool->folder = g_strdup(folder);
    pool->known =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    pool->paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return pool;
}

void pool_free(struct pool *pool)
{
    g_hash_table_unref(pool->known);
    g_hash_table_unref(pool->paths);
    vec_free(&pool->members);
    g_free(pool->folder);
    g_mutex_clear(&pool->lock);
    g_free(pool);
}

/* Returns whether the folder had it before. */
static bool add(struct pool *pool, GBytes *input, int worker, bool saved)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    void *was_saved = NULL;
    if (!g_hash_table_lookup_extended(pool->known, input, NULL, &was_saved))
        vec_push(NULL, &pool->members, (struct member){input, worker});
    g_hash_table_insert(pool->known, g_bytes_ref(input), GINT_TO_POINTER(was_saved || saved));
    pool->longest = MAX(pool->longest, g_bytes_get_size(input));
    return was_saved;
}

static bool is_new_path(struct pool *pool, const char *path)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    return g_hash_table_add(pool->paths, g_strdup(path));
}

static int by_size(const void *a, const void *b)
{
    size_t first = g_bytes_get_size(*(GBytes *const *)a),
           second = g_bytes_get_size(*(GBytes *const *)b);
    return (first > second) - (first < second);
}

bool pool_read(struct pool *pool, struct diags *diags, struct budget *budget, const char *path)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    if (!files_list(diags, path, paths) && diags)
        return false;
    for (guint i = 0; i < paths->len && !budget_spent(budget); i++) {
        if (!is_new_path(pool, paths->pdata[i]))
            continue;
        GBytes *input = file_read_start(NULL, paths->pdata[i], FUZZ_MAX_INPUT + 1);
        if (input)
            g_ptr_array_add(inputs, input);
        else if (diags && errno != ENOENT) /* libFuzzer removes the files that it has shortened */
            return diag_error(diags, NO_SPAN, "cannot read %s: %s", (char *)paths->pdata[i],
                              g_strerror(errno));
    }
    g_ptr_array_sort(inputs, by_size);
    for (guint i = 0; i < inputs->len; i++)
        add(pool, inputs->pdata[i], NO_WORKER, g_strcmp0(path, pool->folder) == 0);
    return true;
}

bool pool_add(struct pool *pool, GBytes *input, int worker)
{
    if (add(pool, input, worker, true) || !pool->folder || !g_bytes_get_size(input))
        return true;
    g_autofree char *name = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, input);
    g_autofree char *path = g_build_filename(pool->folder, name, NULL);
    is_new_path(pool, path);
    return file_write(NULL, path, input);
}

unsigned pool_count(struct pool *pool)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    return pool->members.count;
}

size_t pool_longest(struct pool *pool)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    return pool->longest;
}

GBytes *pool_get(struct pool *pool, unsigned index, int *worker)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pool->lock);
    *worker = pool->members.items[index].worker;
    return pool->members.items[index].input;
}
