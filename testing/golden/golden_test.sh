#!/usr/bin/env bash
# What an earlier release stored still opens, and means the same. Add files here; never change one.
set -euxo pipefail
fuzz="$PWD/tools/fuzz" campaign="$PWD/tools/campaign" list_fields="$PWD/testing/golden/list_fields"
cp -rL --no-preserve=mode testing/golden/{campaign,facts,sequences,fields.txt,results.txt} "$TEST_TMPDIR"
cp campaign/planted_target "$TEST_TMPDIR"
cd "$TEST_TMPDIR"

lost_fields="$("$list_fields" | LC_ALL=C sort | LC_ALL=C comm -13 - fields.txt)"
[[ -z "$lost_fields" ]]

# The sequence in facts/ has no provenance, as one from spirv-fuzz, so it needs the facts file.
cp sequences/matrix_algebra.spv facts
while read -r expected sequence; do
  "$fuzz" "${sequence%%.*}.spv" --replay="$sequence" -o out.spv 2>warnings
  [[ ! -s warnings && "$(sha256sum <out.spv)" == "$expected  -" ]]
  sed -nE '/^ "provenance"/q; s/^   "(\w+)": \{.*/\1/p' out.transformations_json >>kinds
done <results.txt
# Every case of the oneof is a kind, but for the one that holds other workspaces' steps.
[[ "$(sort -u kinds | wc -l)" == "$(grep '^Transformation\.' fields.txt | grep -vc ' Any$')" ]]

# One of spirv-fuzz's, with the CRC-32 of the module that it made.
"$fuzz" facts/nested_selections.spv --replay=facts/nested_selections.transformations -o out.spv |
  grep 'replayed 759 of 759 steps'
[[ "$(tail -c +21 out.spv | gzip | tail -c 8 | od -An -N4 -tx4)" == ' 95c9e43b' ]]

for finding in campaign/findings/*; do
  "$fuzz" "$finding/original.spv" --replay="$finding/variant.transformations" -o out.spv
  cmp out.spv "$finding/variant.spv"
  SPIRV_MORPH_CAMPAIGN="$campaign" sh "$finding/repro.sh"
done
# The code means that there are findings.
has_findings() { "$campaign" "$@" >output || [[ $? == 1 ]]; }
has_findings --out=campaign --recheck
[[ "$(grep -c 'still there' output)" == 2 ]]
has_findings --out=merged --merge campaign
grep '6 variants of 1 module, 2 findings' output
cp sequences/gcd.spv .
has_findings --out=campaign --variants=7
# Its findings keep their ids, are not filed a second time, and are reduced.
grep '7 variants of 1 module, 2 findings' output
[[ "$(echo campaign/findings/*/reduced.spv)" == *crash-04f7f850*wrong-result-89e34b7b* ]]
has_findings --out=campaign --variants=10
grep '10 variants of 1 module, 2 findings' output
has_findings --out=campaign --recheck
[[ "$(grep -c 'still there' output)" == 2 ]]

sed -i 's/"format_version": 2/"format_version": 3/' campaign/summary.json
"$campaign" --out=campaign 2>output && exit 1
grep 'needs a newer spirv-morph' output
