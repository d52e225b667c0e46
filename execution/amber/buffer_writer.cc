#include "execution/amber/buffer_writer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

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
  std::string text =
      resource.format && resource.width != 0
          ? absl::StrCat("IMAGE ", name, " FORMAT ", NameOf(format), ExtentText(resource, dim))
          : absl::StrCat("BUFFER ", name, " DATA_TYPE ",
                         resource.format ? NameOf(format) : ScalarTypeName(format));
  const bool is_uniform = std::equal(bytes.begin() + step, bytes.end(), bytes.begin());
  if (is_uniform && text.starts_with("BUFFER")) {
    absl::StrAppend(&text, " SIZE ", bytes.size() / format.size());
  }
  absl::StrAppend(&text, is_uniform ? " FILL" : " DATA");
  for (size_t offset = 0; offset < (is_uniform ? step : bytes.size()); offset += step) {
    const uint64_t bits = LoadComponent(format, bytes, offset);
    if (!IsFinite(format, bits))
      return absl::UnimplementedError("writing a texel that is not finite");
    const bool starts_line = !is_uniform && offset / step % kValuesPerLine == 0;
    absl::StrAppend(&text, starts_line ? "\n  " : " ", Literal(format, bits));
  }
  return text + (is_uniform ? "\n" : "\nEND\n");
}

// Gathers neighbouring values that are checked alike into one line.
class ExpectationLines {
 public:
  void Add(std::string_view buffer, const Format& format, uint64_t offset, uint64_t bits,
           double tolerance) {
    // AmberScript has no way to spell the others.
    if (!IsFinite(format, bits) || !std::isfinite(tolerance)) return;
    if (offset != next_offset_ || buffer != buffer_ || tolerance != tolerance_ ||
        count_ == kValuesPerLine) {
      absl::StrAppend(&text_, text_.empty() ? "" : "\n", "EXPECT ", buffer, " IDX ", offset);
      if (tolerance != 0) {
        absl::StrAppend(
            &text_, " TOLERANCE ",
            Literal(ScalarFormat(Format::Kind::kFloat, 64), std::bit_cast<uint64_t>(tolerance)));
      }
      text_ += " EQ";
      buffer_ = buffer;
      tolerance_ = tolerance;
      count_ = 0;
    }
    absl::StrAppend(&text_, " ", Literal(format, bits));
    next_offset_ = offset + ComponentSize(format);
    ++count_;
  }

  std::string Text() const { return text_.empty() ? "" : text_ + "\n"; }

 private:
  std::string text_;
  std::string buffer_;
  uint64_t next_offset_ = 0;
  double tolerance_ = 0;
  uint32_t count_ = 0;
};

// EXPECT reads a buffer as its declared type, so values of another are checked in a copy.
void Expect(std::string_view name, const Format& declared, const Output& expected,
            BufferText& text) {
  ExpectationLines lines;
  std::set<std::string> copies;
  for (uint64_t offset = 0; offset < expected.bytes.size();) {
    const auto entry = expected.tolerances.find(offset);
    const bool is_exact = entry == expected.tolerances.end();
    const Format format = is_exact ? declared : entry->second.format;
    const uint32_t size = ComponentSize(format);
    std::string buffer(name);
    if (CertaintyOf(expected, offset, size) == Certainty::kCertain) {
      if (format.kind != declared.kind || size != ComponentSize(declared)) {
        const std::string type = ScalarTypeName(format);
        absl::StrAppend(&buffer, "_as_", type);
        if (copies.insert(buffer).second) {
          absl::StrAppend(&text.declarations, "BUFFER ", buffer, " DATA_TYPE ", type, " SIZE ",
                          expected.bytes.size() / size, " FILL 0\n");
          absl::StrAppend(&text.expectations, "COPY ", name, " TO ", buffer, "\n");
        }
      }
      lines.Add(buffer, format, offset, LoadComponent(format, expected.bytes, offset),
                is_exact ? 0 : StoredError(entry->second));
    }
    offset += size;
  }
  text.expectations += lines.Text();
}

}  // namespace

absl::StatusOr<BufferText> WriteBuffer(std::string_view name, const Resource& resource,
                                       spv::Dim dim, const Output* expected) {
  const Format format = resource.format.value_or(RawFormat(resource.bytes, expected));
  const absl::StatusOr<std::string> declaration = Declare(name, resource, dim, format);
  if (!declaration.ok()) return declaration.status();
  BufferText text = {*declaration};
  if (expected != nullptr) Expect(name, format, *expected, text);
  return text;
}

}  // namespace morph::amber
