#!/usr/bin/env bash
# Corpora, dictionaries, line coverage, shards and bad usage.
source tests/program/fuzz/common.sh
cp "$root"/examples/fuzz/* .

count() {
    find "$@" -type f -not -name '.*' | wc -l
}

"$CANREACH" cc -O2 settings.c -o settings
expect 1 fuzz --corpus corpus --timeout 60 ./settings @@
stdout_has 'past the end of a heap block'
stdout_has 'settings.c:21'
expect 1 replay canreach-failures/memory-*.witness

sed -i 's/count <= MAX_PORTS/count < MAX_PORTS/' settings.c
"$CANREACH" cc -O0 settings.c -o settings
fuzz 0 --corpus corpus --runs 0 ./settings @@
expect 0 fuzz --corpus corpus --dict settings.dict --timeout 0.3 --format json ./settings @@
json_is '.results[0] | [.verdict, .coverage[-1].edges == .edges, .executions > 100]' \
    '["not-found",true,true]'

# Minimising keeps the coverage, and leaves the corpus alone.
for i in 1 2 3 4 5; do printf 'port=%s\n' "$i" >"corpus/extra$i"; done
fuzz 0 --corpus corpus --runs 0 ./settings @@
edges=$(result .edges) before=$(count corpus)
fuzz 0 --corpus corpus --minimize smaller ./settings @@
[ "$(count corpus)" = "$before" ] || fail "minimising changed the corpus"
[ "$(count smaller)" -le $((before - 4)) ] || fail "minimising kept $(count smaller) of $before"
fuzz 0 --corpus smaller --runs 0 ./settings @@
json_is '.results[0].edges' "$edges"

# Lines are exact: this corpus sets a port, and never clears.
fuzz 0 --corpus corpus/extra1 --runs 0 --lcov coverage.info ./settings @@
for line in "SF:$scratch/settings.c" DA:10,1 DA:16,0 DA:19,0 DA:21,1 DA:24,1 end_of_record; do
    grep -qx "$line" coverage.info || fail "coverage.info lacks $line"
done
json_is '.results[0].lines | .total - .reached' 2

# AFL's output folder, and libFuzzer's flat one, as they are. Only the queue holds inputs.
build nested_magic -DBUG
mkdir -p afl/default/{queue/.state,crashes} flat
touch afl/default/fuzzer_setup
printf '\x89Re\xc4#\x1a' | tee afl/default/crashes/id:0 afl/default/queue/.state/x >flat/a
printf '\x89Re\xc4..' >afl/default/queue/id:000000,orig:seed
fuzz 0 --corpus afl --runs 0 ./nested_magic
json_is '.results[0].edges_by.corpus > 4' true
finds assertion --corpus fresh --corpus flat --runs 0 ./nested_magic

# Inputs that do the same count as one, whatever ran before them.
mkdir alike
for i in {100..139}; do echo "$i..." >"alike/$i"; done
fuzz 0 --corpus alike --minimize distinct ./nested_magic
[ "$(count distinct)" = 1 ] || fail "minimising kept $(count distinct) inputs that are alike"

# No search finds a word that is known only by its hash; a dictionary has it.
build password
printf '\xef\xbb\xbf# words\r\n\r\n  word@2 = "a \\"b\\" \\\\ \\xfF\\x00 z"\r\n"other"' >words.dict
fuzz 0 --runs 20000 --no-solver ./password
finds assertion --runs 20000 --no-solver --dict words.dict ./password
mkdir words && printf 'a "b" \\ \xff\x00 z' >words/word
finds assertion --runs 20000 --no-solver --dict words ./password
printf '"good"\nbad="\\q"\n' >bad.dict
expect 2 fuzz --dict bad.dict ./password
stderr_has 'bad.dict:2:6: error'

# A search that is killed leaves whole files, no processes, and a corpus to resume from.
build chunks
"$CANREACH" fuzz --jobs 1 --corpus killed "$scratch/chunks" >/dev/null &
until [ -d killed ] && [ "$(count killed)" -ge 10 ]; do sleep 0.01; done
kill -KILL $!
wait $! 2>/dev/null || true
for file in killed/*; do
    [ "$(sha1sum <"$file")" = "${file#*/}  -" ] || fail "$file is damaged"
done
timeout 10 sh -c "while pgrep -xf '$scratch/chunks' >/dev/null; do sleep 0.01; done" ||
    fail "a worker outlived the driver"
fuzz 0 --corpus killed --runs 0 ./chunks
json_is '.results[0] | .executions > 10 and .edges == .edges_by.corpus' true

# On a terminal there is a status line, and Ctrl-C gives the verdict so far.
python3 - "$CANREACH" <<'END' >terminal
import os, pty, sys
child, terminal = pty.fork()
if not child:
    os.execv(sys.argv[1], ["canreach", "fuzz", "--jobs=1", "--corpus=watched", "--timeout=60",
                           "./chunks"])
seen = b""
while b"checks" not in seen:
    seen += (new := os.read(terminal, 4096))
    if b"runs/s" in new and b"runs/s" not in seen[:-len(new)]:
        os.write(terminal, b"\x03")
print(seen.decode(), "status", os.waitpid(child, 0)[1])
END
grep -q 'not-found' terminal || fail "no verdict after Ctrl-C"
grep -q 'status 0' terminal || fail "a bad status after Ctrl-C"
shown=$(grep -o '[0-9]* edges (last' terminal | head -n 1)
fuzz 0 --corpus watched --runs 0 ./chunks
json_is ".results[0].edges >= ${shown%% *}" true

expect 0 fuzz --jobs 1 --runs 100 --format html ./chunks
stdout_has '"coverage"'

# Shards search differently, and one picks up what another saves while it runs.
parallel --will-cite "$CANREACH" fuzz --shard {}/2 --jobs 1 --runs 3000 --corpus shard{} ./chunks \
    ::: 1 2 >/dev/null
diff -q shard1 shard2 >/dev/null && fail "two shards did the same"
parallel --will-cite "$CANREACH" fuzz --shard {}/2 --jobs 1 --timeout 0.2 --corpus shared ./chunks \
    ::: 1 2 >/dev/null
"$CANREACH" fuzz --shard 1/2 --jobs 1 --timeout 60 --no-solver --corpus late ./password >/dev/null &
until [ -d late ] && [ "$(count late)" -ge 1 ]; do sleep 0.01; done
cp words/word late/.word && mv late/.word late/word
wait $! && fail "the shard did not read the new input"
build input_and_schedule -DBUG
printf 'FAST\3\0' >order
for shard in 1 2 3 4; do
    expect 1 explore --sample --shard $shard/4 --jobs 1 --input order --format json \
        ./input_and_schedule /dev/stdin
    result .executions
done >counts
[ "$(sort -u counts | wc -l)" -gt 1 ] || fail "the shards of explore did the same"

expect 2 fuzz --shard 3/2 ./chunks
stderr_has '--shard takes'
expect 2 fuzz
expect 2 fuzz ./missing
expect 2 fuzz --max-length 1G ./chunks
expect 2 fuzz --corpus corpus --corpus missing ./chunks
stderr_has 'cannot read missing'
expect 2 fuzz --corpus corpus --minimize corpus ./chunks
gcc settings.c -o plain
expect 2 fuzz ./plain
stderr_has 'canreach cc'
expect 2 fuzz ./input_and_schedule
stderr_has '@@'
