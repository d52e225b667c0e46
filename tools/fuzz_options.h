// The command line of //tools:fuzz.

#ifndef TOOLS_FUZZ_OPTIONS_H_
#define TOOLS_FUZZ_OPTIONS_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "core/engine/fuzzer.h"
#include "core/ir/validator.h"
#include "proto/sources.pb.h"
#include "reducer/reducer.h"

namespace morph {

struct FuzzCommand {
  std::filesystem::path OutputPath() const {
    return output.value_or(input.stem().string() + ".variant.spv");
  }

  // If set, it is all that is asked for: the help, the version or a list.
  std::optional<std::string> text_to_print;

  std::filesystem::path input;
  proto::SourceSettings sources;
  std::optional<std::string> output;
  // Its environment counts only if `env_name` is set.
  Target target;
  std::optional<std::string> env_name;
  bool no_validate = false;
  bool force_render_red = false;

  // Its seed counts only if `seed` is set.
  FuzzOptions fuzz;
  std::optional<uint64_t> seed;
  std::optional<std::string> donors;
  std::optional<uint32_t> count;
  std::optional<uint32_t> jobs;
  bool json = false;

  std::optional<std::string> replay;
  std::optional<int64_t> replay_range;
  bool replay_validation = false;
  bool skip_unproven = false;

  bool reduce = false;
  ReduceOptions reduction;
  bool has_timeout = false;

  std::optional<std::string> shrink;
  // A program and its first arguments.
  std::vector<std::string> test;
  uint32_t shrinker_step_limit = 1000;
  absl::Duration shrinker_timeout = absl::Minutes(5);
  std::optional<std::string> shrinker_temp_file_prefix;
};

absl::StatusOr<FuzzCommand> ParseFuzzCommand(absl::Span<const std::string> arguments);

}  // namespace morph

#endif  // TOOLS_FUZZ_OPTIONS_H_
