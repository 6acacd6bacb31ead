#!/usr/bin/env bash
# `canreach prove` from the command line.
# shellcheck source=tests/support/test.sh
source tests/support/test.sh
models=examples/models

# On several cores, which engine answers first depends on the machine, and so does the evidence.
expect 0 prove $models/login.smv
expect 0 prove $models/login.smv --jobs 1
stdout_has '!(loggedIn & locked)'
expect 1 prove $models/login-bug.smv --jobs 1
stdout_has 'A bad state is reached at step 3.'
for engine in cegar ic3 bmc; do
    expect 0 prove $models/login.smv --engine $engine
    expect 1 prove $models/login-bug.smv --engine $engine --format json
    json_is '[.results[0].trace[].changes] | add | [.locked, .redirect]' '["TRUE","FALSE"]'
done

expect 0 prove $models/login.smv --engine cegar --explain --jobs 1 --graph "$scratch/states.dot"
stdout_has 'The real model has 16 states'
stdout_has 'The abstraction has a counterexample: **TF → **TT → **FT'
stdout_has 'Adding loggedIn rules it out.'
stdout_has 'Adding trusted would not have helped.'
[ "$(grep -c ^digraph "$scratch/states.dot")" = 3 ] || fail "there should be three graphs"
expect 0 prove $models/login.smv --explain --jobs 1 --format json
json_is '.results[0] | [.states, .refinements, .abstraction]' '["16",1,["loggedIn","redirect","locked"]]'
json_is '[.results[0].rounds[] | [.states, .outcome, .breaks_at, .added, .unhelpful]]' \
    '[["4","spurious",2,["loggedIn"],["trusted"]],["8","proved",null,null,null]]'
json_is '[.results[0].graph.states[] | select(.reachable).label]' '["FFTF","FFTT","FTTF","FTTT","TFFF","TTFF"]'

expect 1 prove $models/arbiter.smv --format json
json_is '[.results[] | [.id, .verdict, has("loop")]]' \
    '[["exclusive","holds",false],["first-served","holds",false],["second-served","violated",true],["can-rest","holds",false]]'
expect 1 prove $models/arbiter.smv --spec second-served
stdout_has 'for ever'
output_lacks exclusive
expect 2 prove $models/arbiter.smv --spec second-servd
stderr_has "did you mean 'second-served'"

# On one core, the evidence repeats.
expect 1 prove $models/arbiter.smv --jobs 1 --seed 7 --output "$scratch/first"
expect 1 prove $models/arbiter.smv --jobs 1 --seed 7
cmp "$scratch/first" "$scratch/stdout" || fail "the evidence changed"

# Verilog goes through Yosys, and its simulator replays the witness.
design="read_verilog -formal -sv $models/fifo.v; prep -flatten -top fifo; dffunmap"
cp -r examples "$scratch"
read -ra words < <(grep '^canreach prove fifo' docs/models.md)
yosys_line=$(grep '^yosys ' docs/models.md)
(cd "$scratch" && bash -ec "$yosys_line" >yosys.log && expect 1 "${words[@]:1}")
stdout_has 'violated: no_overflow'
stdout_has 'count = 5'
stdout_has 'holds: pointers_agree'
code=$(awk '$5 == "count" { print $4 }' "$scratch/fifo.vcd")
grep -qxF "b101 $code" "$scratch/fifo.vcd" || fail "the waveform lacks count = 5"
yosys -p "$design; sim -clock clk -r $scratch/fifo.wit" >"$scratch/stdout"
stdout_has 'Assert fifo.no_overflow'

# A latch that starts anywhere must start true, and the input must then be false and true.
printf 'aag 6 1 2 0 3 1\n2\n4 4 4\n6 8\n12\n8 4 3\n10 6 2\n12 10 4\n' >"$scratch/start.aag"
expect 1 prove "$scratch/start.aag" --jobs 1 --witness "$scratch/start.wit"
[ "$(tr '\n' ' ' <"$scratch/start.wit")" = '1 b0 10 0 1 . ' ] || fail "wrong AIGER witness"

# The constraint is false from step 2 on, so no run gets as far as the bad state.
printf 'aag 3 0 3 0 0 1 1\n2 1\n4 2\n6 4\n6\n5\n' >"$scratch/short.aag"
expect 0 prove "$scratch/short.aag"
stdout_has 'the constraints let no run go past step 1'

printf 'MODULE main VAR x : 0..3; INIT x = 0 TRANS next(x) = x + 1 INVARSPEC x < 4 SPEC AF FALSE' \
    >"$scratch/stuck.smv"
expect 3 prove - <"$scratch/stuck.smv"
stdout_has 'note: the model can deadlock at step 3'
stdout_has 'unknown: spec2: No endless run violates it, but the model can deadlock.'

# So many small specifications are decided each on its own part of the model, with the same result.
{
    echo 'MODULE cell(top) VAR x : 0..7; ASSIGN init(x) := 0; next(x) := x < top ? x + 1 : {0, 1};'
    echo 'MODULE main VAR gate : boolean; lag : boolean; INIT gate | lag FAIRNESS gate'
    echo 'ASSIGN next(lag) := gate; INVAR c0.x != 7'
    echo 'LTLSPEC G F lag LTLSPEC gate | lag LTLSPEC F G lag'
    for i in {0..39}; do
        echo "VAR c$i : cell($((2 + i % 5)));"
    done
    for i in 1 2 3 4; do
        echo "INVARSPEC c$i.x != 5 LTLSPEC G F c$i.x = 4 SPEC AG EF c$i.x = 0 SPEC EF c$i.x = 6"
    done
    echo 'LTLSPEC !gate'
} >"$scratch/cells.smv"
expect 1 prove "$scratch/cells.smv" --format json --jobs 1
json_is '[.results[].verdict[:1]] | add' hhvhvhvhhhvvhhvvhhhv
json_is '[.results[] | select(.trace) | .trace[0].changes | length] | unique' '[42]'
json_is '.results[3].invariant.variables' '["c1.x"]'
json_is '[.results[11].signals[] | select(.relevant).name]' '["gate","lag","c0.x","c3.x"]'

# Whether this one can deadlock is too large a question, so nothing is claimed of its runs.
printf 'MODULE main IVAR a : word[2100]; VAR x : word[2100]; y : boolean;
ASSIGN init(y) := TRUE; next(y) := TRUE; TRANS a != x LTLSPEC G (y -> X y)' >"$scratch/murky.smv"
expect 3 prove "$scratch/murky.smv"
stdout_has 'it is not known whether a run can end'

# A counter that is bad only after 2^60 steps cannot be decided.
printf 'MODULE main VAR w : word[64]; ASSIGN init(w) := 0ud64_0; next(w) := w + 0ud64_1;
INVARSPEC w[60:60] = 0b1_0' >"$scratch/deep.smv"
expect 3 prove "$scratch/deep.smv" --timeout 0.3 --format json
json_is '[.results[] | [.verdict, has("depth"), .unknowns]]' \
    '[["unknown",true,["the time limit was reached"]]]'
expect 3 prove "$scratch/deep.smv" --engine bmc --depth 20
stdout_has 'No violation within 20 steps.'
expect 3 prove "$scratch/deep.smv" --memory 1M
stdout_has 'the memory limit was reached'
# Once it has opened the pipe, it is ready for the signal.
mkfifo "$scratch/pipe"
"$CANREACH" prove "$scratch/pipe" >"$scratch/stdout" &
cat "$scratch/deep.smv" >"$scratch/pipe"
kill -INT $!
status=0
wait $! || status=$?
[ $status = 3 ] || fail "Ctrl-C gave status $status"
stdout_has 'the run was interrupted'

expect 2 prove
expect 2 prove "$scratch/missing.smv"
expect 2 prove $models/login.smv --engine ic3 --explain
expect 2 prove $models/login.smv --witness "$scratch/none"
printf 'MODULE main\nVAR x : boolean;\nINVARSPEC x + 1\n' >"$scratch/typo.smv"
expect 2 prove "$scratch/typo.smv"
stderr_has 'typo.smv:3:13: error: type error'
