#!/usr/bin/env bash
# The archive does the main job on its own, wherever it is unpacked.
set -euxo pipefail

home="$TEST_TMPDIR/my tools é"
mkdir "$home"
tar -xzf package/spirv-morph.tar.gz -C "$home" --strip-components=1
cd "$TEST_TMPDIR"
examples="$home/share/spirv-morph/examples"
alone() { env -i PATH="$home/bin:/usr/bin:/bin" HOME=/nonexistent TMPDIR="$TEST_TMPDIR" "$@"; }

# Only the C library comes from elsewhere.
for program in "$home"/bin/*; do
  outside="$(alone ldd "$program" | grep -F '=>' | grep -vF "=> $home/" |
    grep -vE '^\s*lib(c|m|dl|rt|pthread)\.so\S* => (/usr)?/lib' || true)"
  [[ -z "$outside" ]]
done

alone spirv-morph "$examples/heap_sort.spv" --seed=1
alone spirv-morph-run "$examples/heap_sort.spv" heap_sort.variant.spv
alone spirv-morph-reduce "$examples/heap_sort.spv" -o small.spv --step-limit=5 -- grep -q GLSL.std.450
alone spirv-morph-campaign "$examples/heap_sort.spv" --out=hunt --seed=1 --variants=6 \
  --target=spirv-opt:--strip-debug
grep -q '4 variants of 1 module and 2 programs' hunt/report.html
alone spirv-morph-generate --out=programs
alone spirv-morph-run programs/0.amber

# Sources need no compiler but the one in the archive.
mkdir shaders include
echo 'RWStructuredBuffer<uint> data;' >include/data.hlsli
printf '#include <data.hlsli>\n[numthreads(1, 1, 1)] void Scale() { data[0] *= FACTOR; }\n' >shaders/scale.hlsl
alone spirv-morph shaders/scale.hlsl -Iinclude -DFACTOR=3 --seed=1
alone spirv-morph-run shaders/scale.hlsl scale.variant.spv -I include -D FACTOR=3
alone spirv-morph-reduce "$examples/heap_sort.comp" -o small.spv --step-limit=5 -- grep -q GLSL.std.450

# The manual is there, with all that it links to.
manual="$home/share/doc/spirv-morph"
for page in "$manual"/{README,CHANGELOG}.md "$manual"/docs/*.md; do
  [[ -s "$page" ]]
  for link in $(grep -oP '\]\(\K[^ #:)]+(?=[#)])' "$page"); do
    [[ -e "$(dirname "$page")/$link" ]]
  done
done

# A driver is found where the system's would be.
mkdir -p system/vulkan/icd.d
echo '{"file_format_version": "1.0.0", "ICD": {"api_version": "1.3.0", "library_path": "'"$LAVAPIPE"'"}}' \
  >system/vulkan/icd.d/driver.json
alone XDG_DATA_DIRS="$PWD/system" spirv-morph-run "$examples/running_total.amber" --on=vulkan
status=0
alone VK_DRIVER_FILES=/nonexistent spirv-morph-run "$examples/running_total.amber" --on=vulkan || status=$?
[[ "$status" == 2 ]]

source "$home/share/bash-completion/completions/spirv-morph-campaign"
COMP_WORDS=("$home/bin/spirv-morph-campaign" --shar) COMP_CWORD=1
_spirv_morph
[[ "${COMPREPLY[*]}" == --shard= ]]

# Each program calls itself by its installed name.
for program in "$home"/bin/*; do
  name="${program##*/}"
  grep -q "^  $name " <<<"$(alone "$name" --help)"
  grep -q "see $name --help" <<<"$(alone "$name" --no-such-flag 2>&1)"
done
