#include "core/semantics/specialization.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "core/ir/decorations.h"
#include "core/semantics/evaluate.h"

namespace morph::semantics {
namespace {

constexpr uint32_t kFirst = FirstOperand(Op::OpSpecConstantOp);
constexpr size_t kHeaderWords = 5;

uint64_t BitsOfScalar(Inst constant, const std::map<uint32_t, uint64_t>& given) {
  const std::optional<uint32_t> id = FindDecoration(constant, spv::Decoration::SpecId);
  const auto found = id ? given.find(*id) : given.end();
  if (constant.type().is_bool()) {
    return found != given.end() ? found->second != 0
                                : constant.Is(Op::OpConstantTrue, Op::OpSpecConstantTrue);
  }
  const uint64_t written = uint64_t{constant.word(1)} << 32 | constant.word(0);
  return (found != given.end() ? found->second : written) &
         Mask(std::clamp(constant.type().width(), 1u, 64u));
}

}  // namespace

Specialization::Specialization(const Module& module, const std::map<uint32_t, uint64_t>& given)
    : module_(module) {
  for (Inst inst : module.globals()) {
    if (!inst.IsConstant() || !inst.type().scalar().is_scalar()) continue;
    SmallVector<Scalar> scalars = Compute(inst, given);
    values_[inst.id()] = std::move(scalars);
  }
}

SmallVector<Specialization::Scalar> Specialization::Compute(
    Inst constant, const std::map<uint32_t, uint64_t>& given) const {
  if (constant.Is(Op::OpConstant, Op::OpConstantTrue, Op::OpConstantFalse, Op::OpSpecConstant,
                  Op::OpSpecConstantTrue, Op::OpSpecConstantFalse)) {
    return {BitsOfScalar(constant, given)};
  }
  const Type type = constant.type();
  SmallVector<Scalar> scalars(type.is_vector() ? type.component_count() : 1);
  const Row* row = RowOf(Opcode::Of(constant));
  if (row == nullptr) {
    for (uint32_t i = 0; i < scalars.size(); ++i) {
      scalars[i] = ScalarAt(constant, std::vector<uint32_t>(type.is_vector() ? 1 : 0, i));
    }
    return scalars;
  }
  SmallVector<Argument> arguments;
  for (uint32_t i = kFirst; i < constant.word_count(); ++i) {
    arguments.push_back({constant.operand(i).type(), BitsOf(constant.operand(i))});
  }
  const SmallVector<Cell> cells =
      Evaluation(*row, type, arguments, module_.none()).Run().value_or(SmallVector<Cell>());
  for (size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].doubts == 0) scalars[i] = cells[i].bits;
  }
  return scalars;
}

// Constants share their parts, so this follows one scalar back and never spells out a composite.
Specialization::Scalar Specialization::ScalarAt(Inst constant, std::vector<uint32_t> path) const {
  const auto descend = [&](uint32_t position, size_t levels) {
    constant = constant.operand(position);
    path.erase(path.begin(), path.begin() + static_cast<ptrdiff_t>(levels));
  };
  while (constant) {
    if (const auto found = values_.find(constant.id()); found != values_.end()) {
      const uint32_t lane = path.empty() ? 0 : path[0];
      return lane < found->second.size() ? found->second[lane] : std::nullopt;
    }
    const Op opcode = Opcode::Of(constant).core;
    if (opcode == Op::OpConstantNull) return 0;
    if (opcode == Op::OpCompositeExtract) {
      const SmallVector<uint32_t> indices = constant.WordsFrom(kFirst + 1);
      path.insert(path.begin(), indices.begin(), indices.end());
      descend(kFirst, 0);
      continue;
    }
    if (path.empty()) break;
    switch (opcode) {
      case Op::OpConstantComposite:
      case Op::OpSpecConstantComposite:
        descend(path[0], 1);
        break;
      case Op::OpConstantCompositeReplicateEXT:
      case Op::OpSpecConstantCompositeReplicateEXT:
        descend(0, 1);
        break;
      case Op::OpCompositeInsert: {
        const SmallVector<uint32_t> indices = constant.WordsFrom(kFirst + 2);
        const bool is_inserted = std::ranges::mismatch(indices, path).in1 == indices.end();
        descend(is_inserted ? kFirst : kFirst + 1, is_inserted ? indices.size() : 0);
        break;
      }
      case Op::OpVectorShuffle: {
        const uint32_t lane = constant.word(kFirst + 2 + path[0]);
        const uint32_t first_lanes = constant.operand(kFirst).type().component_count();
        path[0] = lane < first_lanes ? lane : lane - first_lanes;
        descend(lane < first_lanes ? kFirst : kFirst + 1, 0);
        break;
      }
      case Op::OpSelect: {
        const SmallVector<uint64_t> condition = BitsOf(constant.operand(kFirst));
        if (condition.size() != 1) return std::nullopt;
        descend(condition[0] ? kFirst + 1 : kFirst + 2, 0);
        break;
      }
      default:
        return std::nullopt;
    }
  }
  return std::nullopt;
}

SmallVector<uint64_t> Specialization::BitsOf(Inst constant) const {
  const auto found = values_.find(constant.id());
  if (found == values_.end()) return {};
  SmallVector<uint64_t> bits;
  for (const Scalar& scalar : found->second) {
    if (!scalar) return {};
    bits.push_back(*scalar);
  }
  return bits;
}

std::vector<uint32_t> Specialization::Freeze() const {
  const std::vector<uint32_t> words = module_.Write();
  std::vector<uint32_t> frozen(words.begin(), words.begin() + kHeaderWords);
  auto next = words.begin() + kHeaderWords;
  for (Inst inst : module_.instructions()) {
    const auto first = next;
    next += *first >> spv::WordCountShift;
    const bool is_number =
        inst.Is(Op::OpSpecConstant, Op::OpSpecConstantOp) && inst.type().is_number();
    const SmallVector<uint64_t> bits = is_number ? BitsOf(inst) : SmallVector<uint64_t>();
    if (bits.empty()) {
      frozen.insert(frozen.end(), first, next);
      continue;
    }
    const uint32_t width = inst.type().width();
    const uint64_t value = inst.type().is_signed() ? SignExtend(bits[0], width) : bits[0];
    const uint32_t count = width > 32 ? 5 : 4;
    frozen.insert(frozen.end(),
                  {count << spv::WordCountShift | static_cast<uint32_t>(Op::OpConstant),
                   inst.type_id(), inst.id(), static_cast<uint32_t>(value)});
    if (width > 32) frozen.push_back(value >> 32);
  }
  return frozen;
}

}  // namespace morph::semantics
