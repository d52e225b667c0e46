// recorded_shrinking RECORDED
//
// Shrinks each problem of RECORDED/shrinking.tsv, where a module is interesting if it has all of
// some opcodes. In total it must leave no more steps than spirv-fuzz did, in at most half the
// calls.

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "core/engine/sequence_file.h"
#include "core/engine/shrinker/shrinker.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "testing/load.h"

namespace morph {
namespace {

absl::StatusOr<Shrunk> Solve(const std::filesystem::path& folder, const std::string& opcodes) {
  MORPH_ASSIGN_OR_RETURN(const Context original, LoadContext(folder / "input.spv"));
  MORPH_ASSIGN_OR_RETURN(const proto::TransformationSequence sequence,
                         ReadSequenceFile(folder / "sequence.transformations"));
  return Shrink(original, sequence, [&](absl::Span<const uint32_t> words) -> absl::StatusOr<bool> {
    MORPH_RETURN_IF_ERROR(Validate(words, original.target()));
    MORPH_ASSIGN_OR_RETURN(const Module module, Module::Parse(words));
    std::set<std::string> missing = absl::StrSplit(opcodes, ' ');
    for (Inst inst : module.instructions()) {
      missing.erase(std::to_string(static_cast<uint32_t>(inst.opcode())));
    }
    return missing.empty();
  });
}

absl::Status Main(const std::filesystem::path& recorded) {
  MORPH_RETURN_IF_ERROR(EnterUsersDirectory());
  MORPH_ASSIGN_OR_RETURN(const auto rows, ReadTable(recorded / "shrinking.tsv"));
  uint32_t steps = 0, calls = 0, their_steps = 0, their_calls = 0;
  constexpr std::string_view kLine = "%s: %d steps in %d calls; spirv-fuzz: %d in %d\n";
  for (const std::vector<std::string>& row : rows) {
    MORPH_ASSIGN_OR_RETURN(const Shrunk shrunk, Solve(recorded / "sequences" / row[0], row[1]));
    MORPH_RETURN_IF_ERROR(shrunk.interruption);
    std::cout << absl::StrFormat(kLine, row[0], shrunk.steps.size(), shrunk.calls,
                                 std::stoi(row[3]), std::stoi(row[4]));
    steps += shrunk.steps.size();
    calls += shrunk.calls;
    their_steps += std::stoi(row[3]);
    their_calls += std::stoi(row[4]);
  }
  std::cout << absl::StrFormat(kLine, "in all", steps, calls, their_steps, their_calls);
  if (!rows.empty() && steps <= their_steps && 2 * calls <= their_calls) return absl::OkStatus();
  return absl::InternalError("too many steps or calls");
}

}  // namespace
}  // namespace morph

int main(int argc, char** argv) {
  const absl::Status status =
      argc == 2 ? morph::Main(argv[1])
                : absl::InvalidArgumentError("usage: recorded_shrinking RECORDED");
  if (!status.ok()) std::cerr << "error: " << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
