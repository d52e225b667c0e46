// Reading, writing and querying images. The literal of each instruction is the image's dimensions.

#include "execution/interpreter/instructions/images.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/fragile_region.h"
#include "execution/interpreter/instructions/componentwise.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/instructions/pointers.h"

namespace morph::interpreter {
namespace {

// The operands of an access, after the image and the coordinate.
constexpr int kOffset = 2;
constexpr int kLod = 3;
constexpr int kTexel = 2;

Type ImageTypeOf(Inst operand) {
  Type type = operand.type().is_pointer() ? operand.type().pointee() : operand.type();
  if (type.Is(Op::OpTypeSampledImage))
    type = type.operand(at::OpTypeSampledImage::kImageType).AsType();
  return type;
}

struct Address {
  uint32_t x = 0;
  uint32_t y = 0;
  bool is_inside = true;
  Doubts doubts = 0;
};

// The details say how many components of the coordinate count.
Address Locate(const Instruction& op, const Image& image, const Value& offset, const Value& lod,
               const Invocation& self) {
  Address address = {.doubts = self[op.in[0]]->doubts};
  for (uint32_t i = 0; i < std::min(op.in[1].count, op.details.size); ++i) {
    const Int coordinate(self[op.in[1]][i], op.in[1].width);
    const Int shift(i < offset.count ? self[offset][i] : Cell{},
                    std::max<uint32_t>(offset.width, 1));
    const uint64_t position =
        static_cast<uint64_t>(coordinate.s()) + static_cast<uint64_t>(shift.s());
    const bool is_y = i == 1 && op.literal > 1;
    address.is_inside &= position < (i == 0 ? image.width : is_y ? image.height : 1);
    address.doubts |= coordinate.doubts | shift.doubts;
    if (i == 0) address.x = position;
    if (is_y) address.y = position;
  }
  if (lod.count != 0) {
    address.is_inside &= self[lod]->bits == 0;
    address.doubts |= BitDoubts(self[lod]->doubts);
  }
  if (address.doubts & kUndefined) UndefinedBehaviour("an undefined value decides an address");
  // Images check their bounds, while texel buffers are buffers.
  if (image.is_buffer && !address.is_inside) {
    UndefinedBehaviour(absl::StrCat("an out-of-bounds access to texel ", address.x, " of ",
                                    image.binding.memory->name(), ", which has ", image.width));
  }
  return address;
}

void Read(const Instruction& op, Invocation& self) {
  const Image image(*self[op.in[0]], self);
  const Address address = Locate(op, image, op.in[kOffset], op.in[kLod], self);
  if (!address.is_inside) return self.Fill(op.result, kUndefinedCell);
  const Texel texel = image.Read(address.x, address.y, op.result, self);
  std::copy_n(texel.begin(), op.result.count, self[op.result]);
  self.AddDoubts(op.result, address.doubts);
}

void Write(const Instruction& op, Invocation& self) {
  if (self.is_helper) return;
  const Image image(*self[op.in[0]], self);
  const Address address = Locate(op, image, {}, op.in[kLod], self);
  if (address.doubts != 0) MakeVariableFragile(VariableOf(*self[op.in[0]]), self);
  if (!address.is_inside) return;
  const Value& texel = op.in[kTexel];
  for (uint32_t i = 0; i < image.format.components; ++i) {
    image.binding.memory->Store(
        image.binding.offset + image.OffsetOf(address.x, address.y) +
            ComponentOffset(image.format, i),
        ComponentSize(image.format),
        i < texel.count ? EncodeComponent(self[texel][i], image.format, texel) : kUndefinedCell,
        self.agent);
  }
}

void TexelPointer(const Instruction& op, Invocation& self) {
  const Image image(*self[op.in[0]], self);
  const Address address = Locate(op, image, {}, {}, self);
  const uint32_t variable = VariableOf(*self[op.in[0]]);
  if (address.is_inside) {
    *self[op.result] = {PointerBits(variable, image.OffsetOf(address.x, address.y)), 0,
                        address.doubts};
    return;
  }
  if (address.doubts != 0) MakeVariableFragile(variable, self);
  *self[op.result] = {PointerBits(variable, kDiscardedTexel)};
}

// The second operand is the level, if there is one.
void QuerySize(const Instruction& op, Invocation& self) {
  const Image image(*self[op.in[0]], self);
  const Cell lod = op.in[1].count != 0 ? *self[op.in[1]] : Cell{};
  const Doubts doubts = self[op.in[0]]->doubts | BitDoubts(lod.doubts) | UndefinedIf(lod.bits != 0);
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const uint32_t size = i == 0 ? image.width : i == 1 && op.literal > 1 ? image.height : 1;
    self[op.result][i] = Result(size & Mask(op.result.width), doubts);
  }
}

void QueryLevels(const Instruction& op, Invocation& self) { *self[op.result] = {1}; }

}  // namespace

Image::Image(const Cell& handle, const Invocation& self)
    : binding(BindingAt(handle, 0, self)),
      format(*binding.resource->format),
      is_buffer(binding.descriptor->kind == Descriptor::Kind::kUniformTexelBuffer ||
                binding.descriptor->kind == Descriptor::Kind::kStorageTexelBuffer),
      width(is_buffer ? binding.size / format.size() : binding.resource->width),
      height(is_buffer ? 1 : binding.resource->height) {
  if (width == 0) BadCase(absl::StrCat(binding.memory->name(), " has no texels"));
}

Texel Image::Read(uint32_t x, uint32_t y, const Value& scalar, const Invocation& self) const {
  Texel texel;
  for (uint32_t i = 0; i < texel.size(); ++i) {
    if (i >= format.components) {
      texel[i] = DefaultComponent(i, scalar);
      continue;
    }
    const uint32_t offset = binding.offset + OffsetOf(x, y) + ComponentOffset(format, i);
    texel[i] = DecodeComponent(ReadAs(self, *binding.memory, offset, ComponentSize(format)), format,
                               scalar);
  }
  return texel;
}

uint32_t DimensionsOf(Inst operand) {
  const Type type = ImageTypeOf(operand);
  if (type.word(at::OpTypeImage::kMS) != 0) Unsupported("multisampled images");
  switch (const auto dim = static_cast<spv::Dim>(type.word(at::OpTypeImage::kDim))) {
    case spv::Dim::Buffer:
    case spv::Dim::Dim1D:
      return 1;
    case spv::Dim::Dim2D:
      return 2;
    case spv::Dim::Dim3D:
      return 3;
    default:
      Unsupported(absl::StrCat(spv::DimToString(dim), " images"));
  }
}

ImageOperands::ImageOperands(Decoder& decoder, const Operation& operation, uint32_t position) {
  using Shift = spv::ImageOperandsShift;
  for (uint32_t mask = operation.word(position++); mask != 0; mask &= mask - 1) {
    switch (static_cast<Shift>(std::countr_zero(mask))) {
      case Shift::Lod:
        lod = decoder.ValueOf(operation.operand(position++));
        break;
      case Shift::ConstOffset:
      case Shift::Offset:
        offset = decoder.ValueOf(operation.operand(position++));
        break;
      case Shift::ConstOffsets:
      case Shift::Offsets:
        offsets = decoder.ValueOf(operation.operand(position++));
        break;
      case Shift::Grad:
        position += 2;
        break;
      case Shift::Bias:
      case Shift::MinLod:
      case Shift::MakeTexelAvailable:
      case Shift::MakeTexelVisible:
        ++position;
        break;
      case Shift::NonPrivateTexel:
      case Shift::VolatileTexel:
      case Shift::SignExtend:
      case Shift::ZeroExtend:
      case Shift::Nontemporal:
        break;
      default:
        Unsupported(absl::StrCat("image operand ", std::countr_zero(mask)));
    }
  }
}

Handler DecodeImage(Decoder& decoder, const Operation& operation, Instruction& op) {
  const auto describe_image = [&] {
    op.literal = DimensionsOf(operation.operand(0));
    op.details.size =
        op.literal + ImageTypeOf(operation.operand(0)).word(at::OpTypeImage::kArrayed);
  };
  switch (operation.opcode) {
    case Op::OpImageRead:
    case Op::OpImageFetch: {
      describe_image();
      const ImageOperands operands(decoder, operation, at::OpImageRead::kImageOperands);
      op.in[kOffset] = operands.offset;
      op.in[kLod] = operands.lod;
      return Read;
    }
    case Op::OpImageWrite:
      describe_image();
      op.in[kLod] = ImageOperands(decoder, operation, at::OpImageWrite::kImageOperands).lod;
      return Write;
    case Op::OpImageTexelPointer:
      describe_image();
      return TexelPointer;
    case Op::OpImageQuerySize:
    case Op::OpImageQuerySizeLod:
      describe_image();
      return QuerySize;
    case Op::OpImageQueryLevels:
      describe_image();
      return QueryLevels;
    default:
      return nullptr;
  }
}

}  // namespace morph::interpreter
