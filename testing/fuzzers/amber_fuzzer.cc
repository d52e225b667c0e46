// No script crashes the AmberScript reader, or the interpreter that then runs it.

#include <cstddef>
#include <cstdint>

#include "execution/amber/reader.h"
#include "execution/amber/runner.h"
#include "execution/interpreter/interpreter.h"
#include "testing/fuzzers/input_file.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto script = morph::amber::ReadScript(morph::InputFile(data, size));
  if (!script.ok()) return 0;
  morph::Interpreter interpreter({.max_steps = 20'000, .max_memory = 1 << 26});
  morph::amber::RunScript(*script, interpreter);
  return 0;
}
