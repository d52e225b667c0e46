#include "execution/amber/element_type.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "execution/format.h"

namespace morph::amber {
namespace {

using Kind = Format::Kind;

std::optional<Format> ParseScalarType(std::string_view name) {
  for (Kind kind : {Kind::kSint, Kind::kUint, Kind::kFloat}) {
    for (uint32_t bits : {8, 16, 32, 64}) {
      const Format format = ScalarFormat(kind, bits);
      if ((kind != Kind::kFloat || bits > 8) && ScalarTypeName(format) == name) return format;
    }
  }
  return std::nullopt;
}

bool ConsumeDimension(std::string_view& text, uint32_t& dimension) {
  if (text.empty() || text[0] < '2' || text[0] > '4') return false;
  dimension = text[0] - '0';
  text.remove_prefix(1);
  return true;
}

}  // namespace

uint64_t ElementType::OffsetOfValue(uint64_t index) const {
  return index / column.components * column_stride + offset +
         index % column.components * ComponentSize(column);
}

ElementType ElementTypeOf(const Format& format) {
  return {format, 1, (format.components == 3 ? 4 : format.components) * ComponentSize(format)};
}

std::optional<ElementType> ParseElementType(std::string_view name, bool is_std140) {
  const bool is_array = absl::ConsumeSuffix(&name, "[]");
  uint32_t columns = 1;
  uint32_t rows = 1;
  if (absl::ConsumePrefix(&name, "mat")) {
    if (!ConsumeDimension(name, columns) || !absl::ConsumePrefix(&name, "x") ||
        !ConsumeDimension(name, rows)) {
      return std::nullopt;
    }
  } else if (absl::ConsumePrefix(&name, "vec") && !ConsumeDimension(name, rows)) {
    return std::nullopt;
  }
  if (rows > 1 && !(absl::ConsumePrefix(&name, "<") && absl::ConsumeSuffix(&name, ">"))) {
    return std::nullopt;
  }
  std::optional<Format> format = ParseScalarType(name);
  if (format) {
    format->components = rows;
  } else if (rows == 1) {
    format = ParseFormat(name);
  }
  if (!format) return std::nullopt;
  ElementType type = ElementTypeOf(*format);
  type.columns = columns;
  // Amber pads to four components of any width, where std140 itself says 16 bytes.
  if (is_std140 && (is_array || columns > 1)) type.column_stride = 4 * ComponentSize(*format);
  return type;
}

std::string TypeName(const Format& format) {
  if (format.components == 1) return ScalarTypeName(format);
  return absl::StrCat("vec", format.components, "<", ScalarTypeName(format), ">");
}

std::string ScalarTypeName(const Format& format) {
  if (format.kind != Kind::kFloat) {
    return absl::StrCat(IsSigned(format) ? "int" : "uint", format.component_bits);
  }
  if (format.component_bits == 16) return "float16";
  return format.component_bits == 32 ? "float" : "double";
}

}  // namespace morph::amber
