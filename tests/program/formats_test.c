/* What the first release stored, and what its runtime expects of a driver. The files in
 * data/version-1 are never made again: a later format gets a folder of its own. */
#include "support/test.h"

#include "program/snapshot/file.h"

#include <glib.h>
#include <glib/gstdio.h>

#define STORED "tests/program/data/version-1/"

static void the_control_block_stands_still(void **state)
{
    (void)state;
#define FIELD(type, name, offset, size)                    \
    assert_int_equal(offsetof(struct type, name), offset); \
    assert_int_equal(sizeof(((struct type *)0)->name), size);
#define VALUE(name, value) assert_int_equal(name, value);
#include "data/version-1/protocol.inc"
    assert_int_equal(PROTOCOL_VERSION, 1);
    assert_string_equal(CONTROL_VARIABLE, "CANREACH_CONTROL");
    assert_string_equal(RUNTIME_LIBRARY, "libcanreach-rt.so");
    assert_string_equal(RUNTIME_AS_LOADED, "/proc/self/fd/" G_STRINGIFY(RUNTIME_DESCRIPTOR));
    assert_int_equal(RUNTIME_DESCRIPTOR, 8);
}

static void assert_runtime(const struct runtime *runtime)
{
    assert_non_null(runtime);
    assert_int_equal(runtime->size, strlen("a runtime"));
    assert_memory_equal(runtime->bytes, "a runtime", runtime->size);
}

/* A program is known by its build id, so any compiler can make the one that the witness names. */
static const struct target *read_beside_its_program(struct diags *diags, struct witness *witness)
{
    g_autofree char *root = g_get_current_dir(), *folder = g_dir_make_tmp(NULL, NULL);
    const char *command[] = {
        "sh", "-c", "echo 'int main(){}' | cc -xc - -Wl,--build-id=0x0123456789abcdef -o program",
        NULL};
    assert_int_equal(g_chdir(folder), 0);
    assert_true(g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, 0, 0, 0, 0, 0, 0));
    const struct target *target =
        witness_read(diags, arena_printf(diags->arena, "%s/" STORED "witness", root), witness);
    g_remove("program");
    assert_int_equal(g_chdir(root), 0);
    g_rmdir(folder);
    return target;
}

static void a_witness_opens(void **state)
{
#ifndef __x86_64__
    skip();
#endif
    struct witness witness = {0};
    const struct target *target = read_beside_its_program(*state, &witness);
    assert_non_null(target);
    assert_runtime(target->runtime);
    assert_string_equal(target->argv[1], "caf\xe9 \"x\"");
    assert_int_equal(witness.kind, FAILURE_RACE);
    assert_string_equal(witness.input_path, "/canreach-input");
    assert_int_equal(witness.input_size, 6);
    assert_memory_equal(witness.input, "in\0put", 6);
    assert_int_equal(witness.move_count, 2);
    assert_memory_equal(witness.moves, ((struct move[]){{0, 0, 5}, {2, 1, 7}}),
                        2 * sizeof(struct move));
    const struct settings *s = &witness.settings;
    assert_true(s->exit_is_failure && !s->allow_races && s->no_spurious && !s->patient);
    assert_true(s->quick_reuse && s->heap_limit == 2048 && s->max_events == 77);
    assert_true(s->step_seconds == 1.5);

    witness.settings = (struct settings){true, true, true, true, true, 1, 2, 3};
    json_t *written = json_in_arena(target->diags->arena, witness_to_json(target, &witness));
    g_autofree char *text = json_dumps(json_object_get(written, "settings"), JSON_COMPACT);
    assert_string_equal(text, "{\"exit_is_failure\":true,\"allow_races\":true,\"no_spurious\":true,"
                              "\"patient\":true,\"quick_reuse\":true,\"heap_limit\":1,"
                              "\"max_events\":2,\"step_seconds\":3.0}");
}

static const struct snapshot *assert_snapshot(struct diags *diags, const char *path,
                                              const struct image_page pages[2])
{
    const struct snapshot *snapshot = snapshot_read(diags, path, true);
    assert_non_null(snapshot);
    assert_int_equal(snapshot->image.count, 2);
    assert_memory_equal(snapshot->image.pages, pages, 2 * sizeof *pages);
    assert_runtime(runtime_unpack(diags, path, snapshot->runtime, run_runtime(snapshot->run)));
    assert_int_equal(snapshot->state.layout, 0xfedcba9876543210);
    assert_string_equal(state_hash_text(diags->arena, &snapshot->state),
                        "80000000000000020000000000000001");
    assert_int_equal(json_array_size(snapshot->libraries), 1);
    return snapshot;
}

static void a_snapshot_and_a_difference_open(void **state)
{
    static const struct image_page before[] = {{0x1000, "first"}, {0x100000000000, "second"}},
                                   after[] = {{0x100000000000, "changed"},
                                              {0x7ffffffff000, "third"}};
    assert_int_equal(assert_snapshot(*state, STORED "whole", before)->state.steps, 3);
    const struct image_state *last = &assert_snapshot(*state, STORED "difference", after)->state;
    assert_true(last->steps == 4 && last->status == FAILED);
    assert_true(last->failure.kind == FAILURE_ASSERTION && last->failure.thread == 2);
    assert_int_equal(last->failure.pc, 0x1234);
    assert_string_equal(last->failure.message, "calls abort");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_control_block_stands_still),
                                       test_with_diags(a_witness_opens),
                                       test_with_diags(a_snapshot_and_a_difference_open)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
