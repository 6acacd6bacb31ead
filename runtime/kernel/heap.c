#include "kernel/heap.h"

#include "kernel/operation.h"
#include "kernel/trace.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum {
    CLASSES = 128,
    SMALL_CLASSES = 8, /* one for each multiple of the granule */
    /* A class is searched for a free slot only once it has this many, or this many bytes. */
    QUARANTINE_BLOCKS = 256,
    QUARANTINE_BYTES = 1 << 22,
    QUICK_QUARANTINE_BLOCKS = 2,
};

enum block_state { BLOCK_LIVE = 0x6c697665, BLOCK_FREED = 0x66726565 };

/* Lies just before a block, where the heap map says that nothing may be touched. Slots are named
 * by their offset in the arena, in granules. */
struct header {
    uint64_t size;
    uint32_t next; /* in a ring of all the slots of its class */
    uint32_t state;
    uint32_t class;
    uint32_t unused[3];
};

struct class
{
    uint32_t cursor, slots, free_slots;
};

struct arena {
    uint64_t used, live_bytes;
    struct class classes[CLASSES];
};

uint64_t heap_allowance = UINT64_MAX;
bool heap_has_freed;
uintptr_t heap_culprit;

static struct arena *arena_at(uintptr_t address)
{
    return (struct arena *)(address & ~(ARENA_BYTES - 1));
}

static struct header *slot_header(struct arena *arena, uint32_t slot)
{
    return (struct header *)((char *)arena + (size_t)slot * HEAP_GRANULE);
}

/* Four classes for each doubling of the size. */
static unsigned class_of(size_t size, size_t *capacity)
{
    if (size <= SMALL_CLASSES * HEAP_GRANULE) {
        *capacity = size ? ROUND_UP(size, HEAP_GRANULE) : HEAP_GRANULE;
        return (unsigned)(*capacity / HEAP_GRANULE) - 1;
    }
    unsigned shift = 61 - (unsigned)__builtin_clzl(size - 1);
    size_t quarters = ((size - 1) >> shift) + 1;
    *capacity = quarters << shift;
    return SMALL_CLASSES + (shift - 5) * 4 + (unsigned)quarters - 5;
}

static bool wants_reuse(const struct class *class, size_t capacity)
{
    /* Keeping a share of the slots free keeps the search for one short. */
    if (class->free_slots < QUICK_QUARANTINE_BLOCKS || class->free_slots < class->slots / 8)
        return false;
    bool quick = control->settings.quick_reuse && model->ever_concurrent;
    /* A search for inputs, which alone limits the heap, pays in each run for every page it uses. */
    return quick || (control->settings.heap_limit && class->free_slots >= QUARANTINE_BLOCKS) ||
           class->free_slots * (capacity + sizeof(struct header)) >= QUARANTINE_BYTES;
}

static struct header *reuse_slot(struct arena *arena, struct class *class, size_t alignment)
{
    uint32_t slot = class->cursor;
    for (uint32_t i = 0; i < class->slots; i++) {
        slot = slot_header(arena, slot)->next;
        struct header *header = slot_header(arena, slot);
        if (header->state == BLOCK_FREED && (uintptr_t)(header + 1) % alignment == 0) {
            class->cursor = slot;
            class->free_slots--;
            return header;
        }
    }
    return NULL;
}

static struct header *new_slot(struct arena *arena, struct class *class, size_t capacity,
                               size_t alignment)
{
    size_t first = ROUND_UP(sizeof *arena, HEAP_GRANULE) + arena->used + sizeof(struct header);
    size_t start = ROUND_UP(first, alignment);
    if (start + capacity > ARENA_BYTES - PAGE_BYTES)
        return NULL;
    arena->used = start + capacity - ROUND_UP(sizeof *arena, HEAP_GRANULE);
    uint32_t slot = (uint32_t)((start - sizeof(struct header)) / HEAP_GRANULE);
    struct header *header = slot_header(arena, slot);
    header->next = slot;
    if (class->slots++) {
        header->next = slot_header(arena, class->cursor)->next;
        slot_header(arena, class->cursor)->next = slot;
    }
    class->cursor = slot;
    return header;
}

uintptr_t heap_allocate(size_t size, size_t alignment)
{
    struct arena *arena = (struct arena *)(HEAP_ZONE + current->home * ARENA_BYTES);
    uint64_t limit = control->settings.heap_limit;
    if (limit && (size > limit || arena->live_bytes + size > limit))
        machine_fail(FAILURE_MEMORY, "asks for %zu bytes, which takes the heap past %lu", size,
                     limit);
    if (size > ARENA_BYTES / 2 || alignment > ARENA_BYTES / 2)
        return 0;
    if (size > heap_allowance)
        machine_stop(OUT_OF_STEPS);
    heap_allowance -= size;
    size_t capacity;
    unsigned index = class_of(size, &capacity);
    struct class *class = &arena->classes[index];
    alignment = GREATER(alignment, HEAP_GRANULE);
    struct header *header = wants_reuse(class, capacity) ? reuse_slot(arena, class, alignment) : 0;
    if (!header && !(header = new_slot(arena, class, capacity, alignment)))
        return 0;
    *header = (struct header){size, header->next, BLOCK_LIVE, index};
    arena->live_bytes += size;

    uintptr_t start = (uintptr_t)(header + 1);
    memset(heap_map(start), HEAP_GRANULE, size / HEAP_GRANULE);
    *heap_map(start + size) = (int8_t)(size % HEAP_GRANULE);
    if (tracing)
        trace_block(start, false);
    return start;
}

/* Returns NULL unless a block, live or freed, starts at the address. */
static struct header *header_at(uintptr_t address)
{
    if (!is_heap_address(address) || address % HEAP_GRANULE ||
        address % ARENA_BYTES < sizeof(struct arena) + sizeof(struct header))
        return NULL;
    struct header *header = (struct header *)address - 1;
    bool marked = header->state == BLOCK_LIVE || header->state == BLOCK_FREED;
    return marked && !*heap_map((uintptr_t)header) && header->class < CLASSES ? header : NULL;
}

size_t heap_block_size(uintptr_t address)
{
    const struct header *header = header_at(address);
    return header && header->state == BLOCK_LIVE ? header->size : 0;
}

void heap_free(uintptr_t address)
{
    struct header *header = header_at(address);
    heap_culprit = address;
    if (!header)
        machine_fail(FAILURE_MEMORY, "frees a pointer that is not the start of a heap block");
    if (header->state == BLOCK_FREED)
        machine_fail(FAILURE_MEMORY, "frees a block of %lu bytes a second time", header->size);
    if (tracing)
        trace_block(address, true);
    struct arena *arena = arena_at(address);
    header->state = BLOCK_FREED;
    arena->classes[header->class].free_slots++;
    arena->live_bytes -= header->size;
    memory_zero((void *)address, header->size);
    memset(heap_map(address), 0, header->size / HEAP_GRANULE + 1);
    heap_has_freed = true;
}

bool heap_find(uintptr_t address, struct heap_block *block)
{
    if (!is_heap_address(address))
        return false;
    const struct arena *arena = arena_at(address);
    uintptr_t end = (uintptr_t)arena + sizeof *arena + arena->used;
    /* The nearer half of a header counts as lying before its block. */
    uintptr_t start = LESSER(address + HEAP_GRANULE, end) & ~(uintptr_t)(HEAP_GRANULE - 1);
    for (; start > (uintptr_t)(arena + 1); start -= HEAP_GRANULE) {
        const struct header *header = header_at(start);
        if (header) {
            *block = (struct heap_block){start, header->size, header->state == BLOCK_FREED};
            return true;
        }
    }
    return false;
}

/* Returns the last byte that is wanted of the first granule that does not allow it, or 0. */
static uintptr_t first_refused(uintptr_t address, size_t size, bool writes)
{
    enum { STRIDE = sizeof(uint64_t) * HEAP_GRANULE };
    const uint64_t all_in_use = HEAP_GRANULE * 0x0101010101010101U;
    uintptr_t last = address + LESSER(size, ARENA_BYTES) - 1, at = address | (HEAP_GRANULE - 1);
    for (uint64_t word; at + STRIDE <= last; at += STRIDE) {
        __builtin_memcpy(&word, heap_map(at), sizeof word);
        if (word != all_in_use)
            break;
    }
    for (; at < last; at += HEAP_GRANULE)
        if (!heap_allows_byte(at, writes))
            return at;
    return heap_allows_byte(last, writes) ? 0 : last;
}

bool heap_allows(uintptr_t address, size_t size, bool writes)
{
    return !size || heap_quickly_allows(address, size, writes) ||
           !first_refused(address, size, writes);
}

static bool is_whole_granule(int8_t entry)
{
    return entry == HEAP_GRANULE || entry < 0;
}

bool heap_holds(uintptr_t address, size_t size)
{
    for (uintptr_t at = address; at - address < size; at += HEAP_GRANULE)
        if (!is_heap_address(at) || !is_whole_granule(*heap_map(at)))
            return false;
    return true;
}

void heap_protect(uintptr_t address, size_t size, long protection)
{
    int entry = protection & PROT_WRITE ? HEAP_GRANULE : protection ? MAP_READ_ONLY : MAP_FORBIDDEN;
    uintptr_t end = address + ROUND_UP(LESSER(size, ARENA_BYTES), PAGE_BYTES);
    for (int8_t *at = heap_map(address); at < heap_map(end) && is_whole_granule(*at); at++)
        *at = (int8_t)entry;
}

void heap_check(uintptr_t address, size_t size, bool writes)
{
    if (LIKELY(heap_allows(address, size, writes)))
        return;
    const char *verb = writes ? "writes" : "reads", *plural = size == 1 ? "" : "s";
    if (*heap_map(first_refused(address, size, writes)) < 0)
        machine_fail(FAILURE_CRASH, "%s a page that is protected or unmapped (SIGSEGV)", verb);
    struct heap_block block;
    heap_culprit = address;
    if (!heap_find(address, &block))
        machine_fail(FAILURE_MEMORY, "%s %zu byte%s outside any heap block", verb, size, plural);
    long offset = (long)(address - block.start);
    if (block.freed && offset >= 0 && (size_t)offset < block.size)
        machine_fail(FAILURE_MEMORY, "%s %zu byte%s of a block of %zu after it was freed", verb,
                     size, plural, block.size);
    machine_fail(FAILURE_MEMORY, "%s %zu byte%s at offset %ld, %s of a heap block of %zu", verb,
                 size, plural, offset, offset < 0 ? "before the start" : "past the end",
                 block.size);
}

/* object: unused; a: size; b: alignment. */
static long allocate(const struct request *request, unsigned variant)
{
    (void)variant;
    return (long)heap_allocate((size_t)request->a, (size_t)request->b);
}

const struct operation op_allocate = {.perform = allocate};

static long release(const struct request *request, unsigned variant)
{
    (void)variant;
    heap_free(request->object);
    return 0;
}

const struct operation op_free = {"frees",           "is about to free", ROLE_PLAIN,
                                  .writes = true,    .memory = true,     .sized = true,
                                  .perform = release};
