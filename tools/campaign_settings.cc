#include "tools/campaign_settings.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/folder.h"
#include "campaign/text.h"
#include "core/engine/sequence_file.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"

namespace morph {
namespace {

namespace fs = std::filesystem;

std::string Absolute(const std::string& path) {
  return campaign::Printable(fs::absolute(path).lexically_normal().string());
}

absl::Status Mismatch(const CampaignCommand& command, std::string_view what) {
  return FileError(*command.out,
                   absl::StrCat("its campaign has ", what,
                                "; choose another folder, or leave that out to go on"));
}

proto::Summary NewSummary(const CampaignCommand& command) {
  proto::Summary summary;
  summary.set_format_version(campaign::kCampaignFormatVersion);
  // Shards must agree on it with no word between them.
  summary.set_seed(command.seed.value_or(command.shard ? 0 : std::random_device()()));
  summary.set_shard(command.shard ? command.shard->first : 0);
  summary.set_shards(command.shard ? command.shard->second : 1);
  summary.mutable_limits()->set_milliseconds(10'000);
  summary.mutable_limits()->set_megabytes(4096);
  summary.set_mutate(command.mutate);
  if (command.donors) summary.set_donors(Absolute(*command.donors));
  for (const std::string& name :
       command.targets.empty() ? std::vector<std::string>{"spirv-opt"} : command.targets) {
    *summary.add_targets()->mutable_target() = TargetNamed(name);
  }
  return summary;
}

}  // namespace

proto::CampaignTarget TargetNamed(const std::string& name) {
  proto::CampaignTarget target;
  target.set_name(campaign::Printable(name));
  target.set_directory(Absolute("."));
  return target;
}

absl::StatusOr<proto::Summary> SettleSettings(const CampaignCommand& command) {
  MORPH_ASSIGN_OR_RETURN(const std::optional<proto::Summary> stored,
                         campaign::ReadSummary(*command.out));
  if (stored && stored->is_merge()) {
    return FileError(*command.out, "it is a merge; go on with its shards, and merge them again");
  }
  const proto::Summary asked = NewSummary(command);
  proto::Summary summary = stored.value_or(asked);
  const auto name = [](const proto::Summary::TargetRecord& record) {
    return record.target().name();
  };
  if (!command.targets.empty() &&
      !std::ranges::equal(summary.targets(), asked.targets(), {}, name, name)) {
    return Mismatch(command, "other targets");
  }
  if (command.seed && summary.seed() != asked.seed()) return Mismatch(command, "another seed");
  if (command.donors && summary.donors() != asked.donors())
    return Mismatch(command, "other donors");
  if (command.mutate && !summary.mutate()) return Mismatch(command, "no --mutate");
  if (command.shard && (summary.shard() != asked.shard() || summary.shards() != asked.shards())) {
    return Mismatch(command, "another shard");
  }
  summary.set_tool_version(kToolVersion);
  if (!command.inputs.empty()) summary.clear_inputs();
  for (const std::string& input : command.inputs) summary.add_inputs(Absolute(input));
  if (command.megabytes) summary.mutable_limits()->set_megabytes(*command.megabytes);
  if (command.timeout > absl::ZeroDuration()) {
    summary.mutable_limits()->set_milliseconds(
        std::clamp<int64_t>(absl::ToInt64Milliseconds(command.timeout), 1, INT32_MAX));
  }
  return summary;
}

absl::Status SettleOriginals(const CampaignCommand& command, const campaign::Subjects& subjects,
                             proto::Summary& summary) {
  const bool is_new = summary.originals().empty();
  for (size_t i = 0; i < subjects.size(); ++i) {
    if (is_new) {
      summary.add_originals()->set_checksum(ModuleChecksum(subjects[i]->words()));
      summary.mutable_originals()->rbegin()->set_name(subjects[i]->name());
    } else if (std::ssize(subjects) != summary.originals_size() ||
               summary.originals(static_cast<int>(i)).checksum() !=
                   ModuleChecksum(subjects[i]->words())) {
      return FileError(*command.out,
                       "its campaign began with other modules; choose another folder");
    }
    // A module keeps its name, however its path is spelled this time.
    subjects[i]->set_name(summary.originals(static_cast<int>(i)).name());
  }
  return absl::OkStatus();
}

}  // namespace morph
