#!/usr/bin/env bash
# rescore.sh PROGRAM checks the n-best rescorer. No check depends on a mismatch's exact value.
set -euo pipefail
program=$(realpath "$1")
cd "$(dirname "$0")/lists"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "rescore.sh: line $LINENO failed" >&2' ERR
export LC_ALL=C

references=(--references references.txt)
sources=(--sources sources.txt --language de)

# run STATUS ARGUMENT... expects that exit status, and leaves what was printed in $work/out and $work/err.
run() {
    local status=0
    "$program" "${@:2}" >"$work/out" 2>"$work/err" || status=$?
    [ $status = "$1" ] || { cat "$work/err" >&2; return 1; }
}

# The output, with each feature near -1 and the total that follows it masked.
masked() { sed -E 's/Negation= -(1|0\.[5-9][0-9]*) \|\|\| [-0-9.]+/Negation= BAD/' "$work/out"; }

# lines FILE NUMBER... prints those lines, in that order.
lines() { for number in "${@:2}"; do sed -n "${number}p" "$1"; done; }

for list in moses.txt marian.txt; do
    # With no weight, the feature goes at the end of the features, and nothing else changes.
    run 0 "${references[@]}" <$list
    sed -E 's/ Negation= [-0-9.]+//' "$work/out" | diff - $list
    [ "$(grep -cE '(TM0|F0)=[-0-9. ]+ Negation= [-0-9.]+ \|\|\| -' "$work/out")" = 5 ]

    # The hypotheses that got their negation right rise, and the two that tie keep their order.
    masked >"$work/plain"
    run 0 "${references[@]}" --weight 2 <$list
    masked | diff - <(lines "$work/plain" 2 1 4 5 3)
done

# With only the sources, the same; but an affix such as Marian's "un@@" could stand for any source word.
run 0 "${sources[@]}" --weight 2 <moses.txt
cut -d'|' -f4 "$work/out" | diff - <(lines moses.txt 2 1 4 5 3 | cut -d'|' -f4)

# The new total is the old one plus the weight times the feature.
run 0 "${references[@]}" --weight 3 <<<'0 ||| He paid the bill. ||| F0= -1 ||| -1'
awk '{ gap = $NF - (-1 + 3 * $(NF - 2)); exit !($NF < -2.5 && gap * gap < 1e-9) }' "$work/out"

# Ties keep their order in a list too long for an unstable sort to leave alone.
seq 100 | sed 's/.*/1 ||| Road & is safe. ||| F0= -1 ||| -1/' >"$work/ties"
run 0 "${references[@]}" --weight 1 <"$work/ties"
sed 's/ Negation= 0//' "$work/out" | diff - "$work/ties"

# Lines that cannot be scored stay in place, do not split their list, and are reported without their text.
printf '%b\n' 'secret' '0 ||| He paid the bill. ||| F0= -1 ||| -1' '' '0 ||| secret ||| F0= -1 ||| nan' \
    '0 ||| secret \xff ||| F0= -1 ||| -1' '-1 ||| secret ||| F0= -1 ||| -1' '0 ||| secret ||| -1' \
    '0 ||| He did not pay the bill. ||| F0= -1 ||| -1.1' '2 ||| secret ||| F0= -1 ||| -1' >"$work/bad"
run 1 "${references[@]}" --weight 2 <"$work/bad"
lines "$work/bad" 1 8 3 4 5 6 7 2 9 | sed '2s/ ||| -1.1/ Negation= 0&/; 8s/ ||| -1$/ Negation= BAD/' >"$work/expected"
masked | diff -a - "$work/expected"
sort "$work/err" | diff - <(sort <<'END'
rescore: line 1: expected id ||| hypothesis ||| features ||| total
rescore: line 3: expected id ||| hypothesis ||| features ||| total
rescore: line 4: expected id ||| hypothesis ||| features ||| total
rescore: line 5: the text is not UTF-8; convert it first
rescore: line 6: expected id ||| hypothesis ||| features ||| total
rescore: line 7: expected id ||| hypothesis ||| features ||| total
rescore: line 9: no reference for its id
END
)
run 1 --references <(printf '\xff\n') < <(lines marian.txt 1)
grep -q 'line 1: its reference: the text is not UTF-8' "$work/err"

# A byte-order mark, CRLF and no final newline, in both files.
windows() { printf '\xef\xbb\xbf%s' "$(sed '$!s/$/\r/' "$1")"; }
run 0 "${references[@]}" --weight 2 <marian.txt
sed '$!s/$/\r/' "$work/out" >"$work/expected"
run 0 --references <(windows references.txt) --weight 2 < <(windows marian.txt)
diff "$work/out" "$work/expected"

# A sentence's list comes out as soon as the next begins, while the input is still open.
coproc "$program" "${references[@]}"
input=${COPROC[1]} pid=$COPROC_PID
lines marian.txt 1 3 >&"$input"
read -r -t 30 -u "${COPROC[0]}" first
[[ $first == '0 ||| '*Negation=* ]]
exec {input}>&-
wait "$pid"

run 0 "${references[@]}" </dev/null
[ ! -s "$work/out" ]
run 0 --help
for arguments in '' --references '--references missing.txt' '--references .' '--sources sources.txt' '--colour red' \
    '--sources sources.txt --language xx' "${references[*]} ${sources[*]}" "${references[*]} --weight "{much,inf}; do
    # shellcheck disable=SC2086
    run 2 $arguments <moses.txt
done
run 2 "${references[@]}" <.

# A full disk is a failure. `run` writes through this link.
ln -sf /dev/full "$work/out"
run 2 "${references[@]}" <moses.txt
