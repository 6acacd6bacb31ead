/* Memory accesses. The thread makes the access itself, once its request returns. */
#include "kernel/heap.h"
#include "kernel/operation.h"
#include "kernel/trace.h"
#include "search/orders.h"

#define ACCESS(...)                                \
    {                                              \
        __VA_ARGS__, .memory = true, .sized = true \
    }

/* a: the size. */
const struct operation op_read = ACCESS("reads", "reads", ROLE_PLAIN);
const struct operation op_write = ACCESS("writes", "writes", ROLE_PLAIN, .writes = true);

/* Only its maker raises a reference count from zero, and only one in an object on the heap is
 * looked at. Any other such word is a lock or a signal. */
static enum atomic_use use_of(const struct request *request)
{
    bool from_zero = request->c == USE_INCREMENT && !machine_alone() &&
                     (request->object - HEAP_ZONE) / ARENA_BYTES != current->home &&
                     memory_is_zero((void *)request->object, (size_t)request->a);
    bool watched = request->c == USE_LOAD && !is_heap_address(request->object);
    return from_zero || watched ? USE_STORE : (enum atomic_use)request->c;
}

/* a: the size; b: the memory order; c: enum atomic_use. Returns whether to fail spuriously. */
static long atomic(const struct request *request, unsigned variant)
{
    orders_note(request->object, (int)request->b, use_of(request));
    if (request->c != USE_LOAD && request->c != USE_STORE && tracing)
        trace_verb(request->c == USE_COMPARE || request->c == USE_REVIVE ? "compares and exchanges"
                                                                         : "atomically updates");
    if (variant)
        trace_detail("and fails spuriously");
    return variant;
}

static struct offer offer_weak(const struct thread *thread, const struct request *request)
{
    (void)thread, (void)request;
    return (struct offer){2, 1};
}

const struct operation op_atomic_read =
    ACCESS("loads", "atomically reads", ROLE_SYNC, .perform = atomic);
const struct operation op_atomic_write =
    ACCESS("stores", "atomically writes", ROLE_SYNC, .writes = true, .perform = atomic);
const struct operation op_weak_exchange =
    ACCESS("stores", "atomically writes", ROLE_SYNC, .writes = true, .offer = offer_weak, atomic);

/* A call that uses state inside the C library, such as rand. */
const struct operation op_hidden_state = {NULL, "is about to call the C library", ROLE_SYNC,
                                          .writes = true};
