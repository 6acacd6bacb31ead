#include "program/symbols_private.h"

#include <string.h>

char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

/* The standard search may go to the network. */
static int no_separate_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                            const char *file, const char *link, GElf_Word checksum, char **found)
{
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)checksum,
        (void)found;
    return -1;
}

const char *module_path(const struct target *target, const struct module *module)
{
    struct arena *arena = target->diags->arena;
    const char *path =
        arena_strndup(arena, module->path, strnlen(module->path, sizeof module->path));
    if (strcmp(path, RUNTIME_AS_LOADED) == 0)
        return RUNTIME_LIBRARY;
    return !*path ? target->path
           : !strchr(path, '/')
               ? path
               : arena_defer(arena, g_free, g_canonicalize_filename(path, target->directory));
}

struct symbols *symbols_open(struct arena *arena, const struct target *target,
                             const struct control *control)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = no_separate_file};
    struct symbols *symbols = ARENA_NEW(arena, struct symbols);
    *symbols =
        (struct symbols){arena,
                         arena_printf(arena, "%s/", target->directory),
                         arena_defer(arena, (void (*)(void *))dwfl_end, dwfl_begin(&callbacks)),
                         .frames = table_by_pointer(arena),
                         .variables = table_by_pointer(arena),
                         .indexed = table_by_pointer(arena),
                         .locals = table_by_name(arena),
                         .blocks = table_by_pointer(arena)};
    for (uint32_t i = 0; i < MIN(control->module_count, MAX_MODULES); i++) {
        const char *path = module_path(target, &control->modules[i]);
        Dwfl_Module *module =
            dwfl_report_elf(symbols->dwfl, path, path, -1, control->modules[i].base, true);
        if (module)
            vec_push(arena, &symbols->modules, module);
    }
    dwfl_report_end(symbols->dwfl, NULL, NULL);
    return symbols;
}

const char *symbols_demangle(struct symbols *symbols, const char *name)
{
    g_autofree char *plain =
        name && g_str_has_prefix(name, "_Z") ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;
    return arena_strdup(symbols->arena, plain ? plain : name);
}

/* Relative to where the program runs, if it is under there. */
static struct place place_in(struct symbols *symbols, Dwarf_Die *unit, const char *file, int line)
{
    if (!file)
        return (struct place){0};
    const char *built_in =
        dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &(Dwarf_Attribute){0}));
    g_autofree char *full =
        g_canonicalize_filename(file, built_in && *built_in == '/' ? built_in : NULL);
    size_t skipped = g_str_has_prefix(full, symbols->directory) ? strlen(symbols->directory) : 0;
    return (struct place){arena_strdup(symbols->arena, full + skipped), (uint32_t)line};
}

static struct place call_site(struct symbols *symbols, Dwarf_Die *unit, Dwarf_Die *inlined)
{
    Dwarf_Word file = 0, line = 0;
    Dwarf_Files *files;
    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &(Dwarf_Attribute){0}), &file);
    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &(Dwarf_Attribute){0}), &line);
    if (dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return (struct place){0};
    return place_in(symbols, unit, dwarf_filesrc(files, file, NULL, NULL), (int)line);
}

/* Appends a frame for each function around the address, innermost first. `*place` is where the
 * next one is. Functions can lie inside others that do not hold the address, as lambdas do. */
static bool add_scopes(struct symbols *symbols, Dwarf_Die *unit, Dwarf_Die *parent, Dwarf_Addr pc,
                       struct place *place, frame_vec *frames)
{
    Dwarf_Die die;
    for (int end = dwarf_child(parent, &die); !end; end = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        bool is_function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
        bool holds = (is_function || tag == DW_TAG_lexical_block) && dwarf_haspc(&die, pc) > 0;
        bool done = add_scopes(symbols, unit, &die, pc, place, frames);
        if (done || !holds) {
            if (done)
                return true;
            continue;
        }
        if (is_function)
            vec_push(
                symbols->arena, frames,
                (struct stack_frame){arena_strdup(symbols->arena, dwarf_diename(&die)), *place});
        if (tag == DW_TAG_inlined_subroutine)
            *place = call_site(symbols, unit, &die);
        return tag == DW_TAG_subprogram;
    }
    return false;
}

Dwarf_Die *symbols_unit(struct symbols *symbols, uint64_t pc, Dwarf_Addr *bias)
{
    Dwfl_Module *module = dwfl_addrmodule(symbols->dwfl, pc);
    Dwarf_Die *unit = NULL;
    while (module && (unit = dwfl_module_nextcu(module, unit, bias)) &&
           dwarf_haspc(unit, pc - *bias) <= 0)
        continue;
    return unit;
}

static frame_vec look_up(struct symbols *symbols, uint64_t pc)
{
    frame_vec frames = {0};
    Dwfl_Module *module = dwfl_addrmodule(symbols->dwfl, pc);
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = symbols_unit(symbols, pc, &bias);
    struct place place = {0};
    if (unit) {
        Dwarf_Line *line = dwarf_getsrc_die(unit, pc - bias);
        int number = 0;
        dwarf_lineno(line, &number);
        place = place_in(symbols, unit, dwarf_linesrc(line, NULL, NULL), number);
    }
    if (!unit || !add_scopes(symbols, unit, unit, pc - bias, &place, &frames)) {
        const char *name = module ? dwfl_module_addrname(module, pc) : NULL;
        vec_push(symbols->arena, &frames,
                 (struct stack_frame){symbols_demangle(symbols, name), place});
    }
    return frames;
}

void symbols_frames(struct symbols *symbols, uint64_t return_address, frame_vec *frames)
{
    void *key = GSIZE_TO_POINTER(return_address);
    frame_vec *known = g_hash_table_lookup(symbols->frames, key);
    if (!known) {
        known = ARENA_NEW(symbols->arena, frame_vec);
        *known = look_up(symbols, return_address - 1);
        g_hash_table_insert(symbols->frames, key, known);
    }
    VEC_EACH (frame, known)
        vec_push(symbols->arena, frames, *frame);
}

frame_vec symbols_stack(struct symbols *symbols, const uint64_t *return_addresses)
{
    frame_vec stack = {0};
    for (unsigned i = 0; i < MAX_FRAMES && return_addresses[i]; i++) {
        symbols_frames(symbols, return_addresses[i], &stack);
        if (g_strcmp0(vec_last(&stack).function, "main") == 0)
            break;
    }
    return stack;
}

struct stack_frame stack_own_frame(const frame_vec *stack)
{
    const struct stack_frame *best = NULL;
    VEC_EACH (frame, stack) {
        const char *file = frame->place.file;
        if (file && !g_str_has_prefix(file, "/usr/include/") && !g_str_has_prefix(file, "/usr/lib"))
            return *frame;
        if (!best && (file || frame->function))
            best = frame;
    }
    return best ? *best : (struct stack_frame){0};
}

const char *symbols_name_block(struct symbols *symbols, const struct event *event)
{
    void *key = GSIZE_TO_POINTER(event->block);
    if (!g_hash_table_contains(symbols->blocks, key))
        g_hash_table_insert(symbols->blocks, key,
                            GUINT_TO_POINTER(g_hash_table_size(symbols->blocks) + 1));
    g_autoptr(GString) name = g_string_new("");
    g_string_printf(name, "block %u", GPOINTER_TO_UINT(g_hash_table_lookup(symbols->blocks, key)));
    frame_vec stack = symbols_stack(symbols, event->origin);
    struct place place = stack_own_frame(&stack).place;
    g_autofree char *file = place.file ? g_path_get_basename(place.file) : NULL;
    if (file)
        g_string_append_printf(name, " (%s:%u)", file, place.line);
    if (event->object != event->block)
        g_string_append_printf(name, "%+" G_GINT64_FORMAT, (gint64)(event->object - event->block));
    return arena_strdup(symbols->arena, name->str);
}
