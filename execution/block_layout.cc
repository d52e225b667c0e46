#include "execution/block_layout.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/ir/decorations.h"
#include "execution/format.h"

namespace morph {
namespace {

constexpr uint64_t kSaturatedOffset = uint64_t{1} << 48;

uint64_t ScalarSize(Type type) { return type.width() ? (type.width() + 7) / 8 : sizeof(uint64_t); }

bool HoldsMatrices(Type type) {
  while (type.Is(Op::OpTypeArray, Op::OpTypeRuntimeArray)) type = type.component(0);
  return type.Is(Op::OpTypeMatrix);
}

}  // namespace

std::optional<Format> FormatOf(Type scalar) {
  if (!scalar.is_number()) return std::nullopt;
  if (scalar.is_float()) return ScalarFormat(Format::Kind::kFloat, scalar.width());
  return ScalarFormat(scalar.is_signed() ? Format::Kind::kSint : Format::Kind::kUint,
                      scalar.width());
}

std::vector<MemberLayout> MemberLayouts(Type structure) {
  std::vector<MemberLayout> members(structure.component_count());
  for (const auto& [kind, index, argument] : DecorationsOf(structure)) {
    if (!index || *index >= members.size()) continue;
    MemberLayout& member = members[*index];
    if (kind == spv::Decoration::Offset) member.offset = argument;
    if (kind == spv::Decoration::MatrixStride) member.matrix.stride = argument;
    // Some compilers mark members that hold no matrix as RowMajor.
    if (kind == spv::Decoration::RowMajor) {
      member.matrix.is_row_major = HoldsMatrices(structure.component(*index));
    }
  }
  return members;
}

uint32_t LayoutStride(Type composite, MatrixLayout matrix) {
  if (composite.is_vector()) {
    return matrix.is_row_major ? matrix.stride : ScalarSize(composite.scalar());
  }
  if (composite.Is(Op::OpTypeMatrix)) {
    return matrix.is_row_major ? ScalarSize(composite.component(0).scalar()) : matrix.stride;
  }
  return FindDecoration(composite, spv::Decoration::ArrayStride).value_or(0);
}

uint32_t BlockPart::child_count() const {
  return type_.Is(Op::OpTypeRuntimeArray) ? runtime_length_ : type_.component_count();
}

BlockPart BlockPart::child(uint32_t index) const {
  BlockPart part = *this;
  part.type_ = type_.component(index);
  if (!type_.is_struct()) {
    part.offset_ += std::min(index * Stride(), kSaturatedOffset);
    return part;
  }
  const MemberLayout member = MemberLayouts(type_)[index];
  part.offset_ += member.offset;
  part.matrix_ = member.matrix;
  return part;
}

uint64_t BlockPart::End() const {
  const uint32_t count = child_count();
  if (count == 0) {
    const bool is_empty = type_.is_composite() || type_.Is(Op::OpTypeRuntimeArray);
    return offset_ + (is_empty ? 0 : ScalarSize(type_));
  }
  // Members may come in any order, and elements may not.
  uint64_t end = 0;
  for (uint32_t i = type_.is_struct() ? 0 : count - 1; i < count; ++i) {
    end = std::max(end, child(i).End());
  }
  return end;
}

std::optional<BlockPart> BlockPart::At(absl::Span<const uint32_t> path) const {
  BlockPart part = *this;
  for (uint32_t index : path) {
    if (index >= part.child_count()) return std::nullopt;
    part = part.child(index);
  }
  return part;
}

void BlockPart::ForEachScalar(absl::FunctionRef<void(const BlockPart&)> visit) const {
  if (type_.is_number()) visit(*this);
  for (uint32_t i = 0, count = child_count(); i < count; ++i) child(i).ForEachScalar(visit);
}

std::optional<BlockPart> BlockPart::ScalarAt(uint64_t offset, std::string& name) const {
  if (offset < offset_ || offset >= End()) return std::nullopt;
  if (type_.is_number()) return *this;
  uint64_t first = 0;
  uint64_t end = child_count();
  if (type_.Is(Op::OpTypeArray, Op::OpTypeRuntimeArray) && Stride() != 0) {
    first = (offset - offset_) / Stride();
    end = std::min(end, first + 1);
  }
  for (uint64_t i = first; i < end; ++i) {
    std::string rest;
    const std::optional<BlockPart> scalar = child(i).ScalarAt(offset, rest);
    if (!scalar) continue;
    if (type_.is_struct()) {
      const std::string member = NameOf(type_, i);
      absl::StrAppend(&name, ".", member.empty() ? absl::StrCat("member", i) : member, rest);
    } else {
      absl::StrAppend(&name, "[", i, "]", rest);
    }
    return scalar;
  }
  return std::nullopt;
}

}  // namespace morph
