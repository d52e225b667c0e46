#include "campaign/report/builds.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "campaign/text.h"

namespace morph::campaign {
namespace {

std::vector<std::string_view> PartsOf(std::string_view name) {
  return absl::StrSplit(name, absl::ByAnyChar(" /:'\""), absl::SkipEmpty());
}

std::string ShortName(const std::string& name, const proto::Summary& summary) {
  constexpr size_t kLongestName = 24;
  if (name.size() <= kLongestName) return Printable(name);
  std::vector<std::string_view> parts = PartsOf(name);
  std::erase_if(parts, [&](std::string_view part) {
    return part.starts_with('{') || part == "-o" ||
           (summary.targets_size() > 1 &&
            std::ranges::all_of(summary.targets(), [&](const auto& record) {
              return std::ranges::count(PartsOf(record.target().name()), part) != 0;
            }));
  });
  // A path says most at its end.
  while (parts.size() > 1 && absl::StrJoin(parts, " ").size() > kLongestName)
    parts.erase(parts.begin());
  return Printable(absl::StrJoin(parts, " "));
}

}  // namespace

std::vector<proto::Recheck::State> BuildsOf(const proto::Finding& finding,
                                            const proto::Summary& summary) {
  std::vector<proto::Recheck::State> states;
  for (const proto::Summary::TargetRecord& record : summary.targets()) {
    const std::string& name = record.target().name();
    proto::Recheck::State state = proto::Recheck::STATE_UNKNOWN;
    for (const proto::Recheck& build : finding.builds()) {
      if (build.target().name() == name) state = build.state();
    }
    // A target may have shown it with another test than the one that was tried on all.
    if (name == finding.target().name() ||
        std::ranges::count(finding.targets(), name, &proto::CampaignTarget::name) != 0) {
      state = proto::Recheck::STILL_THERE;
    }
    states.push_back(state);
  }
  return states;
}

std::vector<proto::Recheck::State> BuildsOf(const proto::KnownBug& bug,
                                            const proto::Summary& summary) {
  if (summary.targets_size() == 1) return {bug.state()};
  std::vector<proto::Recheck::State> states = BuildsOf(bug.finding(), summary);
  for (int i = 0; i < summary.targets_size(); ++i) {
    const proto::CampaignTarget& now = summary.targets(i).target();
    const auto is_it = [&](const proto::CampaignTarget& then) {
      return then.name() == now.name() && then.version() == now.version();
    };
    if (bug.state() == proto::Recheck::FIXED && states[i] != proto::Recheck::STATE_UNKNOWN) {
      states[i] = proto::Recheck::FIXED;
    } else if (states[i] != proto::Recheck::STATE_UNKNOWN &&
               std::ranges::none_of(bug.finding().targets(), is_it)) {
      states[i] = proto::Recheck::CANNOT_TELL;
    }
    for (const proto::Recheck& build : bug.finding().builds()) {
      if (is_it(build.target()) && bug.state() != proto::Recheck::FIXED) states[i] = build.state();
    }
  }
  return states;
}

std::vector<std::string> ShortNames(const proto::Summary& summary) {
  std::vector<std::string> drafts, names;
  for (const auto& record : summary.targets())
    drafts.push_back(ShortName(record.target().name(), summary));
  for (const std::string& draft : drafts) {
    const bool is_telling = !draft.empty() && std::ranges::count(drafts, draft) == 1;
    names.push_back(is_telling ? draft : absl::StrCat("target ", names.size() + 1));
  }
  return names;
}

}  // namespace morph::campaign
