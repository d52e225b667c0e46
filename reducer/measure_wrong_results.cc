// measure_wrong_results [--print] [--opt=FLAG] MODULE...
//
// Reduces each module's wrong results, with the interpreter as the oracle, and prints the sizes.
// The compiler is the linked spirv-opt with one flag, or else has each of a dozen planted faults in
// turn.

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "core/io/facts_file.h"
#include "core/io/module_file.h"
#include "execution/inputs/generator.h"
#include "reducer/planted_faults.h"
#include "reducer/readable_assembly.h"
#include "spirv-tools/optimizer.hpp"

namespace morph {
namespace {

using Compilers = std::vector<std::pair<std::string, Compile>>;

Compilers PlantedFaults() {
  constexpr std::pair<Op, Op> kMistakes[] = {
      {Op::OpShiftRightLogical, Op::OpShiftRightArithmetic},
      {Op::OpShiftRightArithmetic, Op::OpShiftRightLogical},
      {Op::OpUMod, Op::OpSRem},
      {Op::OpSDiv, Op::OpUDiv},
      {Op::OpBitwiseXor, Op::OpBitwiseOr},
      {Op::OpISub, Op::OpIAdd},
      {Op::OpUGreaterThan, Op::OpUGreaterThanEqual},
      {Op::OpSLessThan, Op::OpSLessThanEqual},
      {Op::OpFSub, Op::OpFAdd},
      {Op::OpFOrdLessThan, Op::OpFOrdGreaterThan},
      {Op::OpLogicalAnd, Op::OpLogicalOr},
      {Op::OpConvertSToF, Op::OpConvertUToF},
  };
  Compilers compilers;
  for (const auto& [from, to] : kMistakes) {
    compilers.emplace_back(spvOpcodeString(static_cast<uint32_t>(from)), Mistaking(from, to));
  }
  return compilers;
}

Compile Optimising(const std::string& flag) {
  return [=](absl::Span<const uint32_t> words) {
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
    CHECK(optimizer.RegisterPassFromFlag(flag)) << flag;
    std::vector<uint32_t> optimised;
    optimizer.Run(words.data(), words.size(), &optimised);
    return optimised;
  };
}

std::optional<TestCase> FailingCase(absl::Span<const uint32_t> words,
                                    const proto::FactSequence& facts, const Compile& compile) {
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    TestCase test_case = GenerateTestCase(words, facts, seed,
                                          {.picture_size = 8, .has_wide_integers = seed % 2 == 0})
                             .value();
    if (ShowsWrongResult(test_case, compile)(test_case).value()) return test_case;
  }
  return std::nullopt;
}

int Main(absl::Span<char* const> arguments) {
  Compilers compilers = PlantedFaults();
  bool prints = false;
  std::vector<uint32_t> sizes;
  uint32_t calls = 0;
  for (std::string_view argument : arguments) {
    if (argument == "--print") {
      prints = true;
      continue;
    }
    if (absl::ConsumePrefix(&argument, "--opt=")) {
      compilers = {{std::string(argument), Optimising(std::string(argument))}};
      continue;
    }
    const std::vector<uint32_t> words = ReadModuleFile(argument).value();
    const proto::FactSequence facts = ReadFactsFile(FactsPathFor(argument)).value();
    for (const auto& [name, compile] : compilers) {
      if (compile(words) == words) continue;
      const std::optional<TestCase> test_case = FailingCase(words, facts, compile);
      if (!test_case) continue;
      const TestCaseTest test = ShowsWrongResult(*test_case, compile);
      const ReducedTestCase reduced =
          ReduceTestCase(*test_case, test, {.target = InferTarget(words).value()},
                         InterpretedValues)
              .value();
      const std::vector<uint32_t>& smallest = reduced.test_case.shaders.back().words;
      sizes.push_back(InstructionCount(smallest));
      calls += reduced.calls;
      std::cout << absl::StrFormat("%-24s %-22s %4d to %3d in %4d calls\n",
                                   std::filesystem::path(argument).stem().string(), name,
                                   InstructionCount(words), sizes.back(), reduced.calls)
                << (prints ? ReadableAssembly(smallest).value() : "") << std::flush;
    }
  }
  CHECK(!sizes.empty()) << "no module gave a wrong result";
  std::ranges::sort(sizes);
  std::cout << absl::StrFormat("%d wrong results: median %d, worst %d, %d calls on average\n",
                               sizes.size(), sizes[sizes.size() / 2], sizes.back(),
                               calls / sizes.size());
  return 0;
}

}  // namespace
}  // namespace morph

int main(int argc, char** argv) { return morph::Main(absl::MakeConstSpan(argv + 1, argc - 1)); }
