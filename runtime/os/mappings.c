/* Mapped memory. A private mapping is a heap block, and is checked like one. A shared mapping of a
 * file is the file's own bytes. Only the former has protections. */
#include "kernel/heap.h"
#include "kernel/trace.h"
#include "os/input.h"
#include "os/syscalls.h"

#include <string.h>
#include <sys/mman.h>

static void allow(long protection)
{
    if (protection & PROT_EXEC) {
        model->maps_code = true;
        memory_allow_code();
    }
}

static long map_shared(const struct open *open, size_t size, size_t offset)
{
    if (open && open->kind == OPEN_FILE) {
        if (offset + size > FILE_BYTES)
            machine_unmodelled("maps more than 1 GB of a file");
        /* Mappings are not counted, so the node is kept for good. */
        os->nodes[open->in].references += !os->nodes[open->in].mapped;
        os->nodes[open->in].mapped = os->nodes[open->in].modified = true;
        return (long)(node_bytes(open->in) + offset);
    }
    if (size > SHARED_BYTES - model->shared_used)
        return -ENOMEM;
    model->shared_used += size;
    return (long)(SHARED_ZONE + model->shared_used - size);
}

static long map_call(const long *args)
{
    uintptr_t address = (uintptr_t)args[0];
    size_t size = ROUND_UP((size_t)args[1], PAGE_BYTES), offset = (size_t)args[5], held = 0;
    const struct open *open = args[3] & MAP_ANONYMOUS ? NULL : open_of(current, args[4]);
    if (!size || (!open && !(args[3] & MAP_ANONYMOUS)))
        return size ? -EBADF : -EINVAL;
    bool shared = args[3] & MAP_SHARED && !(open && open->kind == OPEN_INPUT);
    if (args[3] & MAP_FIXED && (shared || !heap_holds(address, size)))
        machine_unmodelled("maps memory at an address of its own choosing");
    if (shared)
        return map_shared(open, size, offset);
    allow(args[2]);
    if (args[3] & MAP_FIXED)
        memory_zero((void *)address, size);
    else if (!(address = heap_allocate(size, PAGE_BYTES)))
        return -ENOMEM;
    const uint8_t *bytes = NULL;
    if (open && open->kind == OPEN_INPUT) {
        bytes = input_get(&held);
    } else if (open && open->kind == OPEN_FILE) {
        bytes = node_bytes(open->in);
        held = os->nodes[open->in].size;
    }
    if (offset < held)
        memcpy((void *)address, bytes + offset, LESSER(size, held - offset));
    heap_protect(address, size, args[2]);
    return (long)address;
}

/* Part of a mapping is left where it is, but out of reach. */
static long unmap_call(const long *args)
{
    if (args[1] && heap_block_size((uintptr_t)args[0]) == ROUND_UP((size_t)args[1], PAGE_BYTES))
        heap_free((uintptr_t)args[0]);
    else if (heap_holds((uintptr_t)args[0], (size_t)args[1]))
        heap_protect((uintptr_t)args[0], (size_t)args[1], PROT_NONE);
    return 0;
}

static long remap_call(const long *args)
{
    if (!is_heap_address((uintptr_t)args[0]) || (int)args[3] != MREMAP_MAYMOVE)
        machine_unmodelled("calls mremap in a way that is not modelled");
    uintptr_t moved = heap_allocate(ROUND_UP((size_t)args[2], PAGE_BYTES), PAGE_BYTES);
    if (!moved)
        return -ENOMEM;
    memcpy((void *)moved, (void *)args[0], (size_t)LESSER(args[1], args[2]));
    unmap_call(args);
    return (long)moved;
}

static long protect_call(const long *args)
{
    allow(args[2]);
    if (is_heap_address((uintptr_t)args[0]))
        heap_protect((uintptr_t)args[0], (size_t)args[1], args[2]);
    else if (!(args[2] & PROT_WRITE))
        trace_doubt("protects memory that is not a private mapping, which is not enforced");
    /* The loader does this to a library before it runs any of it. */
    if (model->maps_code)
        host_list_modules();
    return 0;
}

static long advise_call(const long *args)
{
    if ((int)args[2] == MADV_DONTNEED && is_heap_address((uintptr_t)args[0]))
        memory_zero((void *)args[0], (size_t)args[1]);
    return 0;
}

/* A call that changes a range of memory conflicts with every use of it, but is no race.
 * a: the size; b: the call's number; c: its arguments. */
static long remap(const struct request *request, unsigned variant)
{
    (void)variant;
    trace_verb("calls %s on", syscall_name(request->b));
    trace_detail("(%ld bytes)", request->a);
    return syscall_find(request->b)->run((const long *)request->c);
}

const struct operation op_remap = {"remaps",       "is about to remap", ROLE_SYNC,
                                   .writes = true, .sized = true,       .perform = remap};

SYSCALLS({SYS_mmap, map_call}, {SYS_munmap, unmap_call}, {SYS_mremap, remap_call},
         {SYS_mprotect, protect_call}, {SYS_madvise, advise_call},
         {SYS_msync, syscall_succeed, .local = true}, {SYS_mlock, syscall_succeed, .local = true},
         {SYS_munlock, syscall_succeed, .local = true},
         {SYS_mlockall, syscall_succeed, .local = true});
