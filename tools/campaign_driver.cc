#include "tools/campaign_driver.h"

#include <algorithm>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "campaign/campaign.h"
#include "campaign/folder/reading.h"
#include "campaign/merge.h"
#include "campaign/report/counts.h"
#include "campaign/text.h"
#include "core/io/donor_files.h"
#include "core/io/files.h"
#include "core/io/printable.h"
#include "core/io/status_macros.h"
#include "execution/process/signals.h"
#include "tools/campaign_options.h"
#include "tools/campaign_recheck.h"
#include "tools/campaign_settings.h"

namespace morph {
namespace {

constexpr int kExitOurFault = 3;

std::string Line(const campaign::Progress& progress) {
  using Activity = campaign::Progress::Activity;
  if (progress.activity == Activity::kCheckingTargets) return "checking that the targets work";
  if (progress.activity == Activity::kRetryingKnownBugs) return "trying the known bugs";
  const std::string symptoms = campaign::Counted(progress.symptoms_to_reduce, "symptom");
  std::string line = progress.activity == Activity::kFinishing ? "reducing the last " + symptoms
                     : progress.symptoms_to_reduce != 0        ? "testing, and reducing " + symptoms
                                                               : "testing";
  absl::StrAppendFormat(&line, ": %s, %.1f a second, %s",
                        campaign::Counted(progress.variants, "test"), progress.variants_per_second,
                        campaign::Counted(progress.findings, "finding"));
  if (progress.time_left < absl::InfiniteDuration()) {
    absl::StrAppend(&line, ", ", absl::Trunc(progress.time_left, absl::Seconds(1)), " left");
  }
  return line;
}

// Those that are gone by name, since they can now be taken off the list.
std::string DescribeKnownBugs(const proto::Summary& summary) {
  if (summary.known().empty()) return "";
  std::string text;
  uint64_t gone = 0, seen = 0, occurrences = 0;
  for (const proto::KnownBug& bug : summary.known()) {
    seen += bug.occurrences() != 0;
    occurrences += bug.occurrences();
    if (bug.state() != proto::Recheck::FIXED) continue;
    ++gone;
    absl::StrAppend(&text, "gone: ", campaign::Printable(bug.finding().id()), ": ",
                    campaign::Printable(bug.finding().message()), "\n");
  }
  return absl::StrFormat("%sof %s, %d gone and %d seen again, %s in all\n", text,
                         campaign::Counted(summary.known_size(), "known bug"), gone, seen,
                         campaign::Counted(occurrences, "time"));
}

std::string_view Label(proto::Standing standing) {
  return standing == proto::CONFIRMED        ? "found"
         : standing == proto::ORIGINAL_FAILS ? "an original fails"
         : standing == proto::HELPER_FAILS   ? "a helper fails"
         : standing == proto::OUR_FAULT      ? "a fault of spirv-morph"
                                             : "unconfirmed";
}

campaign::CampaignOptions OptionsFor(const CampaignCommand& command, const Console& console) {
  campaign::CampaignOptions options;
  options.variants = command.variants.value_or(options.variants);
  if (command.time > absl::ZeroDuration()) options.time = command.time;
  options.jobs = command.jobs.value_or(std::max(std::thread::hardware_concurrency(), 1U));
  options.continues_after_device_loss = command.continues_after_device_loss;
  options.versions = command.versions;
  options.on_warning = [&](std::string_view warning) {
    console.err << "warning: " << warning << '\n';
  };
  options.on_progress = [&, logged = absl::Now()](const campaign::Progress& progress) mutable {
    console.ShowStatus(Line(progress));
    if (console.is_interactive || absl::Now() - logged < absl::Seconds(30)) return;
    console.err << Line(progress) << '\n' << std::flush;
    logged = absl::Now();
  };
  options.on_finding = [&](const proto::Finding& finding) {
    console.ShowStatus("");
    console.out << Label(finding.standing()) << ": "
                << (*command.out / campaign::PlaceOf(finding)).string() << ": " << finding.message()
                << '\n'
                << std::flush;
  };
  return options;
}

// Gives the exit code.
int Conclude(const proto::Summary& summary, const campaign::Folder& folder, const Console& console,
             bool may_be_empty) {
  const bool is_empty = may_be_empty && summary.variants() == 0;
  console.out << campaign::DescribeCounts(summary) << DescribeKnownBugs(summary) << std::flush;
  for (const std::string& caveat :
       is_empty ? std::vector<std::string>() : campaign::Caveats(summary)) {
    console.err << "warning: " << caveat << '\n';
  }
  console.out << absl::StrFormat(
      "seed %d: %s, %s, %d set apart; see %s\n", summary.seed(), campaign::DescribeTests(summary),
      campaign::Counted(summary.findings_size(),
                        summary.known().empty() ? "finding" : "new finding"),
      summary.set_apart_size(), (folder.path() / "report.html").string());
  if (!summary.findings().empty()) return kExitFindings;
  if (std::ranges::count(summary.set_apart(), proto::OUR_FAULT, &proto::Finding::standing) != 0) {
    return kExitOurFault;
  }
  const auto falls_short = [&](const proto::Summary::TargetRecord& record) {
    return campaign::HasJudgedNothing(record, summary) || record.lost_device();
  };
  return !is_empty && std::ranges::any_of(summary.targets(), falls_short) ? kExitBadInput : 0;
}

absl::StatusOr<int> Hunt(const CampaignCommand& command, const Console& console) {
  MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<campaign::Folder> folder,
                         campaign::Folder::Open(*command.out));
  MORPH_ASSIGN_OR_RETURN(proto::Summary summary, SettleSettings(command));
  const absl::StatusOr<campaign::Originals> originals =
      SettleOriginals(command, summary, console.err);
  const absl::StatusOr<DonorFiles> donors = SettleDonors(command, summary, console.err);
  if (!originals.ok() && !donors.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(originals.status().message(), "\n", donors.status().message()));
  }
  MORPH_RETURN_IF_ERROR(originals.status());
  MORPH_RETURN_IF_ERROR(donors.status());
  campaign::ForgetLostFindings(folder->path(), summary, console.err);
  const campaign::Sources sources(*originals, donors->modules, summary);
  const campaign::CampaignOptions options = OptionsFor(command, console);

  const InterruptionScope interruptions;
  const absl::Status status = campaign::RunCampaign(sources, options, *folder, summary);
  console.ShowStatus("");
  MORPH_RETURN_IF_ERROR(status);
  const int code =
      Conclude(summary, *folder, console, /*may_be_empty=*/options.variants <= summary.shard());
  return WasInterrupted() ? kExitInterrupted : code;
}

absl::StatusOr<int> MergeShards(const CampaignCommand& command, const Console& console) {
  MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<campaign::Folder> folder,
                         campaign::Folder::Open(*command.out));
  MORPH_RETURN_IF_ERROR(CheckIsUnused(folder->path()));
  MORPH_ASSIGN_OR_RETURN(const campaign::Merged merged,
                         campaign::Merge(command.inputs, *folder, console.err));
  const int code = Conclude(merged.summary, *folder, console, /*may_be_empty=*/false);
  return code == 0 && !merged.is_whole ? kExitBadInput : code;
}

absl::StatusOr<int> Run(absl::Span<const std::string> arguments, const Console& console) {
  // The profile is read with the flags.
  MORPH_RETURN_IF_ERROR(EnterUsersDirectory());
  MORPH_ASSIGN_OR_RETURN(const CampaignCommand command, ParseCampaignCommand(arguments));
  if (command.text_to_print) {
    console.out << *command.text_to_print;
    return 0;
  }
  if (command.reproduce) return Reproduce(command, console);
  if (command.merge) return MergeShards(command, console);
  return command.recheck ? RecheckAll(command, console) : Hunt(command, console);
}

}  // namespace

int RunCampaignTool(absl::Span<const std::string> arguments, const Console& console) {
  const absl::StatusOr<int> code = Run(arguments, console);
  if (!code.ok()) console.err << "error: " << IndentLaterLines(code.status().message()) << '\n';
  // Any other code would mark the commit as bad.
  const bool is_bisecting = std::ranges::count(arguments, "--bisect") != 0;
  return code.value_or(is_bisecting ? kExitSkipThisCommit : kExitBadInput);
}

}  // namespace morph
