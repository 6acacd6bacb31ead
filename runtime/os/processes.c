/* fork, exit, wait and kill, and what a process may ask about itself. */
#include "guest/private.h"
#include "kernel/trace.h"
#include "os/syscalls.h"
#include "search/sharing.h"
#include "state/overlay.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <sys/wait.h>

static long fork_process(const struct request *request, unsigned variant)
{
    (void)request, (void)variant;
    machine_touch(KEY_SYSTEM);
    EACH_THREAD (t)
        if (t != current && t->state != THREAD_FREE && t->process == current->process)
            machine_touch(KEY_LIFE + 4U * current->process);
    struct thread *child = thread_reserve();
    uint8_t slot = child->id;
    *child = (struct thread){current->sp,
                             current->tls,
                             THREAD_LIVE,
                             slot,
                             slot,
                             current->home,
                             .blocked_signals = current->blocked_signals};
    for (unsigned i = 0; i < current->held_count; i++)
        if (!is_shared_address(current->held[i] & ~HELD_SHARED))
            child->held[child->held_count++] = current->held[i];
    model->processes[slot] = model->processes[current->process];
    model->processes[slot].parent = current->process;
    model->children++;
    overlay_fork(current->process, slot);
    descriptors_inherit(current->process, slot);
    trace_verb("forks process %u", slot);
    return FIRST_PID + slot;
}

const struct operation op_fork = {"forks",        "is about to fork", ROLE_SYNC,
                                  .writes = true, .observes = true,   .perform = fork_process};

static uintptr_t handler_in(unsigned process, int number)
{
    return overlay_read(process, (uintptr_t)&private_data->actions[number].handler);
}

static void reap(unsigned process, bool waited_for)
{
    machine_touch(KEY_THREADS);
    model->processes[process] = (struct process){0};
    thread_release(&model->threads[process]);
    model->others = (model->others - 1) | (waited_for ? 0 : UNJOINED);
}

static void end_process(unsigned process, int wait_status)
{
    enum { NO_PARENT = UINT8_MAX };
    machine_touch_lightly(KEY_EXITS);
    EACH_THREAD (t) {
        if (t->state != THREAD_FREE && t->process == process) {
            footprint.rivals |= thread_bit(t->id);
            thread_finish(t, false);
        }
    }
    descriptors_close_all(process);
    struct process *ended = &model->processes[process];
    *ended = (struct process){PROCESS_ZOMBIE, ended->parent, (uint16_t)wait_status};
    for (unsigned child = 1; child < model->thread_limit; child++) {
        if (model->processes[child].state == PROCESS_FREE ||
            model->processes[child].parent != process)
            continue;
        model->processes[child].parent = NO_PARENT;
        if (model->processes[child].state == PROCESS_ZOMBIE)
            reap(child, false);
    }
    if (process == 0)
        return;
    model->children--;
    overlay_drop(process);
    if (ended->parent == NO_PARENT)
        reap(process, false);
    else if (model->processes[ended->parent].on_child == (uintptr_t)SIG_IGN)
        reap(process, false);
    else if (model->processes[ended->parent].on_child != (uintptr_t)SIG_DFL)
        machine_unmodelled("has a handler for SIGCHLD, and signals are not modelled");
}

/* a: the status, as wait reports it. */
static long exit_process(const struct request *request, unsigned variant)
{
    (void)variant;
    int status = (int)request->a;
    trace_detail("with status %d", WEXITSTATUS(status));
    if (current->process == 0 && WEXITSTATUS(status) && control->settings.exit_is_failure)
        machine_fail(FAILURE_EXIT, "exits with status %d", WEXITSTATUS(status));
    if (current->process == 0 && !model->children)
        machine_stop(FINISHED);
    end_process(current->process, status);
    machine_stop(model->children || model->processes[0].state == PROCESS_LIVE ? RUNNING : FINISHED);
}

const struct operation op_exit = {"exits", "is about to exit", ROLE_FINAL, .writes = true,
                                  .perform = exit_process};

/* a: another process; b: the signal. */
static long kill_process(const struct request *request, unsigned variant)
{
    (void)variant;
    unsigned process = (unsigned)request->a;
    int number = (int)request->b;
    machine_touch(KEY_SYSTEM);
    trace_detail("%d to process %u", number, process);
    if (model->processes[process].state != PROCESS_LIVE || !number)
        return model->processes[process].state == PROCESS_FREE ? -ESRCH : 0;
    uintptr_t handler = process ? handler_in(process, number) : (uintptr_t)SIG_ERR;
    bool blocked = model->threads[process].blocked_signals >> (number - 1) & 1;
    if (number != SIGKILL && handler == (uintptr_t)SIG_IGN)
        return 0;
    if (!process || (number != SIGKILL && (handler || blocked || !signal_is_fatal(number))))
        machine_unmodelled("sends a signal that does more than end a child process");
    end_process(process, number);
    return 0;
}

const struct operation op_kill = {"sends signal", "is about to send a signal", ROLE_FINAL,
                                  .writes = true, .perform = kill_process};

/* Returns the child that a wait would report, 0 if there is none yet, or -ECHILD. */
static int find_child(const struct thread *thread, int wanted)
{
    int found = -ECHILD;
    for (int child = 1; child < (int)model->thread_limit; child++) {
        const struct process *process = &model->processes[child];
        if (process->state == PROCESS_FREE || process->parent != thread->process ||
            (wanted > 0 && wanted != FIRST_PID + child))
            continue;
        found = found > 0 ? found : process->state == PROCESS_ZOMBIE ? child : 0;
    }
    return found;
}

/* a: a process id, or -1 for any; b: options. Returns the status too, in the upper half. The
 * object is that child's KEY_LIFE, or KEY_EXITS. */
static struct offer offer_reap(const struct thread *thread, const struct request *request)
{
    return offer_wait(request->b & WNOHANG || find_child(thread, (int)request->a), FOREVER);
}

static long reap_child(const struct request *request, unsigned variant)
{
    (void)variant;
    if (request->object == KEY_EXITS)
        machine_touch(KEY_EXITS);
    machine_touch(KEY_THREADS);
    int child = find_child(current, (int)request->a);
    if (child <= 0)
        return child;
    long status = model->processes[child].wait_status;
    reap((unsigned)child, true);
    trace_verb("has waited for process %d", child);
    return status << 32 | (FIRST_PID + child);
}

static int awaited_child(const struct thread *thread, const struct request *request)
{
    (void)thread;
    long child = request->a - FIRST_PID;
    return request->object != KEY_EXITS && model->threads[child].state == THREAD_LIVE ? (int)child
                                                                                      : NO_THREAD;
}

const struct operation op_reap = {"looks for an ended child",
                                  "waits for a child process",
                                  ROLE_SYNC,
                                  .cancellable = true,
                                  .offer = offer_reap,
                                  reap_child,
                                  awaited_child};

bool signal_is_fatal(int number)
{
    return number != SIGCHLD && number != SIGWINCH && number != SIGURG &&
           (number < SIGCONT || number > SIGTTOU);
}

static long action_call(const long *args)
{
    int number = (int)args[0];
    if (number <= 0 || number >= MAX_SIGNALS)
        return -EINVAL;
    struct signal_action old = private_data->actions[number];
    if (args[1])
        private_data->actions[number] = *(const struct signal_action *)args[1];
    if (args[1] && number == SIGCHLD)
        model->processes[current->process].on_child = private_data->actions[number].handler;
    if (args[2])
        *(struct signal_action *)args[2] = old;
    return 0;
}

static long mask_call(const long *args)
{
    uint64_t old = current->blocked_signals, given = args[1] ? *(const uint64_t *)args[1] : 0;
    if (args[1])
        current->blocked_signals = (int)args[0] == SIG_BLOCK     ? old | given
                                   : (int)args[0] == SIG_UNBLOCK ? old & ~given
                                                                 : given;
    if (args[2])
        *(uint64_t *)args[2] = old;
    return 0;
}

/* A run in which the alarm never rings is a real one, so it goes on. */
static long alarm_call(const long *args)
{
    if ((unsigned)args[0])
        trace_gap("sets an alarm, and signals are not modelled");
    return 0;
}

#define ANSWER(name, value)                   \
    static long name##_call(const long *args) \
    {                                         \
        (void)args;                           \
        return value;                         \
    }
ANSWER(pid, FIRST_PID + current->process)
ANSWER(tid, FIRST_PID + current->id)
ANSWER(parent, current->process ? FIRST_PID + model->processes[current->process].parent : 1)
ANSWER(user, sys(SYS_getuid))
ANSWER(group, sys(SYS_getgid))
ANSWER(uname, syscall_pass(SYS_uname, args, 0, sizeof(struct utsname)))
ANSWER(affinity, syscall_pass(SYS_sched_getaffinity, (long[6]){0, LESSER(args[1], 128), args[2]}, 2,
                              (size_t)LESSER(args[1], 128)))
ANSWER(usage, (*(struct rusage *)args[1] = (struct rusage){0}, 0))
ANSWER(system, (*(struct sysinfo *)args[0] = (struct sysinfo){.totalram = 1UL << 33,
                                                              .freeram = 1UL << 32,
                                                              .mem_unit = 1},
                0))
ANSWER(parameters, (*(int *)args[1] = 0, 0))
ANSWER(resolution, args[1] ? (*(struct timespec *)args[1] = (struct timespec){0, 1}, 0) : 0)

static long limit_call(const long *args)
{
    if (args[2] && (int)args[1] != RLIMIT_CORE)
        trace_doubt("sets a resource limit, which is not enforced");
    return args[3] ? syscall_pass(SYS_prlimit64, (long[6]){0, args[1], 0, args[3]}, 3,
                                  sizeof(struct rlimit))
                   : 0;
}

static long random_call(const long *args)
{
    bool names_temporary_file = args[1] == sizeof(uint64_t) && (int)args[2] == GRND_NONBLOCK;
    if (!names_temporary_file)
        trace_doubt(DRAWS_RANDOM_BYTES);
    random_fill((uint8_t *)args[0], (size_t)args[1]);
    return args[1];
}

static long prctl_call(const long *args)
{
    if ((int)args[0] == PR_GET_NAME)
        *(char *)args[1] = '\0';
    else if ((int)args[0] != PR_SET_NAME)
        machine_unmodelled("calls prctl, which is not modelled");
    return 0;
}

#define LOCAL(name, function)               \
    {                                       \
        SYS_##name, function, .local = true \
    }
SYSCALLS({SYS_getrandom, random_call, .out = BUFFER(0, 1)}, {SYS_rt_sigaction, action_call},
         LOCAL(rt_sigprocmask, mask_call), LOCAL(sigaltstack, syscall_succeed),
         LOCAL(alarm, alarm_call), LOCAL(getpid, pid_call), LOCAL(gettid, tid_call),
         LOCAL(getppid, parent_call), LOCAL(getuid, user_call), LOCAL(geteuid, user_call),
         LOCAL(getgid, group_call), LOCAL(getegid, group_call), LOCAL(uname, uname_call),
         LOCAL(sched_getaffinity, affinity_call), LOCAL(sched_setaffinity, syscall_succeed),
         LOCAL(sched_getscheduler, syscall_succeed), LOCAL(sched_getparam, parameters_call),
         LOCAL(sched_get_priority_max, syscall_succeed),
         LOCAL(sched_get_priority_min, syscall_succeed), LOCAL(prlimit64, limit_call),
         LOCAL(getrusage, usage_call), LOCAL(sysinfo, system_call), LOCAL(prctl, prctl_call),
         LOCAL(clock_getres, resolution_call), LOCAL(set_robust_list, syscall_succeed),
         LOCAL(membarrier, syscall_succeed));
