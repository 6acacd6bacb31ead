#include "network/analysis/failures/plain.h"

#include <glib.h>
#include <string.h>

void plain_index(struct plain *plain)
{
    plain->out = buckets_new(plain->vertices.count);
    plain->in = buckets_new(plain->vertices.count);
    VEC_EACH (edge, &plain->edges) {
        buckets_count(&plain->out, edge->from);
        buckets_count(&plain->in, edge->to);
    }
    buckets_seal(&plain->out);
    buckets_seal(&plain->in);
    for (uint32_t i = 0; i < plain->edges.count; i++) {
        buckets_add(&plain->out, plain->edges.items[i].from, i);
        buckets_add(&plain->in, plain->edges.items[i].to, i);
    }
}

void plain_clear_edges(struct plain *plain)
{
    buckets_release(&plain->out);
    buckets_release(&plain->in);
    plain->edges.count = 0;
}

void plain_release(struct plain *plain)
{
    plain_clear_edges(plain);
    vec_free(&plain->vertices);
    vec_free(&plain->hazards);
    vec_free(&plain->edges);
}

/* Each vertex has a way in and a way out, the "halves" 2v and 2v+1, with its capacity between. */
struct flow {
    const struct plain *plain;
    uint32_t *room, *through; /* by vertex */
    uint32_t *along;          /* by edge */
    uint32_t *came_by;        /* by half: an edge, INSIDE or UNSEEN */
    uint32_t *queue, queued;
};

#define UNSEEN UINT32_MAX
#define INSIDE (UINT32_MAX - 1)

static void reach(struct flow *flow, uint32_t half, uint32_t by)
{
    if (flow->came_by[half] == UNSEEN) {
        flow->came_by[half] = by;
        flow->queue[flow->queued++] = half;
    }
}

static bool find_room(struct flow *flow)
{
    const struct plain *plain = flow->plain;
    memset(flow->came_by, 0xff, 2 * (size_t)plain->vertices.count * sizeof(uint32_t));
    flow->queued = 0;
    reach(flow, 2 * PLAIN_SOURCE + 1, INSIDE);
    for (uint32_t head = 0; head < flow->queued && flow->came_by[2 * PLAIN_SINK] == UNSEEN;
         head++) {
        uint32_t half = flow->queue[head], vertex = half / 2;
        if (half % 2 ? flow->through[vertex] > 0 : flow->through[vertex] < flow->room[vertex])
            reach(flow, half ^ 1, INSIDE);
        BUCKET_EACH (edge, half % 2 ? &plain->out : &plain->in, vertex) {
            if (half % 2)
                reach(flow, 2 * plain->edges.items[*edge].to, *edge);
            else if (flow->along[*edge])
                reach(flow, 2 * plain->edges.items[*edge].from + 1, *edge);
        }
    }
    return flow->came_by[2 * PLAIN_SINK] != UNSEEN;
}

static void augment(struct flow *flow)
{
    for (uint32_t half = 2 * PLAIN_SINK; half != 2 * PLAIN_SOURCE + 1;) {
        uint32_t by = flow->came_by[half];
        if (by == INSIDE) {
            flow->through[half / 2] += half % 2 ? 1 : UINT32_MAX;
            half ^= 1;
        } else {
            flow->along[by] += half % 2 ? UINT32_MAX : 1;
            half = half % 2 ? 2 * flow->plain->edges.items[by].to
                            : 2 * flow->plain->edges.items[by].from + 1;
        }
    }
}

/* Flow is conserved, so a walk along it can stop only at the sink. */
static void take_path(struct flow *flow, struct plain_paths *paths)
{
    const struct plain *plain = flow->plain;
    for (uint32_t vertex = PLAIN_SOURCE; vertex != PLAIN_SINK;) {
        const uint32_t *edge = plain->out.numbers + plain->out.first[vertex];
        while (!flow->along[*edge])
            edge++;
        flow->along[*edge]--;
        vec_push(NULL, &paths->edges, *edge);
        vertex = plain->edges.items[*edge].to;
    }
    vec_push(NULL, &paths->ends, paths->edges.count);
}

uint32_t plain_flow(const struct plain *plain, const bool *failed, uint32_t most,
                    struct plain_paths *paths, u32_vec *cut)
{
    size_t count = plain->vertices.count;
    g_autofree uint32_t *memory = g_new0(uint32_t, 6 * count + plain->edges.count);
    struct flow flow = {
        plain, memory, memory + count, memory + 6 * count, memory + 2 * count, memory + 4 * count};
    for (uint32_t v = 0; v < count; v++) {
        struct plain_vertex vertex = plain->vertices.items[v];
        flow.room[v] = vertex.hazard_count ? 1 : UINT32_MAX;
        for (uint32_t i = 0; i < vertex.hazard_count; i++)
            if (failed[plain->hazards.items[vertex.first_hazard + i]])
                flow.room[v] = 0;
    }
    uint32_t found = 0;
    for (; found < most && find_room(&flow); found++)
        augment(&flow);
    for (uint32_t v = 0; cut && found < most && v < count; v++)
        if (flow.through[v] && flow.came_by[2 * v] != UNSEEN && flow.came_by[2 * v + 1] == UNSEEN)
            vec_push(NULL, cut, v);
    for (uint32_t i = 0; i < found; i++)
        take_path(&flow, paths);
    return found;
}
