#include "campaign/report/emitted_diff.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/io/line_diff.h"
#include "core/ir/assembly.h"
#include "reducer/readable_assembly.h"

namespace morph::campaign {
namespace {

// Without its header's comments or indentation.
std::string BareAssembly(const Words& words, bool has_names) {
  const absl::StatusOr<std::string> assembly =
      has_names ? ReadableAssembly(words) : Disassemble(words);
  if (!assembly.ok()) return absl::StrCat("; ", assembly.status().message(), "\n");
  std::string text;
  for (std::string_view line : absl::StrSplit(*assembly, '\n', absl::SkipEmpty())) {
    if (!line.starts_with(';'))
      absl::StrAppend(&text, absl::StripLeadingAsciiWhitespace(line), "\n");
  }
  return text;
}

}  // namespace

std::string EmittedDiff(const Words& reduced, const Words& emitted, proto::Failure verdict) {
  constexpr int kMostLinesInFull = 150;
  const bool has_names = verdict != proto::INVALID_OUTPUT;
  const std::string before = BareAssembly(reduced, has_names),
                    after = BareAssembly(emitted, has_names);
  const bool is_short = std::ranges::count(before, '\n') <= kMostLinesInFull;
  return "--- reduced.spv\n+++ reduced.emitted.spv\n" +
         UnifiedText(is_short ? std::vector<Hunk>{{1, 1, AlignLines(before, after)}}
                              : Difference(before, after));
}

}  // namespace morph::campaign
