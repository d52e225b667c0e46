#include "campaign/report/words.h"

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"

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

}  // namespace morph::campaign
