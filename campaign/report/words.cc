#include "campaign/report/words.h"

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "campaign/text.h"

namespace morph::campaign {

std::string_view NameOf(proto::Failure verdict) {
  switch (verdict) {
    case proto::CRASH:
      return "Crash";
    case proto::HANG:
      return "Hang";
    case proto::REJECTION:
      return "Rejection";
    case proto::INVALID_OUTPUT:
      return "Invalid output";
    case proto::WRONG_RESULT:
      return "Wrong result";
    default:
      return "Unknown";
  }
}

std::string_view Explanation(proto::Standing standing) {
  switch (standing) {
    case proto::CONFIRMED:
      return "The module is valid, and defined wherever it was run, so the target is to blame.";
    case proto::ORIGINAL_FAILS:
      return "The target refuses the module as it was given, hangs on it, or writes no module for "
             "it.";
    case proto::OUR_FAULT:
      return "This is a bug in spirv-morph, and not in the target. Please report it to us.";
    case proto::HELPER_FAILS:
      return "A stage that only helps to test the target went wrong, so the target is not blamed.";
    default:
      return "It did not repeat, or the interpreter cannot judge it. The target may be right.";
  }
}

std::string Describe(const proto::Recheck& recheck) {
  if (recheck.state() == proto::Recheck::FIXED) return "fixed";
  return absl::StrCat(recheck.state() == proto::Recheck::STILL_THERE       ? "still there"
                      : recheck.state() == proto::Recheck::FAILS_OTHERWISE ? "fails in another way"
                                                                           : "cannot tell",
                      ": ", recheck.message());
}

std::string Describe(const proto::KnownBug& bug) {
  const proto::Recheck::State state = bug.state();
  return absl::StrCat("An earlier campaign found it. Its test ",
                      state == proto::Recheck::FIXED             ? "passes now"
                      : state == proto::Recheck::STILL_THERE     ? "still fails"
                      : state == proto::Recheck::FAILS_OTHERWISE ? "now fails in another way"
                                                                 : "could not be judged",
                      ", and it explains ", Counted(bug.occurrences(), "symptom"),
                      " of this campaign.");
}

std::string TitleOf(const proto::Finding& finding) {
  return Printable(finding.title().empty() ? finding.message() : finding.title());
}

std::string CulpritOf(const proto::Finding& finding) {
  if (finding.standing() == proto::OUR_FAULT) return "spirv-morph";
  if (!finding.culprit().empty()) return Printable(finding.culprit());
  const std::string& target = finding.target().name();
  return Printable(finding.stage().empty() ? target.substr(0, target.find(':')) : finding.stage());
}

std::string Clipped(std::string_view text, size_t longest) {
  if (text.size() <= longest) return Printable(text);
  // It ends after a line or a word if one ends nearby, and never within a character.
  for (const char separator : {'\n', ' '}) {
    const size_t end = text.rfind(separator, longest);
    if (end != std::string_view::npos && end > longest / 4 * 3) {
      return Printable(text.substr(0, end + 1)) + "...";
    }
  }
  while (longest != 0 && (text[longest] & 0xC0) == 0x80) --longest;
  return Printable(text.substr(0, longest)) + "...";
}

}  // namespace morph::campaign
