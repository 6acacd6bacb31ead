/* Numbers listed under small keys, all in one array: a counting sort. Count every key, seal, then
 * add each number under its key. */
#ifndef BASE_BUCKETS_H
#define BASE_BUCKETS_H

#include <glib.h>
#include <stdint.h>

struct buckets {
    uint32_t *first; /* by key: where its numbers start, and the last one's end */
    uint32_t *numbers;
    uint32_t key_count;
};

static inline struct buckets buckets_new(uint32_t key_count)
{
    return (struct buckets){g_new0(uint32_t, (size_t)key_count + 2), .key_count = key_count};
}

static inline void buckets_count(struct buckets *buckets, uint32_t key)
{
    buckets->first[key + 2]++;
}

static inline void buckets_seal(struct buckets *buckets)
{
    for (uint32_t key = 0; key < buckets->key_count; key++)
        buckets->first[key + 2] += buckets->first[key + 1];
    buckets->numbers = g_new(uint32_t, (size_t)buckets->first[buckets->key_count + 1] + 1);
}

static inline void buckets_add(struct buckets *buckets, uint32_t key, uint32_t number)
{
    buckets->numbers[buckets->first[key + 1]++] = number;
}

static inline void buckets_release(struct buckets *buckets)
{
    g_free(buckets->first);
    g_free(buckets->numbers);
    *buckets = (struct buckets){0};
}

/* Loops with `number` pointing at each number under the key, in the order that they were added. */
#define BUCKET_EACH(number, buckets, key)                                     \
    for (const uint32_t *number = (buckets)->numbers + (buckets)->first[key]; \
         number != (buckets)->numbers + (buckets)->first[(key) + 1]; number++)

#endif
