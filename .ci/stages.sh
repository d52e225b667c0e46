# Named, timed stages for .ci/run, which may run side by side.

work="$(mktemp -d)"
touch "$work/stages"
background=()

# stage NAME COMMAND...: labels the command's output and records its result. A failure ends the run
# only at wait_for_stages, so that one run shows every stage's faults.
stage() {
  local name="$1" start=$SECONDS result=ok
  shift
  # `COMMAND || ...` would switch off `set -e` inside a function.
  set +e
  (set -e; "$@") 2>&1 | sed -u "s/^/[$name] /"
  (($? == 0)) || result=FAILED
  set -e
  printf '%-12s %5d s  %s\n' "$name" $((SECONDS - start)) "$result" | tee -a "$work/stages"
}

in_background() {
  # Job control gives the command a process group, which stop_stages can end as a whole.
  set -m
  "$@" </dev/null &
  set +m
  background+=($!)
}

all_stages_passed() { ! grep -q FAILED "$work/stages"; }

# Fails if any stage so far has.
wait_for_stages() {
  while ((${#background[@]} > 0)); do
    wait "${background[0]}"
    background=("${background[@]:1}")
  done
  all_stages_passed
}

stop_stages() {
  for group in "${background[@]}"; do kill -- "-$group" 2>/dev/null || true; done
}

print_stages() {
  echo "Stages, some of which overlap, in $SECONDS s:"
  cat "$work/stages"
  all_stages_passed
}
