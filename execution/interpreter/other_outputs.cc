#include "execution/interpreter/other_outputs.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "execution/format.h"

namespace morph::interpreter {
namespace {

double ComponentAt(const Output& output, uint32_t offset, const Format& format) {
  return static_cast<double>(ValueOf(format, LoadComponent(format, output.bytes, offset)));
}

}  // namespace

void AllowFor(const Output& other, std::string_view cause, Output& output) {
  if (other.certainty.empty() && other.tolerances.empty() && other.bytes == output.bytes) return;
  const auto explain = [&](uint32_t offset) {
    const auto earlier = std::ranges::find_if(
        output.causes, [&](const auto& entry) { return entry.second == cause; });
    if (cause.empty() || (earlier != output.causes.end() && earlier->first < offset)) return;
    if (earlier != output.causes.end()) output.causes.erase(earlier);
    output.causes.emplace(offset, cause);
  };
  const auto doubt = [&](size_t offset, Certainty certainty) {
    output.certainty.resize(output.bytes.size(), Certainty::kCertain);
    if (output.certainty[offset] == Certainty::kCertain) explain(offset);
    output.certainty[offset] = std::max(output.certainty[offset], certainty);
  };
  std::vector<bool> is_tolerated(output.bytes.size());
  for (const auto& [offset, tolerance] : other.tolerances) {
    output.tolerances.try_emplace(offset, Tolerance{tolerance.format});
  }
  for (auto& [offset, tolerance] : output.tolerances) {
    const auto theirs = other.tolerances.find(offset);
    const bool has_theirs = theirs != other.tolerances.end();
    if (has_theirs && theirs->second.format != tolerance.format) {
      doubt(offset, Certainty::kFragile);
    }
    const double their_error = has_theirs ? theirs->second.error : 0;
    const double distance = std::fabs(ComponentAt(output, offset, tolerance.format) -
                                      ComponentAt(other, offset, tolerance.format));
    if (!(distance <= tolerance.error + their_error)) continue;
    // The distance between two packed words says nothing of their channels.
    if (IsPacked(tolerance.format) && distance != 0) continue;
    tolerance.error = std::max(tolerance.error, distance + their_error);
    if (!has_theirs || theirs->second.step != tolerance.step) tolerance.step = 0;
    std::fill_n(is_tolerated.begin() + offset, tolerance.format.size(), true);
  }
  for (size_t offset = 0; offset < output.bytes.size(); ++offset) {
    const bool is_certain =
        other.certainty.empty() || other.certainty[offset] == Certainty::kCertain;
    if (is_certain && (is_tolerated[offset] || output.bytes[offset] == other.bytes[offset])) {
      continue;
    }
    // We do not know the size of the scalar that differs, so doubt its whole word.
    const size_t word = offset - offset % 4;
    for (size_t byte = word; byte < std::min(word + 4, output.bytes.size()); ++byte) {
      doubt(byte, Certainty::kFragile);
    }
  }
}

}  // namespace morph::interpreter
