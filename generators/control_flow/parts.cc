#include "generators/control_flow/parts.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "core/analysis/declarations.h"
#include "core/semantics/cell.h"

namespace morph::generator {
namespace {

uint64_t DrawCarriedBits(Random& random, Type scalar) {
  if (scalar.is_float()) return FloatBits(random.Between(1, 100), scalar.width());
  if (scalar.is_bool()) return random.Below(2);
  return (random.Coin() ? random.Between(2, 999) : random.Bits()) & semantics::Mask(scalar.width());
}

}  // namespace

Type DrawCarriedType(ProbeBuilder& b) {
  Random& random = b.random();
  const uint32_t draw = random.Below(100);
  if (draw < 40) return b.Uint();
  if (draw < 44) return b.Struct({b.Uint(), b.Int()});
  if (draw < 48) return b.Array(b.Uint(), 2);
  const Type scalar = draw < 62   ? b.Bool()
                      : draw < 78 ? b.Float(random.Pick(b.features().float_widths))
                                  : DrawSelectorType(b);
  return b.Vector(scalar, random.Pick(std::array{1, 1, 1, 1, 2, 2, 3, 4}));
}

Inst DrawCarriedConstant(ProbeBuilder& b, Type type) {
  Random& random = b.random();
  if (type.is_scalar()) {
    // Compilers treat a choice between 0 and 1 or -1 as a conversion.
    const bool is_special = type.is_int() && random.Percent(12);
    return is_special ? b.Number(type, random.Below(3) - 1.0)
                      : b.Constant(type, DrawCarriedBits(random, type));
  }
  SmallVector<Inst> parts;
  for (uint32_t i = 0; i < type.component_count(); ++i) {
    parts.push_back(DrawCarriedConstant(b, type.component(i)));
  }
  return b.Composite(type, parts);
}

Inst HiddenCarried(ProbeBuilder& b, Type type) {
  if (!type.scalar().is_scalar()) return b.Hidden(type);
  return b.Hidden(type,
                  [&](uint32_t, uint32_t) { return DrawCarriedBits(b.random(), type.scalar()); });
}

Inst Altered(ProbeBuilder& b, Inst value) {
  const Type type = value.type(), scalar = type.scalar();
  if (scalar.is_bool()) return b.Emit(Op::OpLogicalNot, type, {value});
  // Small steps keep even a 16-bit float exact through a loop.
  if (scalar.is_float())
    return b.Binary(Op::OpFAdd, value, b.Number(type, b.random().Between(1, 5)));
  if (scalar.is_int()) return b.Binary(Op::OpIAdd, value, DrawCarriedConstant(b, type));
  const uint32_t index = b.random().Below(type.component_count());
  const Inst part = Altered(b, b.Extract(value, {index}));
  return b.Emit(Op::OpCompositeInsert, type, {part, value, Literal(index)});
}

Inst Hashed(ProbeBuilder& b, Inst hash, Inst value) {
  constexpr uint32_t kMultiplier = 1000003;
  for (uint32_t i = 0; i < value.type().component_count(); ++i) {
    hash = Hashed(b, hash, b.Extract(value, {i}));
  }
  if (!value.type().is_scalar()) return hash;
  for (Inst word : b.ToWords(value)) {
    hash = b.Binary(Op::OpIAdd, b.Binary(Op::OpIMul, hash, b.U32(kMultiplier)), word);
  }
  return hash;
}

void Log(ProbeBuilder& b, Inst pointer, Inst value) {
  b.Store(pointer, Hashed(b, b.Load(pointer), value));
}

void LogVisit(ProbeBuilder& b, Inst pointer) { Log(b, pointer, b.U32(b.random().Between(1, 999))); }

Type DrawSelectorType(ProbeBuilder& b) {
  const uint32_t width = b.random().Pick(b.features().int_widths);
  return b.Integer(width, b.random().Coin());
}

std::vector<uint64_t> DrawCaseLiterals(Random& random, Type selector, uint32_t count) {
  const uint32_t width = selector.width();
  const uint64_t top = uint64_t{1} << (width - 1), half = uint64_t{1} << (width / 2);
  const uint64_t before = random.Between(1, count);
  uint64_t next = random.Pick(
      std::to_array<uint64_t>({0, 0, 1, -before, -before, top, top - before, half - before, 100}));
  // 0 stands for no pattern.
  const uint64_t step = random.Pick(std::to_array<uint64_t>(
      {1, 1, 1, 1, ~uint64_t{0}, 2, 3, 16, half, width == 64 ? half : 1, 0, 0, 0, 0}));
  const uint32_t gap_percent = random.Pick(std::array{0, 0, 25});
  std::vector<uint64_t> literals;
  for (bool is_taken = false; literals.size() < count; next += step) {
    if (random.Percent(gap_percent)) continue;
    uint64_t literal = step == 0 ? DrawEdge(random, selector) : next;
    if (is_taken) literal = random.Bits();
    literal &= semantics::Mask(width);
    is_taken = std::ranges::count(literals, literal) != 0;
    if (!is_taken) literals.push_back(literal);
  }
  return literals;
}

uint64_t DrawNearMiss(Random& random, Type selector, uint64_t literal) {
  const uint32_t width = selector.width();
  const uint64_t top = uint64_t{1} << (width - 1), half = uint64_t{1} << (width / 2);
  return semantics::Mask(width) & random.Pick(std::to_array<uint64_t>(
                                      {literal + 1, literal - 1, literal + 1, literal - 1, -literal,
                                       literal ^ top, literal ^ half, literal ^ -half, 0}));
}

void EmitSelectionMerge(ProbeBuilder& b, Label merge) {
  using enum spv::SelectionControlMask;
  const auto control =
      b.random().Pick(std::array{MaskNone, MaskNone, MaskNone, MaskNone, Flatten, DontFlatten});
  b.Emit(Op::OpSelectionMerge, {merge, Literal(control)});
}

void EmitConditional(ProbeBuilder& b, Inst condition, Label if_true, Label if_false) {
  // The sum must be above 0, and fit in 32 bits.
  constexpr std::array<uint32_t, 2> kWeights[] = {{0, 1}, {1, 0},   {1, 1},          {1, 99},
                                                  {7, 3}, {0, 100}, {0xFFFFFFFE, 1}, {2000, 1}};
  Args operands = {condition, if_true, if_false};
  if (b.random().Percent(12)) {
    for (uint32_t weight : b.random().Pick(kWeights)) operands.emplace_back(Literal(weight));
  }
  b.Emit(Op::OpBranchConditional, operands);
}

void EmitSwitch(ProbeBuilder& b, Inst selector, absl::Span<const uint64_t> literals,
                absl::Span<const Label> targets) {
  Args operands = {selector, targets[0]};
  for (size_t i = 0; i < literals.size(); ++i) {
    const NewInst constant = ScalarConstantOf(selector.type(), literals[i]);
    operands.insert(operands.end(), constant.operands.begin(), constant.operands.end());
    operands.emplace_back(targets[i + 1]);
  }
  b.Emit(Op::OpSwitch, operands);
}

void FillPhi(ProbeBuilder& b, Inst phi, std::vector<Incoming> incoming) {
  b.random().Shuffle(incoming);
  for (const auto& [value, from] : incoming) b.editor().AppendOperands(phi, {value.id(), from.id});
}

}  // namespace morph::generator
