#include "campaign/sources/programs.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/profile/checker.h"
#include "execution/inputs/generator.h"

namespace morph::campaign {
namespace {

using generator::Program;

std::shared_ptr<const Origin> OriginOf(const Words& empty_shader) {
  return std::make_shared<Origin>(
      Origin{kGeneratedProgram,
             empty_shader,
             {},
             Context(Module::Parse(empty_shader).value(), Program::validator())});
}

Test TestOfEmptyShader(const Words& words) {
  Test test = TestOf(GenerateTestCase(words, {}, 0).value(), Program::validator());
  test.origin = OriginOf(words);
  return test;
}

}  // namespace

Test TestOfProgram(const generator::ProgramOptions& options) {
  const auto program = std::make_shared<const Program>(options);
  return WithProbes({.validator = Program::validator(),
                     .origin = OriginOf(program->empty_shader()),
                     .seed = options.seed,
                     .program = program},
                    program->all());
}

Test WithProbes(const Test& test, generator::Selection probes, std::optional<uint32_t> row) {
  if (!row) row = test.row;
  std::vector<TestCase> inputs = test.program->Inputs(probes, row);
  Words words = inputs[0].shaders.back().words;
  // A compiler's output may loop for ever, and is to be found out quickly.
  const uint64_t max_steps = 200'000 + 100 * words.size();
  return {.words = std::move(words),
          .validator = test.validator,
          .expectation = std::make_shared<Expectation>(std::move(inputs), max_steps),
          .origin = test.origin,
          .seed = test.seed,
          .program = test.program,
          .probes = std::move(probes),
          .row = row};
}

Test WithSteps(Test test) {
  test.steps = test.program->Steps(test.probes);
  return test;
}

Test PlainEmptyShader() {
  return TestOfEmptyShader(generator::EmptyShader({.version = Version(1, 0)}));
}

Test EmptyShaderFor(const generator::ProgramOptions& options) {
  Test plain = PlainEmptyShader();
  const bool is_refused = options.profile != nullptr &&
                          !options.profile->WhyOutside(plain.origin->context.module()).empty();
  return is_refused ? TestOfEmptyShader(Program(options).empty_shader()) : plain;
}

}  // namespace morph::campaign
