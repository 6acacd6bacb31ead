#!/usr/bin/env bash
# What one installation stored opens in a later one, which is elsewhere and has another runtime.
# shellcheck source=tests/program/support.sh
. tests/program/support.sh
trap 'canreach snapshot stop 2>/dev/null || true; rm -rf "$scratch"' EXIT

build=$(dirname "$CANREACH")
for prefix in first later; do
    mkdir "../$prefix"
    cp -r "$CANREACH" "$build/lib" "../$prefix"
done
cp "$build/tests/later/libcanreach-rt.so" ../later/lib/canreach

CANREACH=$scratch/first/canreach
expect 0 cc -DBUG "$examples/philosophers.c" -o rebuilt
cc -g -DBUG "$examples/philosophers.c" -o plain
expect 0 cc -DBUG "$data/../fuzz/data/nested_magic.c" -o harness
for program in rebuilt plain; do
    expect 1 explore --witness $program.witness ./$program 3
    expect 1 replay --output $program.story $program.witness
done
expect 1 fuzz --jobs 1 --timeout 120 --failures . ./harness
expect 0 snapshot start ./rebuilt 2
for choice in 0 0 1 2; do
    expect 0 snapshot step $choice
done
expect 0 snapshot save whole
expect 0 snapshot step 1
expect 0 snapshot save --base whole difference
expect 0 snapshot inspect --output threads
hash=$("$CANREACH" snapshot hash)

rm -r ../first
CANREACH=$scratch/later/canreach
for program in rebuilt plain; do
    expect 1 replay $program.witness
    cmp $program.story "$scratch/stdout" || fail "the story of $program has changed"
done
expect 1 replay ./*-*.witness

# The session that the first installation started lives on, and is saved with its own runtime.
expect 0 snapshot save late
expect 0 snapshot stop
expect 0 snapshot merge difference merged
for file in difference late merged; do
    expect 0 snapshot restore $file
    expect 0 snapshot inspect
    cmp threads "$scratch/stdout" || fail "$file restores to other threads"
    [ "$("$CANREACH" snapshot hash)" = "$hash" ] || fail "$file restores to another state"
    expect 1 snapshot step 2
    stdout_has Deadlock
    expect 0 snapshot stop
done

# New work on the old binary uses the new runtime, to which the old moves mean something else.
expect 1 explore --witness new.witness ./rebuilt 3
[ "$(jq -c .moves new.witness)" != "$(jq -c .moves rebuilt.witness)" ] || fail "the runtimes are alike"
expect 0 snapshot start ./rebuilt 2
expect 0 snapshot save --base whole mixed
expect 0 snapshot restore whole
expect 0 snapshot restore mixed
expect 0 snapshot continue --wait
expect 0 snapshot stop

# The binary may be kept elsewhere while another is built in its place.
mkdir ../kept
mv rebuilt rebuilt.witness merged ../kept
cp plain rebuilt
expect 2 replay ../kept/rebuilt.witness
stderr_has 'belongs to another binary'
cd ../kept
expect 1 replay rebuilt.witness
expect 0 snapshot inspect --from merged seats
stdout_has 'seats = 2'

jq '.runtime_code |= .[:5000] + "AAAA" + .[5004:]' rebuilt.witness >damaged
expect 2 replay damaged
stderr_has 'is damaged'
