/* Numbers distinct records of one size 0, 1, 2... in the order that they are first seen.
 * Records are compared bytewise, so they must have no padding. */
#ifndef BASE_INTERNER_H
#define BASE_INTERNER_H

#include <stddef.h>
#include <stdint.h>

/* Start from INTERNER(type). */
struct interner {
    uint32_t size; /* of a record; a multiple of 8 */
    uint32_t count, mask;
    char *records;
    struct interner_slot *slots;
};

#define INTERNER(type) ((struct interner){sizeof(type)})
#define NOT_INTERNED UINT32_MAX

/* A new record gets the old `count`. */
uint32_t intern(struct interner *interner, const void *record);
uint32_t interner_find(const struct interner *interner, const void *record);
/* Empties it and frees its memory. It can be used again. */
void interner_clear(struct interner *interner);

/* Valid until the next record is added. */
static inline const void *interned(const struct interner *interner, uint32_t number)
{
    return interner->records + (size_t)number * interner->size;
}

#endif
