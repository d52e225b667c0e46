// Gives lavapipe the Vulkan modules of a corpus. It must compile nearly all whose features it has.
// Wherever the interpreter gives a result on generated inputs, lavapipe must agree, and must pass
// the same case as an AmberScript.
//
// The folder's manifest.tsv has the columns file and env.

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_split.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "execution/amber/reader.h"
#include "execution/amber/runner.h"
#include "execution/amber/writer.h"
#include "execution/comparison.h"
#include "execution/inputs/generator.h"
#include "execution/interpreter/interpreter.h"
#include "execution/summary.h"
#include "execution/vulkan/vulkan_executor.h"
#include "testing/execution/sweep.h"

namespace morph {
namespace {

namespace fs = std::filesystem;
using Kind = Outcome::Kind;

constexpr std::string_view kUsage = "agreement_sweep FOLDER [SEED=0]";
constexpr uint32_t kLeastPercentRun = 80;
constexpr uint32_t kLeastPercentCompiled = 95;

absl::StatusOr<std::vector<std::string>> ModulesIn(const fs::path& manifest) {
  using Row = std::vector<std::string_view>;
  MORPH_ASSIGN_OR_RETURN(const std::string text, ReadFile(manifest));
  std::vector<std::string> modules;
  Row header;
  for (std::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipEmpty())) {
    const Row row = absl::StrSplit(line, '\t');
    if (header.empty()) header = row;
    const auto cell = [&](std::string_view column) {
      const size_t index = std::ranges::find(header, column) - header.begin();
      return index < row.size() ? row[index] : "";
    };
    if (cell("env").starts_with("vulkan")) modules.emplace_back(cell("file"));
  }
  if (modules.empty()) return FileError(manifest, "it lists no Vulkan module");
  return modules;
}

class Sweeper {
 public:
  Sweeper(uint64_t seed, VulkanExecutor& driver) : seed_(seed), driver_(driver) {}

  void Judge(const std::string& name, absl::Span<const uint32_t> words) {
    Compile(name, words);
    const absl::StatusOr<TestCase> test_case = GenerateTestCase(words, {}, seed_);
    if (absl::IsUnimplemented(test_case.status())) {
      return tally_.Add(name, "no inputs", test_case.status().message());
    }
    if (!test_case.ok()) return Fail(name, "generation failed", test_case.status().message());
    const Outcome reference = Interpreter().Run(*test_case);
    if (reference.kind == Kind::kBadCase) return Fail(name, "bad test case", reference.message);
    if (reference.kind != Kind::kUnsupported) ++ran_;
    if (reference.kind != Kind::kFinished) {
      return tally_.Add(name, NameOf(reference.kind), reference.message);
    }
    const Outcome driven = driver_.Run(*test_case);
    if (driven.kind == Kind::kUnsupported) {
      return tally_.Add(name, "finished, but unsupported on lavapipe", driven.message);
    }
    if (driven.kind != Kind::kFinished) return Fail(name, "lavapipe failed", driven.message);
    const OutputComparison comparison = Compare(*test_case, reference, driven);
    if (!comparison.agrees()) return Fail(name, "lavapipe disagrees", Describe(comparison));
    const absl::StatusOr<std::string> script = amber::WriteScript(*test_case, &reference);
    if (absl::IsUnimplemented(script.status())) {
      return tally_.Add(name, "lavapipe agrees, but AmberScript cannot express it",
                        script.status().message());
    }
    // Tessellation and geometry stages are written, but not read.
    const bool is_read = test_case->shaders[0].stage == spv::ExecutionModel::Vertex ||
                         test_case->shaders[0].stage == spv::ExecutionModel::GLCompute;
    if (const absl::Status status = script.ok() && is_read ? RunScript(*script) : script.status();
        !status.ok()) {
      return Fail(name, "its script fails", status.message());
    }
    const OutputCounts counts = CountOutputs(*test_case, reference);
    tally_.Add(name,
               counts.words > counts.fragile + counts.undefined
                   ? "lavapipe agrees"
                   : "lavapipe agrees, but no certain output changed",
               "");
  }

  bool Conclude() const {
    tally_.Print();
    const bool compiles = Reaches("modules compiled", compiled_, offered_, kLeastPercentCompiled);
    return Reaches("modules run", ran_, tally_.total(), kLeastPercentRun) && compiles &&
           !has_failed_;
  }

 private:
  // Every entry point must compile.
  void Compile(const std::string& name, absl::Span<const uint32_t> words) {
    Outcome outcome;
    for (const auto& [entry_point, stage] : EntryPointsOf(words)) {
      outcome = driver_.Compile({stage, {words.begin(), words.end()}, entry_point});
      if (outcome.kind != Kind::kFinished) break;
    }
    offered_ += !outcome.message.starts_with("the device lacks") &&
                !outcome.message.starts_with("the case needs");
    compiled_ += outcome.kind == Kind::kFinished;
    if (outcome.kind == Kind::kFinished) return;
    std::cout << name << ": not compiled: " << outcome.message.substr(0, outcome.message.find('\n'))
              << '\n';
  }

  void Fail(const std::string& name, std::string_view verdict, std::string_view detail) {
    has_failed_ = true;
    tally_.Add(name, verdict, detail);
  }

  absl::Status RunScript(std::string_view text) {
    MORPH_ASSIGN_OR_RETURN(const amber::Script script, amber::ParseScript("written.amber", text));
    const amber::ScriptResult result = amber::RunScript(script, driver_);
    if (result.passed()) return absl::OkStatus();
    return absl::UnknownError(result.failures.empty() ? result.outcome.message
                                                      : result.failures[0]);
  }

  uint64_t seed_;
  VulkanExecutor& driver_;
  Tally tally_;
  uint64_t ran_ = 0;
  // Those whose features the device has, and those of them that it compiles.
  uint64_t offered_ = 0;
  uint64_t compiled_ = 0;
  bool has_failed_ = false;
};

absl::StatusOr<bool> Sweep(const fs::path& folder, absl::Span<const std::string> rest) {
  MORPH_ASSIGN_OR_RETURN(const uint64_t seed, OptionalSeed(rest, kUsage));
  MORPH_ASSIGN_OR_RETURN(const std::vector<std::string> names, ModulesIn(folder / "manifest.tsv"));
  MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<VulkanExecutor> driver, VulkanExecutor::Create());
  Sweeper sweeper(seed, *driver);
  for (const std::string& name : names) {
    MORPH_ASSIGN_OR_RETURN(const std::vector<uint32_t> words, ReadModuleFile(folder / name));
    sweeper.Judge(name, words);
  }
  return sweeper.Conclude();
}

}  // namespace
}  // namespace morph

int main(int argc, char** argv) {
  return morph::SweepMain(argc, argv, morph::kUsage, morph::Sweep);
}
