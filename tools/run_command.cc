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
#include "execution/input_search.h"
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
constexpr char kButCompiled[] = ". The driver has compiled it";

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

struct Verdict {
  int code = kExitWell;
  // Whether the second module or the driver went wrong. Otherwise a code says why nothing could be
  // judged.
  bool is_failure = false;
};

// The runs on one input. The sides end with the first that did not finish.
struct Trial {
  const FoundInput* input = nullptr;
  std::vector<Side> sides = {};
  Verdict verdict = {};
  OutputComparison comparison = {};
  // Whether the reference changed anything that is certain.
  bool tells = false;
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

  absl::Status ReadModules() {
    InputReader reader(options_.sources);
    for (const fs::path& path : options_.files) {
      MORPH_ASSIGN_OR_RETURN(modules_.emplace_back(), ReadValidModule(reader, path));
    }
    inputs_.insert(inputs_.end(), reader.included().begin(), reader.included().end());
    // A variant has the facts that it relies on, even if its original has none beside it.
    std::error_code ignored;
    const fs::path& first = options_.files[0];
    facts_path_ = inputs_.emplace_back(FactsPathOfInput(
        fs::exists(FactsPathOfInput(first), ignored) ? first : options_.files.back()));
    MORPH_ASSIGN_OR_RETURN(facts_, ReadFactsFile(facts_path_));
    return absl::OkStatus();
  }

  // Whether it had to change the case.
  bool ShareSpecialization(TestCase& test_case) const {
    if (modules_.size() == 1) return false;
    std::optional<TestCase> shared = WithSharedSpecialization(test_case, modules_[1]);
    if (!shared) return false;
    test_case = *std::move(shared);
    return true;
  }

  // The one that the seed gives.
  absl::StatusOr<TestCase> FirstInput(GenerationOptions generation, bool warns_of_facts) {
    const fs::path& first = options_.files[0];
    generation.warn = [&](std::string_view warning) {
      if (warns_of_facts) err_ << facts_path_.string() << ": warning: " << warning << "\n";
    };
    absl::StatusOr<TestCase> test_case =
        GenerateTestCase(modules_[0], facts_, options_.seed, generation);
    if (!test_case.ok()) return InFile(first, test_case.status());
    if (modules_.size() == 1) return test_case;
    if (ShareSpecialization(*test_case)) {
      err_ << options_.files[1].string()
           << ": warning: it lacks some specialization constants, so they keep their defaults\n";
    }
    const absl::Status fits = CheckInterpreterCase(WithModule(*test_case, modules_[1])).status();
    if (fits.ok()) return test_case;
    return InFile(options_.files[1], {fits.code(), absl::StrCat("on the inputs of ", first.string(),
                                                                ": ", fits.message())});
  }

  std::vector<FoundInput> InputsFrom(TestCase first) const {
    // With nothing to compare, the user wants to know what the module does with this very seed.
    if (modules_.size() == 1 && !driver_) return {{std::move(first)}};
    SearchOptions search = {.generation = options_.generation,
                            .freedoms = FreedomsOfTarget(),
                            .first_steps = options_.interpreter.max_steps,
                            .adapt = [&](TestCase& test_case) { ShareSpecialization(test_case); }};
    search.other_steps = std::min(search.other_steps, search.first_steps);
    return SearchInputs(std::move(first), facts_, options_.seed, search);
  }

  absl::StatusOr<int> RunModules() {
    MORPH_RETURN_IF_ERROR(ReadModules());
    std::vector<EntryPoint> entry_points = EntryPointsOf(modules_[0]);
    const std::string& wanted = options_.generation.entry_point;
    std::erase_if(entry_points, [&](const EntryPoint& entry_point) {
      return !wanted.empty() && entry_point.name != wanted;
    });
    if (entry_points.empty()) return FirstInput(options_.generation, false).status();

    absl::StatusOr<int> result;
    for (const EntryPoint& entry_point : entry_points) {
      if (entry_points.size() > 1) {
        entry_point_ = absl::StrCat(ExecutionModelToString(entry_point.stage), " entry point '",
                                    entry_point.name, "'");
      }
      const bool is_first = &entry_point == &entry_points[0];
      const absl::StatusOr<Verdict> verdict = RunEntryPoint(entry_point, is_first);
      if (verdict.ok() && verdict->is_failure) return verdict->code;
      // The first decides the exit code, unless it is unsupported and a later one can be judged.
      const bool is_well = verdict.ok() && verdict->code == kExitWell;
      const bool lacks_support =
          result.ok() ? *result == kExitUnsupported : absl::IsUnimplemented(result.status());
      if (is_first || (is_well && lacks_support)) {
        result = verdict.ok() ? absl::StatusOr<int>(verdict->code) : verdict.status();
      }
      if (is_well || entry_points.size() == 1) continue;
      err_ << "warning: passed over the " << entry_point_
           << (verdict.ok() ? "" : ": " + IndentLaterLines(verdict.status().message())) << "\n";
    }
    return result;
  }

  absl::StatusOr<Verdict> RunEntryPoint(const EntryPoint& entry_point, bool is_first) {
    GenerationOptions generation = options_.generation;
    generation.entry_point = entry_point.name;
    generation.stage = entry_point.stage;
    absl::StatusOr<TestCase> first = FirstInput(generation, is_first);
    if (!first.ok() && !absl::IsUnimplemented(first.status())) return first.status();
    if (!driver_) MORPH_RETURN_IF_ERROR(StartDriver());
    if (!first.ok()) return OnlyCompile(entry_point, first.status());
    const std::vector<FoundInput> inputs = InputsFrom(*std::move(first));
    if (!inputs[0].description.empty()) {
      err_ << options_.files[0].string()
           << ": warning: it has no result on the seed's own inputs, so others are used\n";
    }
    // The one to tell of: a failure, or else the first that changes something.
    std::optional<Trial> shown;
    size_t compared = 0;
    for (const FoundInput& input : inputs) {
      Trial trial = Try(input);
      if (trial.verdict.is_failure) return Conclude(trial, 1, /*saves=*/true);
      const bool is_well = trial.verdict.code == kExitWell;
      compared += is_well;
      if (!is_well && shown) {
        err_ << trial.sides.back().name << ": warning: passed over the input with "
             << input.description << ": " << IndentLaterLines(trial.sides.back().outcome.message)
             << "\n";
      }
      if (!shown || (is_well && trial.tells && !shown->tells)) shown = std::move(trial);
      if (shown->verdict.code != kExitWell) break;
    }
    return Conclude(*shown, compared, /*saves=*/is_first);
  }

  // For an entry point that has no inputs, as `why` says.
  absl::StatusOr<Verdict> OnlyCompile(const EntryPoint& entry_point, const absl::Status& why) {
    if (!driver_) return why;
    for (size_t i = 0; i < modules_.size(); ++i) {
      const Outcome outcome = driver_->Compile({entry_point.stage, modules_[i], entry_point.name});
      if (outcome.kind == Kind::kUnsupported || outcome.kind == Kind::kBadCase) return why;
      if (outcome.kind != Kind::kFinished) {
        return Verdict{Report(options_.files[i].string(), outcome), true};
      }
    }
    return absl::UnimplementedError(absl::StrCat(why.message(), kButCompiled));
  }

  Trial Try(const FoundInput& input) {
    Trial trial = {.input = &input};
    std::vector<Side>& sides = trial.sides;
    const auto stop_at = [&](size_t side, bool is_failure) {
      sides.resize(side + 1);
      const Kind kind = sides[side].outcome.kind;
      // A driver that has gone says that it supports nothing.
      const bool is_gone =
          driver_ && driver_->device_state() != VulkanExecutor::DeviceState::kWorking;
      trial.verdict = {ExitCodeOf(kind), is_failure && (kind != Kind::kUnsupported || is_gone)};
      return trial;
    };
    std::vector<TestCase> cases;
    for (size_t i = 0; i < modules_.size(); ++i) {
      cases.push_back(WithModule(input.test_case, modules_[i]));
      sides.push_back({options_.files[i], Interpret(cases[i], /*is_compiler_output=*/i > 0)});
    }
    const Outcome interpreted = sides[0].outcome;
    const bool is_judged = interpreted.kind == Kind::kFinished;
    for (size_t i = 0; i < sides.size(); ++i) {
      const auto& [name, outcome] = sides[i];
      if (outcome.kind == Kind::kFinished) continue;
      if (is_judged && interpreted.took_fragile_branch) {
        err_ << sides[0].name << ": warning: a fragile value decided its path, so " << name
             << " may have met what lies on the other one\n";
      }
      if (!driver_ || outcome.kind == Kind::kUndefinedBehaviour) return stop_at(i, i > 0);
      err_ << name << ": warning: the interpreter cannot check it (" << NameOf(outcome.kind) << ": "
           << IndentLaterLines(outcome.message) << "), so a failure may be the shader's own\n";
    }
    for (size_t i = 0; driver_ && i < cases.size(); ++i) {
      sides[i].outcome = driver_->Run(cases[i]);
      if (sides[i].outcome.kind != Kind::kFinished) return stop_at(i, true);
    }
    if (driver_ && is_judged && sides.size() == 1) {
      sides.insert(sides.begin(), {"the interpreter", interpreted});
    } else if (driver_ && is_judged) {
      sides[0].outcome = WithLeeway(sides[0].outcome, interpreted);
    }
    trial.tells = ChangesAnythingCertain(input.test_case, sides[0].outcome);
    if (sides.size() == 1) return trial;
    trial.comparison = Compare(input.test_case, sides[0].outcome, sides[1].outcome);
    if (!trial.comparison.agrees()) trial.verdict = {kExitMismatch, true};
    return trial;
  }

  // Tells of a trial, which stands for `count` that went alike.
  absl::StatusOr<Verdict> Conclude(const Trial& trial, size_t count, bool saves) {
    const TestCase& test_case = trial.input->test_case;
    const std::vector<Side>& sides = trial.sides;
    const auto& [name, outcome] = sides.back();
    if (saves) MORPH_RETURN_IF_ERROR(Save(trial));
    std::string which = entry_point_.empty() ? "" : ", in the " + entry_point_;
    if (count > 1) {
      absl::StrAppend(&which, ", on ", count, " inputs");
    } else if (!trial.input->description.empty()) {
      absl::StrAppend(&which, ", on the input with ", trial.input->description);
    }
    if (outcome.kind != Kind::kFinished) {
      return Verdict{
          Report(name, {outcome.kind, absl::StrCat(outcome.message, which,
                                                   outcome.was_compiled ? kButCompiled : "")}),
          trial.verdict.is_failure};
    }
    if (options_.files.size() == 1) out_ << Summarise(test_case, outcome);
    const std::string setting = absl::StrCat(" on ", Where(), " with seed ", options_.seed);
    if (sides.size() == 1) {
      out_ << DescribeCauses(test_case, outcome) << name << " finished" << setting << which << "\n";
      return trial.verdict;
    }
    const OutputComparison& comparison = trial.comparison;
    if (comparison.excused_bytes != 0) out_ << DescribeCauses(test_case, sides[0].outcome);
    if (!comparison.agrees()) out_ << DescribeCauses(test_case, outcome);
    if (comparison.agrees() && !trial.tells) {
      out_ << "the comparison showed nothing: on no input that was tried does "
           << options_.files[0].string() << " change an output that is certain\n";
    }
    out_ << Describe(comparison) << name << setting
         << (comparison.agrees() ? " agrees with " : " differs from ") << sides[0].name << which;
    if (comparison.excused_bytes != 0) {
      out_ << ", leaving out " << comparison.excused_bytes
           << " fragile or undefined bytes that differ";
    }
    out_ << "\n";
    return trial.verdict;
  }

  // Its script and pictures replace those of any earlier trial. A failure is worth more than they
  // are, so it is told of even if they cannot be made.
  absl::Status Save(const Trial& trial) {
    outputs_.clear();
    const TestCase& test_case = trial.input->test_case;
    absl::Status status = AddScript({test_case, WithModule(test_case, modules_.back())});
    if (const Outcome& outcome = trial.sides.back().outcome;
        status.ok() && outcome.kind == Kind::kFinished) {
      status = AddPictures(test_case, trial.sides.size() > 1 ? &trial.sides[0].outcome : nullptr,
                           outcome);
    }
    if (status.ok() || !trial.verdict.is_failure) return status;
    err_ << IndentLaterLines(status.message()) << "\n";
    return absl::OkStatus();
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
  std::vector<std::vector<uint32_t>> modules_;
  fs::path facts_path_;
  proto::FactSequence facts_;
  // In words, the one that is running. Empty unless there are several.
  std::string entry_point_;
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
