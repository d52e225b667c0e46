#include "execution/amber/expectations.h"

#include <algorithm>
#include <array>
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

using Measure = ExpectBuffer::Measure;
using Relation = ExpectValues::Relation;

// What EQ and NE allow a float when there is no TOLERANCE.
constexpr ExpectTolerance kFloatEpsilon = {0.000001, true};

bool IsNear(long double actual, long double expected, const ExpectTolerance& allowance) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return true;
  const long double scale = allowance.is_percentage ? std::abs(expected) / 100 : 1;
  return std::isfinite(expected) && std::abs(actual - expected) <= allowance.amount * scale;
}

// Whether it holds, and how a message words it.
std::pair<bool, std::string_view> Relate(long double actual, Relation relation,
                                         long double expected, const ExpectTolerance& allowance) {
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

long double NumberAsAmberReads(const Format& format, uint64_t bits) {
  const long double number = StoredNumber(format, bits);
  return IsHalf(format) && std::abs(number) < kLeastNormalHalf ? 0 : number;
}

// Counts the values of one buffer as they are checked.
class Tally {
 public:
  Tally(const BufferState& buffer, const Format& format) : buffer_(buffer), format_(format) {}

  const Format& format() const { return format_; }
  uint64_t BitsAt(uint64_t offset) const {
    return LoadComponent(format(), buffer_.contents.bytes, offset);
  }

  long double NumberAt(uint64_t offset) const {
    return NumberAsAmberReads(format(), BitsAt(offset));
  }

  // For a value whose counterpart is undefined.
  void LeaveOut() { ++verdict_.undefined; }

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
    if (verdict_.compared == 0 && verdict_.undefined != 0) {
      verdict_.failure = absl::StrCat("'", buffer_.declaration->name,
                                      "': every value that this line checks is undefined");
    }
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
  Format format_;
  Verdict verdict_;
  uint64_t wrong_ = 0;
  bool all_wrong_are_fragile_ = true;
};

// How far two buffers are apart, by either measure that takes a limit.
class Distance {
 public:
  explicit Distance(Measure measure) : is_histogram_(measure == Measure::kHistogram) {}

  std::string_view name() const {
    return is_histogram_ ? "a distance between histograms" : "a root mean square error";
  }

  void Add(uint64_t index, long double actual, long double expected) {
    if (is_histogram_) {
      Channel& channel = channels_[index % channels_.size()];
      ++channel.count;
      ++channel.surplus[static_cast<size_t>(actual)];
      --channel.surplus[static_cast<size_t>(expected)];
    } else {
      ++count_;
      squares_ += std::pow(actual - expected, 2);
    }
  }

  double Total() const {
    if (!is_histogram_)
      return static_cast<double>(std::sqrt(squares_ / std::max<uint64_t>(count_, 1)));
    // The earth mover's distance of the worst channel: each level hands its surplus to the next.
    double worst = 0;
    for (const Channel& channel : channels_) {
      int64_t carried = 0;
      int64_t work = 0;
      for (int64_t surplus : channel.surplus) work += std::abs(carried += surplus);
      worst =
          std::max(worst, static_cast<double>(work) /
                              static_cast<double>(std::max<uint64_t>(channel.count, 1) * kLevels));
    }
    return worst;
  }

 private:
  static constexpr size_t kLevels = 256;
  struct Channel {
    uint64_t count = 0;
    std::array<int64_t, kLevels> surplus = {};
  };

  bool is_histogram_;
  std::array<Channel, 4> channels_;
  uint64_t count_ = 0;
  long double squares_ = 0;
};

}  // namespace

absl::StatusOr<Verdict> Check(const ExpectValues& expect, const std::vector<BufferState>& buffers) {
  const BufferState& buffer = buffers[expect.buffer];
  const ElementType& type = expect.type;
  const Format& format = type.column;
  if (expect.offset + type.OffsetOfValue(expect.values.size() - 1) + ComponentSize(format) >
      buffer.contents.bytes.size()) {
    return absl::InvalidArgumentError(absl::StrCat("the values pass the end of '",
                                                   buffer.declaration->name, "', which has ",
                                                   buffer.contents.bytes.size(), " bytes"));
  }
  Tally tally(buffer, format);
  const ExpectTolerance allowance = expect.tolerance.value_or(
      format.kind == Format::Kind::kFloat ? kFloatEpsilon : ExpectTolerance());
  for (size_t i = 0; i < expect.values.size(); ++i) {
    const uint64_t offset = expect.offset + type.OffsetOfValue(i);
    const auto [holds, wording] = Relate(tally.NumberAt(offset), expect.relation,
                                         StoredNumber(expect.format, expect.values[i]), allowance);
    tally.Add(offset, holds,
              [&] { return absl::StrCat(wording, NumberText(expect.format, expect.values[i])); });
  }
  return tally.Finish();
}

absl::StatusOr<Verdict> Check(const ExpectColor& expect, const std::vector<BufferState>& buffers) {
  const BufferState& buffer = buffers[expect.buffer];
  const ElementType& type = buffer.declaration->type;
  const uint64_t right = uint64_t{expect.x} + expect.width;
  const uint64_t bottom = uint64_t{expect.y} + expect.height;
  // A plain buffer is one texel to Amber.
  const uint32_t width = std::max(buffer.width, 1U);
  const uint32_t height = std::max(buffer.height, 1U);
  if (right > width || bottom > height ||
      bottom * width * type.size() > buffer.contents.bytes.size()) {
    return absl::InvalidArgumentError(absl::StrCat("the rectangle passes the edge of '",
                                                   buffer.declaration->name, "', which is ", width,
                                                   " by ", height));
  }
  const Format& format = type.format();
  Tally tally(buffer, format);
  for (uint64_t y = expect.y; y < bottom; ++y) {
    for (uint64_t x = expect.x; x < right; ++x) {
      for (uint32_t channel = 0; channel < expect.channels.size(); ++channel) {
        const std::optional<uint32_t> within = ChannelOffset(format, channel);
        if (!within) continue;
        const uint64_t offset = (y * width + x) * type.size() + type.offset + *within;
        const double expected = expect.channels[channel];
        // For colours, Amber takes a percentage of the value that it finds.
        tally.Add(
            offset,
            IsNear(expected, tally.NumberAt(offset) / UnitOf(format), expect.tolerances[channel]),
            [&] { return NumberText(format, BitsOf(format, expected)); });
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
  const ElementType layout = type.unpacked ? ElementTypeOf(*type.unpacked) : type;
  const Format& format = layout.column;
  if (expect.measure == Measure::kHistogram &&
      (type.size() != 4 || format.components != 4 || IsSigned(format))) {
    return absl::InvalidArgumentError(
        "EQ_HISTOGRAM_EMD_BUFFER takes four unsigned channels of 8 bits");
  }
  const bool is_exact = expect.measure == Measure::kEqual;
  const uint32_t step = ComponentSize(format);
  Tally tally(buffer, format);
  Distance distance(expect.measure);
  // Equal buffers have equal padding too.
  for (uint64_t i = 0; i < (is_exact ? size / step : size / type.size() * layout.value_count());
       ++i) {
    const uint64_t offset = is_exact ? i * step : layout.OffsetOfValue(i);
    if (CertaintyOf(other.contents, offset, step) == Certainty::kUndefined) {
      tally.LeaveOut();
      continue;
    }
    const uint64_t expected = LoadComponent(format, other.contents.bytes, offset);
    const bool is_same = tally.BitsAt(offset) == expected;
    if (tally.Add(offset, is_same || !is_exact, [&] { return NumberText(format, expected); }) &&
        !is_exact) {
      // Equal infinities or NaNs are no distance apart.
      distance.Add(i, is_same ? 0 : tally.NumberAt(offset),
                   is_same ? 0 : NumberAsAmberReads(format, expected));
    }
  }
  Verdict verdict = tally.Finish();
  if (!is_exact && !(distance.Total() <= expect.limit)) {
    verdict.failure = absl::StrCat("'", buffer.declaration->name, "': expected ", distance.name(),
                                   " of at most ", expect.limit, ", but got ", distance.Total());
  }
  return verdict;
}

}  // namespace morph::amber
