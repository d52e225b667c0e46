#include "tools/run_command.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "core/io/facts_file.h"
#include "core/io/files.h"
#include "core/io/input_reader.h"
#include "core/io/printable.h"
#include "core/io/status_macros.h"
#include "core/ir/validator.h"
#include "execution/amber/reader.h"
#include "execution/amber/runner.h"
#include "execution/amber/writer.h"
#include "execution/case_check.h"
#include "execution/comparison.h"
#include "execution/picture.h"
#include "execution/reference.h"
#include "execution/summary.h"
#include "tools/command_line.h"
#include "tools/run_options.h"

namespace morph {
namespace {

namespace fs = std::filesystem;
using Kind = Outcome::Kind;

constexpr int kExitWell = 0;
constexpr int kExitMismatch = 1;
constexpr int kExitUndefinedBehaviour = 3;
constexpr int kExitUnsupported = 4;
constexpr int kExitOutOfBudget = 5;
constexpr size_t kFailuresListed = 20;

int ExitCodeOf(Kind kind) {
  switch (kind) {
    case Kind::kFinished:
      return kExitWell;
    case Kind::kRejected:
    case Kind::kCrashed:
      return kExitMismatch;
    case Kind::kBadCase:
      return kExitBadInput;
    case Kind::kUndefinedBehaviour:
      return kExitUndefinedBehaviour;
    case Kind::kUnsupported:
      return kExitUnsupported;
    case Kind::kOutOfSteps:
    case Kind::kTimedOut:
      return kExitOutOfBudget;
  }
}

absl::Status InFile(const fs::path& path, const absl::Status& status) {
  return {status.code(),
          absl::StrCat(path.string(), ": ", absl::IsUnimplemented(status) ? "unsupported: " : "",
                       status.message())};
}

absl::StatusOr<std::vector<uint32_t>> ReadValidModule(InputReader& reader, const fs::path& path) {
  MORPH_ASSIGN_OR_RETURN(std::vector<uint32_t> words, reader.Read(path));
  const absl::Status status = InferTarget(words, {.scalar_block_layout = true}).status();
  if (!status.ok()) return FileError(path, absl::StrCat("not valid SPIR-V: ", status.message()));
  return words;
}

// One of the two sides of a comparison.
struct Side {
  std::string name;
  Outcome outcome;
};

// Whatever runs something gives an exit code, or an error to print.
class Runner {
 public:
  Runner(RunOptions options, std::ostream& out, std::ostream& err)
      : options_(std::move(options)), inputs_(options_.files), out_(out), err_(err) {}

  absl::StatusOr<int> Run() {
    for (const fs::path& path : options_.files) {
      MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
      if (!amber::IsScript(path, bytes)) continue;
      if (options_.files.size() > 1)
        return FileError(path, "a script runs alone; " + SeeHelp(kRunProgram));
      return Saving(RunScript(path, bytes));
    }
    return Saving(RunModules());
  }

 private:
  absl::StatusOr<int> Saving(const absl::StatusOr<int>& code) const {
    if (code.ok()) MORPH_RETURN_IF_ERROR(WriteFiles(outputs_, inputs_));
    return code;
  }

  absl::Status StartDriver() {
    if (!options_.is_on_vulkan) return absl::OkStatus();
    MORPH_ASSIGN_OR_RETURN(driver_, VulkanExecutor::Create(options_.vulkan));
    return absl::OkStatus();
  }

  std::string Where() const { return driver_ ? driver_->device_name() : "the interpreter"; }

  InterpreterOptions OptionsFor(const Freedoms& freedoms) const {
    InterpreterOptions options = options_.interpreter;
    options.freedoms = freedoms;
    return options;
  }

  // Explaining is slow, and most runs leave nothing in doubt.
  Outcome Interpret(const TestCase& test_case, bool is_compiler_output) const {
    InterpreterOptions options = OptionsFor(FreedomsOfTarget());
    options.trusts_guards = is_compiler_output;
    Outcome outcome = Interpreter(options).Run(test_case);
    const bool is_certain = std::ranges::all_of(
        outcome.outputs, [](const Output& output) { return output.certainty.empty(); });
    options.explains = true;
    return is_certain ? outcome : Interpreter(options).Run(test_case);
  }

  // A second module is taken to be what a compiler of SPIR-V made of the first.
  Freedoms FreedomsOfTarget() const {
    if (driver_) return driver_->freedoms();
    return options_.files.size() > 1 ? Freedoms::OfOptimizer() : Freedoms();
  }

  absl::StatusOr<int> RunScript(const fs::path& path, std::string_view bytes) {
    if (!options_.module_flag.empty()) {
      return FileError(path, absl::StrCat(options_.module_flag, " is for modules, not scripts"));
    }
    MORPH_ASSIGN_OR_RETURN(amber::Script script, amber::ParseScript(path, bytes));
    for (const std::string& warning : script.warnings) err_ << warning << "\n";
    MORPH_RETURN_IF_ERROR(StartDriver());
    // A script says for itself what it expects, so the interpreter stands in for one driver.
    Interpreter interpreter(OptionsFor(Freedoms::OfOptimizer()));
    Executor& executor = driver_ ? static_cast<Executor&>(*driver_) : interpreter;
    amber::ScriptResult result = amber::RunScript(std::move(script), executor);
    for (size_t i = 0; i < result.failures.size() && i < kFailuresListed; ++i) {
      out_ << result.failures[i] << "\n";
    }
    if (result.outcome.kind != Kind::kFinished) {
      return Report(absl::StrCat(path.string(), ":", result.line), result.outcome);
    }
    out_ << path.string() << (result.passed() ? ": passed" : ": failed") << " on " << Where()
         << ": " << result.expectations - result.failures.size() << " of " << result.expectations
         << " expectations hold";
    if (result.values_undefined != 0) {
      out_ << ", leaving out " << result.values_undefined << " undefined values";
    }
    out_ << "\n";
    if (!result.last_case) result.last_case.emplace();
    MORPH_RETURN_IF_ERROR(AddPictures(*result.last_case, nullptr, result.outcome));
    return result.passed() ? kExitWell : kExitMismatch;
  }

  // One for each module.
  absl::StatusOr<std::vector<TestCase>> GenerateCases() {
    const fs::path& first = options_.files[0];
    std::vector<std::vector<uint32_t>> modules;
    InputReader reader(options_.sources);
    for (const fs::path& path : options_.files) {
      MORPH_ASSIGN_OR_RETURN(modules.emplace_back(), ReadValidModule(reader, path));
    }
    inputs_.insert(inputs_.end(), reader.included().begin(), reader.included().end());
    // A variant has the facts that it relies on, even if its original has none beside it.
    std::error_code ignored;
    const fs::path facts_path = inputs_.emplace_back(FactsPathOfInput(
        fs::exists(FactsPathOfInput(first), ignored) ? first : options_.files.back()));
    MORPH_ASSIGN_OR_RETURN(const proto::FactSequence facts, ReadFactsFile(facts_path));
    GenerationOptions generation = options_.generation;
    generation.warn = [&](std::string_view warning) {
      err_ << facts_path.string() << ": warning: " << warning << "\n";
    };
    const absl::StatusOr<TestCase> test_case =
        GenerateTestCase(modules[0], facts, options_.seed, generation);
    if (!test_case.ok()) return InFile(first, test_case.status());
    std::vector<TestCase> cases = {*test_case};
    if (modules.size() == 1) return cases;
    if (std::optional<TestCase> shared = WithSharedSpecialization(cases[0], modules[1])) {
      err_ << options_.files[1].string()
           << ": warning: it lacks some specialization constants, so they keep their defaults\n";
      cases[0] = *std::move(shared);
    }
    cases.push_back(WithModule(cases[0], modules[1]));
    const absl::Status fits = CheckCase(cases[1]).status();
    if (fits.ok()) return cases;
    return InFile(options_.files[1], {fits.code(), absl::StrCat("on the inputs of ", first.string(),
                                                                ": ", fits.message())});
  }

  absl::StatusOr<int> RunModules() {
    MORPH_ASSIGN_OR_RETURN(const std::vector<TestCase> cases, GenerateCases());
    MORPH_RETURN_IF_ERROR(StartDriver());
    std::vector<Side> sides;
    sides.reserve(cases.size());
    for (size_t i = 0; i < cases.size(); ++i) {
      sides.push_back({options_.files[i], Interpret(cases[i], /*is_compiler_output=*/i > 0)});
    }
    const Outcome interpreted = sides[0].outcome;
    const bool is_judged = interpreted.kind == Kind::kFinished;
    MORPH_RETURN_IF_ERROR(AddScript(cases));
    for (const auto& [name, outcome] : sides) {
      if (outcome.kind == Kind::kFinished) continue;
      if (is_judged && interpreted.took_fragile_branch) {
        err_ << sides[0].name << ": warning: a fragile value decided its path, so " << name
             << " may have met what lies on the other one\n";
      }
      if (!driver_ || outcome.kind == Kind::kUndefinedBehaviour) return Report(name, outcome);
      err_ << name << ": warning: the interpreter cannot check it (" << NameOf(outcome.kind) << ": "
           << IndentLaterLines(outcome.message) << "), so a failure may be the shader's own\n";
    }
    if (!driver_) return Conclude(cases[0], sides);

    for (size_t i = 0; i < cases.size(); ++i) {
      sides[i].outcome = driver_->Run(cases[i]);
      if (sides[i].outcome.kind != Kind::kFinished) return Report(sides[i].name, sides[i].outcome);
    }
    if (is_judged && sides.size() == 1) {
      sides.insert(sides.begin(), {"the interpreter", interpreted});
    } else if (is_judged) {
      sides[0].outcome = WithLeeway(sides[0].outcome, interpreted);
    }
    return Conclude(cases[0], sides);
  }

  absl::StatusOr<int> Conclude(const TestCase& test_case, const std::vector<Side>& sides) {
    const auto& [name, outcome] = sides.back();
    MORPH_RETURN_IF_ERROR(
        AddPictures(test_case, sides.size() > 1 ? &sides[0].outcome : nullptr, outcome));
    if (options_.files.size() == 1) out_ << Summarise(test_case, outcome);
    const std::string setting = absl::StrCat(" on ", Where(), " with seed ", options_.seed);
    if (sides.size() == 1) {
      out_ << DescribeCauses(test_case, outcome) << name << " finished" << setting << "\n";
      return kExitWell;
    }
    const OutputComparison comparison = Compare(test_case, sides[0].outcome, outcome);
    if (comparison.excused_bytes != 0) out_ << DescribeCauses(test_case, sides[0].outcome);
    if (!comparison.agrees()) out_ << DescribeCauses(test_case, outcome);
    out_ << Describe(comparison) << name << setting
         << (comparison.agrees() ? " agrees with " : " differs from ") << sides[0].name;
    if (comparison.excused_bytes != 0) {
      out_ << ", leaving out " << comparison.excused_bytes
           << " fragile or undefined bytes that differ";
    }
    out_ << "\n";
    return comparison.agrees() ? kExitWell : kExitMismatch;
  }

  int Report(std::string_view place, const Outcome& failure) {
    err_ << place << ": " << NameOf(failure.kind) << ": " << IndentLaterLines(failure.message)
         << "\n";
    const bool is_cut_off =
        driver_ && driver_->device_state() == VulkanExecutor::DeviceState::kDisconnected;
    return is_cut_off ? kExitBadInput : ExitCodeOf(failure.kind);
  }

  // It runs the last case and expects the results of the first, and may be taken to any driver.
  absl::Status AddScript(const std::vector<TestCase>& cases) {
    if (!options_.amber_file) return absl::OkStatus();
    const Outcome expected = Interpreter(OptionsFor({})).Run(cases.front());
    const absl::StatusOr<std::string> script =
        amber::WriteScript(cases.back(), expected.kind == Kind::kFinished ? &expected : nullptr);
    if (!script.ok()) return InFile(*options_.amber_file, script.status());
    outputs_.push_back({*options_.amber_file, *script});
    return absl::OkStatus();
  }

  absl::Status AddPictures(const TestCase& test_case, const Outcome* reference,
                           const Outcome& outcome) {
    if (!options_.png_file) return absl::OkStatus();
    const std::optional<uint32_t> index = PictureOf(test_case);
    if (!index) {
      return FileError(options_.files[0], "--png needs a colour attachment or a storage image");
    }
    const Resource& image = test_case.resources[*index];
    const Output& output = outcome.outputs[*index];
    const fs::path path = *options_.png_file;
    MORPH_ASSIGN_OR_RETURN(std::string picture, EncodePng(image, output));
    outputs_.push_back({path, std::move(picture)});
    if (reference == nullptr) return absl::OkStatus();
    const Output& expected = reference->outputs[*index];
    MORPH_ASSIGN_OR_RETURN(picture, EncodePng(image, expected));
    outputs_.push_back({fs::path(path).replace_extension(".expected.png"), std::move(picture)});
    MORPH_ASSIGN_OR_RETURN(picture, EncodeDifferencePng(image, expected, output));
    outputs_.push_back({fs::path(path).replace_extension(".diff.png"), std::move(picture)});
    return absl::OkStatus();
  }

  RunOptions options_;
  // Null unless --on=vulkan.
  std::unique_ptr<VulkanExecutor> driver_;
  std::vector<fs::path> inputs_;
  std::vector<OutputFile> outputs_;
  std::ostream& out_;
  std::ostream& err_;
};

absl::StatusOr<int> ParseAndRun(absl::Span<const std::string> arguments, std::ostream& out,
                                std::ostream& err) {
  MORPH_RETURN_IF_ERROR(EnterUsersDirectory());
  MORPH_ASSIGN_OR_RETURN(RunOptions options, ParseRunOptions(arguments));
  if (!options.wants_help) return Runner(std::move(options), out, err).Run();
  out << RunHelp();
  return kExitWell;
}

}  // namespace

int RunCommand(absl::Span<const std::string> arguments, std::ostream& out, std::ostream& err) {
  const Console console(out, err);
  const absl::StatusOr<int> code = ParseAndRun(arguments, console.out, console.err);
  if (code.ok()) return *code;
  console.err << IndentLaterLines(code.status().message()) << "\n";
  return absl::IsUnimplemented(code.status()) ? kExitUnsupported : kExitBadInput;
}

}  // namespace morph
