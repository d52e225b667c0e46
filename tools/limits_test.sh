#!/usr/bin/env bash
# Each limit of docs/limits.md, from either side, under a cap on memory and time.
set -euo pipefail
fuzz="$PWD/tools/fuzz" run="$PWD/tools/run" campaign="$PWD/tools/campaign"
example="$PWD/examples/heap_sort.spv"
cd "$TEST_TMPDIR"

# ends CODE WORDS MEGABYTES PROGRAM ARGUMENT...
ends() {
  local status=0 output
  output="$(ulimit -v $(($3 * 1024)) && timeout 100 "${@:4}" 2>&1 | tail -n 3)" || status=$?
  [[ "$status" == "$1" && "$output" == *"$2"* ]] && return
  echo "line ${BASH_LINENO[-2]}: expected $1 and '$2', but got $status and: $output" >&2
  exit 1
}
takes() { ends 0 wrote 4000 "$fuzz" --max-transformations=20 --seed=1 -o out.spv "$@"; }
refuses() { ends 2 "$1" 1000 "$fuzz" -o out.spv "${@:2}"; }

# Prints the line for each i from 1 to N, with @ standing for i and # for the number before it.
repeat() { seq "$1" | awk -v line="$2" '{ s = line; gsub(/@/, $1, s); gsub(/#/, $1 - 1, s); print s }'; }

# Writes in.spvasm from the variables debug, globals, functions and body.
shader() {
  printf '%s\n' 'OpCapability Shader' 'OpMemoryModel Logical GLSL450' \
    'OpEntryPoint GLCompute %main "main"' "OpExecutionMode %main LocalSize ${size:-1} 1 1" "${debug:-}" \
    '%void = OpTypeVoid' '%fn = OpTypeFunction %void' '%t0 = OpTypeInt 32 0' '%one = OpConstant %t0 1' \
    '%bool = OpTypeBool' '%true = OpConstantTrue %bool' '%pointer = OpTypePointer Function %t0' \
    "${globals:-}" "${functions:-}" '%main = OpFunction %void None %fn' '%entry = OpLabel' "${body:-}" \
    OpReturn OpFunctionEnd >in.spvasm
}

sized() {
  shader
  local line
  line="OpSourceExtension \"$(head -c 262000 /dev/zero | tr '\0' a)\""
  for _ in $(seq "$1"); do echo "$line"; done >debug.txt
  sed -i '/^OpExecutionMode/r debug.txt' in.spvasm
}
sized 256; takes in.spvasm
sized 257; refuses 'limit of 64 MiB' in.spvasm

shader
head -c $((256 << 20)) /dev/zero | tr '\0' ' ' >in.facts; takes in.spvasm
echo >>in.facts; refuses 'limit of 256 MiB' in.spvasm
rm in.facts debug.txt
refuses 'limit of 256 MiB' /dev/zero

globals='%4194302 = OpConstant %t0 2' shader; takes in.spvasm
globals='%4194303 = OpConstant %t0 2' shader; refuses 'id bound is higher' in.spvasm

arrays() { globals="$(repeat "$1" '%t@ = OpTypeArray %t# %one')" shader; }
arrays 1024; takes in.spvasm
arrays 1025; refuses 'types nest deeper' in.spvasm

calls() {
  functions="%f0 = OpFunction %void None %fn %l0 = OpLabel OpReturn OpFunctionEnd $(repeat "$1" \
    '%f@ = OpFunction %void None %fn %l@ = OpLabel %r@ = OpFunctionCall %void %f# OpReturn OpFunctionEnd')" shader
}
calls 1024; takes in.spvasm
calls 1025; refuses 'calls nest deeper' in.spvasm

pointers() { body="%p0 = OpVariable %pointer Function $(repeat "$1" '%p@ = OpCopyObject %pointer %p#')" shader; }
pointers 1024; takes in.spvasm
pointers 1025; refuses 'chains of pointers' in.spvasm

selections() {
  body="$(repeat "$1" 'OpSelectionMerge %m@ None OpBranchConditional %true %b@ %m@ %b@ = OpLabel')
        $(repeat "$1" 'OpBranch %m@ %m@ = OpLabel' | tac)" shader
}
# The validator's time grows with the cube of the depth, so this stays short of the limit.
selections 200; takes in.spvasm
selections 1024; refuses 'nesting depth' in.spvasm

steps() {
  shader
  {
    echo '{"transformation": [{"addTypeFloat": {"freshId": 99, "width": 32}}'
    seq 2 "$1" | sed 's/.*/, {"splitBlock": {}}/'
    echo ']}'
  } >steps.json
}
steps 1000000; ends 0 'of 1000000 steps' 4000 "$fuzz" in.spvasm -o out.spv --replay=steps.json --replay-range=1
steps 1000001; refuses 'limit of 1000000 steps' in.spvasm --replay=steps.json

# Parsed whole, these would take many times the cap.
copies() { head -c "$1" < <(yes "$2"); }
copies 40000000 a | tr 'a\n' '\n\0' >steps.bin
ends 2 'limit of 1000000 steps' 300 "$fuzz" in.spvasm --replay=steps.bin
{ echo '{"transformation": ['; copies 40000000 '{},'; echo '{}]}'; } >steps.json
ends 2 'limit of 1000000 steps' 300 "$fuzz" in.spvasm --replay=steps.json
facts() { { echo '{"fact": ['; copies $((4 * $1 - 4)) '{},'; echo '{}]}'; } >in.facts; }
facts 1000001; ends 2 'limit of 1000000 facts' 300 "$fuzz" in.spvasm
rm steps.bin steps.json in.facts

# Shrinking keeps only a few copies of a large module.
body="%v0 = OpCopyObject %t0 %one $(repeat 40000 '%v@ = OpIAdd %t0 %v# %one')" shader
ends 0 wrote 1000 "$fuzz" in.spvasm -o out.spv --seed=1 --max-transformations=600
ends 0 shrank 300 "$fuzz" in.spvasm -o small.spv --shrink=out.transformations --shrinker-step-limit=2 -- cmp out.spv

# script_of_shader ELEMENTS WORKGROUPS
script_of_shader() {
  printf '%s\n' '#!amber' 'SHADER compute s SPIRV-ASM' "$(<in.spvasm)" END "BUFFER b DATA_TYPE uint64 SIZE $1 FILL 0" \
    'PIPELINE compute p' 'ATTACH s' END "RUN p $2" >case.amber
}
script() { size="${3:-1}" shader && script_of_shader "$@"; }
calls 1024; script_of_shader 1 '1 1 1'; ends 0 '' 4000 "$run" case.amber
calls 1025; script_of_shader 1 '1 1 1'; ends 2 'calls nest deeper' 1000 "$run" case.amber
script $((32 << 20)) '1 1 1'; ends 0 '' 4000 "$run" case.amber
script $(((32 << 20) + 1)) '1 1 1'; ends 4 'more than 256 MiB' 1000 "$run" case.amber
script 1 '1 1 1' 65536; ends 0 '' 4000 "$run" case.amber
script 1 '1 1 1' 65537; ends 4 'workgroups of more than' 1000 "$run" case.amber
script 1 '2147483647 1 1'; ends 5 '' 1000 "$run" case.amber --max-steps=1000
script 1 '65536 32768 1'; ends 4 'dispatches of 2^31' 1000 "$run" case.amber

# The largest buffer is held twice, however often it is used.
printf '%s\n' '#!amber' 'SHADER compute s GLSL' '#version 450' 'layout(binding = 0) buffer B { uint v[]; };' \
  'void main() { v[0] += 1; }' END "BUFFER b DATA_TYPE uint32 SIZE $((64 << 20)) FILL 0" \
  'PIPELINE compute p' 'ATTACH s' 'BIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0' END \
  'RUN p 1 1 1' 'RUN p 1 1 1' 'EXPECT b IDX 0 EQ 2' >big.amber
ends 0 passed 700 "$run" big.amber

ends 6 'out of memory' 200 "$run" big.amber
ends 6 'out of memory' 200 "$campaign" big.amber --out=big --variants=1 --jobs=1
ends 6 'out of memory' 200 "$fuzz" /dev/zero
ends 6 'out of memory' 200 "$fuzz" "$example" -o many --count=1000 --jobs=1000

repeated() { script 1 '1 1 1' && printf '%s\n' "REPEAT $1" 'RUN p 0 0 0' END >>case.amber; }
repeated 262143; ends 0 '' 4000 "$run" case.amber
repeated 262144; ends 4 'commands after repeating' 1000 "$run" case.amber

# A disk that fills up, as a limit on the size of files. What was there stays, and nothing is added.
full() { (trap '' XFSZ && ulimit -f "$1" && ends 2 'cannot write' 8000 "${@:2}"); }
mkdir kept
ends 0 wrote 1000 "$fuzz" "$example" -o kept/out.spv --seed=1
ends 0 '2 variants' 8000 "$campaign" "$example" --out=kept/hunt --variants=2 --jobs=1 '--target=cmd:true {in}'
cp -a kept before
full 60 "$fuzz" "$example" -o kept/out.spv --seed=2 --max-transformations=900
full 1 "$campaign" --out=kept/hunt --variants=4 --jobs=1
diff -r before kept

# A read-only folder, likewise. Root ignores permissions unless it gives up that right.
as_user=()
((EUID != 0)) || as_user=(setpriv --inh-caps=-dac_override --bounding-set=-dac_override)
read_only() { ends 2 'Permission denied' 8000 "${as_user[@]}" "$@"; }
trap 'chmod -R u+w kept' EXIT
find kept -type d -exec chmod a-w {} +
read_only "$fuzz" "$example" -o kept/out.spv --seed=2
read_only "$fuzz" "$example" -o kept/many --count=2
read_only "$campaign" --out=kept/hunt --variants=4 --jobs=1
read_only "$campaign" "$example" --out=kept/new --variants=1 --jobs=1 '--target=cmd:true {in}'
diff -r before kept
