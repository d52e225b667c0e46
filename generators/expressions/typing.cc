#include "generators/expressions/typing.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace morph::generator {
namespace {

bool IsFixed(const Slot& slot) { return slot.width >= 8; }

void DrawWidths(Random& random, const std::vector<uint32_t>& from, uint32_t (&widths)[2]) {
  widths[0] = random.Percent(35) ? 32 : random.Pick(from);
  do {
    widths[1] = random.Percent(35) ? 32 : random.Pick(from);
  } while (widths[1] == widths[0] && from.size() > 1);
}

}  // namespace

Shape Shape::Of(Type type) {
  const Type scalar = type.scalar();
  if (scalar.is_bool()) return {kBools, 1, LanesOf(type)};
  return {scalar.is_float()    ? kFloats
          : scalar.is_signed() ? kSigned
                               : kUnsigned,
          scalar.width(), LanesOf(type)};
}

Type Shape::Declare(Builder& builder) const {
  return builder.Vector(scalar == kBools    ? builder.Bool()
                        : scalar == kFloats ? builder.Float(width)
                                            : builder.Integer(width, scalar == kSigned),
                        lanes);
}

Theme Theme::Draw(Random& random, const Features& features) {
  Theme theme = {
      .lanes = random.Percent(75) ? 1 : random.Pick(std::array{2U, 2U, 3U, 4U}),
      .sign = random.Coin() ? kSigned : kUnsigned,
      .mixed_signs_percent = random.Percent(15) ? 35U : 0,
      .mixed_widths_percent = random.Percent(25) ? 60U : 0,
      .scalars = random.Pick(std::array{kBools, kFloats, kFloats, kSigned, kSigned, kSigned})};
  DrawWidths(random, features.int_widths, theme.int_widths);
  DrawWidths(random, features.float_widths, theme.float_widths);
  return theme;
}

bool Typing::Exists(const Shape& shape) const {
  const auto& widths = shape.scalar == kFloats ? features_.float_widths : features_.int_widths;
  return shape.scalar == kBools || std::ranges::count(widths, shape.width) != 0;
}

uint32_t Typing::WidthFor(Scalars scalar, bool is_second) const {
  if (scalar == kBools) return 1;
  return (scalar == kFloats ? theme_.float_widths : theme_.int_widths)[is_second];
}

Scalars Typing::DrawScalar(Scalars allowed, Scalars like) {
  if (allowed == (kBools | kIntegers | kFloats)) allowed = AnySign(theme_.scalars);
  if (allowed == (kIntegers | kFloats)) allowed = random_.Percent(30) ? kFloats : kIntegers;
  if (allowed != kIntegers) return allowed;
  const Scalars sign = like & kIntegers ? like : theme_.sign;
  return random_.Percent(theme_.mixed_signs_percent) ? sign ^ kIntegers : sign;
}

bool Typing::CanGive(const Operation& operation, const Shape& result) const {
  const Slot& slot = operation.result;
  return (AnySign(slot.scalars) & result.scalar) != 0 &&
         (IsFixed(slot) ? slot.width == result.width : operation.TakesWidth(result.width)) &&
         (slot.lanes != 0 ? slot.lanes == result.lanes : result.lanes >= operation.least_lanes) &&
         features_.version >= operation.least_version && Exists(result) &&
         (operation.opcode.core < Op::OpSDot || features_.Has(spv::Capability::DotProduct));
}

Shape Typing::DrawResult(const Operation& operation) {
  const Slot& slot = operation.result;
  Shape result = {DrawScalar(slot.scalars, 0), slot.width, slot.lanes};
  if (!IsFixed(slot)) result.width = WidthFor(result.scalar);
  if (!IsFixed(slot) && !operation.TakesWidth(result.width)) {
    result.width = operation.TakesWidth(32) ? 32 : operation.widths;
  }
  if (slot.lanes == 0) result.lanes = theme_.lanes;
  if (slot.lanes == 0 && result.lanes < operation.least_lanes) result.lanes = random_.Between(2, 4);
  return result;
}

std::optional<SmallVector<Shape>> Typing::Signature(const Operation& operation, Shape result) {
  if ((operation.result.scalars & result.scalar) == 0) result.scalar = operation.result.scalars;
  uint32_t lanes = operation.result.lanes == 0 ? result.lanes : theme_.lanes;
  if (lanes < operation.least_lanes) lanes = random_.Between(2, 4);
  uint32_t width = IsFixed(operation.result) || result.scalar == kBools ? 0 : result.width;
  Scalars same = operation.result.is_same ? result.scalar : 0;

  SmallVector<Shape> shapes = {result};
  for (const Slot& slot : operation.operands) {
    Shape shape = {slot.is_same && same ? same : DrawScalar(slot.scalars, result.scalar),
                   slot.width, slot.lanes != 0 ? slot.lanes : lanes};
    if (slot.is_same) same = shape.scalar;
    if (shape.scalar == kBools) {
      shape.width = 1;
    } else if (slot.width == Slot::kCommon) {
      if (width == 0) width = WidthFor(shape.scalar);
      if (!operation.TakesWidth(width)) width = operation.widths;
      shape.width = width;
    } else if (slot.width == Slot::kDifferent) {
      shape.width = WidthFor(shape.scalar, WidthFor(shape.scalar) == width);
      if (shape.width == width) return std::nullopt;
    } else if (slot.width == Slot::kFree) {
      shape.width = WidthFor(shape.scalar, random_.Percent(theme_.mixed_widths_percent));
    }
    // A bitcast must change the type.
    if (operation.opcode == Op::OpBitcast && (shape == result || !Exists(shape))) {
      shape.scalar = result.scalar == kSigned ? kUnsigned : kSigned;
    }
    if (!Exists(shape)) return std::nullopt;
    shapes.push_back(shape);
  }
  return shapes;
}

}  // namespace morph::generator
