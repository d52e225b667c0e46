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

// On a little-endian device, A8B8G8R8 in a word is R8G8B8A8 in bytes.
std::optional<ElementType> ParsePackedFormat(std::string_view name) {
  if (!absl::ConsumePrefix(&name, "A8B8G8R8_") || !absl::ConsumeSuffix(&name, "_PACK32")) {
    return std::nullopt;
  }
  ElementType type = ElementTypeOf(ScalarFormat(Kind::kUint, 32));
  type.unpacked = ParseFormat(absl::StrCat("R8G8B8A8_", name));
  return type.unpacked ? std::optional(type) : std::nullopt;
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
  if (const std::optional<ElementType> packed = ParsePackedFormat(name)) return packed;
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

std::optional<ElementType> ParseGlslType(std::string_view name, bool is_std140) {
  struct Scalar {
    std::string_view glsl_name;
    // Before "vec" or "mat".
    std::string_view prefix;
    std::string_view amber_name;
  };
  static constexpr Scalar kScalars[] = {
      {"float", "", "float"},        {"double", "d", "double"},     {"int", "i", "int32"},
      {"uint", "u", "uint32"},       {"int8_t", "i8", "int8"},      {"uint8_t", "u8", "uint8"},
      {"int16_t", "i16", "int16"},   {"uint16_t", "u16", "uint16"}, {"int64_t", "i64", "int64"},
      {"uint64_t", "u64", "uint64"},
  };
  for (const auto& [glsl_name, prefix, amber_name] : kScalars) {
    if (name == glsl_name) return ParseElementType(amber_name);
    if (!name.starts_with(prefix)) continue;
    std::string shape(name.substr(prefix.size()));
    if (shape == "vec") shape = "vec4";
    if (shape.size() == 4 && shape.starts_with("mat")) shape += {'x', shape.back()};
    const std::string full_name = absl::StrCat(shape, "<", amber_name, ">");
    if (const std::optional<ElementType> type = ParseElementType(full_name, is_std140)) return type;
  }
  return std::nullopt;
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
