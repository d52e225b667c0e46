#ifndef EXECUTION_AMBER_ELEMENT_TYPE_H_
#define EXECUTION_AMBER_ELEMENT_TYPE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "execution/test_case.h"

namespace morph::amber {

// Amber takes every smaller half for zero, both in DATA and in a buffer that it checks.
inline constexpr float kLeastNormalHalf = 0x1p-14F;

constexpr bool IsHalf(const Format& format) {
  return format.kind == Format::Kind::kFloat && format.component_bits == 16;
}

// What a buffer is an array of. A script lists values, and leaves out the padding between them.
struct ElementType {
  // A matrix's column, or else the whole element.
  Format column;
  uint32_t columns = 1;
  uint32_t column_stride = 0;
  // The padding before the member of a STRUCT.
  uint32_t offset = 0;
  // For a packed format, whose texels a script lists as whole words: one with the same bytes.
  std::optional<Format> unpacked = {};

  // As a texel or a vertex attribute.
  const Format& format() const { return unpacked ? *unpacked : column; }
  uint32_t size() const { return columns * column_stride; }
  uint32_t value_count() const { return columns * column.components; }
  // Values are counted from the start of the buffer.
  uint64_t OffsetOfValue(uint64_t index) const;
  bool operator==(const ElementType&) const = default;
};

// Three components take the room of four.
ElementType ElementTypeOf(const Format& format);

// Takes uint32, vec3<float>, mat2x4<double>, float[] or a format's name. The layout is std430
// unless `is_std140`.
std::optional<ElementType> ParseElementType(std::string_view name, bool is_std140 = false);

// The same for GLSL's names, which VkScript uses: uint, int8_t, u16vec3 or dmat2x4.
std::optional<ElementType> ParseGlslType(std::string_view name, bool is_std140 = false);

// Such as vec2<int16>, for a format that is not normalised.
std::string TypeName(const Format& format);

// Such as int16 or double, for one component of a format that is not normalised.
std::string ScalarTypeName(const Format& format);

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_ELEMENT_TYPE_H_
