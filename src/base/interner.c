#include "base/interner.h"

#include <assert.h>
#include <glib.h>
#include <string.h>

static uint64_t word_at(const void *record, uint32_t offset)
{
    uint64_t word;
    memcpy(&word, (const char *)record + offset, sizeof word);
    return word;
}

/* With the hash at hand, a probe seldom touches a record that is not the one sought. */
struct interner_slot {
    uint32_t hash, number; /* the record's, plus one */
};

static uint32_t hash_of(const struct interner *interner, const void *record)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < interner->size; i += sizeof hash)
        hash = ((hash << 29 | hash >> 35) ^ word_at(record, i)) * 0x9e3779b97f4a7c15U;
    return (uint32_t)(hash >> 32);
}

static struct interner_slot *slot_for(const struct interner *interner, const void *record,
                                      uint32_t hash)
{
    for (uint32_t index = hash;; index++) {
        struct interner_slot *slot = &interner->slots[index & interner->mask];
        if (!slot->number)
            return slot;
        if (slot->hash != hash)
            continue;
        const void *other = interned(interner, slot->number - 1);
        uint32_t i = 0;
        while (i < interner->size && word_at(record, i) == word_at(other, i))
            i += sizeof(uint64_t);
        if (i == interner->size)
            return slot;
    }
}

static void grow(struct interner *interner)
{
    assert(interner->size % sizeof(uint64_t) == 0);
    struct interner_slot *old = interner->slots;
    uint32_t old_count = old ? interner->mask + 1 : 0, count = old ? 2 * old_count : 64;
    interner->slots = g_new0(struct interner_slot, count);
    interner->mask = count - 1;
    interner->records = g_realloc_n(interner->records, count / 2, interner->size);
    for (uint32_t i = 0; i < old_count; i++) {
        uint32_t index = old[i].hash;
        if (!old[i].number)
            continue;
        while (interner->slots[index & interner->mask].number)
            index++;
        interner->slots[index & interner->mask] = old[i];
    }
    g_free(old);
}

uint32_t intern(struct interner *interner, const void *record)
{
    if (interner->count >= interner->mask / 2)
        grow(interner);
    uint32_t hash = hash_of(interner, record);
    struct interner_slot *slot = slot_for(interner, record, hash);
    if (!slot->number) {
        memcpy(interner->records + (size_t)interner->count * interner->size, record,
               interner->size);
        *slot = (struct interner_slot){hash, ++interner->count};
    }
    return slot->number - 1;
}

uint32_t interner_find(const struct interner *interner, const void *record)
{
    return interner->count ? slot_for(interner, record, hash_of(interner, record))->number - 1
                           : NOT_INTERNED;
}

void interner_clear(struct interner *interner)
{
    g_free(interner->records);
    g_free(interner->slots);
    *interner = (struct interner){interner->size};
}
