#include "execution/amber/expectations.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "execution/comparison.h"
#include "execution/format.h"
#include "execution/places.h"

namespace morph::amber {
namespace {

using Relation = ExpectValues::Relation;

// Half a step of an 8-bit channel, and a little more.
constexpr Allowance kDefaultColorTolerance = {0.002};

bool IsNear(long double actual, long double expected, const Allowance& allowance) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return true;
  const long double scale = allowance.is_percentage ? std::abs(expected) / 100 : 1;
  return std::isfinite(expected) && std::abs(actual - expected) <= allowance.amount * scale;
}

// Whether it holds, and how a message words it.
std::pair<bool, std::string_view> Relate(long double actual, Relation relation,
                                         long double expected, const Allowance& allowance) {
  switch (relation) {
    case Relation::kEq:
      return {IsNear(actual, expected, allowance), ""};
    case Relation::kNe:
      return {!IsNear(actual, expected, allowance), "anything but "};
    case Relation::kLt:
      return {actual < expected, "less than "};
    case Relation::kLe:
      return {actual <= expected, "at most "};
    case Relation::kGt:
      return {actual > expected, "more than "};
    case Relation::kGe:
      return {actual >= expected, "at least "};
  }
}

// Counts the values of one buffer as they are checked.
class Tally {
 public:
  explicit Tally(const BufferState& buffer) : buffer_(buffer) {}

  const Format& format() const { return buffer_.declaration->type.column; }
  uint64_t BitsAt(uint64_t offset) const {
    return LoadComponent(format(), buffer_.contents.bytes, offset);
  }

  // False if the value is undefined, and so left out.
  bool Add(uint64_t offset, bool holds, absl::FunctionRef<std::string()> expected) {
    const Certainty certainty = CertaintyOf(buffer_.contents, offset, ComponentSize(format()));
    if (certainty == Certainty::kUndefined) {
      ++verdict_.undefined;
      return false;
    }
    ++verdict_.compared;
    if (!holds && wrong_++ == 0) {
      verdict_.failure = absl::StrCat(Where(offset), ": expected ", expected(), ", but got ",
                                      NumberText(format(), BitsAt(offset)));
    }
    all_wrong_are_fragile_ &= holds || certainty == Certainty::kFragile;
    return true;
  }

  Verdict Finish() {
    if (wrong_ > 1) absl::StrAppend(&*verdict_.failure, " (and ", wrong_ - 1, " more are wrong)");
    if (wrong_ > 0 && all_wrong_are_fragile_) {
      *verdict_.failure += "; this is fragile, so conformant drivers may differ here";
    }
    return verdict_;
  }

 private:
  std::string Where(uint64_t offset) const {
    if (buffer_.last_case == nullptr) {
      return absl::StrCat("'", buffer_.declaration->name, "', offset ", offset);
    }
    return Places(*buffer_.last_case).At(buffer_.last_resource, offset).description;
  }

  const BufferState& buffer_;
  Verdict verdict_;
  uint64_t wrong_ = 0;
  bool all_wrong_are_fragile_ = true;
};

Allowance AllowanceFor(const std::vector<Allowance>& tolerances, size_t component,
                       Allowance otherwise) {
  return tolerances.empty() ? otherwise : tolerances[component % tolerances.size()];
}

}  // namespace

absl::StatusOr<Verdict> Check(const ExpectValues& expect, const std::vector<BufferState>& buffers) {
  const BufferState& buffer = buffers[expect.buffer];
  const ElementType& type = buffer.declaration->type;
  const Format& format = type.column;
  if (expect.offset + type.OffsetOfValue(expect.values.size() - 1) + ComponentSize(format) >
      buffer.contents.bytes.size()) {
    return absl::InvalidArgumentError(absl::StrCat("the values pass the end of '",
                                                   buffer.declaration->name, "', which has ",
                                                   buffer.contents.bytes.size(), " bytes"));
  }
  Tally tally(buffer);
  for (size_t i = 0; i < expect.values.size(); ++i) {
    const uint64_t offset = expect.offset + type.OffsetOfValue(i);
    const auto [holds, wording] =
        Relate(StoredNumber(format, tally.BitsAt(offset)), expect.relation,
               StoredNumber(format, expect.values[i]), AllowanceFor(expect.tolerances, i, {}));
    tally.Add(offset, holds,
              [&] { return absl::StrCat(wording, NumberText(format, expect.values[i])); });
  }
  return tally.Finish();
}

absl::StatusOr<Verdict> Check(const ExpectColor& expect, const std::vector<BufferState>& buffers) {
  const BufferState& buffer = buffers[expect.buffer];
  const ElementType& type = buffer.declaration->type;
  const uint64_t right = uint64_t{expect.x} + expect.width;
  const uint64_t bottom = uint64_t{expect.y} + expect.height;
  if (right > buffer.width || bottom > buffer.height ||
      bottom * buffer.width * type.size() > buffer.contents.bytes.size()) {
    return absl::InvalidArgumentError(absl::StrCat("the rectangle passes the edge of '",
                                                   buffer.declaration->name, "', which is ",
                                                   buffer.width, " by ", buffer.height));
  }
  Tally tally(buffer);
  for (uint64_t y = expect.y; y < bottom; ++y) {
    for (uint64_t x = expect.x; x < right; ++x) {
      for (uint32_t channel = 0; channel < expect.channels.size(); ++channel) {
        const std::optional<uint32_t> within = ChannelOffset(type.column, channel);
        if (!within) continue;
        const uint64_t offset = (y * buffer.width + x) * type.size() + *within;
        const double expected = expect.channels[channel];
        tally.Add(offset,
                  IsNear(ValueOf(type.column, tally.BitsAt(offset)), expected,
                         AllowanceFor(expect.tolerances, channel, kDefaultColorTolerance)),
                  [&] { return NumberText(type.column, BitsOf(type.column, expected)); });
      }
    }
  }
  return tally.Finish();
}

absl::StatusOr<Verdict> Check(const ExpectBuffer& expect, const std::vector<BufferState>& buffers) {
  const BufferState& buffer = buffers[expect.buffer];
  const BufferState& other = buffers[expect.expected];
  const ElementType& type = buffer.declaration->type;
  const size_t size = buffer.contents.bytes.size();
  if (type != other.declaration->type || size != other.contents.bytes.size()) {
    return absl::InvalidArgumentError(absl::StrCat("'", buffer.declaration->name, "' and '",
                                                   other.declaration->name,
                                                   "' differ in type or size"));
  }
  const Format& format = type.column;
  Tally tally(buffer);
  uint64_t undefined_in_other = 0;
  long double squares = 0;
  for (uint64_t i = 0; i < size / type.size() * type.value_count(); ++i) {
    const uint64_t offset = type.OffsetOfValue(i);
    if (CertaintyOf(other.contents, offset, ComponentSize(format)) == Certainty::kUndefined) {
      ++undefined_in_other;
      continue;
    }
    const uint64_t actual = tally.BitsAt(offset);
    const uint64_t expected = LoadComponent(format, other.contents.bytes, offset);
    if (tally.Add(offset, expect.rms_error_limit || actual == expected,
                  [&] { return NumberText(format, expected); }) &&
        actual != expected) {
      squares += std::pow(StoredNumber(format, actual) - StoredNumber(format, expected), 2);
    }
  }
  Verdict verdict = tally.Finish();
  verdict.undefined += undefined_in_other;
  const auto error =
      static_cast<double>(std::sqrt(squares / std::max<uint64_t>(verdict.compared, 1)));
  if (expect.rms_error_limit && !(error <= *expect.rms_error_limit)) {
    verdict.failure =
        absl::StrCat("'", buffer.declaration->name, "': expected a root mean square ",
                     "error of at most ", *expect.rms_error_limit, ", but got ", error);
  }
  return verdict;
}

}  // namespace morph::amber
