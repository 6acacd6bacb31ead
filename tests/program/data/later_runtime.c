/* Linked ahead of the runtime's own objects, this makes another build of it, as a later release's
 * would be: every function and variable has another address, and a run has other events. */
#include "guest/real.h"

void __real_guest_writes(const volatile void *address, size_t size);
void __wrap_guest_writes(const volatile void *address, size_t size);

__attribute__((used)) static char room[3 * PAGE_BYTES + 40] = {1};

void __wrap_guest_writes(const volatile void *address, size_t size)
{
    for (int i = 0; i < 3; i++)
        guest_reads(address, size);
    __real_guest_writes(address, size);
}
