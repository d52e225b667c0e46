#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/analysis/pointers.h"
#include "core/rules/instruction_types.h"
#include "core/rules/rewrites.h"
#include "core/rules/signatures.h"
#include "core/semantics/real.h"
#include "passes/carve.h"
#include "passes/equal_values.h"
#include "passes/operations/known_chain.h"
#include "passes/operations/sources.h"
#include "passes/services.h"
#include "passes/sinks.h"
#include "proto/control_flow.pb.h"
#include "proto/operations.pb.h"
#include "transformations/operations/known.h"

namespace morph {
namespace {

bool Tie(PassRun& run, Use sink, Op opcode, Inst known) {
  proto::TransformationTieKnownValue step;
  if (opcode == Op::OpSelect) {
    // Any number would do that the operand seldom holds, and that shows in a colour.
    const Type type = sink.value().type();
    const uint64_t bits =
        type.scalar().is_float() ? semantics::FloatToBits(0.375, type.scalar().width()) : 37;
    step.set_other_id(Splat(run, type, bits).id());
  }
  *step.mutable_use() = Describe(sink);
  step.set_opcode(static_cast<uint32_t>(opcode));
  step.set_known_id(known.id());
  step.set_fresh_id(run.FreshId());
  return run.Try(step);
}

void TurnIntoBranch(PassRun& run, Inst select) {
  proto::TransformationReplaceOpSelectWithConditionalBranch step;
  step.set_select_id(select.id());
  const uint32_t arms = run.random().Between(1, 3);
  if (arms & 1) step.set_true_block_id(run.FreshId());
  if (arms & 2) step.set_false_block_id(run.FreshId());
  if (SplitBefore(run, select)) run.Try(step);
}

// A bool that is `if_right` unless a lane of the result is not what is expected.
Inst Compare(PassRun& run, Inst point, Inst result, Inst expected, bool if_right) {
  const Type scalar = result.type().scalar();
  const Op equal = scalar.is_int()     ? Op::OpIEqual
                   : scalar.is_float() ? Op::OpFOrdEqual
                                       : Op::OpLogicalEqual;
  const Op unequal = scalar.is_int()     ? Op::OpINotEqual
                     : scalar.is_float() ? Op::OpFOrdNotEqual
                                         : Op::OpLogicalNotEqual;
  const Inst lanes =
      ComputeKnown(run, point, if_right ? equal : unequal,
                   ShapedLike(run, result.type(), BoolType(run)), {result, expected});
  if (!lanes.type().is_vector()) return lanes;
  return ComputeKnown(run, point, if_right ? Op::OpAll : Op::OpAny, BoolType(run), {lanes});
}

// Makes the operand change if the result is wrong.
void Observe(PassRun& run, Inst result, Use sink) {
  const std::optional<Known> known = Known::OfValue(run.context(), result);
  if (!known) return;
  Random& random = run.random();
  const Inst point = InsertionPointFor(sink);
  const Type type = sink.value().type();
  const Inst expected = ConstantWithBits(run, known->type, known->bits());
  if (DiffersAtMostInSign(type, known->type) && CanHaveSynonyms(run.context(), sink.value())) {
    const bool adds = random.Percent(30);
    const Inst zero = ComputeKnown(run, point, adds ? Op::OpISub : Op::OpBitwiseXor, known->type,
                                   {result, expected});
    Tie(run, sink, adds ? Op::OpIAdd : Op::OpBitwiseXor, zero);
    return;
  }
  const bool if_right = random.Coin();
  Inst condition = Compare(run, point, result, expected, if_right);
  if (type.is_vector() && (type.scalar().is_bool() || run.module().version() < Version(1, 4))) {
    condition =
        ComputeKnown(run, point, Op::OpCompositeConstruct, ShapedLike(run, type, BoolType(run)),
                     SmallVector<Inst>(LaneCount(type), condition));
  }
  if (type.scalar().is_bool()) {
    Tie(run, sink, if_right ? Op::OpLogicalEqual : Op::OpLogicalNotEqual, condition);
  } else if (Tie(run, sink, Op::OpSelect, condition) && condition.type().is_bool() &&
             random.Percent(25)) {
    TurnIntoBranch(run, sink.value());
  }
}

// A chain that cannot be tied is wasted, so this asks first what the tie's check will.
bool CanBeTied(const Context& context, Use use) {
  const Inst value = use.value();
  const Type scalar = value.type().scalar();
  if (!scalar.is_scalar() || !IsPlain(context, value.type()) || context.IsDead(use.point()) ||
      context.facts().IsIrrelevant(value) || !CheckComputedOperand(context, use).is_certain())
    return false;
  if (scalar.is_bool()) return CanHaveSynonyms(context, value);
  return HasOnlyDecorations(value, {spv::Decoration::RelaxedPrecision}) &&
         !(scalar.is_float() && context.module().Has(spv::Capability::FloatControls2));
}

// The oldest code is the original's, which is the likeliest to run and to matter.
absl::Span<const uint32_t> SomeOldCode(PassRun& run) {
  constexpr size_t kMostInstructions = 512;
  const absl::Span<const uint32_t> code = run.context().pools().code();
  const uint32_t limit = run.random().Below(code.size());
  return code.subspan(run.random().Below(limit + 1), kMostInstructions);
}

// What is stored to an output or a buffer, where nothing can mask a change. Null if none is found.
Use PickOutput(PassRun& run) {
  const Context& context = run.context();
  Use chosen(run.module(), 0);
  uint32_t seen = 0;
  for (uint32_t index : SomeOldCode(run)) {
    const Inst store(run.module(), index);
    if (!store.Is(Op::OpStore) || IsInvocationPrivate(store.operand(at::OpStore::kPointer)))
      continue;
    const Use use = store.use(at::OpStore::kObject);
    if (CanBeTied(context, use) && run.random().Below(++seen) == 0) chosen = use;
  }
  return chosen;
}

Use PickOperand(PassRun& run) {
  return PickSink(run, Inst(run.module(), SomeOldCode(run).front()),
                  [&](Use use) { return CanBeTied(run.context(), use); });
}

bool AddChain(PassRun& run, Use sink) {
  Random& random = run.random();
  if (!sink) return false;
  Type type = sink.value().type();
  if (type.scalar().is_bool() || LaneCount(type) > 4 || random.Percent(70)) {
    type = PickScalarType(run);
    if (random.Percent(25)) type = VectorType(run, type, random.Between(2, 4));
  }
  Observe(run, AddKnownChain(run, InsertionPointFor(sink), type), sink);
  return true;
}

void Run(PassRun& run) {
  constexpr int kMostDraws = 12;
  const bool is_following = !run.recent_code().empty();
  if (run.context().pools().code().empty() || (is_following && !run.ChanceHolds())) return;
  uint32_t wanted = is_following ? 1 : run.random().Between(3, 6);
  for (int draws = 0; draws < kMostDraws && wanted > 0 && !run.is_over(); ++draws)
    wanted -= AddChain(run, run.random().Percent(70) ? PickOutput(run) : PickOperand(run));
}

const RegisterPass kPass({
    .name = "add_known_chains",
    .summary = "Computes on known values, and makes a wrong result change a live one.",
    .chance = {30, 90},
    .opens = true,
    .follows = true,
    .run = Run,
});

}  // namespace
}  // namespace morph
