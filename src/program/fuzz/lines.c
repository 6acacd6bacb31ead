#include "program/fuzz/lines.h"

#include "program/binary.h"
#include "program/fuzz/files.h"
#include "program/fuzz/worker.h"
#include "program/symbols.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <unistd.h>

/* A statement's first instruction. */
struct statement {
    uint64_t address;
    const char *file; /* interned */
    int line;
    bool reached;
};

struct statements {
    VEC(struct statement) list;
    GStringChunk *files;
};

static const char *full_path(struct statements *all, Dwarf_Die *unit, const char *file)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    g_autofree char *path = g_canonicalize_filename(file, folder && *folder == '/' ? folder : NULL);
    return g_string_chunk_insert_const(all->files, path);
}

static void add_unit(struct statements *all, Dwarf_Die *unit, uint64_t base)
{
    Dwarf_Lines *lines;
    size_t count;
    const char *last_name = NULL, *last_path = NULL;
    if (dwarf_getsrclines(unit, &lines, &count) != 0)
        return;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Line *line = dwarf_onesrcline(lines, i);
        const char *name = dwarf_linesrc(line, NULL, NULL);
        Dwarf_Addr address = 0;
        bool begins = false, ends = true;
        int number = 0;
        dwarf_lineaddr(line, &address);
        dwarf_lineno(line, &number);
        dwarf_linebeginstatement(line, &begins);
        dwarf_lineendsequence(line, &ends);
        /* A function that the linker dropped is left at address 0. */
        bool linked = address >= PAGE_BYTES && dwarf_haspc(unit, address) == 1;
        if (!name || !begins || ends || number <= 0 || !linked)
            continue;
        if (name != last_name)
            last_path = full_path(all, unit, last_name = name);
        vec_push(NULL, &all->list, (struct statement){base + address, last_path, number});
    }
}

static void add_module(struct statements *all, const struct target *target,
                       const struct module *module)
{
    const char *path = module_path(target, module);
    struct binary binary;
    bool ours =
        *path == '/' && binary_read(target->diags->arena, path, &binary) && binary.has_coverage;
    int file = ours ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    Dwarf *dwarf = dwarf_begin(file, DWARF_C_READ);
    Dwarf_Die unit;
    for (Dwarf_CU *at = NULL; dwarf && !dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, NULL);)
        add_unit(all, &unit, module->base);
    dwarf_end(dwarf);
    close(file);
}

static int by_address(const void *a, const void *b)
{
    const struct statement *x = a, *y = b;
    return (x->address > y->address) - (x->address < y->address);
}

/* Of one line's statements, one that was reached comes first. */
static int by_line(const void *a, const void *b)
{
    const struct statement *x = a, *y = b;
    if (x->file != y->file)
        return strcmp(x->file, y->file);
    return x->line != y->line ? x->line - y->line : y->reached - x->reached;
}

static void set_probes(struct statements *all, struct exchange *exchange)
{
    vec_sort(&all->list, by_address);
    uint32_t count = 0;
    VEC_EACH (statement, &all->list)
        if (count < FUZZ_MAX_PROBES &&
            (!count || exchange->probes[count - 1] != statement->address))
            exchange->probes[count++] = statement->address;
    exchange->probe_count = count;
}

static void read_probes(struct statements *all, const struct exchange *exchange)
{
    uint32_t probe = 0;
    VEC_EACH (statement, &all->list) {
        probe += exchange->probes[probe] != statement->address && probe + 1 < FUZZ_MAX_PROBES;
        statement->reached =
            exchange->passed[probe] && exchange->probes[probe] == statement->address;
    }
}

static bool probe(struct statements *all, struct worker *worker)
{
    const struct control *control = worker->launch->control;
    while (!control->started && !launch_wait(worker->launch, 0.001))
        continue;
    for (uint32_t i = 0; i < MIN(control->module_count, MAX_MODULES); i++)
        add_module(all, worker->campaign->target, &control->modules[i]);
    set_probes(all, worker->exchange);
    worker_send(worker, MESSAGE_END, NULL, 0);
    worker_send(worker, MESSAGE_INPUT, NULL, 0);
    worker->tokens_sent = worker->campaign->tokens->len;
    worker_serve(worker);
    read_probes(all, worker->exchange);
    return !worker->died && !*control->error;
}

static GString *format_lcov(struct statements *all, struct fuzz_summary *summary)
{
    GString *out = g_string_new("TN:\n");
    vec_sort(&all->list, by_line);
    const struct statement *at = all->list.items, *end = at ? at + all->list.count : NULL;
    while (at != end) {
        const char *file = at->file;
        unsigned lines = 0, reached = 0;
        g_string_append_printf(out, "SF:%s\n", file);
        for (int last = 0; at != end && at->file == file; last = at++->line) {
            if (at->line == last)
                continue;
            g_string_append_printf(out, "DA:%d,%d\n", at->line, at->reached);
            lines++, reached += at->reached;
        }
        g_string_append_printf(out, "LF:%u\nLH:%u\nend_of_record\n", lines, reached);
        summary->lines += lines, summary->lines_reached += reached;
    }
    return out;
}

void lines_write(struct campaign *campaign, const char *path, struct fuzz_summary *summary)
{
    struct fuzz_settings settings = campaign->fuzz;
    settings.probing = true;
    struct statements all = {.files = g_string_chunk_new(1024)};
    struct worker *worker = worker_new(campaign, INT_MAX, settings);
    bool ok =
        worker && (probe(&all, worker) ||
                   diag_error(campaign->diags, NO_SPAN, "cannot count lines: %s",
                              worker->died ? "the program died" : worker->launch->control->error));
    if (ok && !all.list.count)
        ok = diag_error(campaign->diags, NO_SPAN,
                        "cannot count lines: the program has no debug information");
    if (ok) {
        g_autoptr(GBytes) text = g_string_free_to_bytes(format_lcov(&all, summary));
        file_write(campaign->diags, path, text);
    }
    worker_free(worker);
    vec_free(&all.list);
    g_string_chunk_free(all.files);
}
