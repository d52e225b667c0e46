#include "execution/interpreter/types.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/ir/decorations.h"
#include "execution/interpreter/halt.h"

namespace morph::interpreter {
namespace {

// It bounds our own recursion. SPIR-V limits the nesting of structs, but not of arrays.
constexpr uint32_t kMaxDepth = 1024;

uint32_t Saturate(uint64_t cells) { return std::min<uint64_t>(cells, kMaxCells); }

}  // namespace

void Types::Declare(Inst type, uint64_t length) {
  const bool is_forward = type.Is(Op::OpTypeForwardPointer);
  Shape shape = is_forward ? Shape{.cells = 1, .width = 64} : ShapeOf(type.AsType(), length);
  if (shape.cells == kMaxCells) shape.unsupported = "values of 2^24 scalars or more";
  if (shape.depth > kMaxDepth) shape.unsupported = "types nested more than 1024 deep";
  index_[is_forward ? type.word(at::OpTypeForwardPointer::kPointerType) : type.id()] =
      shapes_.size();
  shapes_.push_back(std::move(shape));
}

Shape Types::ShapeOf(Type type, uint64_t length) const {
  switch (type.opcode()) {
    case Op::OpTypeVoid:
      return {};
    case Op::OpTypeBool:
      return {.cells = 1, .width = 1};
    case Op::OpTypeInt:
    case Op::OpTypeFloat: {
      const uint32_t width = type.width();
      if (!type.is_number()) return {.unsupported = "floating-point encodings but IEEE 754"};
      if (width != 16 && width != 32 && width != 64 && (width != 8 || type.is_float())) {
        return {.unsupported = absl::StrCat("numbers of ", width, " bits")};
      }
      return {.cells = 1, .width = static_cast<uint8_t>(width), .is_float = type.is_float()};
    }
    case Op::OpTypeVector:
    case Op::OpTypeMatrix:
      return RepeatedShape(type, type.component_count());
    case Op::OpTypeArray:
    case Op::OpTypeRuntimeArray:
      return RepeatedShape(type, length);
    case Op::OpTypeCooperativeMatrixKHR:
      if (length == 0) return {.unsupported = "cooperative matrices but a compute subgroup's"};
      return RepeatedShape(type, length);
    case Op::OpTypeStruct:
      return StructShape(type);
    case Op::OpTypePointer:
    case Op::OpTypeUntypedPointerKHR:
      return {.cells = 1,
              .array_stride = FindDecoration(type, spv::Decoration::ArrayStride).value_or(0),
              .width = 64};
    case Op::OpTypeImage:
    case Op::OpTypeSampler:
    case Op::OpTypeAccelerationStructureKHR:
      return {.cells = 1, .width = 64};
    case Op::OpTypeRayQueryKHR:
      return {.cells = kRayQueryCells, .width = 32};
    case Op::OpTypeSampledImage:
      return {.cells = 2, .width = 64};
    default:
      return {.unsupported = spv::OpToString(type.opcode())};
  }
}

Shape Types::RepeatedShape(Type type, uint64_t length) const {
  const Shape& part = (*this)[Part(type, 0)];
  const uint32_t bounded = std::min<uint64_t>(length, std::numeric_limits<int32_t>::max());
  Shape shape = {.cells = Saturate(uint64_t{bounded} * part.cells),
                 .length = bounded,
                 .depth = part.depth + 1,
                 .width = part.width,
                 .rows = static_cast<uint8_t>(type.Is(Op::OpTypeMatrix) ? part.length : 0),
                 .is_float = part.is_float,
                 .is_block = part.is_block,
                 .unsupported = part.unsupported};
  if (type.is_vector() && length > 4) shape.unsupported = "vectors of more than four components";
  return shape;
}

Shape Types::StructShape(Type type) const {
  Shape shape = {.length = type.component_count()};
  const std::vector<MemberLayout> layouts = MemberLayouts(type);
  for (uint32_t i = 0; i < shape.length; ++i) {
    const Shape& part = (*this)[Part(type, i)];
    if (i == 0) {
      shape.width = part.width;
      shape.is_float = part.is_float;
    }
    shape.members.push_back({layouts[i], shape.cells});
    shape.cells = Saturate(uint64_t{shape.cells} + part.cells);
    shape.depth = std::max(shape.depth, part.depth + 1);
    if (!part.unsupported.empty()) shape.unsupported = part.unsupported;
  }
  shape.is_block = HasDecoration(type, spv::Decoration::Block) ||
                   HasDecoration(type, spv::Decoration::BufferBlock);
  return shape;
}

uint32_t Types::FirstCell(Type composite, uint32_t index) const {
  if (composite.is_struct()) return (*this)[composite].members[index].first_cell;
  return Saturate(uint64_t{index} * (*this)[Part(composite, 0)].cells);
}

uint32_t Types::Stride(Type composite, MatrixLayout matrix) const {
  const uint32_t stride = LayoutStride(composite, matrix);
  if (stride == 0) Unsupported("buffers with no explicit layout");
  return stride;
}

void Types::LayOut(Type type, MatrixLayout matrix, uint64_t offset,
                   std::vector<Field>& fields) const {
  const Shape& shape = (*this)[type];
  if (shape.cells == 0) return;
  if (offset > std::numeric_limits<int32_t>::max()) Unsupported("values of more than 2 GiB");
  if (type.is_struct()) {
    for (uint32_t i = 0; i < shape.length; ++i) {
      LayOut(Part(type, i), shape.members[i].matrix, offset + shape.members[i].offset, fields);
    }
  } else if (type.is_composite()) {
    const uint64_t stride = Stride(type, matrix);
    for (uint32_t i = 0; i < shape.length; ++i) {
      LayOut(Part(type, i), matrix, offset + i * stride, fields);
    }
  } else if (type.is_number() || type.storage_class() == spv::StorageClass::PhysicalStorageBuffer) {
    fields.push_back({static_cast<uint32_t>(offset), shape.width / 8u});
  } else {
    Unsupported(absl::StrCat(spv::OpToString(type.opcode()), " in an explicit layout"));
  }
}

void Types::Flatten(Type type, uint32_t slot, std::vector<Value>& scalars) const {
  const Shape& shape = (*this)[type];
  if (shape.cells == 0) return;
  if (type.is_composite()) {
    for (uint32_t i = 0; i < shape.length; ++i) {
      Flatten(Part(type, i), slot + FirstCell(type, i), scalars);
    }
    return;
  }
  for (uint32_t i = 0; i < shape.cells; ++i) {
    scalars.push_back({slot + i, 1, shape.width, 0, shape.is_float});
  }
}

}  // namespace morph::interpreter
