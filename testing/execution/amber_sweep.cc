// Runs every script under a folder. Each must pass or be unsupported, and each that passes must
// fail once an expected value is altered.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"
#include "execution/amber/reader.h"
#include "execution/amber/runner.h"
#include "execution/format.h"
#include "execution/interpreter/interpreter.h"
#include "execution/summary.h"
#include "execution/vulkan/vulkan_executor.h"
#include "testing/execution/sweep.h"

namespace morph {
namespace {

constexpr std::string_view kUsage = "amber_sweep FOLDER interpreter|vulkan [LEAST_PERCENT=100]";
constexpr std::string_view kPassed = "passed";
constexpr std::string_view kUnsupported = "unsupported";

// Changes the first value of the first expectation that has one. False if none has.
bool AlterExpectation(amber::Script& script) {
  for (amber::Command& command : script.commands) {
    if (auto* expect = std::get_if<amber::ExpectValues>(&command.action);
        expect != nullptr && expect->relation == amber::ExpectValues::Relation::kEq) {
      // The second highest bit takes any number far away, beyond any tolerance.
      expect->values[0] ^= uint64_t{1} << (expect->format.component_bits - 2);
      return true;
    }
    if (auto* expect = std::get_if<amber::ExpectColor>(&command.action)) {
      // Some scripts allow a channel its whole range.
      expect->channels[0] += 0.5 + 2 * static_cast<double>(expect->tolerances[0].amount);
      return true;
    }
    if (auto* expect = std::get_if<amber::ExpectBuffer>(&command.action);
        expect != nullptr && expect->measure == amber::ExpectBuffer::Measure::kEqual &&
        !script.buffers[expect->expected].bytes.empty()) {
      // The expected buffer may be an input too, so the change is made in a copy.
      amber::Buffer altered = script.buffers[expect->expected];
      altered.bytes[0] ^= 1;
      expect->expected = script.buffers.size();
      script.buffers.push_back(altered);
      return true;
    }
  }
  return false;
}

void Judge(const std::filesystem::path& file, Executor& executor, Tally& tally) {
  absl::StatusOr<amber::Script> script = amber::ReadScript(file);
  if (!script.ok()) {
    return tally.Add(file, absl::IsUnimplemented(script.status()) ? kUnsupported : "not read",
                     script.status().message());
  }
  const amber::ScriptResult result = amber::RunScript(*script, executor);
  if (!result.failures.empty()) return tally.Add(file, "wrong answer", result.failures[0]);
  if (!result.passed()) return tally.Add(file, NameOf(result.outcome.kind), result.outcome.message);
  if (AlterExpectation(*script) && amber::RunScript(*script, executor).failures.empty()) {
    return tally.Add(file, "cannot fail", "it also passes with an expected value altered");
  }
  tally.Add(file, kPassed,
            result.values_undefined == 0
                ? ""
                : absl::StrCat(result.values_undefined, " undefined values are left out, and ",
                               result.values_compared, " compared"));
}

absl::StatusOr<std::vector<std::filesystem::path>> ScriptsIn(const std::filesystem::path& folder) {
  auto files = FilesIn(folder, ".amber");
  auto vkscripts = FilesIn(folder, ".vkscript");
  if (!vkscripts.ok()) return files;
  if (files.ok()) vkscripts->insert(vkscripts->begin(), files->begin(), files->end());
  return vkscripts;
}

absl::StatusOr<bool> Sweep(const std::filesystem::path& folder,
                           absl::Span<const std::string> rest) {
  uint32_t least_percent = 100;
  if (rest.empty() || rest.size() > 2 || (rest[0] != "interpreter" && rest[0] != "vulkan") ||
      (rest.size() == 2 && !absl::SimpleAtoi(rest[1], &least_percent))) {
    return absl::InvalidArgumentError(absl::StrCat("Usage: ", kUsage));
  }
  // As in `run`: a script says what it expects, so the interpreter stands in for one driver.
  std::unique_ptr<Executor> executor =
      std::make_unique<Interpreter>(InterpreterOptions{.freedoms = Freedoms::OfOptimizer()});
  if (rest[0] == "vulkan") {
    MORPH_ASSIGN_OR_RETURN(executor, VulkanExecutor::Create());
  }
  MORPH_ASSIGN_OR_RETURN(const auto files, ScriptsIn(folder));
  Tally tally;
  for (const std::filesystem::path& file : files) Judge(file, *executor, tally);
  tally.Print();
  return Reaches("scripts pass", tally.Count(kPassed), tally.total(), least_percent) &&
         tally.Count(kPassed) + tally.Count(kUnsupported) == tally.total();
}

}  // namespace
}  // namespace morph

int main(int argc, char** argv) {
  return morph::SweepMain(argc, argv, morph::kUsage, morph::Sweep);
}
