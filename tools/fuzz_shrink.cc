#include "tools/fuzz_shrink.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/engine/shrinker/shrinker.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "execution/process/signals.h"
#include "tools/test_program.h"

namespace morph {
namespace {

namespace fs = std::filesystem;

// Says what is likely to be wrong, if the status is Shrink's complaint about either end.
absl::Status Explain(const absl::Status& status, const FuzzCommand& command,
                     const TestProgram& test) {
  if (absl::IsUnimplemented(status) || absl::IsFailedPrecondition(status)) {
    return FileError(*command.shrink, status.message());
  }
  if (!absl::IsNotFound(status) && !absl::IsAlreadyExists(status)) return status;
  std::string advice =
      "The test must exit with 0 if the fault is there, which is the opposite of what a compiler "
      "does. Check too that the sequence and the input belong together.";
  if (test.has_just_timed_out()) {
    advice = "Raise --shrinker-timeout. To shrink a hang, have the test time the compiler itself.";
  } else if (absl::IsAlreadyExists(status)) {
    advice =
        "Either the test ignores its last argument, which is the candidate's path, or the fault "
        "needs no steps at all.";
  }
  return test.Complaint(status.message(), advice);
}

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
  MORPH_ASSIGN_OR_RETURN(TestProgram test, TestProgram::Create(command, input));
  const auto call = [&](absl::Span<const uint32_t> words) -> absl::StatusOr<bool> {
    if (const absl::Status valid = Validate(words, input.context().target()); !valid.ok()) {
      return absl::InternalError(absl::StrCat("a candidate is invalid: ", valid.message(),
                                              "\nThis is a bug in spirv-morph. Please report it."));
    }
    return test.Call(words);
  };

  const InterruptionScope interruptions;
  const absl::StatusOr<Shrunk> shrunk = Shrink(input.context(), sequence, call, options);
  console.ShowStatus("");
  if (!shrunk.ok()) return Explain(shrunk.status(), command, test);

  proto::Provenance provenance = input.provenance();
  provenance.set_first_overflow_id(shrunk->first_overflow_id);
  MORPH_ASSIGN_OR_RETURN(const std::vector<fs::path> files,
                         input.WriteVariant(command.OutputPath(), shrunk->words, shrunk->steps,
                                            provenance, /*with_json=*/true));
  console.out << "shrank " << sequence.transformation_size() << " steps to " << shrunk->steps.size()
              << " in " << shrunk->calls << " calls, "
              << input.SizesAndFiles(shrunk->words.size(), files);
  return test.Conclude(shrunk->interruption, console.err);
}

}  // namespace morph
