#include <array>
#include <cstdint>
#include <tuple>

#include "passes/equal_values.h"
#include "passes/services.h"
#include "proto/opaque.pb.h"

namespace morph {
namespace {

// A specialization constant that equals the constant, or null.
Inst Specialize(PassRun& run, Inst constant, int depth) {
  const Id id = run.FreshId();
  if (!constant.Is(Op::OpConstant) || !constant.type().is_int() || depth == 0 ||
      run.random().Percent(30)) {
    proto::TransformationAddSpecConstantSynonym step;
    step.set_fresh_id(id);
    step.set_constant_id(constant.id());
    run.Try(step);
    return run.module().def(id);
  }
  const uint64_t whole = constant.ConstantBits();
  const uint64_t part = run.random().Below(64);
  const auto [opcode, left, right] =
      run.random().Pick(std::array<std::tuple<Op, uint64_t, uint64_t>, 6>{{
          {Op::OpIAdd, whole - part, part},
          {Op::OpISub, whole + part, part},
          {Op::OpIMul, 0 - whole, ~uint64_t{0}},
          {Op::OpBitwiseXor, whole ^ part, part},
          {Op::OpBitwiseOr, whole & part, whole & ~part},
          {Op::OpBitwiseAnd, whole | part, whole | ~part},
      }});
  proto::TransformationAddSpecOperationSynonym step;
  step.set_fresh_id(id);
  step.set_constant_id(constant.id());
  step.set_opcode(static_cast<uint32_t>(opcode));
  step.set_left_id(Specialize(run, Splat(run, constant.type(), left), depth - 1).id());
  step.set_right_id(Splat(run, constant.type(), right).id());
  run.Try(step);
  return run.module().def(id);
}

void Run(PassRun& run) {
  AtSomeConstantUses(
      run, [](Use) { return true; },
      [&](Use use) { UseSynonym(run, use, Specialize(run, use.value(), 3)); });
}

const RegisterPass kPass({
    .name = "add_spec_constant_synonyms",
    .summary = "Leaves constants for specialization to compute.",
    .chance = {5, 25},
    .then = {"apply_id_synonyms"},
    .run = Run,
});

}  // namespace
}  // namespace morph
