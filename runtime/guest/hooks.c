/* What code built with -fsanitize=thread calls before each memory access. */
#include "guest/real.h"
#include "kernel/heap.h"
#include "kernel/quick.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

static inline void access(enum op op, const volatile void *address, size_t size)
{
    if (!in_guest)
        return;
    if (LIKELY(quick_accesses && heap_quickly_allows((uintptr_t)address, size, op == OP_write)))
        quick_accesses--;
    else
        request(op, address, size);
}

void guest_reads(const volatile void *address, size_t size)
{
    if (size)
        access(OP_read, address, size);
}

void guest_writes(const volatile void *address, size_t size)
{
    if (size)
        access(OP_write, address, size);
}

#define HOOK(name, op, size)                 \
    EXPORT void __tsan_##name(void *address) \
    {                                        \
        access(op, address, size);           \
    }
#define ALIAS(name, target) \
    EXPORT void __tsan_##name(void *) __attribute__((alias("__tsan_" #target)));
#define HOOKS(size)                           \
    HOOK(read##size, OP_read, size)           \
    HOOK(write##size, OP_write, size)         \
    ALIAS(unaligned_read##size, read##size)   \
    ALIAS(unaligned_write##size, write##size) \
    ALIAS(volatile_read##size, read##size) ALIAS(volatile_write##size, write##size)

HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)
ALIAS(vptr_read, read8)

EXPORT void __tsan_read_range(void *address, size_t size)
{
    guest_reads(address, size);
}

EXPORT void __tsan_write_range(void *address, size_t size)
{
    guest_writes(address, size);
}

/* A destructor stores the pointer that is there already, which nobody can notice. */
EXPORT void __tsan_vptr_update(void **slot, void *value)
{
    access(*slot == value ? OP_read : OP_write, slot, sizeof value);
}

/* Entries and exits, and the annotations of sanitizer/tsan_interface.h, say nothing that the
 * runtime does not see for itself. */
EXPORT void __tsan_init(void)
{
}

#define IGNORED(name) EXPORT void name(void) __attribute__((alias("__tsan_init")));
IGNORED(__tsan_func_entry)
IGNORED(__tsan_func_exit)
IGNORED(__tsan_ignore_thread_begin)
IGNORED(__tsan_ignore_thread_end)
IGNORED(__tsan_acquire)
IGNORED(__tsan_release)
IGNORED(__tsan_mutex_create)
IGNORED(__tsan_mutex_destroy)
IGNORED(__tsan_mutex_pre_lock)
IGNORED(__tsan_mutex_post_lock)
IGNORED(__tsan_mutex_pre_unlock)
IGNORED(__tsan_mutex_post_unlock)
IGNORED(__tsan_mutex_pre_signal)
IGNORED(__tsan_mutex_post_signal)
IGNORED(__tsan_atomic_signal_fence)
IGNORED(AnnotateHappensBefore)
IGNORED(AnnotateHappensAfter)
