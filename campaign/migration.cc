#include "campaign/migration.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <utility>

#include "absl/base/no_destructor.h"
#include "campaign/folder/reading.h"
#include "campaign/folder/stored_tests.h"
#include "campaign/groups/groups.h"
#include "campaign/groups/key.h"
#include "campaign/report/finding_files.h"
#include "core/engine/replayer.h"
#include "core/engine/sequence_file.h"
#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

absl::StatusOr<Reduction> ReduceStored(const std::filesystem::path& its_folder,
                                       const proto::Finding& finding, Target& target,
                                       const std::function<bool()>& should_stop) {
  MORPH_ASSIGN_OR_RETURN(const StoredTests tests, ReadStoredTests(its_folder, finding));
  MORPH_ASSIGN_OR_RETURN(const proto::TransformationSequence sequence,
                         ReadSequenceFile(its_folder / "variant.transformations"));
  ReductionRequest request = {
      .test = tests.variant,
      .options = {{finding.flags().begin(), finding.flags().end()}, LimitsOf(finding.limits())},
      .symptom = {.verdict = finding.verdict()},
      .signature = {},
      .should_stop = should_stop};
  Context context = tests.original.origin->context;
  MORPH_ASSIGN_OR_RETURN(Replayed replayed, Replay(context, sequence, {.skip_unproven = true}));
  request.test.steps = std::move(replayed.applied);
  // Which pass took each step was not stored.
  static const absl::NoDestructor<Pass> kUnknownPass(Pass{});
  request.test.passes.assign(request.test.steps.size(), kUnknownPass.get());
  MORPH_ASSIGN_OR_RETURN(const Baseline baseline,
                         JudgeBaseline(tests.original, target, request.options));
  request.usual_lines = UsualLinesOf(baseline.printed);
  return ReduceSymptom(request, target);
}

}  // namespace

absl::Status ReduceEarlierFindings(const Folder& folder, Targets& targets,
                                   const std::function<bool()>& should_stop,
                                   proto::Summary& summary) {
  for (proto::Finding& earlier : *summary.mutable_earlier_findings()) {
    const auto record = std::ranges::find(summary.targets(), earlier.target().name(),
                                          [](const auto& one) { return one.target().name(); });
    if (!earlier.key().empty() || earlier.standing() != proto::CONFIRMED ||
        record == summary.targets().end())
      continue;
    Target& target = targets[record - summary.targets().begin()];
    const absl::StatusOr<Reduction> reduction =
        ReduceStored(folder.path() / PlaceOf(earlier), earlier, target, should_stop);
    if (should_stop()) break;
    // One that no longer shows, or cannot be run, is a group of its own.
    earlier.set_key(earlier.id());
    if (!reduction.ok() || reduction->reproducers.empty()) continue;
    const Reproducer& reproducer = reduction->reproducers[0];
    proto::Finding now;
    DescribeFinding(reproducer, now);
    if (now.standing() != earlier.standing() || now.verdict() != earlier.verdict()) continue;
    MORPH_RETURN_IF_ERROR(folder.AddFiles(earlier, ReducedFiles(reproducer, target)));
    earlier.set_key(now.key());
    earlier.set_stage(now.stage());
    earlier.set_blamed_pass(now.blamed_pass());
    earlier.set_needs_inputs(now.needs_inputs() && earlier.verdict() != proto::INVALID_OUTPUT);
    earlier.set_is_reduced(now.is_reduced());
    earlier.set_reduced_instructions(now.reduced_instructions());
    *earlier.mutable_reduced_flags() = now.reduced_flags();
    *earlier.mutable_operations() = now.operations();
  }
  Regroup(summary);
  return absl::OkStatus();
}

}  // namespace morph::campaign
