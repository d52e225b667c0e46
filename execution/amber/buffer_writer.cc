#include "execution/amber/buffer_writer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "execution/amber/element_type.h"
#include "execution/comparison.h"
#include "execution/format.h"

namespace morph::amber {
namespace {

constexpr uint32_t kValuesPerLine = 8;

bool IsFinite(const Format& format, uint64_t bits) {
  return std::isfinite(StoredNumber(format, bits));
}

bool IsFlushed(const Format& format, long double number) {
  return IsHalf(format) && number != 0 && std::abs(number) < kLeastNormalHalf;
}

// A float always gets a point, so that it cannot be read as an integer.
std::string Literal(const Format& format, uint64_t bits) {
  std::string text = NumberText(format, bits);
  if (format.kind == Format::Kind::kFloat && text.find('.') == std::string::npos) {
    text.insert(std::min(text.find('e'), text.size()), ".0");
  }
  return text;
}

// A buffer holds values of many types, so it is written as unsigned integers, which keep every bit.
Format RawFormat(const Bytes& bytes, const Output* expected) {
  uint32_t size = 1U << std::min(std::countr_zero(bytes.size()), 2);
  if (expected != nullptr) {
    for (const auto& [offset, tolerance] : expected->tolerances) {
      size = std::min(size, ComponentSize(tolerance.format));
    }
  }
  return ScalarFormat(Format::Kind::kUint, 8 * size);
}

std::string ExtentText(const Resource& image, spv::Dim dim) {
  std::string text = absl::StrCat(" DIM_", DimToString(dim), " WIDTH ", image.width);
  if (dim != spv::Dim::Dim1D) absl::StrAppend(&text, " HEIGHT ", image.height);
  if (dim == spv::Dim::Dim3D) absl::StrAppend(&text, " DEPTH ", image.depth);
  return text;
}

absl::StatusOr<std::string> Declare(std::string_view name, const Resource& resource, spv::Dim dim,
                                    const Format& format) {
  const Bytes& bytes = resource.bytes;
  const uint32_t step = ComponentSize(format);
  if (format.components == 3 || bytes.size() % format.size() != 0) {
    return absl::UnimplementedError(
        absl::StrCat("writing texels of ", NameOf(format), " unpadded"));
  }
  const bool is_image = resource.format && resource.width != 0;
  // Under a format's name, Amber would fill several float components with 0.
  const bool is_typed =
      !resource.format || (format.kind == Format::Kind::kFloat && !format.is_depth);
  std::string text = absl::StrCat(
      is_image ? "IMAGE " : "BUFFER ", name, is_image && !is_typed ? " FORMAT " : " DATA_TYPE ",
      is_typed ? TypeName(format) : NameOf(format), is_image ? ExtentText(resource, dim) : "");
  const bool is_uniform = std::equal(bytes.begin() + step, bytes.end(), bytes.begin());
  if (is_uniform && !is_image) absl::StrAppend(&text, " SIZE ", bytes.size() / format.size());
  absl::StrAppend(&text, is_uniform ? " FILL" : " DATA");
  for (size_t offset = 0; offset < (is_uniform ? step : bytes.size()); offset += step) {
    const uint64_t bits = LoadComponent(format, bytes, offset);
    if (!IsFinite(format, bits) || IsFlushed(format, StoredNumber(format, bits))) {
      return absl::UnimplementedError("writing a texel that is not finite, or a subnormal half");
    }
    const bool starts_line = !is_uniform && offset / step % kValuesPerLine == 0;
    absl::StrAppend(&text, starts_line ? "\n  " : " ", Literal(format, bits));
  }
  return text + (is_uniform ? "\n" : "\nEND\n");
}

// One value that the script expects.
struct Expected {
  uint64_t offset;
  // One component.
  Format format;
  uint64_t bits;
  double tolerance = 0;
};

// Nothing if AmberScript cannot spell it.
std::optional<Expected> Inexact(const Output& output, uint64_t offset, const Tolerance& tolerance) {
  const Format& format = tolerance.format;
  Expected value = {offset, format, LoadComponent(format, output.bytes, offset),
                    StoredError(tolerance)};
  if (IsPacked(format) || !IsFinite(format, value.bits) || !std::isfinite(value.tolerance))
    return std::nullopt;
  // If a right answer may be a subnormal half, Amber will see 0.
  const auto size = static_cast<double>(std::abs(StoredNumber(format, value.bits)));
  if (IsHalf(format) && size - value.tolerance < kLeastNormalHalf) {
    value.tolerance = std::max(value.tolerance, size);
  }
  return value;
}

// A float is checked by its bits wherever EQ would not tell it from every other.
Expected Exact(const Output& output, uint64_t offset, const Format& declared) {
  Expected value = {offset, ScalarFormat(declared.kind, declared.component_bits),
                    LoadComponent(declared, output.bytes, offset)};
  const long double number = StoredNumber(declared, value.bits);
  if (declared.kind == Format::Kind::kFloat && value.bits != 0 &&
      (!std::isfinite(number) || number == 0 || IsFlushed(declared, number) ||
       declared.component_bits == 64)) {
    value.format.kind = Format::Kind::kUint;
  }
  return value;
}

// The EXPECT lines of one buffer. Amber reads a buffer as its declared type, from the start of an
// element, with one tolerance for a line. A value that does not fit that is checked in a copy whose
// type picks it out: another scalar, or a STRUCT of one channel and padding.
class Expectations {
 public:
  Expectations(std::string_view name, const Format& declared, uint64_t size)
      : name_(name), declared_(declared), size_(size) {}

  // The values start in one element.
  void Add(const std::vector<Expected>& values) {
    const bool is_as_declared =
        values.size() == declared_.components &&
        std::ranges::all_of(values, [&](const Expected& value) {
          return ScalarTypeName(value.format) == ScalarTypeName(declared_) &&
                 value.tolerance == values[0].tolerance;
        });
    for (const Expected& value : values) {
      if (is_as_declared) {
        Append(name_, value.offset, ComponentSize(declared_), value);
      } else {
        const uint32_t stride = std::max(declared_.size(), ComponentSize(value.format));
        const uint32_t within = value.offset % stride;
        Append(View(value.format, within, stride), value.offset - within, stride, value);
      }
    }
  }

  void Finish(BufferText& text) const {
    text.declarations += declarations_;
    text.expectations += copies_;
    for (const auto& [buffer, lines] : lines_)
      absl::StrAppend(&text.expectations, lines.text, "\n");
  }

 private:
  struct Lines {
    std::string text;
    // Of the last line.
    uint64_t next_offset = 0;
    double tolerance = 0;
    uint32_t count = kValuesPerLine;
  };

  // Gives the name of the copy.
  std::string View(const Format& format, uint32_t offset, uint32_t stride) {
    std::string type = ScalarTypeName(format);
    const bool is_padded = stride != ComponentSize(format);
    std::string view =
        absl::StrCat(name_, "_as_", type, is_padded ? absl::StrCat("_at_", offset) : "");
    if (lines_.contains(view)) return view;
    if (is_padded) {
      absl::StrAppend(&declarations_, "STRUCT ", view, "_type STRIDE ", stride, "\n  ", type,
                      " value OFFSET ", offset, "\nEND\n");
      type = absl::StrCat(view, "_type");
    }
    absl::StrAppend(&declarations_, "BUFFER ", view, " DATA_TYPE ", type, " SIZE ", size_ / stride,
                    " FILL 0\n");
    absl::StrAppend(&copies_, "COPY ", name_, " TO ", view, "\n");
    return view;
  }

  // Neighbours that are checked alike share a line.
  void Append(const std::string& buffer, uint64_t offset, uint32_t stride, const Expected& value) {
    Lines& lines = lines_[buffer];
    if (offset != lines.next_offset || value.tolerance != lines.tolerance ||
        lines.count == kValuesPerLine) {
      absl::StrAppend(&lines.text, lines.text.empty() ? "" : "\n", "EXPECT ", buffer, " IDX ",
                      offset);
      if (value.tolerance != 0) {
        absl::StrAppend(&lines.text, " TOLERANCE ",
                        Literal(ScalarFormat(Format::Kind::kFloat, 64),
                                std::bit_cast<uint64_t>(value.tolerance)));
      }
      lines.text += " EQ";
      lines.tolerance = value.tolerance;
      lines.count = 0;
    }
    absl::StrAppend(&lines.text, " ", Literal(value.format, value.bits));
    lines.next_offset = offset + stride;
    ++lines.count;
  }

  std::string name_;
  Format declared_;
  uint64_t size_;
  std::string declarations_, copies_;
  // By buffer.
  std::map<std::string, Lines> lines_;
};

void Expect(std::string_view name, const Format& declared, const Output& output, BufferText& text) {
  Expectations expectations(name, declared, output.bytes.size());
  std::vector<Expected> values;
  for (uint64_t offset = 0; offset < output.bytes.size();) {
    const auto entry = output.tolerances.find(offset);
    const bool is_exact = entry == output.tolerances.end();
    const uint32_t size = ComponentSize(is_exact ? declared : entry->second.format);
    if (CertaintyOf(output, offset, size) == Certainty::kCertain) {
      const std::optional<Expected> value =
          is_exact ? Exact(output, offset, declared) : Inexact(output, offset, entry->second);
      if (value) values.push_back(*value);
    }
    offset += size;
    if (offset % declared.size() == 0) expectations.Add(std::exchange(values, {}));
  }
  expectations.Finish(text);
}

}  // namespace

absl::StatusOr<BufferText> WriteBuffer(std::string_view name, const Resource& resource,
                                       spv::Dim dim, const Output* expected) {
  const Format format = resource.format.value_or(RawFormat(resource.bytes, expected));
  if (format.is_depth && IsPacked(format)) {
    return absl::UnimplementedError(absl::StrCat("writing texels of ", NameOf(format)));
  }
  // Amber keeps an offset in a float.
  if (expected != nullptr && resource.bytes.size() / format.size() > 1 << 24) {
    return absl::UnimplementedError("expecting more than 2^24 elements of one buffer");
  }
  const absl::StatusOr<std::string> declaration = Declare(name, resource, dim, format);
  if (!declaration.ok()) return declaration.status();
  BufferText text = {*declaration};
  if (expected != nullptr) Expect(name, format, *expected, text);
  return text;
}

}  // namespace morph::amber
