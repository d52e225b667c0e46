#include "tools/fuzz_shrink.h"

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/engine/shrinker/shrinker.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "execution/process/child.h"
#include "execution/process/scratch_folder.h"
#include "execution/process/signals.h"

namespace morph {
namespace {

namespace fs = std::filesystem;

// The user's program.
class Test {
 public:
  Test(const FuzzCommand& command, const FuzzInput& input, const fs::path& scratch)
      : command_(command),
        input_(input),
        prefix_(command.shrinker_temp_file_prefix.value_or(scratch / "candidate_")),
        limits_{command.shrinker_timeout, std::numeric_limits<uint64_t>::max()} {}

  absl::StatusOr<bool> Call(absl::Span<const uint32_t> words) {
    if (const absl::Status valid = Validate(words, input_.context().target()); !valid.ok()) {
      return absl::InternalError(absl::StrCat("a candidate is invalid: ", valid.message(),
                                              "\nThis is a bug in spirv-morph. Please report it."));
    }
    const fs::path path = absl::StrFormat("%s%04d.spv", prefix_, calls_++);
    MORPH_RETURN_IF_ERROR(input_.WriteModule(path, words).status());
    Launch launch = {command_.test};
    launch.arguments.push_back(path);
    MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<Child> child, Child::Start(launch));
    ending_ = child->Await(limits_);
    output_ = child->Output();
    if (WasInterrupted()) return absl::CancelledError("interrupted");
    time_outs_ += ending_.kind == Ending::Kind::kTimedOut;
    return ending_.is_success();
  }

  // Says what is likely to be wrong, if the status is Shrink's complaint about either end.
  absl::Status Explain(const absl::Status& status) const {
    if (absl::IsUnimplemented(status) || absl::IsFailedPrecondition(status)) {
      return FileError(*command_.shrink, status.message());
    }
    if (!absl::IsNotFound(status) && !absl::IsAlreadyExists(status)) return status;
    std::string advice =
        "The test must exit with 0 if the fault is there, which is the opposite of what a compiler "
        "does. Check too that the sequence and the input belong together.";
    if (ending_.kind == Ending::Kind::kTimedOut) {
      advice =
          "Raise --shrinker-timeout. To shrink a hang, have the test time the compiler itself.";
    } else if (absl::IsAlreadyExists(status)) {
      advice =
          "Either the test ignores its last argument, which is the candidate's path, or the fault "
          "needs no steps at all.";
    }
    return absl::InvalidArgumentError(
        absl::StrCat(status.message(), ": the test ", Describe(ending_, limits_), "\n", advice,
                     output_.empty() ? "" : "\nIt printed:\n", output_));
  }

  uint32_t time_outs() const { return time_outs_; }

 private:
  const FuzzCommand& command_;
  const FuzzInput& input_;
  std::string prefix_;
  Limits limits_;
  uint32_t calls_ = 0;
  uint32_t time_outs_ = 0;
  // Of the last call.
  Ending ending_ = {};
  std::string output_;
};

}  // namespace

absl::Status ShrinkFile(const FuzzCommand& command, FuzzInput& input, const Console& console) {
  ShrinkOptions options = {.max_calls = command.shrinker_step_limit,
                           .skip_unproven = command.skip_unproven,
                           .should_stop = WasInterrupted};
  options.on_progress = [&](uint32_t steps, uint32_t calls) {
    console.ShowStatus(absl::StrCat(steps, " steps left after ", calls, " calls"));
  };
  MORPH_ASSIGN_OR_RETURN(const proto::TransformationSequence sequence,
                         input.AddSequence(*command.shrink, options.skip_unproven, console.err));
  MORPH_RETURN_IF_ERROR(input.CheckOutput(command.OutputPath()));
  MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<ScratchFolder> scratch, ScratchFolder::Create());
  Test test(command, input, scratch->path());

  const InterruptionScope interruptions;
  const absl::StatusOr<Shrunk> shrunk = Shrink(
      input.context(), sequence, [&](absl::Span<const uint32_t> words) { return test.Call(words); },
      options);
  console.ShowStatus("");
  if (!shrunk.ok()) return test.Explain(shrunk.status());

  proto::Provenance provenance = input.provenance();
  provenance.set_first_overflow_id(shrunk->first_overflow_id);
  MORPH_ASSIGN_OR_RETURN(const std::vector<fs::path> files,
                         input.WriteVariant(command.OutputPath(), shrunk->words, shrunk->steps,
                                            provenance, /*with_json=*/true));
  if (test.time_outs() != 0) {
    console.err << "warning: " << test.time_outs()
                << " calls timed out, and counted as not interesting\n";
  }
  if (!shrunk->interruption.ok()) {
    console.err << "warning: stopped early, so this is the best so far: "
                << shrunk->interruption.message() << '\n';
  }
  console.out << "shrank " << sequence.transformation_size() << " steps to " << shrunk->steps.size()
              << " in " << shrunk->calls << " calls, "
              << input.SizesAndFiles(shrunk->words.size(), files);
  return absl::IsResourceExhausted(shrunk->interruption) ? absl::OkStatus() : shrunk->interruption;
}

}  // namespace morph
