#include "campaign/report/counts.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "campaign/folder/layout.h"
#include "campaign/oracles/oracles.h"
#include "campaign/symptoms/buckets.h"
#include "campaign/symptoms/signature.h"
#include "campaign/text.h"
#include "generator/tally.h"

namespace morph::campaign {
namespace {

using Shortfall = proto::Summary::Shortfall;
using TargetRecord = proto::Summary::TargetRecord;

}  // namespace

void CountShortfall(std::string_view reason, uint32_t variants, TargetRecord& record) {
  constexpr int kMostReasons = 50;
  constexpr size_t kLongestReason = 200;
  auto& shortfalls = *record.mutable_shortfalls();
  std::string line = Printable(reason.substr(0, std::min(reason.find('\n'), kLongestReason)));
  auto known = std::ranges::find(shortfalls, line, &Shortfall::reason);
  if (known == shortfalls.end()) {
    known = std::ranges::find(shortfalls, WithoutParticulars(line), [](const Shortfall& one) {
      return WithoutParticulars(one.reason());
    });
  }
  if (known == shortfalls.end() && shortfalls.size() >= kMostReasons) {
    line = "other reasons";
    known = std::ranges::find(shortfalls, line, &Shortfall::reason);
  }
  Shortfall& shortfall = known == shortfalls.end() ? *shortfalls.Add() : *known;
  if (shortfall.reason().empty()) shortfall.set_reason(line);
  shortfall.set_variants(shortfall.variants() + variants);
}

bool HasJudgedNothing(const TargetRecord& record, const proto::Summary& summary) {
  if (std::ranges::count(record.shortfalls(), kNotRecorded, &Shortfall::reason) != 0) return false;
  const uint32_t all = record.gives_results() ? record.judged() : record.compiled();
  const uint32_t programs =
      record.gives_results() ? record.programs_judged() : record.programs_compiled();
  return all == (summary.programs() == summary.variants() ? 0 : programs);
}

std::string_view NounForTests(const proto::Summary& summary) {
  if (std::ranges::count(summary.sources(), proto::PROGRAMS) == 0) return "variant";
  return summary.sources_size() == 1 ? "program" : "test";
}

std::string DescribeTests(const proto::Summary& summary) {
  const std::string_view noun = NounForTests(summary);
  std::string programs = Counted(summary.programs(), "program");
  if (noun == "program") return programs;
  return absl::StrCat(Counted(summary.variants() - summary.programs(), "variant"), " of ",
                      Counted(summary.originals_size(), "module"),
                      noun == "test" ? " and " + programs : "");
}

std::string DescribeCounts(const proto::Summary& summary) {
  constexpr size_t kReasonsListed = 5;
  std::string text;
  for (int i = 0; i < summary.targets_size(); ++i) {
    const TargetRecord& record = summary.targets(i);
    const auto judged_modules =
        std::ranges::count_if(summary.originals(), [&](const auto& original) {
          return i < original.records_size() && original.records(i).shortfall().empty();
        });
    absl::StrAppendFormat(&text, "%s: of %s, %d compiled, %d run and %d judged",
                          Printable(record.target().name()),
                          Counted(summary.variants(), NounForTests(summary)), record.compiled(),
                          record.run(), record.judged());
    if (!summary.originals().empty()) {
      absl::StrAppend(&text, "; results judged for ", judged_modules, " of ",
                      Counted(summary.originals_size(), "module"));
    }
    text += '\n';
    std::vector<Shortfall> shortfalls(record.shortfalls().begin(), record.shortfalls().end());
    std::ranges::stable_sort(shortfalls, std::greater(), &Shortfall::variants);
    for (size_t n = 0; n < std::min(shortfalls.size(), kReasonsListed); ++n) {
      absl::StrAppendFormat(&text, "  %d not judged: %s\n", shortfalls[n].variants(),
                            shortfalls[n].reason());
    }
    if (shortfalls.size() > kReasonsListed) text += "  the report has the other reasons\n";
  }
  for (const proto::GeneratorRecord& record : summary.generators()) {
    if (record.aims() != 0)
      absl::StrAppend(&text, Printable(generator::DescribeAims(record)), "\n");
  }
  return text;
}

std::vector<std::string> Caveats(const proto::Summary& summary) {
  std::vector<std::string> caveats;
  for (const TargetRecord& record : summary.targets()) {
    const std::string name = Printable(record.target().name());
    if (record.lost_device()) {
      caveats.push_back(
          name + " lost its device, and is not used again without --continue-after-device-loss");
    }
    uint64_t unsupported = 0;
    for (const Shortfall& shortfall : record.shortfalls()) {
      if (shortfall.reason().starts_with(kUnsupported)) unsupported += shortfall.variants();
    }
    if (unsupported != 0) {
      caveats.push_back(absl::StrCat("skipped ", Counted(unsupported, NounForTests(summary)),
                                     " as unsupported on ", name));
    }
    if (HasJudgedNothing(record, summary)) {
      caveats.push_back(absl::StrCat("no ", summary.originals().empty() ? "program" : "variant",
                                     " could be judged on ", name));
    }
  }
  const Backlog backlog = BacklogOf(summary);
  if (backlog.due != 0) {
    caveats.push_back(absl::StrCat("still to be reduced: ", Counted(backlog.due, "failure"),
                                   "; go on with the campaign to finish"));
  }
  if (backlog.passed_over != 0) {
    caveats.push_back(
        absl::StrCat("not reduced: ", Counted(backlog.passed_over, "failure"),
                     " like many that proved to be duplicates; fix the findings, and run again"));
  }
  return caveats;
}

}  // namespace morph::campaign
