/* Functions that stand in for the C library's. When the program runs on its own, and when the
 * runtime itself calls them, they only pass the call on. */
#ifndef GUEST_REAL_H
#define GUEST_REAL_H

#include "kernel/model.h"

struct real_function {
    void **pointer;
    const char *name, *version;
};

/* Has `*pointer` set to the library's function. */
#define REAL_AT(name, pointer, version)                                                            \
    static const struct real_function real_entry_##name                                            \
        __attribute__((used, section("real_functions"), aligned(8))) = {(void **)(pointer), #name, \
                                                                        version}

/* Declares real_NAME, the C library's function. */
#define REAL_VERSION(name, version)       \
    static __typeof__(name) *real_##name; \
    REAL_AT(name, &real_##name, version)
#define REAL(name) REAL_VERSION(name, NULL)

/* Defines a stand-in: `type name parameters` returns `result` in the guest. */
#define REPLACE_VERSION(version, type, name, parameters, arguments, result) \
    REAL_VERSION(name, version);                                            \
    EXPORT type name parameters                                             \
    {                                                                       \
        return in_guest ? (result) : real_##name arguments;                 \
    }
#define REPLACE(...) REPLACE_VERSION(NULL, __VA_ARGS__)

/* Defines a stand-in that runs `before` in the guest, and then the real function. */
#define PRECEDE(type, name, parameters, arguments, before) \
    REAL(name);                                            \
    EXPORT type name parameters                            \
    {                                                      \
        if (in_guest) {                                    \
            before;                                        \
        }                                                  \
        return real_##name arguments;                      \
    }

void real_resolve(void);

/* Tell the runtime of an access that is about to be made. */
void guest_reads(const volatile void *address, size_t size);
void guest_writes(const volatile void *address, size_t size);
/* Tells it of a call that uses a FILE. */
void guest_uses_file(void *stream);
/* Unwinds the thread if `result` is -ECANCELED, and otherwise returns it. */
long guest_cancellable(long result);
/* A cancellation point. */
void guest_test_cancel(void);
_Noreturn void guest_unmodelled(const char *before, const char *name);

struct timespec;
/* Nanoseconds, saturating. */
long nanoseconds(const struct timespec *time);
/* A deadline, which is never FOREVER or NO_WAIT. */
long deadline_at(const struct timespec *time);
long deadline_after(long duration);

#endif
