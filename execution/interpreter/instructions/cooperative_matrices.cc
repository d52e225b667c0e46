// How cooperative matrices are shared out, and what is done to each element by itself.
//
// A driver shares them out in a way of its own. So when one is judged, the length of a share is
// fragile, and so is an element that is read from it. Writing one makes the whole matrix fragile.

#include "execution/interpreter/instructions/cooperative_matrices.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/ir/decorations.h"
#include "execution/interpreter/instructions/families.h"
#include "execution/interpreter/machine.h"

namespace morph::interpreter {
namespace {

bool IsMatrix(Type type) { return type.Is(Op::OpTypeCooperativeMatrixKHR); }

uint32_t SubgroupLanes(const Invocation& self) {
  return self.agent.last_of_subgroup - self.agent.first_of_subgroup + 1;
}

// Where the elements do not divide evenly, the last cells repeat the first elements.
uint32_t ShareOf(uint32_t elements, const Invocation& self) {
  return (elements + SubgroupLanes(self) - 1) / SubgroupLanes(self);
}

Doubts DoubtsOfSharing(const Invocation& self) {
  return FragileIf(IsDriver(self.stage->machine().state().freedoms));
}

// The literal is the number of elements.
void Length(const Instruction& op, Invocation& self) {
  *self[op.result] = Result(ShareOf(op.literal, self), DoubtsOfSharing(self));
}

void Construct(const Instruction& op, const Group& group) {
  const MatrixTeam team(group);
  const Cell element = WithDoubts(team.Uniform(op.in[0]), team.doubts());
  for (Invocation* lane : team.lanes()) lane->Fill(op.result, element);
}

void FillConstant(const Instruction& op, Invocation& self) {
  self.Fill(op.result, *self[op.in[0]]);
}

// The literal says whether the second operand is a scalar.
void ComputeElements(const Instruction& op, const Group& group) {
  const MatrixTeam team(group);
  const bool has_scalar = op.literal != 0;
  if (has_scalar) team.Uniform(op.in[1]);
  Instruction share = op;
  share.result.count = share.in[0].count = ShareOf(op.result.count, team.first());
  if (!has_scalar && op.in[1].count != 0) share.in[1].count = share.result.count;
  for (Invocation* lane : team.lanes()) {
    ComputeWithinDomains(share, *lane);
    lane->AddDoubts(share.result, team.doubts());
    lane->budget->Work(uint64_t{16} * share.result.count);
  }
}

// For these two, the details hold the number of elements. An index is the operand, or else the
// literal.
bool IsInShare(const Instruction& op, const Invocation& self) {
  const uint64_t index = op.in[0].count != 0 ? self[op.in[0]]->bits : op.literal;
  return index < ShareOf(op.details.size, self);
}

void AfterElementAccess(const Instruction& op, Invocation& self) {
  if (!IsInShare(op, self)) {
    UndefinedBehaviour("an index beyond the length of a cooperative matrix");
  }
  self.AddDoubts(op.result, DoubtsOfSharing(self));
}

void AfterElementPointer(const Instruction& op, Invocation& self) {
  if (!IsInShare(op, self)) self[op.result]->doubts |= kOutOfBounds;
  self.AddDoubts(op.result, DoubtsOfSharing(self));
}

}  // namespace

MatrixTeam::MatrixTeam(const Group& group)
    : doubts_(group.doubts | FragileIf(!group.is_converged)) {
  const Invocation& any =
      **std::ranges::find_if(group.lanes, [](const Invocation* lane) { return lane; });
  lanes_ = group.lanes.first(SubgroupLanes(any));
  if (std::ranges::count(lanes_, nullptr) != 0) {
    UndefinedBehaviour("an instruction on cooperative matrices that some of the subgroup skip");
  }
}

bool MatrixTeam::is_on_driver() const { return DoubtsOfSharing(first()) != 0; }

std::vector<Cell> MatrixTeam::Gather(const Value& matrix) const {
  std::vector<Cell> elements(matrix.count);
  std::optional<Origin> fragile;
  for (uint32_t i = 0; i < matrix.count; ++i) {
    elements[i] = WithDoubts(HolderOf(i)[matrix][i / lanes_.size()], doubts_);
    if (!fragile && (elements[i].doubts & kFragile)) fragile = OriginOf(elements[i]);
  }
  // The invocation that made it so may hold other elements on a driver.
  if (fragile && is_on_driver()) {
    for (Cell& element : elements) element = WithOrigin(WithDoubts(element, kFragile), *fragile);
  }
  first().budget->Work(matrix.count);
  return elements;
}

void MatrixTeam::Scatter(const std::vector<Cell>& elements, const Value& matrix) const {
  const uint32_t cells = ShareOf(matrix.count, first()) * lanes_.size();
  for (uint32_t i = 0; i < cells; ++i) {
    HolderOf(i)[matrix][i / lanes_.size()] = WithDoubts(elements[i % matrix.count], doubts_);
  }
  first().budget->Work(cells);
}

Cell MatrixTeam::Uniform(const Value& operand) const {
  Cell common = *first()[operand];
  bool differs = false;
  for (const Invocation* lane : lanes_) {
    const Cell& own = *(*lane)[operand];
    differs |= own.bits != common.bits;
    common.doubts |= own.doubts;
    common.error = std::max(common.error, own.error);
  }
  if (differs && !(common.doubts & kUndefined)) {
    UndefinedBehaviour("an operand of a cooperative matrix that differs within the subgroup");
  }
  return common;
}

MatrixSize SizeOfMatrix(Decoder& decoder, Type matrix) {
  const auto extent = [&](uint32_t position) {
    return static_cast<uint32_t>(decoder.ConstantBits(matrix.operand(position)).value_or(0));
  };
  return {extent(at::OpTypeCooperativeMatrixKHR::kRows),
          extent(at::OpTypeCooperativeMatrixKHR::kColumns)};
}

uint64_t ElementsOfMatrix(Decoder& decoder, Type matrix) {
  const auto [rows, columns] = SizeOfMatrix(decoder, matrix);
  const bool is_of_subgroup =
      decoder.ConstantBits(matrix.operand(at::OpTypeCooperativeMatrixKHR::kScope)) ==
      static_cast<uint32_t>(spv::Scope::Subgroup);
  return is_of_subgroup && decoder.program().stage == spv::ExecutionModel::GLCompute
             ? uint64_t{rows} * columns
             : 0;
}

Handler DecodeCooperativeMatrix(Decoder& decoder, const Operation& operation, Instruction& op) {
  switch (operation.opcode) {
    case Op::OpCooperativeMatrixLoadKHR:
    case Op::OpCooperativeMatrixStoreKHR:
      return DecodeMatrixAccess(decoder, operation, op);
    case Op::OpCooperativeMatrixMulAddKHR:
      return DecodeMatrixProduct(decoder, operation, op);
    case Op::OpCooperativeMatrixLengthKHR:
      if (operation.inst.IsConstant()) Unsupported("a cooperative matrix's length as a constant");
      op.literal = decoder.Temporary(operation.operand(0).AsType()).count;
      decoder.DependOnSubgroups(operation.inst);
      return Length;
    default:
      break;
  }
  if (!IsMatrix(operation.inst.type())) return nullptr;
  if (HasDecoration(operation.inst, spv::Decoration::RelaxedPrecision)) {
    Unsupported("cooperative matrices of RelaxedPrecision");
  }
  if (operation.opcode == Op::OpCompositeConstruct ||
      operation.opcode == Op::OpCompositeConstructReplicateEXT) {
    return operation.inst.IsConstant() ? FillConstant
                                       : RunTogether(op, Scope::kSubgroup, Construct);
  }
  if (operation.opcode == Op::OpSelect || RowOf(operation.key()) == nullptr ||
      operation.inst.IsConstant()) {
    return nullptr;
  }
  const auto use_of = [&](Inst value) {
    return decoder.ConstantBits(value.type().operand(at::OpTypeCooperativeMatrixKHR::kUse));
  };
  if (operation.opcode == Op::OpExtInst || use_of(operation.inst) != use_of(operation.operand(0))) {
    Unsupported("this extension of cooperative matrices");
  }
  DecodeComputation(decoder, operation, op);
  op.literal = operation.opcode == Op::OpMatrixTimesScalar;
  if (op.literal != 0) op.evaluate = semantics::RowOf(Op::OpVectorTimesScalar)->evaluate;
  return RunTogether(op, Scope::kSubgroup, ComputeElements);
}

void EmitElementChecks(Decoder& decoder, Inst inst) {
  const bool is_chain = inst.IsAccessChain();
  if (!is_chain && !inst.Is(Op::OpCompositeExtract, Op::OpCompositeInsert)) return;
  const uint32_t base = inst.Is(Op::OpCompositeInsert) ? at::OpCompositeInsert::kComposite : 0;
  const uint32_t last = inst.word_count() - 1;
  Type type = is_chain ? inst.operand(base).type().pointee() : inst.operand(base).type();
  uint32_t cell = 0;
  for (uint32_t i = base + 1; i < last; ++i) {
    const uint32_t index = is_chain ? inst.operand(i).ConstantBits() : inst.word(i);
    cell += decoder.types().FirstCell(type, index);
    type = Types::Part(type, index);
  }
  if (last == base || !IsMatrix(type)) return;

  const uint32_t elements = decoder.types()[type].cells;
  Instruction check = Step(AfterElementAccess, decoder.ValueOf(inst));
  if (inst.Is(Op::OpCompositeInsert)) check.result = {check.result.slot + cell, elements};
  if (is_chain)
    check = Step(AfterElementPointer, check.result, decoder.ValueOf(inst.operand(last)));
  check.literal = inst.word(last);
  check.details.size = elements;
  decoder.DependOnSubgroups(inst);
  decoder.Emit(check);
}

}  // namespace morph::interpreter
