#include "campaign/report/reproduction.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "campaign/report/amber_script.h"
#include "campaign/report/evidence.h"
#include "campaign/report/shell.h"
#include "campaign/text.h"
#include "core/io/module_file.h"
#include "core/ir/assembly.h"
#include "reducer/readable_assembly.h"

namespace morph::campaign {
namespace {

// Text that assembles to the very same module, since a fault may hang on ids or on their bound.
std::optional<std::string> ExactAssembly(const Words& words) {
  constexpr size_t kGeneratorWord = 2;
  for (const auto& text : {ReadableAssembly(words), Disassemble(words)}) {
    if (!text.ok() || !IsWrittenAsText(*text)) continue;
    absl::StatusOr<Words> again = Assemble(*text);
    if (!again.ok()) continue;
    (*again)[kGeneratorWord] = words[kGeneratorWord];
    if (*again == words) return *text;
  }
  return std::nullopt;
}

class ReproductionWriter {
 public:
  ReproductionWriter(const proto::Finding& finding, const Evidence& reduced, const Target& target)
      : finding_(finding),
        reduced_(reduced),
        target_(target),
        plain_(target.PlainCommands(reduced.test.words, reduced.flags, reduced.test.validator)),
        ran_(reduced.judgement.outputs.size()) {
    // A stage may be blamed for a module that later ones would only have passed on.
    for (size_t stage = 0; stage < ran_; ++stage) {
      if (!reduced.judgement.outputs[stage].module.empty()) plain_.module = OutputOf(stage);
    }
  }

  Reproduction Write() && {
    const bool shows_module = AddModule();
    AddStages();
    if (reduced_.symptom.input && verdict() != proto::INVALID_OUTPUT) AddRun();
    if (reduced_.symptom.input && verdict() == proto::INVALID_OUTPUT) {
      Warn("The output does not run on the inputs, which `spirv-val` cannot see",
           "Go by the code that `spirv-dis` prints.");
      steps_.push_back("spirv-dis " + plain_.module);
    }
    if (!reduced_.symptom.input && ran_ != 0 && IsDriver(ran_ - 1)) {
      Warn("These commands only make the module, since AmberScript cannot express its pipeline",
           absl::StrCat("Have the driver compile `", plain_.module,
                        "` into any pipeline that suits it."));
    }
    if (finding_.is_flaky())
      notes_.emplace_back("It happens on only some runs, so try several times.");
    if (reduced_.symptom.lost_device)
      notes_.emplace_back("**It loses the device, which may freeze the machine.**");
    return {absl::StrCat(files_, absl::StrJoin(steps_, " &&\n"), "\n"), std::move(notes_),
            shows_module, is_conclusive_};
  }

 private:
  proto::Failure verdict() const { return reduced_.symptom.verdict; }
  bool IsDriver(size_t stage) const {
    const Product product = target_.stages()[stage]->product();
    return product == Product::kOutcomes || product == Product::kPipelines;
  }

  // The file that the stage writes, as Target::PlainCommands names it.
  std::string OutputOf(size_t stage) const {
    const bool is_last = stage + 1 == target_.stages().size();
    return absl::StrCat("out.", is_last ? "" : absl::StrCat(stage + 1, "."),
                        target_.stages()[stage]->extension());
  }

  // Gives whether it is readable.
  bool AddModule() {
    const Words& words = reduced_.test.words;
    const std::optional<std::string> assembly = ExactAssembly(words);
    if (!assembly) {
      files_ += WriteFileCommand("reduced.spv", ModuleBytes(words));
      return false;
    }
    files_ += WriteFileCommand("reduced.spvasm", *assembly);
    steps_.push_back(absl::StrCat("spirv-as --target-env spv1.", words[1] >> 8 & 0xFF,
                                  " --preserve-numeric-ids reduced.spvasm -o reduced.spv"));
    return true;
  }

  // Those after the one that failed are not needed, and the reader may not have them.
  void AddStages() {
    const size_t count = ran_ == 0 ? plain_.commands.size() : ran_;
    if (reduced_.symptom.standing == proto::OUR_FAULT && verdict() == proto::INVALID_OUTPUT)
      return AddValidator("reduced.spv");
    for (size_t stage = 0; stage < count && !IsDriver(stage); ++stage) {
      const bool may_be_last = ran_ == 0 || stage + 1 == ran_;
      AddCommand(plain_.commands[stage], may_be_last && verdict() == proto::HANG);
      if (may_be_last && verdict() == proto::INVALID_OUTPUT &&
          target_.stages()[stage]->product() == Product::kModule) {
        AddValidator(OutputOf(stage));
      }
    }
  }

  void AddValidator(std::string_view file) {
    // Unlike spirv-opt, it takes the environment as a word of its own.
    steps_.push_back(absl::StrCat(
        "spirv-val", absl::StrReplaceAll(ValidatorArguments(reduced_.test.validator), {{"=", " "}}),
        " ", file));
  }

  void AddCommand(const std::string& command, bool may_hang) {
    std::vector<std::string> files = {"reduced.spv", "reduced.amber"};
    for (size_t stage = 0; stage < plain_.commands.size(); ++stage)
      files.push_back(OutputOf(stage));
    std::string step = Relocated(command, DirectoryOf(finding_.target()), files);
    if (step != command)
      Note(
          "A command has relative paths, so it runs in the folder where it was first typed. Change "
          "the `cd` to suit.");
    if (may_hang) {
      const uint32_t seconds = std::max(1U, (finding_.limits().milliseconds() + 999) / 1000);
      step = WithTimeout(step, seconds);
      Note(absl::StrCat("`timeout` ends it after ", Counted(seconds, "second"), "."));
    }
    if (may_hang && absl::StrContains(reduced_.symptom.cause, "memory")) {
      step = absl::StrCat("(ulimit -v ", uint64_t{finding_.limits().megabytes()} * 1024, " && ",
                          step, ")");
      Note("`ulimit` keeps it from taking all the memory.");
    }
    steps_.push_back(std::move(step));
  }

  void Note(const std::string& note) {
    if (std::ranges::count(notes_, note) == 0) notes_.push_back(note);
  }

  // The commands may succeed although the fault is there.
  void Warn(std::string_view why, std::string_view advice) {
    is_conclusive_ = false;
    Note(absl::StrCat("**", why, ".** ", advice));
  }

  void AddRun() {
    const Outcome& actual = reduced_.judgement.actual;

    const bool is_driver = IsDriver((ran_ == 0 ? plain_.commands.size() : ran_) - 1);
    const absl::StatusOr<IssueScript> script = ScriptForIssue(reduced_, target_, plain_.module);
    if (!script.ok()) {
      Warn("These commands do not run the module, since AmberScript cannot express its inputs",
           absl::StrCat("Run `", plain_.module, "` on the inputs above."));
      if (!is_driver) steps_.push_back("spirv-dis " + plain_.module);
      return;
    }
    files_ += WriteFileCommand("reduced.amber", script->text);
    Note(absl::StrCat("[Amber](https://github.com/google/amber) runs `", plain_.module, "` on ",
                      is_driver ? "the driver" : "any Vulkan 1.3 driver", "."));
    if (actual.kind == Outcome::Kind::kUndefinedBehaviour ||
        !UndefinedCauses(reduced_, target_).empty()) {
      Warn("The emitted code is undefined, so a driver may give the expected values by chance",
           "Go by the code that `spirv-dis` prints.");
      steps_.push_back("spirv-dis " + plain_.module);
    } else if (script->passes_wrong_values) {
      Warn("AmberScript cannot state what is expected here, so the script passes",
           "Compare the values yourself.");
    }
    // Amber cannot enable every feature, so its validation layers would object to some shaders.
    AddCommand(is_driver ? plain_.commands.back() : "amber -d -v 1.3 reduced.amber",
               verdict() == proto::HANG || actual.kind == Outcome::Kind::kOutOfSteps);
  }

  const proto::Finding& finding_;
  const Evidence& reduced_;
  const Target& target_;
  PlainRun plain_;
  // How many stages ran, or 0 if that was not kept.
  size_t ran_;
  // The commands that write files, and those that each run only if the last went well.
  std::string files_;
  std::vector<std::string> steps_;
  std::vector<std::string> notes_;
  bool is_conclusive_ = true;
};

}  // namespace

Reproduction ReproductionOf(const proto::Finding& finding, const Evidence& reduced,
                            const Target& target) {
  return ReproductionWriter(finding, reduced, target).Write();
}

}  // namespace morph::campaign
