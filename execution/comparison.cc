#include "execution/comparison.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "execution/format.h"
#include "execution/packed_format.h"
#include "execution/places.h"
#include "glog/logging.h"

namespace morph {
namespace {

constexpr size_t kMismatchesListed = 10;

bool IsWithin(const Tolerance& tolerance, const Bytes& reference, const Bytes& other,
              uint64_t offset) {
  const Format& format = tolerance.format;
  if (const PackedLayout* layout = LayoutOf(format)) {
    return static_cast<double>(StepsBetween(*layout, LoadComponent(format, reference, offset),
                                            LoadComponent(format, other, offset))) <=
           tolerance.error;
  }
  const long double expected = StoredNumber(format, LoadComponent(format, reference, offset));
  const long double actual = StoredNumber(format, LoadComponent(format, other, offset));
  if (expected == actual || (std::isnan(expected) && std::isnan(actual))) return true;
  return std::abs(expected - actual) <= StoredError(tolerance) &&
         (tolerance.step == 0 || std::fmod(actual, tolerance.step) == 0);
}

std::string ValueText(const Output& output, const Place& place) {
  if (CertaintyOf(output, place.offset, place.format.size()) == Certainty::kUndefined) {
    return "an undefined value";
  }
  const uint64_t bits = LoadComponent(place.format, output.bytes, place.offset);
  std::string text = NumberText(place.format, bits);
  if (std::isnan(StoredNumber(place.format, bits)))
    absl::StrAppend(&text, " (0x", absl::Hex(bits), ")");
  return text;
}

Mismatch MismatchAt(uint32_t resource, const Place& place, const Output& reference,
                    const Output& other) {
  Mismatch mismatch = {resource, place.offset, place.description, ValueText(reference, place),
                       ValueText(other, place)};
  const auto tolerance = reference.tolerances.find(place.offset);
  if (tolerance == reference.tolerances.end()) return mismatch;
  const Format& format = tolerance->second.format;
  if (format.kind != place.format.kind || format.size() != place.format.size()) {
    // The shader stores a float's bits in an integer.
    const Place as_float = {"", place.offset, format};
    absl::StrAppend(&mismatch.expected, ", the bits of ", ValueText(reference, as_float));
    absl::StrAppend(&mismatch.actual, ", the bits of ", ValueText(other, as_float));
  }
  absl::StrAppend(&mismatch.expected, " to within ", StoredError(tolerance->second));
  if (IsPacked(format)) absl::StrAppend(&mismatch.expected, " in each channel of ", NameOf(format));
  if (tolerance->second.step != 0) {
    absl::StrAppend(&mismatch.expected, ", in steps of ", tolerance->second.step);
  }
  return mismatch;
}

}  // namespace

double StoredError(const Tolerance& tolerance) {
  if (!IsNormalised(tolerance.format)) return tolerance.error;
  // An error of whole steps is rounded when it is scaled, and must still admit that many.
  constexpr double kSlack = 1e-3;
  return std::floor(tolerance.error * static_cast<double>(UnitOf(tolerance.format)) + kSlack);
}

Certainty CertaintyOf(const Output& output, uint64_t offset, uint32_t size) {
  if (output.certainty.empty()) return Certainty::kCertain;
  return std::ranges::max(absl::MakeSpan(output.certainty).subspan(offset, size));
}

std::vector<Agreement> CompareBytes(const Output& reference, const Output& other) {
  CHECK_EQ(reference.bytes.size(), other.bytes.size());
  std::vector<Agreement> verdicts(reference.bytes.size(), Agreement::kSame);
  const auto judge = [&](uint64_t offset, uint32_t size, bool is_near) {
    Agreement verdict = is_near ? Agreement::kSame : Agreement::kDifferent;
    if (CertaintyOf(reference, offset, size) != Certainty::kCertain) {
      verdict = is_near ? Agreement::kSame : Agreement::kExcused;
    } else if (CertaintyOf(other, offset, size) == Certainty::kUndefined) {
      verdict = Agreement::kDifferent;
    }
    std::fill_n(&verdicts[offset], size, verdict);
  };
  for (uint64_t i = 0; i < verdicts.size(); ++i) judge(i, 1, reference.bytes[i] == other.bytes[i]);
  for (const auto& [offset, tolerance] : reference.tolerances) {
    CHECK_LE(offset + ComponentSize(tolerance.format), verdicts.size());
    judge(offset, ComponentSize(tolerance.format),
          IsWithin(tolerance, reference.bytes, other.bytes, offset));
  }
  return verdicts;
}

OutputComparison Compare(const TestCase& test_case, const Outcome& reference,
                         const Outcome& other) {
  CHECK_EQ(reference.outputs.size(), test_case.resources.size());
  CHECK_EQ(other.outputs.size(), test_case.resources.size());
  OutputComparison comparison;
  // Reflection costs more than comparing, and most runs agree.
  std::optional<Places> places;
  for (uint32_t resource = 0; resource < test_case.resources.size(); ++resource) {
    const Output& expected = reference.outputs[resource];
    const Output& actual = other.outputs[resource];
    if (expected.bytes == actual.bytes && expected.certainty == actual.certainty) continue;
    const std::vector<Agreement> verdicts = CompareBytes(expected, actual);
    comparison.excused_bytes += std::ranges::count(verdicts, Agreement::kExcused);
    for (uint64_t offset = 0; offset < verdicts.size(); ++offset) {
      if (verdicts[offset] != Agreement::kDifferent) continue;
      if (!places) places.emplace(test_case);
      const Place place = places->At(resource, offset);
      if (++comparison.mismatch_count <= kMismatchesListed) {
        comparison.mismatches.push_back(MismatchAt(resource, place, expected, actual));
      }
      offset = place.offset + place.format.size() - 1;
    }
  }
  return comparison;
}

std::string Describe(const OutputComparison& comparison) {
  std::string text;
  for (const Mismatch& mismatch : comparison.mismatches) {
    absl::StrAppend(&text, mismatch.place, ": expected ", mismatch.expected, ", but got ",
                    mismatch.actual, "\n");
  }
  if (const uint64_t rest = comparison.mismatch_count - comparison.mismatches.size()) {
    absl::StrAppend(&text, "and ", rest, " more\n");
  }
  return text;
}

Outcome WithLeeway(Outcome driven, const Outcome& interpreted) {
  CHECK_EQ(driven.outputs.size(), interpreted.outputs.size());
  for (size_t i = 0; i < driven.outputs.size(); ++i) {
    Output& output = driven.outputs[i];
    output.certainty = interpreted.outputs[i].certainty;
    output.causes = interpreted.outputs[i].causes;
    output.tolerances = interpreted.outputs[i].tolerances;
    for (auto& [offset, tolerance] : output.tolerances) tolerance.error *= 2;
  }
  return driven;
}

}  // namespace morph
