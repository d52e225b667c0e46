#include "reducer/planted_faults.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "execution/comparison.h"
#include "execution/inputs/generator.h"
#include "execution/interpreter/interpreter.h"
#include "reducer/listing.h"

namespace morph {

Compile Mistaking(Op from, Op to) {
  return [=](absl::Span<const uint32_t> words) {
    Listing listing = ListingOf(Module::Parse(words).value());
    for (NewInst& inst : listing) {
      if (inst.opcode == from) inst.opcode = to;
    }
    return WordsOf(listing, words, 1);
  };
}

RunValues InterpretedValues(const TestCase& test_case) {
  return Interpreter({.record_values = true}).Run(test_case).values;
}

TestCaseTest ShowsWrongResult(const TestCase& first, Compile compile) {
  const InterpreterOptions options = {.max_steps = 4 * Interpreter().Run(first).steps + 1000};
  return [options, compile = std::move(compile)](const TestCase& test_case) {
    Interpreter interpreter(options);
    const Outcome expected = interpreter.Run(test_case);
    if (expected.kind != Outcome::Kind::kFinished) return false;
    const std::vector<uint32_t> compiled = compile(test_case.shaders.back().words);
    if (!Validate(compiled, {}).ok()) return false;
    const Outcome actual = interpreter.Run(WithModule(test_case, compiled));
    if (actual.kind == Outcome::Kind::kUndefinedBehaviour) return true;
    return actual.kind == Outcome::Kind::kFinished &&
           !Compare(test_case, expected, actual).agrees();
  };
}

}  // namespace morph
