#!/usr/bin/env bash
# campaign_shard.sh ARCHIVE ARGUMENT...
# One shard of a campaign_test. It runs the archive, since a remote machine has no build environment.
set -euo pipefail

[[ -z "${TEST_SHARD_STATUS_FILE:-}" ]] || touch "$TEST_SHARD_STATUS_FILE"
tar -xzf "$1" -C "$TEST_TMPDIR"
arguments=()
for argument in "${@:2}"; do
  # A facts file is found beside its module.
  [[ "$argument" != -* && "$argument" == *.facts ]] || arguments+=("$argument")
done
exec "$TEST_TMPDIR/spirv-morph/bin/spirv-morph-campaign" --out="$TEST_UNDECLARED_OUTPUTS_DIR" \
  --shard="${TEST_SHARD_INDEX:-0}/${TEST_TOTAL_SHARDS:-1}" --jobs=1 "${arguments[@]}"
