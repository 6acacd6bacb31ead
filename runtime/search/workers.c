#include "kernel/trap.h"
#include "search/search.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

unsigned worker_number;

unsigned workers_start(unsigned count)
{
    for (unsigned i = 1; i < count && !worker_number; i++) {
        long child = sys(SYS_fork);
        if (child < 0)
            host_abort("cannot start a worker process");
        if (child == 0) {
            worker_number = i;
            trap_arm();
        }
    }
    return worker_number;
}

void workers_check(void)
{
    int status = 0;
    if (sys(SYS_wait4, -1, &status, WNOHANG) <= 0 || !status)
        return;
    if (status != SIGKILL)
        host_abort("a worker process ended with status %d", status);
    control->stop = control->out_of_memory = true; /* as the kernel does for want of memory */
}

void workers_finish(void)
{
    while (worker_number)
        sys(SYS_exit_group, 0);
    while (sys(SYS_wait4, -1) != -ECHILD)
        continue;
}
