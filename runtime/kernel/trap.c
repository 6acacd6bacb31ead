#include "kernel/trap.h"

#include "kernel/operation.h"
#include "kernel/quick.h"
#include "kernel/trace.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <ucontext.h>

enum {
    SIGNAL_STACK_BYTES = 1 << 20,
    TICKS_PER_SECOND = 50,
    FAULTS_PER_CHECK = 16,
    STUB_BYTES = 32,
    MAX_SPINS = 64,
    SA_OWN_RESTORER = 0x04000000,
    /* How long a thread may run with no event while others wait, in ticks. */
    INSTRUMENTED_PATIENCE = 10 * TICKS_PER_SECOND,
    UNINSTRUMENTED_PATIENCE = TICKS_PER_SECOND / 5,
};

extern HIDDEN char __ehdr_start[], _end[];

bool interrupting_guest;
uintptr_t (*trap_breakpoint_handler)(uintptr_t);
static uint64_t ticks_left;

/* Within a jump's reach of the C library, being in a library itself. */
static _Alignas(PAGE_BYTES) uint8_t stubs[2 * PAGE_BYTES];
static size_t stubs_used;
static uintptr_t spins[MAX_SPINS];
static unsigned spin_count;

static bool write_code(uint8_t *at, const void *code, size_t size)
{
    uintptr_t start = (uintptr_t)at & ~(uintptr_t)(PAGE_BYTES - 1);
    size_t length = (uintptr_t)at + size - start;
    if (memory_contains(start) ||
        sys(SYS_mprotect, start, length, PROT_READ | PROT_WRITE | PROT_EXEC) < 0)
        return false;
    memcpy(at, code, size);
    sys(SYS_mprotect, start, length, PROT_READ | PROT_EXEC);
    return true;
}

/* Makes the instruction at `site` jump to the system call entry, sparing later calls the signal. */
static void patch(uint8_t *site, size_t kept_bytes, const uint8_t *resume)
{
    uint8_t stub[STUB_BYTES], *at = stub, *home = stubs + stubs_used;
    long distance = home - (site + 5);
    if (stubs_used == sizeof stubs || distance != (int32_t)distance)
        return;
    int32_t onward = (int32_t)((uint8_t *)context_syscall_entry - (home + kept_bytes + 15));
    at = mempcpy(at, site, kept_bytes);
    at = mempcpy(at, "\x48\xb9", 2); /* movabs $resume, %rcx */
    at = mempcpy(at, &resume, 8);
    *at++ = 0xe9; /* jmp */
    memcpy(at, &onward, 4);
    uint8_t jump[5] = {0xe9};
    memcpy(jump + 1, &distance, 4);
    if (write_code(home, stub, sizeof stub) && write_code(site, jump, sizeof jump))
        stubs_used += STUB_BYTES;
}

/* Errs towards yes, since it does not know where instructions start. */
static bool is_jumped_to(const uint8_t *target)
{
    const uint8_t *page = target - (uintptr_t)target % PAGE_BYTES;
    for (const uint8_t *at = GREATER(target - 256, page);
         at + 6 <= LESSER(target + 256, page + PAGE_BYTES); at++) {
        int32_t far;
        memcpy(&far, at + 1, sizeof far);
        if (((at[0] >> 4 == 7 || at[0] == 0xeb) && at + 2 + (int8_t)at[1] == target) ||
            ((at[0] >> 4 == 8 || at[0] == 0xe9) && at + 5 + far == target))
            return true;
    }
    return false;
}

/* The guest's stack must look the same whether or not the site is patched, so this handler only
 * sends it where the patch would. */
static void on_system_call(greg_t *registers)
{
    static const uint8_t check_for_error[] = {0x48, 0x3d, 0x00, 0xf0, 0xff, 0xff};
    uint8_t *after = (uint8_t *)registers[REG_RIP], *resume = after, load_number[5] = {0xb8};
    memcpy(load_number + 1, &registers[REG_RAX], 4);
    if (memcmp(after - 7, load_number, sizeof load_number) == 0) {
        patch(after - 7, sizeof load_number, resume);
    } else if (memcmp(after, check_for_error, sizeof check_for_error) == 0 &&
               !is_jumped_to(after)) {
        resume += sizeof check_for_error;
        patch(after - 2, 0, resume);
    }
    registers[REG_RCX] = (greg_t)resume;
    registers[REG_RIP] = (greg_t)context_syscall_entry;
}

__attribute__((force_align_arg_pointer)) static void guest_spin(void)
{
    for (;;)
        request(OP_spin, 0);
}

/* Makes it look as if the loop had called guest_spin. */
static void divert_to_spin(greg_t *registers)
{
    greg_t *sp = (greg_t *)registers[REG_RSP] - 1;
    *sp = registers[REG_RIP] + 1;
    registers[REG_RSP] = (greg_t)sp;
    registers[REG_RIP] = (greg_t)guest_spin;
}

/* An empty loop has no events, so it is replaced by a trap. */
static void replace_empty_loop(uint8_t *pc)
{
    if (pc[0] == 0x90)
        pc++;
    bool empty = pc[0] == 0xeb && (pc[1] == 0xfe || (pc[1] == 0xfd && pc[-1] == 0x90));
    if (empty && spin_count < MAX_SPINS && write_code(pc, "\x0f\x0b", 2))
        spins[spin_count++] = (uintptr_t)pc;
}

void trap_time_limit(double seconds)
{
    ticks_left = seconds > 0 ? (uint64_t)(seconds * TICKS_PER_SECOND) + 3 : 0;
}

bool trap_time_is_up(void)
{
    return ticks_left == 1;
}

/* The search counts its own tables, but the program's memory grows in the middle of a step. */
static void check_memory(void)
{
    struct rusage usage = {0};
    sys(SYS_getrusage, RUSAGE_SELF, &usage);
    if ((uint64_t)usage.ru_maxrss * 1024 > control->max_bytes)
        control->stop = control->out_of_memory = true;
}

static void on_tick(greg_t *registers)
{
    static uint64_t last_progress;
    static unsigned idle_ticks;
    check_memory();
    if (control->stop && control->mode != MODE_FUZZ && interrupting_guest)
        machine_stop(ABANDONED);
    if (ticks_left > 1)
        ticks_left--;
    if (trap_time_is_up() && interrupting_guest)
        machine_stop(OUT_OF_STEPS);
    uint64_t progress = machine_progress();
    idle_ticks = progress == last_progress && interrupting_guest ? idle_ticks + 1 : 0;
    last_progress = progress;
    if (!idle_ticks)
        return;
    double limit = control->settings.step_seconds;
    if (limit <= 0)
        replace_empty_loop((uint8_t *)registers[REG_RIP]);
    unsigned patience = control->instrumented ? INSTRUMENTED_PATIENCE : UNINSTRUMENTED_PATIENCE;
    if (limit > 0 && idle_ticks >= limit * TICKS_PER_SECOND) {
        idle_ticks = 0;
        machine_fail(FAILURE_HANG, "runs for too long");
    } else if (limit <= 0 && idle_ticks >= patience && !machine_alone()) {
        idle_ticks = 0;
        machine_unmodelled("runs on and on with no memory access or call that can be seen");
    }
}

static bool overflows_stack(uintptr_t address)
{
    uintptr_t slot = (address - STACK_ZONE) / STACK_SLOT_BYTES;
    if (slot >= MAX_THREADS)
        return address < main_stack.start && main_stack.start - address < 1 << 20;
    uintptr_t size = (uintptr_t)model->threads[slot].stack_kilobytes * 1024;
    return interrupting_guest && slot == current->id && address < stack_top((unsigned)slot) - size;
}

static void on_fault(int number, const siginfo_t *info, greg_t *registers)
{
    enum { WRITING = 2 };
    uintptr_t address = (uintptr_t)info->si_addr;
    bool writing = number == SIGSEGV && info->si_code != SI_KERNEL && registers[REG_ERR] & WRITING;
    bool overflow = number == SIGSEGV && overflows_stack(address);
    if (writing && !overflow && memory_fault(address)) {
        /* New pages cost mostly the kernel's time, during which there are no ticks. */
        static unsigned faults;
        if (++faults % FAULTS_PER_CHECK == 0)
            check_memory();
        if (control->out_of_memory && machine_stepping)
            machine_stop(ABANDONED);
        return;
    }
    for (unsigned i = 0; number == SIGILL && i < spin_count; i++) {
        if (spins[i] == address) {
            divert_to_spin(registers);
            return;
        }
    }
    trace_recover();
    if (!machine_stepping)
        host_abort("the runtime got signal %d at %#llx", number,
                   registers[REG_RIP] - (greg_t)__ehdr_start);
    /* gdb is told to pass these signals by, so it is stopped at the very instruction instead. */
    if (control->debugged && interrupting_guest &&
        write_code((uint8_t *)registers[REG_RIP], "\xcc", 1))
        return;
    if (overflow)
        machine_fail(FAILURE_CRASH, "overflows its stack");
    if (number == SIGSEGV && info->si_code != SI_KERNEL)
        machine_fail(FAILURE_CRASH, "%s %s %#lx (SIGSEGV)", writing ? "writes to" : "reads",
                     address < PAGE_BYTES ? "a null pointer, at" : "the invalid address", address);
    machine_fail(FAILURE_CRASH, "%s (SIG%s)",
                 number == SIGFPE   ? "divides by zero, or overflows in a division"
                 : number == SIGILL ? "executes an illegal instruction"
                                    : "crashes",
                 sigabbrev_np(number));
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    bool was_in_guest = in_guest, was_interrupting = interrupting_guest;
    in_guest = false;
    interrupting_guest = was_in_guest;
    if (number == SIGSYS && !was_in_guest)
        host_abort("the runtime made system call %lld through the C library", registers[REG_RAX]);
    else if (number == SIGSYS)
        on_system_call(registers);
    else if (number == SIGTRAP && trap_breakpoint_handler)
        registers[REG_RIP] = (greg_t)trap_breakpoint_handler((uintptr_t)registers[REG_RIP]);
    else if (number == SIGVTALRM)
        on_tick(registers);
    else
        on_fault(number, info, registers);
    interrupting_guest = was_interrupting;
    in_guest = was_in_guest;
}

void trap_arm(void)
{
    if (!control->session.detached)
        sys(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    struct timeval tick = {.tv_usec = 1000000 / TICKS_PER_SECOND};
    sys(SYS_setitimer, ITIMER_VIRTUAL, (&(struct itimerval){tick, tick}));
    if (sys(SYS_prctl, PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, __ehdr_start,
            _end - __ehdr_start) < 0)
        host_abort("this kernel cannot hand system calls to a program; Linux 5.11 or later can");
}

void trap_init(void)
{
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS, SIGVTALRM, SIGTRAP};
    sys(SYS_sigaltstack, (&(stack_t){host_alloc(SIGNAL_STACK_BYTES), 0, SIGNAL_STACK_BYTES}));
    /* A handler that ends a step never returns, so none may block a signal. */
    struct {
        void (*handler)(int, siginfo_t *, void *);
        unsigned long flags;
        void (*restorer)(void);
        uint64_t mask;
    } action = {on_signal, SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_OWN_RESTORER,
                context_signal_return};
    for (size_t i = 0; i < COUNT(numbers); i++)
        sys(SYS_rt_sigaction, numbers[i], &action, 0, sizeof action.mask);
    sys(SYS_rt_sigprocmask, SIG_SETMASK, &action.mask, 0, sizeof action.mask);
    trap_arm();
}
