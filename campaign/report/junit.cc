#include "campaign/report/junit.h"

#include <map>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "campaign/folder/layout.h"
#include "campaign/report/counts.h"
#include "campaign/report/words.h"
#include "campaign/text.h"

namespace morph::campaign {
namespace {

// XML forbids U+FFFE and U+FFFF, besides what Html leaves out.
std::string Xml(std::string_view text) {
  return absl::StrReplaceAll(Html(text), {{"\xEF\xBF\xBE", "?"}, {"\xEF\xBF\xBF", "?"}});
}

class Suite {
 public:
  // `result` is "failure", "error", "skipped", or empty for a pass.
  void Add(std::string_view group, std::string_view name, const std::string& result,
           std::string_view message, std::string_view details) {
    ++tests_;
    ++results_[result];
    absl::StrAppendFormat(&cases_,
                          "    <testcase classname=\"spirv-morph.%s\" name=\"%s\">\n      ", group,
                          Xml(name));
    if (result.empty()) {
      absl::StrAppend(&cases_, "<system-out>", Xml(details), "</system-out>");
    } else {
      absl::StrAppendFormat(&cases_, "<%1$s message=\"%2$s\">%3$s</%1$s>", result, Xml(message),
                            Xml(details));
    }
    cases_ += "\n    </testcase>\n";
  }

  std::string Document(double seconds) {
    const std::string counts = absl::StrFormat(
        R"(name="spirv-morph" tests="%d" failures="%d" errors="%d" skipped="%d" time="%.3f")",
        tests_, results_["failure"], results_["error"], results_["skipped"], seconds);
    return absl::StrCat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites ", counts,
                        ">\n  <testsuite ", counts, ">\n", cases_,
                        "  </testsuite>\n</testsuites>\n");
  }

 private:
  int tests_ = 0;
  std::map<std::string, int> results_;
  std::string cases_;
};

std::string DetailsOf(const proto::Finding& finding) {
  std::string text =
      absl::StrCat(finding.message(), "\nStage at fault: ", CulpritOf(finding), "\n");
  for (const proto::CampaignTarget& target : finding.targets()) {
    absl::StrAppend(&text, "On ", target.name(), ": ", target.version(), "\n");
  }
  if (finding.has_recheck())
    absl::StrAppend(&text, "Rechecked: ", Describe(finding.recheck()), "\n");
  return absl::StrCat(text, "See ", (PlaceOf(finding) / "issue.md").string(), "\n");
}

void AddTarget(const proto::Summary::TargetRecord& record, const proto::Summary& summary,
               Suite& suite) {
  const std::string& name = record.target().name();
  std::string details = absl::StrFormat("%s\n%d given, %d compiled, %d run and %d judged\n",
                                        record.target().version(), record.variants(),
                                        record.compiled(), record.run(), record.judged());
  for (const proto::Summary::Shortfall& shortfall : record.shortfalls()) {
    absl::StrAppend(&details, shortfall.variants(), " not judged: ", shortfall.reason(), "\n");
  }
  for (const proto::Finding& finding : summary.set_apart()) {
    if (finding.target().name() == name)
      absl::StrAppend(&details, "Set apart: ", TitleOf(finding), "\n");
  }
  if (record.lost_device()) {
    suite.Add("targets", name, "error", "it lost its device", details);
  } else if (summary.variants() == 0 && summary.shards() > 1 && !summary.is_merge()) {
    suite.Add("targets", name, "skipped", "no test fell to this shard", details);
  } else {
    suite.Add("targets", name, HasJudgedNothing(record, summary) ? "error" : "",
              "nothing could be judged", details);
  }
}

}  // namespace

std::string JunitXml(const proto::Summary& summary) {
  Suite suite;
  for (const auto& record : summary.targets()) AddTarget(record, summary, suite);
  // A case's name is the id alone, which lets a CI system follow it from run to run.
  for (const proto::Finding& finding : summary.findings()) {
    suite.Add("findings", finding.id(), "failure", TitleOf(finding), DetailsOf(finding));
  }
  for (const proto::KnownBug& bug : summary.known()) {
    const bool is_fixed = bug.state() == proto::Recheck::FIXED;
    suite.Add("known", bug.finding().id(), "skipped",
              absl::StrCat(is_fixed ? "known, and fixed: " : "known: ", TitleOf(bug.finding())),
              Describe(bug));
  }
  for (const proto::Finding& finding : summary.set_apart()) {
    if (finding.standing() != proto::OUR_FAULT) continue;
    suite.Add("own-faults", finding.id(), "error", TitleOf(finding), DetailsOf(finding));
  }
  return suite.Document(summary.seconds());
}

}  // namespace morph::campaign
