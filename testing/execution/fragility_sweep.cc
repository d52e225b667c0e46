// Measures how often the interpreter excuses an output, over a folder's scripts and its modules on
// generated inputs. Under 10% of outputs may be fragile or undefined, and a shader that has no
// floats, atomics or subgroup operations may have no fragile output at all. Lavapipe must agree
// with the rest.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/io/facts_file.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "core/ir/module.h"
#include "execution/amber/reader.h"
#include "execution/amber/runner.h"
#include "execution/comparison.h"
#include "execution/inputs/generator.h"
#include "execution/interpreter/interpreter.h"
#include "execution/summary.h"
#include "execution/vulkan/vulkan_executor.h"
#include "testing/execution/sweep.h"

namespace morph {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUsage = "fragility_sweep FOLDER [SEED=0]";
constexpr uint32_t kLeastCertainPercent = 90;

// A float that is declared and never computed with, as in a shared uniform block, does not count.
bool MayBeFragile(const Module& module) {
  for (Inst inst : module.instructions()) {
    const OpcodeClass kind = ClassOf(inst.opcode());
    if (inst.function() && (inst.type().scalar().is_float() || kind == OpcodeClass::kAtomic ||
                            kind == OpcodeClass::kNonUniform)) {
      return true;
    }
  }
  return false;
}

class Sweeper {
 public:
  explicit Sweeper(Executor& driver) : driver_(driver) {}

  absl::Status Measure(const fs::path& file, const TestCase& test_case, const Outcome& outcome) {
    if (outcome.kind != Outcome::Kind::kFinished) {
      Fail(file, absl::StrCat(NameOf(outcome.kind), ": ", outcome.message));
      return absl::OkStatus();
    }
    const OutputCounts counts = CountOutputs(test_case, outcome);
    absl::PrintF("%-32s %6d outputs %6d fragile %6d undefined\n", file.filename().string(),
                 counts.words, counts.fragile, counts.undefined);
    words_ += counts.words;
    certain_ += counts.words - counts.fragile - counts.undefined;
    MORPH_ASSIGN_OR_RETURN(const Module module, Module::Parse(test_case.shaders.back().words));
    if (counts.fragile != 0 && !MayBeFragile(module)) Fail(file, "it has no cause to be fragile");
    const Outcome driven = driver_.Run(test_case);
    if (driven.kind != Outcome::Kind::kFinished) {
      Fail(file, absl::StrCat("lavapipe failed: ", driven.message));
    } else if (const OutputComparison comparison = Compare(test_case, outcome, driven);
               !comparison.agrees()) {
      Fail(file, absl::StrCat("lavapipe disagrees:\n", Describe(comparison)));
    }
    return absl::OkStatus();
  }

  bool Conclude() const {
    return Reaches("outputs are certain", certain_, words_, kLeastCertainPercent) && !has_failed_;
  }

 private:
  void Fail(const fs::path& file, std::string_view cause) {
    has_failed_ = true;
    absl::PrintF("%s: %s\n", file.string(), cause);
  }

  Executor& driver_;
  uint64_t words_ = 0;
  uint64_t certain_ = 0;
  bool has_failed_ = false;
};

absl::StatusOr<bool> Sweep(const fs::path& folder, absl::Span<const std::string> rest) {
  MORPH_ASSIGN_OR_RETURN(const uint64_t seed, OptionalSeed(rest, kUsage));
  MORPH_ASSIGN_OR_RETURN(const std::vector<fs::path> modules, FilesIn(folder, ".spv"));
  MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<Executor> driver, VulkanExecutor::Create());
  Sweeper sweeper(*driver);
  Interpreter interpreter;
  for (const fs::path& file : modules) {
    MORPH_ASSIGN_OR_RETURN(const std::vector<uint32_t> words, ReadModuleFile(file));
    MORPH_ASSIGN_OR_RETURN(const proto::FactSequence facts, ReadFactsFile(FactsPathFor(file)));
    const absl::StatusOr<TestCase> test_case = GenerateTestCase(words, facts, seed);
    if (!test_case.ok()) return FileError(file, test_case.status().message());
    MORPH_RETURN_IF_ERROR(sweeper.Measure(file, *test_case, interpreter.Run(*test_case)));

    if (std::holds_alternative<Draw>(test_case->work)) {
      // The corner of a picture is no fair sample of a shader that is written for a large one.
      MORPH_ASSIGN_OR_RETURN(
          const TestCase large,
          GenerateTestCase(words, facts, seed, {.picture_size = 256, .draws_only_patches = true}));
      MORPH_RETURN_IF_ERROR(
          sweeper.Measure(fs::path(file) += " (large)", large, interpreter.Run(large)));
    }

    const fs::path script_file = fs::path(file).replace_extension(".amber");
    if (!fs::exists(script_file)) continue;
    MORPH_ASSIGN_OR_RETURN(const amber::Script script, amber::ReadScript(script_file));
    const amber::ScriptResult result = amber::RunScript(script, interpreter);
    if (!result.last_case) return FileError(script_file, "it has no RUN");
    MORPH_RETURN_IF_ERROR(sweeper.Measure(script_file, *result.last_case, result.outcome));
  }
  return sweeper.Conclude();
}

}  // namespace
}  // namespace morph

int main(int argc, char** argv) {
  return morph::SweepMain(argc, argv, morph::kUsage, morph::Sweep);
}
