#include "program/fuzz/worker.h"

#include "base/random.h"
#include "program/fuzz/findings.h"
#include "program/fuzz/solver.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

struct worker *worker_new(struct campaign *campaign, int number, struct fuzz_settings settings)
{
    struct launch *launch = launch_new(campaign->target, MODE_FUZZ, &campaign->settings);
    if (!launch)
        return NULL;
    struct worker *worker = g_new(struct worker, 1);
    *worker = (struct worker){campaign, number, launch, exchange_of(launch->control)};
    worker->exchange->version = EXCHANGE_VERSION;
    worker->exchange->settings = settings;
    launch->control->seed = mix64(campaign->budget->seed) + (unsigned)number;
    if (campaign->input_path)
        g_strlcpy(launch->control->input_path, campaign->input_path, MAX_PATH);
    if (launch_start(launch))
        return worker;
    worker_free(worker);
    return NULL;
}

void worker_free(struct worker *worker)
{
    if (worker)
        launch_free(worker->launch);
    g_free(worker);
}

static void wake(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE, 1);
}

static void doze(_Atomic uint32_t *word, uint32_t value)
{
    static const struct timespec patience = {.tv_nsec = 4000000};
    syscall(SYS_futex, word, FUTEX_WAIT, value, &patience);
}

static bool try_to_send(struct worker *worker, enum message_kind kind, const void *bytes,
                        size_t size)
{
    struct ring *ring = &worker->exchange->to_worker;
    struct message *message = ring_reserve(ring, kind, (uint32_t)MIN(size, FUZZ_MAX_INPUT));
    if (!message)
        return false;
    if (size)
        memcpy(message->bytes, bytes, message->size);
    ring_send(ring, message);
    return true;
}

static bool try_to_send_bytes(struct worker *worker, enum message_kind kind, GBytes *bytes)
{
    return try_to_send(worker, kind, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static bool is_over(struct worker *worker)
{
    return worker->campaign->stopping || launch_wait(worker->launch, 0);
}

bool worker_send(struct worker *worker, enum message_kind kind, const void *bytes, size_t size)
{
    struct ring *ring = &worker->exchange->to_worker;
    while (!try_to_send(worker, kind, bytes, size)) {
        if (is_over(worker))
            return false;
        doze(&ring->read, ring->read);
    }
    if (kind == MESSAGE_END)
        wake(&ring->written);
    return true;
}

/* Sends what there is room for, but leaves room for solutions. */
static void feed(struct worker *worker)
{
    struct campaign *campaign = worker->campaign;
    struct ring *ring = &worker->exchange->to_worker;
    for (; worker->tokens_sent < campaign->tokens->len; worker->tokens_sent++)
        if (!try_to_send_bytes(worker, MESSAGE_TOKEN, campaign->tokens->pdata[worker->tokens_sent]))
            return;
    for (; worker->inputs_sent < pool_count(campaign->pool); worker->inputs_sent++) {
        int finder;
        GBytes *input = pool_get(campaign->pool, worker->inputs_sent, &finder);
        if (finder != worker->number && (ring->written - ring->read > RING_BYTES / 2 ||
                                         !try_to_send_bytes(worker, MESSAGE_INPUT, input)))
            return;
    }
    if (!worker->has_first_inputs)
        worker->has_first_inputs = worker_send(worker, MESSAGE_END, NULL, 0);
}

static void send_solution(const uint8_t *input, uint32_t size, void *worker)
{
    try_to_send(worker, MESSAGE_SOLUTION, input, size);
}

static void solve(struct worker *worker, const struct message *message)
{
    struct formula *formula = &worker->exchange->formula;
    formula->allowance = solver_flip_branches(
        &(struct solver_task){formula, message->bytes, message->size, send_solution, worker,
                              &worker->campaign->stopping});
    worker_send(worker, MESSAGE_END, NULL, 0);
}

static void save(struct worker *worker, const struct message *message)
{
    struct campaign *campaign = worker->campaign;
    g_autoptr(GBytes) input = g_bytes_new(message->bytes, message->size);
    if (!pool_add(campaign->pool, input, worker->number)) {
        campaign->save_error = errno;
        campaign->stopping = true;
    }
}

/* Takes only the messages that are there now, so that it ends. */
static void drain(struct worker *worker)
{
    struct ring *ring = &worker->exchange->to_driver;
    uint64_t edges = worker->exchange->counts.edges;
    for (uint32_t end = ring->written; ring->read != end; ring_drop(ring)) {
        const struct message *message = ring_peek(ring);
        if (message->kind == MESSAGE_FAILURE)
            findings_add(worker->campaign, message);
        else if (message->kind == MESSAGE_FORMULA)
            solve(worker, message);
        else
            save(worker, message);
    }
    worker->saved_edges = edges;
}

void worker_serve(struct worker *worker)
{
    struct ring *ring = &worker->exchange->to_driver;
    struct control *control = worker->launch->control;
    while (!control->done && !is_over(worker)) {
        feed(worker);
        doze(&ring->written, ring->read);
        drain(worker);
    }
    worker->died = !control->done && !worker->campaign->stopping;
    control->stop = true;
    drain(worker);
}

static void *serve_and_tell(void *data)
{
    struct worker *worker = data;
    worker_serve(worker);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&worker->campaign->lock);
    worker->ended = true;
    g_cond_signal(&worker->campaign->changed);
    return NULL;
}

void worker_serve_aside(struct worker *worker)
{
    worker->thread = g_thread_new("fuzz", serve_and_tell, worker);
}

void worker_join(struct worker *worker)
{
    wake(&worker->exchange->to_driver.written);
    g_thread_join(worker->thread);
}
