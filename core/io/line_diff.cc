// Short texts get a shortest diff, which takes quadratic time. Long ones are first cut into short
// ones. Most lines of a module are unique, since they define an id, so the cuts are the longest run
// of unique lines that keep their order.

#include "core/io/line_diff.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/types/span.h"

namespace morph {
namespace {

using Lines = absl::Span<const std::string_view>;
// A line's position before and after.
using Match = std::pair<size_t, size_t>;

std::vector<Match> Anchors(Lines before, Lines after) {
  absl::flat_hash_map<std::string_view, std::pair<std::vector<size_t>, int>> places;
  for (size_t j = 0; j < after.size(); ++j) places[after[j]].first.push_back(j);
  for (std::string_view line : before) ++places[line].second;
  // ends[n] is the match that ends a run of n + 1 soonest.
  std::vector<Match> ends;
  std::map<Match, Match> previous;
  for (size_t i = 0; i < before.size(); ++i) {
    const auto& [places_after, count_before] = places[before[i]];
    if (places_after.size() != 1 || count_before != 1) continue;
    const Match match = {i, places_after[0]};
    const size_t length =
        std::ranges::lower_bound(ends, match.second, {}, &Match::second) - ends.begin();
    if (length != 0) previous[match] = ends[length - 1];
    if (length == ends.size()) ends.emplace_back();
    ends[length] = match;
  }
  for (size_t n = ends.size(); n > 1; --n) ends[n - 2] = previous[ends[n - 1]];
  return ends;
}

bool IsShort(Lines before, Lines after) { return before.size() * after.size() <= size_t{1} << 20; }

void AppendAll(char mark, Lines lines, std::vector<Hunk::Line>& aligned) {
  for (std::string_view line : lines) aligned.push_back({mark, line});
}

void AppendShortest(Lines before, Lines after, std::vector<Hunk::Line>& aligned) {
  // The most lines that before[i...] and after[j...] have in common.
  std::vector common(before.size() + 1, std::vector<uint32_t>(after.size() + 1));
  for (size_t i = before.size(); i-- > 0;) {
    for (size_t j = after.size(); j-- > 0;) {
      common[i][j] = before[i] == after[j] ? common[i + 1][j + 1] + 1
                                           : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }
  size_t i = 0, j = 0;
  while (i < before.size() && j < after.size()) {
    if (before[i] == after[j]) {
      aligned.push_back({' ', before[i++]});
      ++j;
    } else if (common[i + 1][j] >= common[i][j + 1]) {
      aligned.push_back({'-', before[i++]});
    } else {
      aligned.push_back({'+', after[j++]});
    }
  }
  AppendAll('-', before.subspan(i), aligned);
  AppendAll('+', after.subspan(j), aligned);
}

// If the lines between two cuts are still too many, only those at either end are matched.
void AppendGap(Lines before, Lines after, std::vector<Hunk::Line>& aligned) {
  if (IsShort(before, after)) return AppendShortest(before, after, aligned);
  const size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
  const auto before_backwards = std::views::reverse(before.subspan(head));
  const size_t tail =
      std::ranges::mismatch(before_backwards, std::views::reverse(after.subspan(head))).in1 -
      before_backwards.begin();
  AppendAll(' ', before.first(head), aligned);
  AppendAll('-', before.subspan(head, before.size() - head - tail), aligned);
  AppendAll('+', after.subspan(head, after.size() - head - tail), aligned);
  AppendAll(' ', before.last(tail), aligned);
}

std::vector<std::string_view> SplitLines(std::string_view text) {
  std::vector<std::string_view> lines = absl::StrSplit(text, '\n');
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  return lines;
}

std::vector<Hunk::Line> Align(Lines before, Lines after) {
  std::vector<Hunk::Line> aligned;
  size_t i = 0, j = 0;
  if (!IsShort(before, after)) {
    for (const auto& [end_i, end_j] : Anchors(before, after)) {
      AppendGap(before.subspan(i, end_i - i), after.subspan(j, end_j - j), aligned);
      aligned.push_back({' ', before[end_i]});
      i = end_i + 1;
      j = end_j + 1;
    }
  }
  AppendGap(before.subspan(i), after.subspan(j), aligned);
  return aligned;
}

}  // namespace

std::vector<Hunk::Line> AlignLines(std::string_view before, std::string_view after) {
  return Align(SplitLines(before), SplitLines(after));
}

std::vector<Hunk> Difference(std::string_view before, std::string_view after) {
  constexpr size_t kContext = 3;
  const std::vector<Hunk::Line> lines = AlignLines(before, after);
  std::vector<Hunk> hunks;
  Hunk next = {1, 1};
  bool is_open = false;
  for (size_t i = 0; i < lines.size(); ++i) {
    const size_t first = i - std::min(i, kContext);
    const bool is_shown =
        std::ranges::any_of(absl::MakeSpan(lines).subspan(first, i - first + kContext + 1),
                            [](const Hunk::Line& line) { return line.mark != ' '; });
    if (is_shown && !is_open) hunks.push_back(next);
    if (is_shown) hunks.back().lines.push_back(lines[i]);
    is_open = is_shown;
    next.first_before += lines[i].mark != '+';
    next.first_after += lines[i].mark != '-';
  }
  return hunks;
}

std::string UnifiedText(const std::vector<Hunk>& hunks) {
  std::string text;
  for (const Hunk& hunk : hunks) {
    const auto without = [&](char mark) {
      return hunk.lines.size() - std::ranges::count(hunk.lines, mark, &Hunk::Line::mark);
    };
    absl::StrAppendFormat(&text, "@@ -%d,%d +%d,%d @@\n", hunk.first_before, without('+'),
                          hunk.first_after, without('-'));
    for (const auto& [mark, line] : hunk.lines) absl::StrAppendFormat(&text, "%c%s\n", mark, line);
  }
  return text;
}

}  // namespace morph
