#include "program/witness.h"

#include "program/story.h"

#include <glib.h>
#include <string.h>

enum { WITNESS_VERSION = 1 };

struct witness witness_of(struct arena *arena, const struct control *control)
{
    uint32_t count = MIN(control->move_count, MAX_MOVES);
    size_t size = MIN(control->input_size, MAX_INPUT_BYTES);
    return (struct witness){control->settings,
                            control->input_path[0] ? arena_strdup(arena, control->input_path)
                                                   : NULL,
                            arena_copy(arena, control->input, size),
                            size,
                            arena_copy(arena, control->moves, count * sizeof *control->moves),
                            count,
                            control->failure.kind};
}

bool witness_read_input(struct diags *diags, const char *path, struct witness *witness)
{
    g_autoptr(GError) error = NULL;
    char *bytes = NULL;
    if (!g_file_get_contents(strcmp(path, "-") == 0 ? "/dev/stdin" : path, &bytes,
                             &witness->input_size, &error))
        return diag_error(diags, NO_SPAN, "%s", error->message);
    witness->input = arena_defer(diags->arena, g_free, bytes);
    return witness->input_size <= MAX_INPUT_BYTES ||
           diag_error(diags, NO_SPAN, "%s is larger than 256 MB", path);
}

void witness_load(const struct witness *witness, struct control *control)
{
    g_strlcpy(control->input_path, witness->input_path ? witness->input_path : "", MAX_PATH);
    if ((control->input_size = witness->input_size))
        memcpy(control->input, witness->input, witness->input_size);
    if ((control->move_count = witness->move_count))
        memcpy(control->moves, witness->moves, witness->move_count * sizeof *witness->moves);
    control->failure.kind = witness->kind;
}

struct launch *witness_launch(const struct target *target, const struct witness *witness,
                              enum mode mode)
{
    if (witness->input_size > MAX_INPUT_BYTES || witness->move_count > MAX_MOVES) {
        diag_error(target->diags, NO_SPAN, "the input or the schedule is too long");
        return NULL;
    }
    struct launch *launch = launch_new(target, mode, &witness->settings);
    if (launch)
        witness_load(witness, launch->control);
    return launch;
}

json_t *json_from_bytes(const char *text)
{
    g_autofree char *ascii = g_strescape(text, NULL);
    return json_string(ascii);
}

const char *bytes_from_json(struct arena *arena, const char *text)
{
    return arena_defer(arena, g_free, g_strcompress(text));
}

json_t *witness_to_json(const struct target *target, const struct witness *witness)
{
    const struct settings *s = &witness->settings;
    json_t *arguments = json_array(), *moves = json_array();
    for (const char *const *argument = target->argv; *argument; argument++)
        json_array_append_new(arguments, json_from_bytes(*argument));
    for (const struct move *move = witness->moves; move < witness->moves + witness->move_count;
         move++)
        json_array_append_new(moves,
                              json_pack("[III]", (json_int_t)move->thread,
                                        (json_int_t)move->variant, (json_int_t)move->events));
    g_autofree char *input = g_base64_encode(witness->input, witness->input_size);
    return json_pack("{s:i, s:s, s:o, s:s, s:s, s:o, s:o, s:{s:b, s:b, s:b, s:b, s:b, s:I, s:I, "
                     "s:f}, s:o, s:s, s:o}",
                     "canreach_witness", WITNESS_VERSION, "kind",
                     witness->kind ? failure_name(witness->kind) : "", "program",
                     json_from_bytes(target->path), "identity", target->identity, "runtime",
                     runtime_identity(target->diags->arena, target->runtime), "directory",
                     json_from_bytes(target->directory), "arguments", arguments, "settings",
                     "exit_is_failure", s->exit_is_failure, "allow_races", s->allow_races,
                     "no_spurious", s->no_spurious, "patient", s->patient, "quick_reuse",
                     s->quick_reuse, "heap_limit", (json_int_t)s->heap_limit, "max_events",
                     (json_int_t)s->max_events, "step_seconds", s->step_seconds, "input_path",
                     json_from_bytes(witness->input_path ? witness->input_path : ""), "input",
                     input, "moves", moves);
}

const char *witness_text(const struct target *target, const struct witness *witness)
{
    json_t *root = witness_to_json(target, witness);
    struct packed_runtime packed = runtime_pack(target->diags->arena, target->runtime);
    g_autofree char *code = g_base64_encode(packed.bytes, packed.size);
    json_object_set_new(root, "runtime_code", json_string_nocheck(code));
    g_autofree char *text = json_dumps(root, JSON_COMPACT);
    json_decref(root);
    return arena_printf(target->diags->arena, "%s\n", text);
}

static bool read_settings(json_t *object, struct settings *settings, json_error_t *error)
{
    int flags[5];
    json_int_t heap_limit, max_events;
    double seconds;
    if (json_unpack_ex(object, error, 0, "{s:b, s:b, s:b, s:b, s:b, s:I, s:I, s:F}",
                       "exit_is_failure", &flags[0], "allow_races", &flags[1], "no_spurious",
                       &flags[2], "patient", &flags[3], "quick_reuse", &flags[4], "heap_limit",
                       &heap_limit, "max_events", &max_events, "step_seconds", &seconds) != 0)
        return false;
    *settings = (struct settings){flags[0],
                                  flags[1],
                                  flags[2],
                                  flags[3],
                                  flags[4],
                                  (uint64_t)heap_limit,
                                  (uint64_t)max_events,
                                  seconds};
    return true;
}

static bool read_moves(struct arena *arena, json_t *list, struct witness *witness,
                       json_error_t *error)
{
    struct move *moves = ARENA_ARRAY(arena, struct move, json_array_size(list) + 1);
    witness->moves = moves;
    witness->move_count = (uint32_t)json_array_size(list);
    for (uint32_t i = 0; i < witness->move_count; i++) {
        int parts[3];
        if (json_unpack_ex(json_array_get(list, i), error, 0, "[iii!]", parts, parts + 1,
                           parts + 2))
            return false;
        moves[i] = (struct move){(uint32_t)parts[0], (uint32_t)parts[1], (uint32_t)parts[2]};
    }
    return json_is_array(list);
}

static const char *const *read_arguments(struct arena *arena, json_t *list)
{
    const char **argv = ARENA_ARRAY(arena, const char *, json_array_size(list) + 1);
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!json_is_string(json_array_get(list, i)))
            return NULL;
        argv[i] = bytes_from_json(arena, json_string_value(json_array_get(list, i)));
    }
    return argv[0] ? argv : NULL;
}

struct target *witness_from_json(struct diags *diags, span at, json_t *root, const char *name,
                                 struct witness *witness)
{
    struct arena *arena = diags->arena;
    json_int_t version = json_integer_value(json_object_get(root, "canreach_witness"));
    if (version != WITNESS_VERSION) {
        diag_error(diags, at,
                   version > 0 ? "this witness is from a later version of canreach"
                               : "this is not a witness");
        return NULL;
    }
    const char *kind, *program, *identity, *directory, *input_path, *input, *const *argv = NULL;
    json_t *arguments, *settings, *moves;
    json_error_t detail = {0};
    if (json_unpack_ex(root, &detail, 0, "{s:s, s:s, s:s, s:s, s:o, s:o, s:s, s:s, s:o}", "kind",
                       &kind, "program", &program, "identity", &identity, "directory", &directory,
                       "arguments", &arguments, "settings", &settings, "input_path", &input_path,
                       "input", &input, "moves", &moves) != 0 ||
        !read_settings(settings, &witness->settings, &detail) ||
        !read_moves(arena, moves, witness, &detail) ||
        (!(witness->kind = failure_named(kind)) && *kind) ||
        !(argv = read_arguments(arena, arguments))) {
        diag_error(diags, at, "the witness is damaged: %s",
                   detail.text[0] ? detail.text : "its kind, arguments or moves are not valid");
        return NULL;
    }
    witness->input_path = bytes_from_json(arena, input_path);
    witness->input = arena_defer(arena, g_free, g_base64_decode(input, &witness->input_size));
    witness->input_size = MIN(witness->input_size, MAX_INPUT_BYTES);
    witness->move_count = MIN(witness->move_count, MAX_MOVES);
    struct target *target = target_reopen(diags, bytes_from_json(arena, program), argv,
                                          bytes_from_json(arena, directory), identity);
    if (target && strcmp(target->identity, identity) != 0) {
        diag_error(diags, at, "%s belongs to another binary: %s has been rebuilt or replaced", name,
                   argv[0]);
        return NULL;
    }
    return target;
}

const char *run_runtime(json_t *run)
{
    return json_string_value(json_object_get(run, "runtime"));
}

static const struct runtime *read_runtime(struct diags *diags, json_t *root, const char *path)
{
    const char *code = json_string_value(json_object_get(root, "runtime_code"));
    size_t size = 0;
    g_autofree void *bytes = g_base64_decode(code ? code : "", &size);
    return runtime_unpack(diags, path, (struct packed_runtime){bytes, size}, run_runtime(root));
}

struct target *witness_read(struct diags *diags, const char *path, struct witness *witness)
{
    const struct source *source = source_read(diags, path);
    if (!source)
        return NULL;
    json_error_t error;
    json_t *root = json_loadb(source->text, source->size, JSON_REJECT_DUPLICATES, &error);
    if (!root) {
        diag_error(diags,
                   source_span(source, MIN((size_t)MAX(error.position - 1, 0), source->size)),
                   "this is not a witness: %s", error.text);
        return NULL;
    }
    struct target *target = witness_from_json(diags, source_span(source, 0), root, path, witness);
    bool whole = target && (target->runtime = read_runtime(diags, root, path));
    json_decref(root);
    return whole ? target : NULL;
}
