// Most lines of a module are unique, since they define an id. So the longest run of unique lines
// that keep their order is matched first, and equal lines are then taken from both ends of each
// gap.

#include "campaign/difference.h"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace morph::campaign {
namespace {

using Lines = std::vector<std::string_view>;
// A line's position before and after.
using Match = std::pair<size_t, size_t>;

std::vector<Match> Anchors(const Lines& before, const Lines& after) {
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

std::vector<Hunk::Line> Align(const Lines& before, const Lines& after) {
  std::vector<Match> anchors = Anchors(before, after);
  anchors.emplace_back(before.size(), after.size());
  std::vector<Hunk::Line> lines;
  size_t i = 0, j = 0;
  for (const auto& [end_i, end_j] : anchors) {
    for (; i < end_i && j < end_j && before[i] == after[j]; ++i, ++j)
      lines.push_back({' ', before[i]});
    size_t tail = 0;
    while (i + tail < end_i && j + tail < end_j &&
           before[end_i - tail - 1] == after[end_j - tail - 1]) {
      ++tail;
    }
    for (; i < end_i - tail; ++i) lines.push_back({'-', before[i]});
    for (; j < end_j - tail; ++j) lines.push_back({'+', after[j]});
    for (; i <= end_i && i < before.size(); ++i, ++j) lines.push_back({' ', before[i]});
  }
  return lines;
}

}  // namespace

std::vector<Hunk> Difference(std::string_view before, std::string_view after) {
  constexpr size_t kContext = 3;
  const std::vector<Hunk::Line> lines = Align(absl::StrSplit(absl::StripSuffix(before, "\n"), '\n'),
                                              absl::StrSplit(absl::StripSuffix(after, "\n"), '\n'));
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

}  // namespace morph::campaign
