/* A run that is driven from outside, a command at a time. Threads may switch wherever they
 * synchronise, whatever is known about sharing, so that a state means the same in every session. */
#include "kernel/operation.h"
#include "kernel/trace.h"
#include "search/search.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { BATCH = 256 };

static struct session *session;
static struct offer offers[MAX_THREADS];
static struct image_page *batch;
static unsigned last_thread;

static void refuse(const char *reason)
{
    snprintf(session->refusal, sizeof session->refusal, "%s", reason);
}

static void settle(enum status status)
{
    bool stuck = false;
    if (status == RUNNING)
        machine_offers(offers, &stuck);
    session->state.status = stuck ? machine_deadlock() : status;
    memory_commit();
    memory_forget();
    path.count = 0;
}

static void step(unsigned thread, uint32_t variant)
{
    struct mark before = state_position();
    enum status status = machine_step((struct move){thread, variant}, GRAIN_SYNC);
    if (status == ABANDONED && control->stop) {
        state_restore(before); /* a limit has cut it short */
        return;
    }
    last_thread = thread;
    session->state.steps++;
    if (status != RUNNING)
        current->sp = NULL; /* it is not paused anywhere */
    settle(status);
}

/* The highest priority goes first; threads of equal priority take turns. */
static unsigned pick_by_priority(void)
{
    bool stuck;
    unsigned count = machine_offers(offers, &stuck), best = count;
    for (unsigned i = 1; i <= count; i++) {
        unsigned thread = (last_thread + i) % count;
        if (offers[thread].real &&
            (best == count || (offers[best].times_out && !offers[thread].times_out) ||
             (offers[best].times_out == offers[thread].times_out &&
              session->priorities[thread] > session->priorities[best])))
            best = thread;
    }
    return best;
}

static void step_as_asked(void)
{
    bool stuck;
    if (session->state.status != RUNNING)
        refuse("the run has ended");
    else if (session->thread < 0)
        step(pick_by_priority(), 0);
    else if ((unsigned)session->thread >= machine_offers(offers, &stuck) ||
             session->variant >= offers[session->thread].count)
        refuse("that is not one of the choices");
    else
        step((unsigned)session->thread, session->variant);
}

struct dump {
    long file;
    size_t count;
};

static void flush(struct dump *dump)
{
    size_t size = dump->count * sizeof *batch;
    if (sys(SYS_write, dump->file, batch, size) != (long)size)
        refuse("cannot write the memory image");
    dump->count = 0;
}

static void dump_page(uintptr_t page, void *data)
{
    struct dump *dump = data;
    if (memory_is_zero((void *)page, PAGE_BYTES))
        return;
    batch[dump->count].address = page;
    memcpy(batch[dump->count].bytes, (void *)page, PAGE_BYTES);
    if (++dump->count == BATCH)
        flush(dump);
}

static void dump_image(void)
{
    struct dump dump = {sys(SYS_open, session->file, O_WRONLY | O_CREAT | O_TRUNC, 0600)};
    memory_each_page(dump_page, &dump);
    flush(&dump);
    sys(SYS_close, dump.file);
}

/* The pages of an image, in order of address. */
struct image {
    const struct image_page *pages;
    size_t count;
};

static void clear_unless_listed(uintptr_t page, void *data)
{
    const struct image *image = data;
    size_t low = 0, high = image->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (image->pages[middle].address < page)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == image->count || image->pages[low].address != page)
        memory_zero((void *)page, PAGE_BYTES);
}

static void load_image(void)
{
    if (session->loaded.layout != memory_layout()) {
        refuse("the program's memory is laid out differently from the snapshot's; address "
               "randomisation may be forced on");
        return;
    }
    long file = sys(SYS_open, session->file, O_RDONLY), size = sys(SYS_lseek, file, 0, SEEK_END);
    long mapped = sys(SYS_mmap, 0, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file);
    sys(SYS_close, file);
    if (mapped < 0) {
        refuse("cannot read the memory image");
        return;
    }
    struct image image = {(const struct image_page *)mapped, (size_t)size / sizeof *image.pages};
    memory_each_page(clear_unless_listed, &image);
    for (const struct image_page *page = image.pages; page < image.pages + image.count; page++)
        if (memory_contains(page->address) &&
            memcmp((void *)page->address, page->bytes, PAGE_BYTES) != 0)
            memcpy((void *)page->address, page->bytes, PAGE_BYTES);
    sys(SYS_munmap, mapped, size);
    stack_touch(ALL_STACKS);
    memory_commit();
    memory_forget();
    if (model->maps_code)
        memory_allow_code();
    session->state = session->loaded;
    memory_hash = (struct hash){session->state.hash[0], session->state.hash[1]};
    failure = session->state.failure;
    last_thread = 0;
}

/* Tells the driver what it may do next, and what every thread is paused at. */
static void describe(void)
{
    bool stuck;
    unsigned count = session->state.status == RUNNING ? machine_offers(offers, &stuck) : 0;
    session->choice_count = 0;
    for (unsigned thread = 0; thread < count; thread++)
        for (uint32_t variant = 0;
             variant < offers[thread].count && session->choice_count < MAX_CHOICES; variant++)
            session->choices[session->choice_count++] =
                (struct choice){thread, variant, variant >= offers[thread].real};
    session->state.hash[0] = memory_hash.low;
    session->state.hash[1] = memory_hash.high;
    session->state.failure = failure;
    control->ending_count = 0;
    host_list_modules();
    if (session->command == SESSION_INSPECT && session->state.status != FINISHED)
        trace_threads();
}

static void obey(void)
{
    session->refusal[0] = '\0';
    switch (session->command) {
    case SESSION_STEP:
        step_as_asked();
        break;
    case SESSION_CONTINUE:
        session->running = session->state.status == RUNNING;
        break;
    case SESSION_FREEZE:
        session->running = false;
        break;
    case SESSION_DUMP:
        dump_image();
        break;
    case SESSION_LOAD:
        session->running = false;
        load_image();
        break;
    case SESSION_READ:
        if (session->size > EXTENSION_SIZE || !memory_contains(session->address))
            refuse("it is not in writable memory");
        else
            memcpy(control->extension, (void *)session->address, session->size);
        break;
    default:
        break;
    }
    describe();
}

void session_main(void)
{
    session = &control->session;
    batch = host_alloc(BATCH * sizeof *batch);
    machine_tidies = true;
    session->state.layout = memory_layout();
    settle(session->command == SESSION_WAIT ? RUNNING : machine_run_alone());
    for (;;) {
        uint32_t answered = session->answered;
        if (session->asked != answered) {
            obey();
            session->answered = session->asked;
            sys(SYS_futex, &session->answered, FUTEX_WAKE, INT32_MAX);
        } else if (session->running) {
            step(pick_by_priority(), 0);
            session->running = session->state.status == RUNNING && !control->out_of_memory;
        } else {
            sys(SYS_futex, &session->asked, FUTEX_WAIT, answered);
        }
    }
}
