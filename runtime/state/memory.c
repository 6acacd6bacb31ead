#include "state/memory.h"

#include "base/random.h"
#include "layout.h"
#include "state/regions.h"
#include "state/sort.h"

#include <immintrin.h>
#include <string.h>
#include <sys/mman.h>

enum {
    BLOCK_BYTES = 256,
    LINE_BYTES = 32,
    MAX_AHEAD = 256, /* pages opened by one fault in a sequential write */
    CROWD = 2048,
    /* Scanning a page this many times costs what cooling and heating it does. */
    PATIENCE = 200,
};
#define MAX_HOT (1UL << 26)
#define MAX_LOGGED (1UL << 32)

struct hot_page {
    uintptr_t address;
    uint32_t changed_at;
    uint16_t stack;
    bool blank; /* its twin was all zero in this version of the twins */
    uint64_t examined_in;
};

enum scan { SCAN_COMMIT, SCAN_DISCARD, SCAN_LIST };

typedef uint64_t line __attribute__((vector_size(LINE_BYTES), may_alias));

struct hash memory_hash;
static bool tracking;
static int readable = PROT_READ;
static struct hot_page *hot;
static size_t hot_count;
static uint32_t scans, steady_restores;
static uint64_t twins_version = 1;
static struct word *undo_log, *listed;
static size_t logged, listed_count;

void memory_init(void)
{
    regions_find();
    hot = host_alloc(MAX_HOT * sizeof *hot);
    undo_log = host_alloc(MAX_LOGGED * sizeof *undo_log);
    listed = host_alloc(MAX_LOGGED * sizeof *listed);
}

static bool protect(struct range range, int protection)
{
    return sys(SYS_mprotect, range.start, range.end - range.start, protection) == 0;
}

/* How far to open memory from a fault: further each time, while the writes run on in order. */
static uintptr_t reach_of_fault(uintptr_t start, size_t unit)
{
    enum { STREAMS = 4 };
    static struct range streams[STREAMS];
    static unsigned oldest;
    struct range *stream = streams;
    while (stream < streams + STREAMS && stream->end != start)
        stream++;
    size_t size = unit;
    if (stream < streams + STREAMS)
        size = LESSER(2 * (stream->end - stream->start), (size_t)MAX_AHEAD * PAGE_BYTES);
    else
        stream = &streams[oldest++ % STREAMS];
    uintptr_t end = LESSER(start + size, region_at(start).end);
    *stream = (struct range){start, end};
    return end;
}

static void heat(struct range range)
{
    bool was_hot[MAX_AHEAD] = {0};
    for (size_t i = 0; range.end - range.start > PAGE_BYTES && i < hot_count; i++)
        if (hot[i].address >= range.start && hot[i].address < range.end)
            was_hot[(hot[i].address - range.start) / PAGE_BYTES] = true;
    for (uintptr_t page = range.start; page < range.end; page += PAGE_BYTES) {
        if (was_hot[(page - range.start) / PAGE_BYTES])
            continue;
        memcpy((void *)(page ^ TWIN_BIT), (void *)page, PAGE_BYTES);
        hot[hot_count++] = (struct hot_page){page, scans, (uint16_t)stack_at(page)};
    }
}

bool memory_fault(uintptr_t address)
{
    struct range region = region_at(address), range;
    if (!region.end)
        return false;
    /* Every separate run of pages is a mapping, of which the kernel allows only so many. */
    size_t unit = hot_count > CROWD ? MAX_AHEAD * PAGE_BYTES : tracking ? PAGE_BYTES : CHUNK_BYTES;
    range.start = GREATER(address & ~(unit - 1), region.start);
    range.end = reach_of_fault(range.start, unit);
    regions_note_use(range.start, range.end);
    if (!protect(range, readable | PROT_WRITE))
        host_abort("the program writes to more places at once than vm.max_map_count allows");
    if (tracking)
        heat(range);
    return true;
}

void memory_allow_code(void)
{
    if (readable & PROT_EXEC)
        return;
    readable |= PROT_EXEC;
    protect((struct range){HEAP_ZONE, HEAP_ZONE + HEAP_BYTES}, readable);
    for (size_t i = 0; i < hot_count; i++)
        protect((struct range){hot[i].address, hot[i].address + PAGE_BYTES}, readable | PROT_WRITE);
}

/* The hash is a sum over all words, so that a change to one costs the same whatever else exists. */
static inline void rehash(struct hash *hash, uintptr_t address, uint64_t old, uint64_t new)
{
    uint64_t low = address * 0x9e3779b97f4a7c15U, high = address * 0xd1b54a32d192ed03U;
    hash->low += mix64(new + low) - mix64(old + low);
    hash->high += mix64(new ^ high) - mix64(old ^ high);
}

#define INLINE static inline __attribute__((always_inline))

INLINE bool differs(uintptr_t address, size_t size)
{
    const line *now = (const line *)address, *twin = (const line *)(address ^ TWIN_BIT);
    line any = now[0] ^ twin[0];
#pragma GCC unroll 8
    for (size_t i = 1; i < size / LINE_BYTES; i++)
        any |= now[i] ^ twin[i];
    return (any[0] | any[1] | any[2] | any[3]) != 0;
}

INLINE void scan_line(uintptr_t address, enum scan scan, struct hash *hash)
{
    uint64_t *now = (uint64_t *)address, *twin = (uint64_t *)(address ^ TWIN_BIT);
    for (size_t i = 0; i < LINE_BYTES / sizeof *now; i++) {
        if (now[i] == twin[i])
            continue;
        struct word old = {(uintptr_t)&now[i], twin[i]};
        if (scan == SCAN_LIST) {
            listed[listed_count++] = old;
        } else {
            undo_log[logged++] = old;
            rehash(hash, old.address, old.value, now[i]);
            twin[i] = now[i];
        }
    }
}

INLINE uintptr_t first_to_scan(const struct hot_page *page)
{
    if (page->stack == NO_STACK)
        return page->address;
    uintptr_t floor = stack_unchanged_below(page->stack) & ~(uintptr_t)(BLOCK_BYTES - 1);
    return GREATER(page->address, floor);
}

INLINE void scan_page(struct hot_page *page, enum scan scan, struct hash *hash)
{
    uintptr_t block = first_to_scan(page), end = page->address + PAGE_BYTES;
    for (; block < end; block += BLOCK_BYTES) {
        if (LIKELY(!differs(block, BLOCK_BYTES)))
            continue;
        page->changed_at = scans;
        for (uintptr_t at = block; at < block + BLOCK_BYTES; at += LINE_BYTES) {
            if (scan == SCAN_DISCARD)
                *(line *)at = *(const line *)(at ^ TWIN_BIT);
            else if (differs(at, LINE_BYTES))
                scan_line(at, scan, hash);
        }
    }
}

__attribute__((target_clones("avx2", "default"))) static void scan_pages(enum scan scan)
{
    struct hash hash = memory_hash;
    for (struct hot_page *page = hot, *end = hot + hot_count; page < end; page++) {
        if (scan == SCAN_COMMIT)
            scan_page(page, SCAN_COMMIT, &hash);
        else if (scan == SCAN_DISCARD)
            scan_page(page, SCAN_DISCARD, &hash);
        else if (!is_shared_address(page->address))
            scan_page(page, SCAN_LIST, &hash);
    }
    memory_hash = hash;
}

#define WIDE __attribute__((target("avx512f")))
#define ANY_BIT(x) (_mm512_test_epi64_mask(x, x) != 0)

/* These return whether the page had changed. This one needs no twin, which halves what the cache
 * must hold. */
WIDE static bool wipe_wide(__m512i *now)
{
    __m512i changes = _mm512_setzero_si512();
#pragma GCC unroll 8
    for (size_t i = 0; i < PAGE_BYTES / sizeof *now; i++) {
        changes |= now[i];
        now[i] = _mm512_setzero_si512();
    }
    return ANY_BIT(changes);
}

/* Finding the blocks first leaves few branches to mispredict. */
WIDE static bool revert_wide(uintptr_t start, uintptr_t end)
{
    __m512i *now = (__m512i *)start;
    const __m512i *twin = (const __m512i *)(start ^ TWIN_BIT);
    enum { PARTS = BLOCK_BYTES / sizeof *now };
    unsigned changed = 0;
    for (size_t block = 0, i = 0; start + block * BLOCK_BYTES < end; block++, i += PARTS) {
        __m512i changes = (now[i] ^ twin[i]) | (now[i + 1] ^ twin[i + 1]) |
                          (now[i + 2] ^ twin[i + 2]) | (now[i + 3] ^ twin[i + 3]);
        changed |= (unsigned)ANY_BIT(changes) << block;
    }
    for (unsigned left = changed; left; left &= left - 1) {
        size_t i = (size_t)__builtin_ctz(left) * PARTS;
        __builtin_memcpy(now + i, twin + i, BLOCK_BYTES);
    }
    return changed;
}

WIDE static void discard_wide(void)
{
    /* Looking at a twin pays only where one state is restored again and again. */
    enum { STEADY = 8 };
    steady_restores += steady_restores < STEADY;
    for (struct hot_page *page = hot, *end = hot + hot_count; page < end; page++) {
        if (steady_restores == STEADY && page->examined_in != twins_version) {
            page->examined_in = twins_version;
            page->blank = memory_is_zero((void *)(page->address ^ TWIN_BIT), PAGE_BYTES);
        }
        if (page->blank && page->examined_in == twins_version
                ? wipe_wide((__m512i *)page->address)
                : revert_wide(first_to_scan(page), page->address + PAGE_BYTES))
            page->changed_at = scans;
    }
}

static void note_changed_twins(void)
{
    twins_version++;
    steady_restores = 0;
}

/* Call only while every page equals its twin. */
static void cool_idle_pages(void)
{
    enum { PERIOD = 32, MANY = 256 };
    bool crowded = hot_count > MANY;
    if (++scans % PERIOD && !crowded)
        return;
    /* Neighbours are protected, and later opened, together, which makes many pages cheaper. */
    uint32_t patience = crowded ? PATIENCE / 16 : PATIENCE;
    size_t kept = 0;
    for (size_t i = 0, end; i < hot_count; i = end) {
        struct range run = {hot[i].address, hot[i].address};
        for (end = i; end < hot_count && hot[end].address == run.end &&
                      scans - hot[end].changed_at > patience;
             end++)
            run.end += PAGE_BYTES;
        if (end > i && protect(run, readable))
            continue;
        for (end = GREATER(end, i + 1); i < end; i++)
            hot[kept++] = hot[i];
    }
    hot_count = kept;
}

void memory_commit(void)
{
    if (!tracking)
        regions_protect(readable);
    tracking = true;
    scan_pages(SCAN_COMMIT);
    note_changed_twins();
    stacks_settle();
    cool_idle_pages();
}

struct memory_mark memory_mark(void)
{
    return (struct memory_mark){logged, memory_hash};
}

void memory_restore(struct memory_mark mark)
{
    if (__builtin_cpu_supports("avx512f"))
        discard_wide();
    else
        scan_pages(SCAN_DISCARD);
    stacks_settle();
    memory_rewind(mark);
    cool_idle_pages();
}

void memory_rewind(struct memory_mark mark)
{
    for (size_t i = logged; i-- > mark.logged;) {
        struct word old = undo_log[i];
        /* In this order: the first write may heat the page, which overwrites the twin. */
        *(volatile uint64_t *)old.address = old.value;
        *(volatile uint64_t *)(old.address ^ TWIN_BIT) = old.value;
    }
    atomic_signal_fence(memory_order_seq_cst);
    if (logged != mark.logged)
        note_changed_twins();
    logged = mark.logged;
    memory_hash = mark.hash;
}

const struct word *memory_changes_since(struct memory_mark mark, size_t *count)
{
    *count = logged - mark.logged;
    return undo_log + mark.logged;
}

void memory_forget(void)
{
    logged = 0;
}

size_t memory_overhead(void)
{
    return logged * sizeof *undo_log + hot_count * PAGE_BYTES;
}

size_t memory_hot_pages(void)
{
    return hot_count;
}

bool memory_is_zero(const void *start, size_t size)
{
    static const char zeroes[PAGE_BYTES];
    return memcmp(start, zeroes, size) == 0;
}

void memory_zero(void *start, size_t size)
{
    for (char *at = start, *end = at + size; at < end; at += size) {
        size = LESSER((size_t)(end - at), PAGE_BYTES - (uintptr_t)at % PAGE_BYTES);
        if (!memory_is_zero(at, size))
            memset(at, 0, size);
    }
}

void memory_clear_stack(unsigned stack, uintptr_t sp)
{
    for (size_t i = 0; i < hot_count; i++)
        if (hot[i].stack == stack && hot[i].address < sp)
            memset((void *)hot[i].address, 0, LESSER(sp - hot[i].address, PAGE_BYTES));
}

struct word *memory_private_changes(size_t *count)
{
    SORT_BY(hot, hot_count, address)
    listed_count = 0;
    scan_pages(SCAN_LIST);
    *count = listed_count;
    return listed;
}
