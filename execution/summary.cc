#include "execution/summary.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "execution/comparison.h"
#include "execution/format.h"
#include "execution/places.h"

namespace morph {
namespace {

constexpr uint32_t kValuesListed = 4;

bool IsOutput(const Resource& before, const Output& after, uint64_t offset, uint32_t size) {
  return CertaintyOf(after, offset, size) != Certainty::kCertain ||
         !std::equal(&before.bytes[offset], &before.bytes[offset] + size, &after.bytes[offset]);
}

void Count(const Resource& before, const Output& after, OutputCounts& counts) {
  for (uint64_t offset = 0; offset < before.bytes.size(); offset += 4) {
    const uint32_t size = std::min<uint64_t>(4, before.bytes.size() - offset);
    counts.words += IsOutput(before, after, offset, size);
    counts.fragile += CertaintyOf(after, offset, size) == Certainty::kFragile;
    counts.undefined += CertaintyOf(after, offset, size) == Certainty::kUndefined;
  }
}

std::string ValueLine(const Place& place, const Output& output) {
  const Certainty certainty = CertaintyOf(output, place.offset, place.format.size());
  const auto tolerance = output.tolerances.find(place.offset);
  const bool is_inexact = certainty == Certainty::kCertain &&
                          tolerance != output.tolerances.end() &&
                          StoredError(tolerance->second) > 0;
  return absl::StrCat(
      "  ", place.description, ": ",
      certainty == Certainty::kUndefined
          ? "undefined"
          : NumberText(place.format, LoadComponent(place.format, output.bytes, place.offset)),
      is_inexact ? absl::StrFormat(" (to within %.3g)", StoredError(tolerance->second)) : "",
      certainty == Certainty::kFragile ? " (fragile)\n" : "\n");
}

}  // namespace

std::string_view NameOf(Outcome::Kind kind) {
  switch (kind) {
    case Outcome::Kind::kFinished:
      return "finished";
    case Outcome::Kind::kBadCase:
      return "bad test case";
    case Outcome::Kind::kUnsupported:
      return "unsupported";
    case Outcome::Kind::kUndefinedBehaviour:
      return "undefined behaviour";
    case Outcome::Kind::kOutOfSteps:
      return "out of steps";
    case Outcome::Kind::kRejected:
      return "rejected by the driver";
    case Outcome::Kind::kCrashed:
      return "crashed";
    case Outcome::Kind::kTimedOut:
      return "timed out";
  }
}

OutputCounts CountOutputs(const TestCase& test_case, const Outcome& outcome) {
  OutputCounts counts;
  for (size_t i = 0; i < test_case.resources.size(); ++i) {
    Count(test_case.resources[i], outcome.outputs[i], counts);
  }
  return counts;
}

std::string DescribeCauses(const TestCase& test_case, const Outcome& outcome) {
  const Places places(test_case);
  std::string text;
  for (uint32_t i = 0; i < test_case.resources.size(); ++i) {
    const Output& output = outcome.outputs[i];
    uint32_t listed = 0;
    for (const auto& [offset, cause] : output.causes) {
      if (++listed > kValuesListed) break;
      absl::StrAppend(&text, places.At(i, offset).description, " is ",
                      output.certainty[offset] == Certainty::kUndefined ? "undefined" : "fragile",
                      " because of ", cause, "\n");
    }
  }
  return text;
}

std::string Summarise(const TestCase& test_case, const Outcome& outcome) {
  const Places places(test_case);
  std::string text;
  for (uint32_t i = 0; i < test_case.resources.size(); ++i) {
    const Resource& resource = test_case.resources[i];
    const Output& output = outcome.outputs[i];
    OutputCounts counts;
    Count(resource, output, counts);
    if (counts.words == 0) continue;
    absl::StrAppend(&text, resource.name, ": ", counts.words, " of ",
                    (resource.bytes.size() + 3) / 4, " words changed");
    if (counts.fragile != 0) absl::StrAppend(&text, ", ", counts.fragile, " fragile");
    if (counts.undefined != 0) absl::StrAppend(&text, ", ", counts.undefined, " undefined");
    text += "\n";
    uint32_t listed = 0;
    for (uint64_t offset = 0; offset < output.bytes.size() && listed < kValuesListed; ++offset) {
      if (!IsOutput(resource, output, offset, 1)) continue;
      const Place place = places.At(i, offset);
      text += ValueLine(place, output);
      offset = place.offset + place.format.size() - 1;
      ++listed;
    }
  }
  return text.empty() ? "nothing changed\n" : text;
}

}  // namespace morph
