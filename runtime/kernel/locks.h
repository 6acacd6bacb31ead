/* Mutexes, for the condition variables that are built on them. Results are 0 or -errno. */
#ifndef KERNEL_LOCKS_H
#define KERNEL_LOCKS_H

#include "kernel/operation.h"

/* Whether locking it would return at once, if only with an error. */
bool mutex_is_available(const struct thread *thread, uintptr_t mutex, bool spinlock);
long mutex_acquire(uintptr_t mutex, bool spinlock);
long mutex_release(uintptr_t mutex, bool spinlock);
/* Of the lock that is the request's object, or NO_THREAD. */
int lock_owner(const struct thread *thread, const struct request *request);
/* Like pthread_mutex_consistent. */
/* The kernel would not wake another process that waits on an object without this mark. */
void check_process_shared(uintptr_t object, uint32_t marked);
int mutex_make_consistent(void *mutex);

#endif
