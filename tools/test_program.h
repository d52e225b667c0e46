// The user's interestingness test, for --shrink and --reduce.

#ifndef TOOLS_TEST_PROGRAM_H_
#define TOOLS_TEST_PROGRAM_H_

#include <cstdint>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "execution/process/child.h"
#include "execution/process/scratch_folder.h"
#include "tools/fuzz_input.h"
#include "tools/fuzz_options.h"

namespace morph {

class TestProgram {
 public:
  static absl::StatusOr<TestProgram> Create(const FuzzCommand& command, const FuzzInput& input);

  // Whether it exits with 0 on the module.
  absl::StatusOr<bool> Call(absl::Span<const uint32_t> words);

  bool has_just_timed_out() const { return ending_.kind == Ending::Kind::kTimedOut; }
  // An error that says how the last call ended, and what it printed.
  absl::Status Complaint(std::string_view problem, std::string_view advice) const;
  // Warns of time-outs and of an early end, and gives the program's status. To reach the limit of
  // calls is no failure.
  absl::Status Conclude(const absl::Status& interruption, std::ostream& warnings) const;

 private:
  TestProgram(const FuzzCommand& command, const FuzzInput& input,
              std::unique_ptr<ScratchFolder> scratch);

  const FuzzCommand& command_;
  const FuzzInput& input_;
  std::unique_ptr<ScratchFolder> scratch_;
  Limits limits_;
  uint32_t calls_ = 0;
  uint32_t time_outs_ = 0;
  // Of the last call.
  Ending ending_ = {};
  std::string output_;
};

}  // namespace morph

#endif  // TOOLS_TEST_PROGRAM_H_
