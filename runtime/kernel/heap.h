/* The program's heap. Each thread has an arena, so that addresses do not depend on the schedule;
 * freed blocks are zeroed, and wait before they are reused. */
#ifndef KERNEL_HEAP_H
#define KERNEL_HEAP_H

#include "host.h"
#include "layout.h"

enum { HEAP_GRANULE = 16 };
/* A byte of the heap map says how many of its granule's bytes are in use, unless it is one of
 * these, which are negative. */
enum { MAP_READ_ONLY = -128 + HEAP_GRANULE, MAP_FORBIDDEN = -128 };

struct heap_block {
    uintptr_t start;
    size_t size;
    bool freed;
};

static inline bool is_heap_address(uintptr_t address)
{
    return address - HEAP_ZONE < HEAP_BYTES;
}

static inline int8_t *heap_map(uintptr_t address)
{
    return (int8_t *)HEAP_MAP_ZONE + (address - HEAP_ZONE) / HEAP_GRANULE;
}

static inline bool heap_allows_byte(uintptr_t address, bool writes)
{
    return (int)(address % HEAP_GRANULE) <
           (writes ? *heap_map(address) : *heap_map(address) & INT8_MAX);
}

/* True if the access is surely valid; otherwise heap_check decides. */
static inline bool heap_quickly_allows(uintptr_t address, size_t size, bool writes)
{
    if (!is_heap_address(address))
        return true;
    /* Blocks are further apart than this, so the two ends tell. */
    return size <= 2 * HEAP_GRANULE && heap_allows_byte(address + size - 1, writes) &&
           heap_allows_byte(address, writes);
}

bool heap_allows(uintptr_t address, size_t size, bool writes);
/* Whether the range is inside one live block, whatever its protection. */
bool heap_holds(uintptr_t address, size_t size);
/* Like mprotect, for what the range holds of live blocks. */
void heap_protect(uintptr_t address, size_t size, long protection);
/* Fails the run unless the range is inside one live block, or outside the heap. */
void heap_check(uintptr_t address, size_t size, bool writes);
/* Of the live block that starts there, or 0. */
size_t heap_block_size(uintptr_t address);
/* Finds the block that the address is in, or nearest to. */
bool heap_find(uintptr_t address, struct heap_block *block);
/* Returns zeroed memory from the current thread's arena, or 0. */
uintptr_t heap_allocate(size_t size, size_t alignment);
void heap_free(uintptr_t address);
/* How many more bytes may be allocated before the run ends as OUT_OF_STEPS. */
extern HIDDEN uint64_t heap_allowance;
/* Whether any run has freed a block that could have been reused sooner. */
extern HIDDEN bool heap_has_freed;
/* The address in the last memory error. */
extern HIDDEN uintptr_t heap_culprit;

#endif
