/* The ways in which a program ends a run itself, and the calls of <canreach/explore.h>. */
#include "guest/real.h"
#include "os/input.h"

#include <assert.h>
#include <dlfcn.h>
#include <sched.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

void guest_unmodelled(const char *before, const char *name)
{
    request(OP_stop, STOP_UNMODELLED, 0, before, name);
    __builtin_unreachable();
}

#define FAILS(name, parameters, arguments, ...)       \
    REAL(name);                                       \
    EXPORT void name parameters                       \
    {                                                 \
        if (in_guest)                                 \
            request(OP_stop, STOP_FAIL, __VA_ARGS__); \
        real_##name arguments;                        \
        __builtin_unreachable();                      \
    }

_Noreturn void __stack_chk_fail(void);

FAILS(__assert_fail, (const char *test, const char *file, unsigned line, const char *function),
      (test, file, line, function), FAILURE_ASSERTION, "fails assert(", test, ")")
FAILS(abort, (void), (), FAILURE_ASSERTION, "calls abort")
FAILS(__stack_chk_fail, (void), (), FAILURE_MEMORY, "has overwritten its stack")

/* What the compiler calls for an index outside an array whose size it knows. On its own the program
 * goes on, by way of UndefinedBehaviorSanitizer if it has that. */
#define OUT_OF_BOUNDS(name)                                                                \
    EXPORT void name(void *array, long index)                                              \
    {                                                                                      \
        if (in_guest)                                                                      \
            request(OP_stop, STOP_FAIL, FAILURE_MEMORY, "uses an index outside an array"); \
        __typeof__(name) *real = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);              \
        if (real)                                                                          \
            real(array, index);                                                            \
    }
OUT_OF_BOUNDS(__ubsan_handle_out_of_bounds)
OUT_OF_BOUNDS(__ubsan_handle_out_of_bounds_abort)

/* Which core it is on is not for the program to know. */
REPLACE(int, sched_getcpu, (void), (), 0)

EXPORT unsigned canreach_rt_choose(unsigned count)
{
    if (in_guest && count > 1 << 24)
        guest_unmodelled("chooses among more than 16,777,216 values in ", "canreach_choose");
    return in_guest && count ? (unsigned)request(OP_choose, 0, count) : 0;
}

EXPORT void canreach_rt_assume(int condition)
{
    if (in_guest && !condition)
        request(OP_stop, STOP_ASSUMPTION);
}

EXPORT const uint8_t *canreach_rt_input(size_t *size)
{
    if (!in_guest)
        return NULL;
    request(OP_input, 0);
    return input_get(size);
}

EXPORT void canreach_rt_undefined(const char *message)
{
    if (in_guest)
        request(OP_stop, STOP_FAIL, FAILURE_CRASH, "has undefined behaviour: ", message);
}

EXPORT void canreach_rt_finish(void)
{
    if (in_guest)
        request(OP_stop, STOP_FINISH);
}
