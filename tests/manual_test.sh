#!/usr/bin/env bash
# Runs each `$ canreach` line in the manual's `console` blocks. It must give an answer, and print
# the lines that the page shows under it; `...` stands for lines left out.
# shellcheck source=tests/support/test.sh
. tests/support/test.sh

root=$PWD
export CANREACH_SESSIONS=$scratch/sessions
mkdir "$scratch/bin" "$scratch/work"
ln -s "$CANREACH" "$scratch/bin/canreach"
cp -r examples "$scratch/work"
cd "$scratch/work"

count=0 fence='```'
for page in "$root"/README.md "$root"/docs/*.md; do
    ours=false
    while IFS= read -r line; do
        case $line in
        '$ canreach '* | '$ scripts/run '*)
            status=0 ours=true count=$((count + 1))
            command=${line/#'$ scripts/run '/'$ canreach '}
            PATH=$scratch/bin:$PATH bash -c "${command#'$ '}" >"$scratch/stdout" 2>"$scratch/stderr" </dev/null ||
                status=$?
            [ $status -le 1 ] || [ $status = 3 ] || fail "${page##*/}: '$line' exited $status"
            ;;
        '$ '* | '```'*) ours=false ;;
        '' | ...) ;;
        *) ! $ours || grep -qF -- "$line" "$scratch/stdout" || fail "${page##*/} shows a line that is not printed: $line" ;;
        esac
    done < <(sed -n "/^${fence}console$/,/^$fence$/p" "$page")
done
[ $count -gt 10 ] || fail "only $count commands were found"
