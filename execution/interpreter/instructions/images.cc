// Reading, writing and querying images.

#include "execution/interpreter/instructions/images.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "execution/interpreter/fragile_region.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/instructions/pointers.h"
#include "execution/mip_levels.h"

namespace morph::interpreter {
namespace {

// The operands of an access, after the image and the coordinate.
constexpr int kOffset = 2;
constexpr int kLod = 3;
constexpr int kTexel = 2;

struct Address {
  TexelIndex texel = {};
  bool is_inside = true;
  Doubts doubts = 0;
};

// The axis of a coordinate's component. After the dimensions comes the layer.
uint32_t AxisOf(uint32_t component, ImageShape shape) {
  return component < shape.dimensions ? component : 2;
}

// The level that the instruction addresses.
Image LevelOf(const Instruction& op, const Value& lod, const Invocation& self) {
  const Image image(*self[op.in[0]], op.image, self);
  return lod.count == 0 || op.image.is_multisampled ? image : image.AtLevel(self[lod]->bits);
}

Address Locate(const Instruction& op, const Image& image, const Value& offset, const Value& lod,
               const Invocation& self) {
  Address address = {.doubts = self[op.in[0]]->doubts};
  for (uint32_t i = 0; i < std::min(op.in[1].count, op.image.coordinates()); ++i) {
    const Int coordinate(self[op.in[1]][i], op.in[1].width);
    const Int shift(i < offset.count ? self[offset][i] : Cell{},
                    std::max<uint32_t>(offset.width, 1));
    const uint64_t position = static_cast<uint64_t>(coordinate.s()) +
                              static_cast<uint64_t>(shift.s()) +
                              (op.image.is_input_attachment && i < 2 ? self.pixel[i] : 0);
    address.is_inside &= position < image.size[AxisOf(i, op.image)];
    address.texel[AxisOf(i, op.image)] = position;
    address.doubts |= coordinate.doubts | shift.doubts;
  }
  if (lod.count != 0) {
    address.is_inside &=
        self[lod]->bits < (op.image.is_multisampled ? image.samples() : image.levels());
    if (op.image.is_multisampled) {
      address.is_inside &= address.texel[2] < image.size[2] / image.samples();
      address.texel[2] = uint64_t{address.texel[2]} * image.samples() + self[lod]->bits;
    }
    address.doubts |= BitDoubts(self[lod]->doubts);
  }
  if (address.doubts & kUndefined) {
    const Cell* coordinate = self[op.in[1]];
    const Cell* undefined = std::find_if(coordinate, coordinate + op.in[1].count - 1,
                                         [](const Cell& cell) { return cell.doubts & kUndefined; });
    UndefinedValueDecides("an address", WithDoubts(*undefined, kUndefined));
  }
  if (address.doubts != 0) self.stage->machine().state().took_fragile_branch = true;
  // A write outside an image does nothing, while texel buffers are buffers.
  if (image.is_buffer && !address.is_inside) {
    UndefinedBehaviour(absl::StrCat("an out-of-bounds access to texel ", address.texel[0], " of ",
                                    image.binding.memory->name(), ", which has ", image.size[0]));
  }
  return address;
}

// The literal of these two says whether the access is private.
void Read(const Instruction& op, Invocation& self) {
  const Image image = LevelOf(op, op.in[kLod], self);
  const Address address = Locate(op, image, op.in[kOffset], op.in[kLod], self);
  if (!address.is_inside) return self.Fill(op.result, ReadOutsideImage(self));
  const Texel texel = image.Read(address.texel, op.result, self, op.literal != 0);
  std::copy_n(texel.begin(), op.result.count, self[op.result]);
  self.AddDoubts(op.result, address.doubts);
}

void Write(const Instruction& op, Invocation& self) {
  if (self.is_helper) return;
  const Image image = LevelOf(op, op.in[kLod], self);
  const Value& value = op.in[kTexel];
  if (value.count < image.format.components) {
    UndefinedBehaviour("a texel with fewer components than its image's format");
  }
  const Address address = Locate(op, image, {}, op.in[kLod], self);
  if (address.doubts != 0) MakeVariableFragile(VariableOf(*self[op.in[0]]), self);
  if (!address.is_inside) return;
  Texel texel;
  for (uint32_t i = 0; i < texel.size(); ++i)
    texel[i] = i < value.count ? self[value][i] : kPoisonCell;
  const Texel stored = EncodeTexel(texel, image.format, value);
  for (uint32_t i = 0; i < image.format.components; ++i) {
    image.binding.memory->Store(
        image.binding.offset + image.OffsetOf(address.texel) + ComponentOffset(image.format, i),
        ComponentSize(image.format), stored[i],
        op.literal != 0 ? self.agent.Private() : self.agent);
  }
  self.unfenced |= 1 << kImageMemory;
}

void TexelPointer(const Instruction& op, Invocation& self) {
  const Image image(*self[op.in[0]], op.image, self);
  const Address address =
      Locate(op, image, {},
             op.image.is_multisampled ? op.in[at::OpImageTexelPointer::kSample] : Value{}, self);
  const uint32_t variable = VariableOf(*self[op.in[0]]);
  if (address.is_inside) {
    *self[op.result] = {PointerBits(variable, image.OffsetOf(address.texel)), 0, address.doubts};
    return;
  }
  if (address.doubts != 0) MakeVariableFragile(variable, self);
  *self[op.result] = {PointerBits(variable, kDiscardedTexel)};
}

// The second operand is the level, if there is one.
void QuerySize(const Instruction& op, Invocation& self) {
  const Image image = LevelOf(op, op.in[1], self);
  const Cell lod = op.in[1].count != 0 ? *self[op.in[1]] : Cell{};
  const Doubts doubts =
      self[op.in[0]]->doubts | BitDoubts(lod.doubts) | PoisonIf(lod.bits >= image.levels());
  for (uint32_t i = 0; i < op.result.count; ++i) {
    const uint32_t axis = AxisOf(i, op.image);
    const uint32_t per_layer = op.image.is_cube           ? kCubeFaces
                               : op.image.is_multisampled ? image.samples()
                                                          : 1;
    const uint32_t size = image.size[axis] / (axis == 2 ? per_layer : 1);
    self[op.result][i] = Result(size & Mask(op.result.width), doubts);
  }
}

template <uint32_t (Image::*Count)() const>
void QueryCount(const Instruction& op, Invocation& self) {
  const Cell& handle = *self[op.in[0]];
  *self[op.result] = Result((Image(handle, op.image, self).*Count)(), handle.doubts);
}

}  // namespace

Image::Image(const Cell& handle, ImageShape shape, const Invocation& self)
    : binding(BindingAt(handle, 0, self)),
      format(*binding.resource->format),
      is_buffer(binding.descriptor->kind == Descriptor::Kind::kUniformTexelBuffer ||
                binding.descriptor->kind == Descriptor::Kind::kStorageTexelBuffer),
      is_volume(shape.dimensions == 3),
      size(is_buffer ? TexelIndex{binding.size / format.size(), 1, 1}
                     : TexelIndex{binding.resource->width, binding.resource->height,
                                  binding.resource->depth}) {
  if (size[0] == 0) BadCase(absl::StrCat(binding.memory->name(), " has no texels"));
  if (shape.is_cube && (size[0] != size[1] || size[2] % kCubeFaces != 0)) {
    BadCase(absl::StrCat(binding.memory->name(), " is not made of cubes"));
  }
  if (shape.is_multisampled && size[2] % samples() != 0) {
    BadCase(absl::StrCat(binding.memory->name(), " does not have ", samples(), " samples"));
  }
}

Image Image::AtLevel(uint64_t level) const {
  const uint32_t chosen = std::min<uint64_t>(level, levels() - 1);
  Image image = *this;
  if (chosen == 0) return image;
  for (uint32_t axis = 0; axis < (is_volume ? 3 : 2); ++axis) {
    image.size[axis] = ExtentAt(size[axis], chosen);
  }
  image.first_texel = TexelsBefore(*binding.resource, chosen);
  return image;
}

Texel Image::Read(const TexelIndex& at, const Value& scalar, const Invocation& self,
                  bool is_private) const {
  Texel stored;
  for (uint32_t i = 0; i < format.components; ++i) {
    const uint32_t offset = binding.offset + OffsetOf(at) + ComponentOffset(format, i);
    stored[i] = ReadAs(self, *binding.memory, offset, ComponentSize(format), is_private);
  }
  return DecodeTexel(stored, format, scalar);
}

ImageShape ShapeOfImage(Inst operand) {
  Type type = operand.type().is_pointer() ? operand.type().pointee() : operand.type();
  if (type.Is(Op::OpTypeSampledImage)) {
    type = type.operand(at::OpTypeSampledImage::kImageType).AsType();
  }
  const bool is_multisampled = type.word(at::OpTypeImage::kMS) != 0;
  const bool is_arrayed = type.word(at::OpTypeImage::kArrayed) != 0;
  switch (const auto dim = static_cast<spv::Dim>(type.word(at::OpTypeImage::kDim))) {
    case spv::Dim::Buffer:
    case spv::Dim::Dim1D:
      return {.dimensions = 1, .is_arrayed = is_arrayed};
    case spv::Dim::Dim2D:
    case spv::Dim::Cube:
      return {.dimensions = 2,
              .is_cube = dim == spv::Dim::Cube,
              .is_arrayed = is_arrayed,
              .is_multisampled = is_multisampled};
    case spv::Dim::SubpassData:
      return {.dimensions = 2, .is_multisampled = is_multisampled, .is_input_attachment = true};
    case spv::Dim::Dim3D:
      return {.dimensions = 3};
    default:
      Unsupported(absl::StrCat(spv::DimToString(dim), " images"));
  }
}

ImageOperands::ImageOperands(Decoder& decoder, const Operation& operation, uint32_t position)
    : is_private(decoder.has_private_accesses()) {
  using Shift = spv::ImageOperandsShift;
  for (uint32_t mask = operation.word(position++); mask != 0; mask &= mask - 1) {
    switch (static_cast<Shift>(std::countr_zero(mask))) {
      case Shift::Lod:
      case Shift::Sample:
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
        for (Value& gradient : gradients) gradient = decoder.ValueOf(operation.operand(position++));
        break;
      case Shift::Bias:
        bias = decoder.ValueOf(operation.operand(position++));
        break;
      case Shift::MinLod:
        min_lod = decoder.ValueOf(operation.operand(position++));
        break;
      case Shift::MakeTexelAvailable:
      case Shift::MakeTexelVisible:
        ++position;
        break;
      case Shift::NonPrivateTexel:
        is_private = false;
        break;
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
  switch (operation.opcode) {
    case Op::OpImageRead:
    case Op::OpImageFetch: {
      op.image = ShapeOfImage(operation.operand(0));
      const ImageOperands operands(decoder, operation, at::OpImageRead::kImageOperands);
      op.in[kOffset] = operands.offset;
      op.in[kLod] = operands.lod;
      op.literal = operands.is_private;
      return Read;
    }
    case Op::OpImageWrite: {
      op.image = ShapeOfImage(operation.operand(0));
      const ImageOperands operands(decoder, operation, at::OpImageWrite::kImageOperands);
      op.in[kLod] = operands.lod;
      op.literal = operands.is_private;
      return Write;
    }
    case Op::OpImageTexelPointer:
      op.image = ShapeOfImage(operation.operand(0));
      return TexelPointer;
    case Op::OpImageQuerySize:
    case Op::OpImageQuerySizeLod:
      op.image = ShapeOfImage(operation.operand(0));
      return QuerySize;
    case Op::OpImageQueryLevels:
      op.image = ShapeOfImage(operation.operand(0));
      return QueryCount<&Image::levels>;
    case Op::OpImageQuerySamples:
      op.image = ShapeOfImage(operation.operand(0));
      return QueryCount<&Image::samples>;
    default:
      return nullptr;
  }
}

}  // namespace morph::interpreter
