#include "network/packets/diagram/store.h"

#include "base/pages.h"

#include <glib.h>
#include <string.h>

enum { FIRST_TABLE = 1024, LARGEST_MEMO = 1 << 20, CHUNK_WORDS = 1 << CHUNK_BITS };

/* The first few chunks are blocks of their own, so that a small run stays small. */
enum {
    CHUNK_BYTES = CHUNK_WORDS * sizeof(uint32_t),
    CHUNKS_A_PAGE = HUGE_PAGE / CHUNK_BYTES,
    SMALL_CHUNKS = 16
};

static bool starts_block(uint32_t chunk)
{
    return chunk < SMALL_CHUNKS || (chunk - SMALL_CHUNKS) % CHUNKS_A_PAGE == 0;
}

static void start_store(struct packet_space *space, struct budget *budget)
{
    *space = (struct packet_space){.budget = budget,
                                   .unique = g_new0(struct unique, FIRST_TABLE),
                                   .unique_mask = FIRST_TABLE - 1,
                                   .memos = g_new0(struct memo, FIRST_TABLE),
                                   .memo_mask = FIRST_TABLE - 1};
}

static void release_store(struct packet_space *space)
{
    for (uint32_t i = 0; i < space->chunks.count; i++)
        if (starts_block(i))
            g_free(space->chunks.items[i]);
    vec_free(&space->chunks);
    vec_free(&space->shares);
    vec_free(&space->pieces);
    vec_free(&space->groups);
    vec_free(&space->tallies);
    g_free(space->unique);
    g_free(space->memos);
}

struct packet_space *packet_space_new(struct budget *budget)
{
    struct packet_space *space = g_new(struct packet_space, 1);
    start_store(space, budget);
    return space;
}

void packet_space_free(struct packet_space *space)
{
    release_store(space);
    g_free(space);
}

size_t packet_space_bytes(const struct packet_space *space)
{
    return (size_t)space->used * sizeof(uint32_t) + space->shares.count * sizeof(struct share) +
           (size_t)space->node_count * 2 * sizeof(struct unique);
}

static void grow_tables(struct packet_space *space)
{
    struct unique *old = space->unique;
    uint32_t old_size = space->unique_mask + 1;
    /* Early on, larger steps save rehashing. */
    uint32_t size = old_size * (old_size < LARGEST_MEMO / 16 ? 4 : 2);
    space->unique = pages_alloc_zeroed(size * sizeof *old);
    space->unique_mask = size - 1;
    for (uint32_t i = 0; i < old_size; i++) {
        uint32_t slot = old[i].hash & space->unique_mask;
        if (!old[i].handle)
            continue;
        while (space->unique[slot].handle)
            slot = (slot + 1) & space->unique_mask;
        space->unique[slot] = old[i];
    }
    g_free(old);
    if (size / 4 > LARGEST_MEMO)
        return;
    struct memo *memos = space->memos;
    uint32_t memo_count = space->memo_mask + 1;
    space->memos = pages_alloc_zeroed(size / 4 * sizeof *memos);
    space->memo_mask = size / 4 - 1;
    for (const struct memo *memo = memos; memo < memos + memo_count; memo++)
        if (memo->operation)
            memo_keep(space, memo->operation, memo->a, memo->b, memo->result);
    g_free(memos);
}

/* Returns 0 when the budget or the handles have run out. */
static uint32_t allocate(struct packet_space *space, uint32_t words)
{
    if (space->used + words > space->chunks.count * (uint32_t)CHUNK_WORDS) {
        if (space->chunks.count == INNER_BIT >> CHUNK_BITS)
            space->budget->stop = BUDGET_MEMORY;
        if (space->chunks.count && budget_spent(space->budget))
            return space->spent = true, 0;
        space->used = space->chunks.count * (uint32_t)CHUNK_WORDS;
        uint32_t count = space->chunks.count, chunks = count < SMALL_CHUNKS ? 1 : CHUNKS_A_PAGE;
        vec_push(NULL, &space->chunks,
                 starts_block(count) ? pages_alloc(chunks * (size_t)CHUNK_BYTES)
                                     : vec_last(&space->chunks) + CHUNK_WORDS);
    }
    space->used += words;
    return (space->used - words) | INNER_BIT;
}

static bool is_node(const struct inner *inner, unsigned level, const struct runs *runs)
{
    if (inner->level != level || inner->count != runs->count)
        return false;
    const uint8_t *last = inner_last(inner);
    uint32_t difference = 0;
    for (unsigned i = 0; i < runs->count; i++)
        difference |=
            (inner->children[i] ^ runs->children[i]) | (uint32_t)(last[i] ^ runs->last[i]);
    return !difference;
}

uint32_t make_node(struct packet_space *space, unsigned level, struct runs *runs)
{
    unsigned count = runs->count;
    if (count == 1)
        return runs->children[0];
    uint64_t sum = level;
    for (unsigned i = 0; i < count; i++)
        sum = ((sum << 23 | sum >> 41) ^ ((uint64_t)runs->children[i] << 8 | runs->last[i])) *
              0x9e3779b97f4a7c15U;
    uint32_t hash = (uint32_t)(sum >> 32), slot = hash & space->unique_mask;
    for (; space->unique[slot].handle; slot = (slot + 1) & space->unique_mask)
        if (space->unique[slot].hash == hash &&
            is_node(inner_at(space, space->unique[slot].handle), level, runs))
            return space->unique[slot].handle;

    uint32_t handle = allocate(space, 2 + count + (count + 3) / 4);
    if (!handle)
        return NO_PACKETS;
    struct inner *inner = (struct inner *)inner_at(space, handle);
    uint8_t *last = (uint8_t *)(inner->children + count);
    uint32_t variables = 1U << level / VARIABLE_BYTES;
    for (unsigned i = 0; i < count; i++) {
        uint32_t child = inner->children[i] = runs->children[i];
        last[i] = runs->last[i];
        if (!is_leaf(child))
            variables |= inner_at(space, child)->variables;
    }
    *inner = (struct inner){(uint16_t)level, (uint16_t)count, variables};
    space->unique[slot] = (struct unique){handle, hash};
    if (++space->node_count > space->unique_mask / 2)
        grow_tables(space);
    return handle;
}

/* A moved node has no runs, and its new handle in their place. */
static uint32_t move_node(struct packet_space *from, struct packet_space *to, uint32_t handle)
{
    if (is_leaf(handle))
        return handle;
    struct inner *inner = (struct inner *)inner_at(from, handle);
    if (inner->count) {
        struct runs runs;
        runs.count = 0;
        for (unsigned i = 0; i < inner->count; i++)
            runs_add(&runs, inner_last(inner)[i], move_node(from, to, inner->children[i]));
        inner->children[0] = make_node(to, inner->level, &runs);
        inner->count = 0;
    }
    return inner->children[0];
}

void packet_space_collect(struct packet_space *space, classifier *keep, size_t count)
{
    struct packet_space old = *space;
    start_store(space, old.budget);
    space->spent = old.spent;
    for (size_t i = 0; i < count; i++)
        keep[i] = move_node(&old, space, keep[i]);
    release_store(&old);
}

unsigned packets_level(struct packet_space *space, packet_set set)
{
    return level_of(space, set);
}

unsigned packets_branches(struct packet_space *space, packet_set set, struct branch out[256])
{
    const struct inner *inner = inner_at(space, set);
    for (unsigned i = 0; i < inner->count; i++)
        out[i] = (struct branch){inner_last(inner)[i], inner->children[i]};
    return inner->count;
}
