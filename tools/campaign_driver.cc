#include "tools/campaign_driver.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "campaign/campaign.h"
#include "campaign/folder.h"
#include "campaign/merge.h"
#include "campaign/recheck.h"
#include "core/io/donor_files.h"
#include "core/io/files.h"
#include "core/io/printable.h"
#include "core/io/status_macros.h"
#include "examples/bundled.h"
#include "execution/process/signals.h"
#include "tools/campaign_options.h"
#include "tools/campaign_settings.h"

namespace morph {
namespace {

namespace fs = std::filesystem;
using State = campaign::Rechecked::State;

constexpr int kExitFindings = 1;
constexpr int kExitOurFault = 3;

std::string Line(const campaign::Progress& progress) {
  std::string line = absl::StrFormat("%d variants, %.1f a second, %d findings", progress.variants,
                                     progress.variants_per_second, progress.findings);
  if (progress.time_left < absl::InfiniteDuration()) {
    absl::StrAppend(&line, ", ", absl::Trunc(progress.time_left, absl::Seconds(1)), " left");
  }
  return progress.is_triaging ? line + "; shrinking" : line;
}

std::string_view Label(proto::Standing standing) {
  return standing == proto::CONFIRMED        ? "found"
         : standing == proto::ORIGINAL_FAILS ? "an original fails"
         : standing == proto::OUR_FAULT      ? "a fault of spirv-morph"
                                             : "unconfirmed";
}

campaign::CampaignOptions OptionsFor(const CampaignCommand& command, const Console& console) {
  campaign::CampaignOptions options;
  options.variants = command.variants.value_or(options.variants);
  if (command.time > absl::ZeroDuration()) options.time = command.time;
  options.jobs = command.jobs.value_or(std::max(std::thread::hardware_concurrency(), 1U));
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
int Conclude(const proto::Summary& summary, const campaign::Folder& folder,
             const Console& console) {
  console.out << absl::StrFormat(
      "seed %d: %d variants of %d modules, %d findings, %d set apart; see %s\n", summary.seed(),
      summary.variants(), summary.originals_size(), summary.findings_size(),
      summary.set_apart_size(), (folder.path() / "report.html").string());
  if (!summary.findings().empty()) return kExitFindings;
  return std::ranges::count(summary.set_apart(), proto::OUR_FAULT, &proto::Finding::standing)
             ? kExitOurFault
             : 0;
}

absl::StatusOr<int> Hunt(const CampaignCommand& command, const Console& console) {
  MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<campaign::Folder> folder,
                         campaign::Folder::Open(*command.out));
  MORPH_ASSIGN_OR_RETURN(proto::Summary summary, SettleSettings(command));
  std::vector<std::string> inputs = command.inputs;
  if (inputs.empty()) inputs.assign(summary.inputs().begin(), summary.inputs().end());
  MORPH_ASSIGN_OR_RETURN(const campaign::Subjects subjects,
                         campaign::LoadSubjects(inputs, console.err));
  MORPH_RETURN_IF_ERROR(SettleOriginals(command, subjects, summary));
  DonorFiles donors = {BundledDonors()};
  if (!summary.donors().empty()) {
    MORPH_ASSIGN_OR_RETURN(donors, ReadDonors(summary.donors(), {}, console.err));
  }
  campaign::CampaignOptions options = OptionsFor(command, console);
  options.fuzz.donors = donors.modules;
  options.fuzz.mutate = summary.mutate();

  const InterruptionScope interruptions;
  const absl::Status status = campaign::RunCampaign(subjects, options, *folder, summary);
  console.ShowStatus("");
  MORPH_RETURN_IF_ERROR(status);
  const int code = Conclude(summary, *folder, console);
  return WasInterrupted() ? kExitInterrupted : code;
}

absl::StatusOr<int> MergeShards(const CampaignCommand& command, const Console& console) {
  MORPH_ASSIGN_OR_RETURN(const std::unique_ptr<campaign::Folder> folder,
                         campaign::Folder::Open(*command.out));
  MORPH_ASSIGN_OR_RETURN(const proto::Summary summary,
                         campaign::Merge(command.inputs, *folder, console.err));
  return Conclude(summary, *folder, console);
}

std::string Describe(const campaign::Rechecked& rechecked) {
  if (rechecked.state == State::kFixed) return "fixed";
  return absl::StrCat(rechecked.state == State::kStillThere       ? "still there"
                      : rechecked.state == State::kFailsOtherwise ? "fails in another way"
                                                                  : "cannot tell",
                      ": ", rechecked.message);
}

absl::StatusOr<int> Reproduce(const CampaignCommand& command, const Console& console) {
  std::optional<proto::CampaignTarget> target;
  if (!command.targets.empty()) target = TargetNamed(command.targets.front());
  MORPH_ASSIGN_OR_RETURN(const campaign::Rechecked rechecked,
                         campaign::Recheck(*command.reproduce, target));
  console.out << Describe(rechecked) << '\n';
  if (rechecked.state == State::kCannotTell) return kExitBadInput;
  return rechecked.state == State::kStillThere ? 0 : 1;
}

absl::StatusOr<int> RecheckAll(const CampaignCommand& command, const Console& console) {
  MORPH_ASSIGN_OR_RETURN(const std::optional<proto::Summary> summary,
                         campaign::ReadSummary(*command.out));
  if (!summary) return FileError(*command.out, "it holds no campaign");
  if (!command.targets.empty() && std::ssize(command.targets) != summary->targets_size()) {
    return FileError(*command.out,
                     absl::StrCat("its campaign has ", summary->targets_size(),
                                  " targets; give one --target for each, in order, or none"));
  }
  int fixed = 0, unknown = 0;
  for (int i = 0; i < summary->targets_size(); ++i) {
    std::optional<proto::CampaignTarget> target;
    if (!command.targets.empty()) target = TargetNamed(command.targets[i]);
    for (const proto::Finding& finding : summary->findings()) {
      if (finding.target().name() != summary->targets(i).target().name()) continue;
      const absl::StatusOr<campaign::Rechecked> result =
          campaign::Recheck(*command.out / campaign::PlaceOf(finding), target);
      const campaign::Rechecked rechecked = result.value_or(
          campaign::Rechecked{State::kCannotTell, std::string(result.status().message())});
      console.out << finding.id() << ": " << Describe(rechecked) << '\n' << std::flush;
      fixed += rechecked.state == State::kFixed;
      unknown += rechecked.state == State::kCannotTell;
    }
  }
  console.out << fixed << " of " << summary->findings_size() << " findings are fixed\n";
  if (fixed + unknown < summary->findings_size()) return kExitFindings;
  return unknown == 0 ? 0 : kExitBadInput;
}

absl::StatusOr<int> Run(absl::Span<const std::string> arguments, const Console& console) {
  MORPH_ASSIGN_OR_RETURN(const CampaignCommand command, ParseCampaignCommand(arguments));
  if (command.text_to_print) {
    console.out << *command.text_to_print;
    return 0;
  }
  MORPH_RETURN_IF_ERROR(EnterUsersDirectory());
  if (command.reproduce) return Reproduce(command, console);
  if (command.merge) return MergeShards(command, console);
  return command.recheck ? RecheckAll(command, console) : Hunt(command, console);
}

}  // namespace

int RunCampaignTool(absl::Span<const std::string> arguments, const Console& console) {
  const absl::StatusOr<int> code = Run(arguments, console);
  if (!code.ok()) console.err << "error: " << IndentLaterLines(code.status().message()) << '\n';
  return code.value_or(kExitBadInput);
}

}  // namespace morph
