// Where the parts of a buffer's contents lie, by its Offset and stride decorations.

#ifndef EXECUTION_BLOCK_LAYOUT_H_
#define EXECUTION_BLOCK_LAYOUT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/ir/module.h"
#include "execution/test_case.h"

namespace morph {

// Nothing unless the type is an integer or an IEEE float.
std::optional<Format> FormatOf(Type scalar);

// What a struct member's decorations say of the matrices in it.
struct MatrixLayout {
  uint32_t stride = 0;
  bool is_row_major = false;
};

struct MemberLayout {
  uint32_t offset = 0;
  MatrixLayout matrix;
};

// One for each member of the struct.
std::vector<MemberLayout> MemberLayouts(Type structure);

// The bytes between the parts of an array, a matrix or a vector, or 0 if no decoration gives them.
// `matrix` is that of the nearest enclosing struct member.
uint32_t LayoutStride(Type composite, MatrixLayout matrix);

// A block, or a member, element or component at any depth inside one.
class BlockPart {
 public:
  // Every runtime array is taken to have `runtime_length` elements.
  BlockPart(Type block, uint32_t runtime_length) : type_(block), runtime_length_(runtime_length) {}

  Type type() const { return type_; }
  uint64_t offset() const { return offset_; }
  // One past its last byte. Sizes too large for any buffer saturate.
  uint64_t End() const;

  uint32_t child_count() const;
  BlockPart child(uint32_t index) const;
  // Nothing if an index is out of range.
  std::optional<BlockPart> At(absl::Span<const uint32_t> path) const;

  void ForEachScalar(absl::FunctionRef<void(const BlockPart&)> visit) const;
  // The scalar that holds the byte, whose path (such as ".lamps[2].tint[0]") is appended to `name`.
  std::optional<BlockPart> ScalarAt(uint64_t offset, std::string& name) const;

 private:
  uint64_t Stride() const { return LayoutStride(type_, matrix_); }

  Type type_;
  uint32_t runtime_length_;
  uint64_t offset_ = 0;
  MatrixLayout matrix_;
};

}  // namespace morph

#endif  // EXECUTION_BLOCK_LAYOUT_H_
