// recorded_steps RECORDED
//
// Replays spirv-fuzz's recorded steps, RECORDED/steps/KIND/N, for every kind that is linked in.
// Each must give after.spv. Those that are unproven are counted by reason.

#include <cstdint>
#include <filesystem>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/status_macros.h"
#include "testing/load.h"

namespace morph {
namespace {

absl::Status CheckExample(const std::filesystem::path& folder,
                          std::map<std::string, int>& unproven) {
  MORPH_ASSIGN_OR_RETURN(Context context, LoadContext(folder / "before.spv"));
  MORPH_ASSIGN_OR_RETURN(const auto sequence,
                         ReadSequenceFile(folder / "step.transformations_json"));
  MORPH_ASSIGN_OR_RETURN(const std::vector<uint32_t> expected,
                         ReadModuleFile(folder / "after.spv"));
  MORPH_ASSIGN_OR_RETURN(
      const Replayed replayed,
      Replay(context, sequence, {.checks = {.validity = true, .analyses = true}}));
  MORPH_RETURN_IF_ERROR(replayed.applied.fault());
  for (const StepNote& note : replayed.notes) {
    if (!note.was_applied) return absl::InternalError(note.verdict.reason());
    ++unproven[absl::StrCat(note.kind, ": ", note.verdict.reason())];
  }
  if (ModuleChecksum(context.module().Write()) != ModuleChecksum(expected)) {
    return absl::InternalError("the result differs from after.spv");
  }
  return absl::OkStatus();
}

bool CheckAll(const std::filesystem::path& recorded) {
  int reproduced = 0, failed = 0, kinds = 0;
  std::map<std::string, int> unproven;
  for (const Kind& kind : Kind::All()) {
    const auto examples = ListFolder(recorded / "steps" / kind.name());
    kinds += !examples.empty();
    for (const std::filesystem::path& folder : examples) {
      const absl::Status status = CheckExample(folder, unproven);
      ++(status.ok() ? reproduced : failed);
      if (!status.ok())
        std::cout << "FAILED " << folder.string() << ": " << status.message() << '\n';
    }
  }
  for (const auto& [reason, count] : unproven)
    std::cout << count << " unproven, " << reason << '\n';
  std::cout << reproduced << " of " << reproduced + failed << " examples of " << kinds
            << " kinds reproduce after.spv\n";
  return failed == 0 && reproduced > 0;
}

}  // namespace
}  // namespace morph

int main(int argc, char** argv) {
  if (argc != 2 || !morph::EnterUsersDirectory().ok()) {
    std::cerr << "usage: recorded_steps RECORDED\n";
    return 2;
  }
  return morph::CheckAll(argv[1]) ? 0 : 1;
}
