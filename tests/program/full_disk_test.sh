#!/usr/bin/env bash
# A full disk, or a kill in the middle of a write, leaves no half file and spoils no old one.
if [ -z "${IN_NAMESPACE:-}" ] && unshare -rm true 2>/dev/null; then
    IN_NAMESPACE=yes exec unshare -rm bash "$0"
fi
# shellcheck source=tests/program/support.sh
. tests/program/support.sh
[ -n "${IN_NAMESPACE:-}" ] || skip "a small file system needs a user namespace"
mkdir disk
mount -t tmpfs -o size=1m tmpfs disk || skip "cannot mount a small file system"
trap 'canreach snapshot stop 2>/dev/null || true; umount "$scratch/work/disk"; rm -rf "$scratch"' EXIT

canreach cc -DBUG "$examples/philosophers.c" -o philosophers
canreach cc -DBUG "$data/../fuzz/data/nested_magic.c" -o harness
expect 1 explore --witness disk/witness ./philosophers 2
expect 0 snapshot start ./philosophers 2
expect 0 snapshot save disk/snapshot
expect 0 snapshot step
expect 0 fuzz --jobs 1 --runs 0 --corpus disk/corpus ./harness
printf '\x89R....' >disk/corpus/seed
mkdir disk/failures

contents() {
    find disk -type f -not -name filler -exec sha1sum {} + | sort
}
before=$(contents)

cat >killer.c <<'END'
#include <signal.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>
/* Dies half way through a write to the small file system. */
ssize_t write(int file, const void *bytes, size_t size)
{
    struct statfs system;
    if (fstatfs(file, &system) == 0 && system.f_blocks == 256)
        syscall(SYS_write, file, bytes, size / 2), raise(SIGKILL);
    return syscall(SYS_write, file, bytes, size);
}
END
cc -shared -fPIC killer.c -o killer.so
killed() {
    LD_PRELOAD=$PWD/killer.so ASAN_OPTIONS=verify_asan_link_order=0 expect 137 "$@" 2>/dev/null
}
killed explore --witness disk/witness ./philosophers 3
killed snapshot save disk/snapshot
killed fuzz --jobs 1 --corpus disk/corpus ./harness
[ "$(contents)" = "$before" ] || fail "a kill changed the files: $(contents)"

# First with room for part of a file, and then with none.
cat /dev/zero >disk/filler 2>/dev/null || true
truncate -s -8K disk/filler
expect 1 explore --witness disk/witness ./philosophers 3
stdout_has 'Deadlock: 3 threads'
stdout_has 'could not be saved as disk/witness: No space left'
expect 2 snapshot save disk/snapshot
stderr_has 'No space left'
CANREACH_SESSIONS=disk expect 2 snapshot start ./philosophers
stderr_has 'No space left'
cat /dev/zero >>disk/filler 2>/dev/null || true
expect 1 fuzz --jobs 1 --timeout 60 --failures disk/failures ./harness
stdout_has 'the input could not be saved'
stdout_has '\x89Re\xc4#\x1a'
canreach cc "$data/../fuzz/data/nested_magic.c" -o harness
expect 2 fuzz --jobs 1 --timeout 60 --corpus disk/corpus ./harness
stderr_has 'No space left'
[ "$(contents)" = "$before" ] || fail "a full disk changed the files: $(contents)"
expect 1 replay disk/witness
expect 0 snapshot restore disk/snapshot

# What is not a regular file is written to, and not replaced.
mkfifo pipe
cat pipe >piped &
expect 1 explore --witness pipe ./philosophers 2
wait $!
expect 1 replay piped
