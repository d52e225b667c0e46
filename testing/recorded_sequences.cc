// recorded_sequences RECORDED
//
// Replays spirv-fuzz's whole sequences, RECORDED/sequences and RECORDED/large. At least 98% must
// give the recorded checksum. For one that does not, it names the first step that differs. Unproven
// steps are counted by kind and reason.

#include <cstdint>
#include <filesystem>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "testing/load.h"

namespace morph {
namespace {

namespace fs = std::filesystem;

struct Case {
  fs::path input;
  fs::path sequence;
  // After each step, or only after the last.
  std::vector<std::string> checksums;
};

struct Totals {
  int reproduced = 0;
  int failed = 0;
  uint64_t steps = 0;
  std::map<std::string, int> unproven;
};

std::string ChecksumOf(const Context& context) {
  return absl::StrFormat("%08x", ModuleChecksum(context.module().Write()));
}

absl::Status FirstDifference(const Case& recorded, const Context& original,
                             const proto::TransformationSequence& sequence) {
  Context context = original;
  for (int i = 0; i < sequence.transformation_size(); ++i) {
    proto::TransformationSequence one;
    *one.add_transformation() = sequence.transformation(i);
    const absl::StatusOr<Replayed> replayed = Replay(context, one);
    if (!replayed.ok())
      return absl::UnimplementedError(
          absl::StrCat("at step ", i + 1, ": ", replayed.status().message()));
    const bool was_skipped = replayed->applied.size() == 0;
    const bool is_traced =
        recorded.checksums.size() == static_cast<size_t>(sequence.transformation_size());
    if (is_traced ? ChecksumOf(context) != recorded.checksums[i] : was_skipped) {
      return absl::InternalError(absl::StrCat(
          "step ", i + 1, " (", Kind::Of(*Unwrap(one.transformation(0)))->name(), ") ",
          was_skipped ? replayed->notes.front().verdict.reason() : "gives another module"));
    }
  }
  return absl::InternalError("the result differs");
}

absl::Status CheckCase(const Case& recorded, Totals& totals) {
  MORPH_ASSIGN_OR_RETURN(const Context original, LoadContext(recorded.input));
  MORPH_ASSIGN_OR_RETURN(const auto sequence, ReadSequenceFile(recorded.sequence));
  Context context = original;
  const absl::StatusOr<Replayed> replayed = Replay(context, sequence);
  const std::string expected =
      recorded.checksums.empty() ? ChecksumOf(original) : recorded.checksums.back();
  if (!replayed.ok() || ChecksumOf(context) != expected)
    return FirstDifference(recorded, original, sequence);
  totals.steps += sequence.transformation_size();
  for (const StepNote& note : replayed->notes) {
    ++totals.unproven[absl::StrCat(
        note.kind, note.was_applied ? ": " : " (skipped): ", note.verdict.reason())];
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Case>> ListCases(const fs::path& recorded) {
  std::vector<Case> cases;
  for (const fs::path& folder : ListFolder(recorded / "sequences")) {
    if (!fs::is_directory(folder)) continue;
    MORPH_ASSIGN_OR_RETURN(const auto trace, ReadTable(folder / "trace.tsv"));
    cases.push_back({folder / "input.spv", folder / "sequence.transformations"});
    for (const auto& row : trace) cases.back().checksums.push_back(row.back());
  }
  MORPH_ASSIGN_OR_RETURN(const auto index, ReadTable(recorded / "large" / "index.tsv"));
  for (const auto& row : index) {
    if (row.size() < 4) return FileError(recorded / "large" / "index.tsv", "a row is too short");
    cases.push_back(
        {recorded / ".." / row[1], recorded / "large" / (row[0] + ".transformations"), {row[3]}});
  }
  return cases;
}

absl::Status CheckAll(const fs::path& recorded) {
  MORPH_RETURN_IF_ERROR(EnterUsersDirectory());
  MORPH_ASSIGN_OR_RETURN(const std::vector<Case> cases, ListCases(recorded));
  Totals totals;
  for (const Case& one : cases) {
    const absl::Status status = CheckCase(one, totals);
    ++(status.ok() ? totals.reproduced : totals.failed);
    if (!status.ok())
      std::cout << "DIFFERS " << one.sequence.string() << ": " << status.message() << '\n';
  }
  int unproven = 0;
  for (const auto& [reason, count] : totals.unproven) {
    std::cout << absl::StrFormat("%7d %s\n", count, reason);
    unproven += count;
  }
  std::cout << absl::StrFormat(
      "%d of %d sequences replay to the recorded checksum; %d of their %d steps are unproven\n",
      totals.reproduced, cases.size(), unproven, totals.steps);
  if (!cases.empty() && totals.reproduced == std::ssize(cases)) return absl::OkStatus();
  return absl::InternalError("not all replay, or there are none");
}

}  // namespace
}  // namespace morph

int main(int argc, char** argv) {
  const absl::Status status =
      argc == 2 ? morph::CheckAll(argv[1]) : absl::InvalidArgumentError("give the recorded folder");
  if (!status.ok()) std::cerr << "error: " << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
