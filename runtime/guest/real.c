#include "guest/real.h"

#include <dlfcn.h>

extern HIDDEN const struct real_function __start_real_functions[], __stop_real_functions[];

/* Any of the C++ library's names would do. */
extern const char _ZNSo6sentryC2ERSo __attribute__((weak));

void real_resolve(void)
{
    for (const struct real_function *f = __start_real_functions; f < __stop_real_functions; f++)
        if (&_ZNSo6sentryC2ERSo || f->name[1] != 'Z')
            *f->pointer =
                f->version ? dlvsym(RTLD_NEXT, f->name, f->version) : dlsym(RTLD_NEXT, f->name);
}
