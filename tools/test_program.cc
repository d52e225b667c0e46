#include "tools/test_program.h"

#include <filesystem>
#include <limits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "core/io/status_macros.h"
#include "execution/process/signals.h"

namespace morph {

absl::StatusOr<TestProgram> TestProgram::Create(const FuzzCommand& command,
                                                const FuzzInput& input) {
  MORPH_ASSIGN_OR_RETURN(std::unique_ptr<ScratchFolder> scratch, ScratchFolder::Create());
  return TestProgram(command, input, std::move(scratch));
}

TestProgram::TestProgram(const FuzzCommand& command, const FuzzInput& input,
                         std::unique_ptr<ScratchFolder> scratch)
    : command_(command),
      input_(input),
      scratch_(std::move(scratch)),
      limits_{command.shrinker_timeout, std::numeric_limits<uint64_t>::max()} {}

absl::StatusOr<bool> TestProgram::Call(absl::Span<const uint32_t> words) {
  const std::string prefix =
      command_.shrinker_temp_file_prefix.value_or(scratch_->path() / "candidate_");
  const std::filesystem::path path = absl::StrFormat("%s%04d.spv", prefix, calls_++);
  MORPH_RETURN_IF_ERROR(input_.WriteModule(path, words).status());
  Launch launch = {command_.test};
  launch.arguments.push_back(path);
  MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<Child> child, Child::Start(launch));
  const absl::Time start = absl::Now();
  ending_ = child->Await(limits_);
  // Unlike a variant, a reduced module may loop for ever, and several often do.
  if (command_.reduce && !command_.has_timeout && calls_ == 1 && ending_.is_success()) {
    limits_.time = 20 * (absl::Now() - start) + absl::Seconds(10);
  }
  output_ = child->Output();
  if (WasInterrupted()) return absl::CancelledError("interrupted");
  time_outs_ += has_just_timed_out();
  return ending_.is_success();
}

absl::Status TestProgram::Complaint(std::string_view problem, std::string_view advice) const {
  return absl::InvalidArgumentError(
      absl::StrCat(problem, ": the test ", Describe(ending_, limits_), "\n", advice,
                   output_.empty() ? "" : "\nIt printed:\n", output_));
}

absl::Status TestProgram::Conclude(const absl::Status& interruption, std::ostream& warnings) const {
  if (time_outs_ != 0) {
    warnings << "warning: " << time_outs_ << " calls timed out, and counted as not interesting\n";
  }
  if (!interruption.ok()) {
    warnings << "warning: stopped early, so this is the best so far: " << interruption.message()
             << '\n';
  }
  return absl::IsResourceExhausted(interruption) ? absl::OkStatus() : interruption;
}

}  // namespace morph
