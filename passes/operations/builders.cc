#include "passes/operations/builders.h"

#include <array>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "core/rules/domains.h"
#include "passes/access_chains.h"
#include "passes/carve.h"
#include "passes/injection.h"
#include "passes/operations/sources.h"
#include "proto/operations.pb.h"
#include "spirv/unified1/GLSL.std.450.h"
#include "transformations/known_values.h"
#include "transformations/operations/injected.h"

namespace morph {
namespace {

Type First(const Site& site) { return site.operands.front().type(); }

Inst Add(const Site& site, Op opcode, Type type, SmallVector<Operand> operands) {
  return Inject(site.run, site.point, opcode, type, std::move(operands));
}

Inst AddGuarded(const Site& site, Type type) {
  const Module& module = site.run.module();
  if (!type) return module.none();
  NewInst inst = {site.operation.opcode, type.id()};
  for (Inst operand : site.operands) inst.AddIds({operand.id()});
  for (const OperandRange& range :
       SafeRanges(module, inst, [&](Id id) { return module.def(id); })) {
    inst.operands[range.position] =
        Guard(site.run, site.point, site.operands[range.position], range).id();
  }
  return Add(site, inst.opcode, type, inst.operands);
}

Type BoolsOf(const Site& site) { return ShapedLike(site.run, First(site), BoolType(site.run)); }

Type TransposeOf(PassRun& run, Type matrix) {
  const Type column = matrix.component(0);
  return MatrixType(run, VectorType(run, column.scalar(), matrix.component_count()),
                    column.component_count());
}

Inst AddWithPath(const Site& site, Type type, SmallVector<Operand> operands,
                 absl::Span<const uint32_t> path) {
  for (uint32_t index : path) operands.push_back(Literal(index));
  return Add(site, site.operation.opcode, type, std::move(operands));
}

}  // namespace

namespace builders {

Inst OfFirstType(const Site& site) { return AddGuarded(site, First(site)); }
Inst OfBools(const Site& site) { return AddGuarded(site, BoolsOf(site)); }
Inst OfItsScalar(const Site& site) { return AddGuarded(site, First(site).scalar()); }
Inst OfItsColumn(const Site& site) { return AddGuarded(site, First(site).component(0)); }
Inst OfFloats(const Site& site) {
  return AddGuarded(site, ShapedLike(site.run, First(site), FloatType(site.run, 32)));
}

Inst OfOtherWidth(const Site& site) {
  PassRun& run = site.run;
  const Type scalar = First(site).scalar();
  std::array widths = {8u, 16u, 32u, 64u};
  run.random().Shuffle(widths);
  for (uint32_t width : widths) {
    if (width == scalar.width() || !CanComputeWith(run.module(), scalar.opcode(), width)) continue;
    return AddGuarded(
        site, ShapedLike(run, First(site),
                         scalar.is_int() ? IntType(run, width, false) : FloatType(run, width)));
  }
  return run.module().none();
}

Inst OfOtherKind(const Site& site) {
  PassRun& run = site.run;
  const Type scalar = First(site).scalar();
  const Type other = scalar.is_int() && run.random().Coin()
                         ? FloatType(run, scalar.width())
                         : IntType(run, scalar.width(), scalar.is_int() && !scalar.is_signed());
  return AddGuarded(site, ShapedLike(run, First(site), other));
}

Inst OfNewVector(const Site& site) {
  return AddGuarded(site, VectorType(site.run, First(site), site.operands.size()));
}

Inst OfMatrix(const Site& site) {
  return AddGuarded(
      site, First(site).is_vector()
                ? MatrixType(site.run, First(site), site.operands.back().type().component_count())
                : TransposeOf(site.run, First(site)));
}

std::function<Inst(const Site&)> Glsl(GLSLstd450 function, bool gives_a_scalar) {
  return [=](const Site& site) {
    SmallVector<Operand> operands = {FindGlslImport(site.run.module()).id(), Literal(function)};
    for (Inst operand : site.operands) operands.emplace_back(operand.id());
    return Add(site, Op::OpExtInst, gives_a_scalar ? First(site).scalar() : First(site), operands);
  };
}

Inst Select(const Site& site) {
  return Add(site, Op::OpSelect, First(site),
             {site.operands[2].id(), site.operands[0].id(), site.operands[1].id()});
}

Inst Unordered(const Site& site) {
  const Type bools = BoolsOf(site);
  return Add(site, Op::OpLogicalOr, bools,
             {Add(site, Op::OpIsNan, bools, {site.operands[0].id()}).id(),
              Add(site, Op::OpIsNan, bools, {site.operands[1].id()}).id()});
}

Inst Ordered(const Site& site) {
  const Inst unordered = Unordered(site);
  return Add(site, Op::OpLogicalNot, unordered.type(), {unordered.id()});
}

Inst Always(const Site& site) { return Splat(site.run, BoolsOf(site), 1); }
Inst Never(const Site& site) { return Zero(site.run, BoolsOf(site)); }

Inst FloatToInteger(const Site& site) {
  const Inst small = Guard(site.run, site.point, site.operands.front(), {0, kMostToConvertBack});
  const Inst number = Add(site, Op::OpConvertUToF,
                          ShapedLike(site.run, First(site), FloatType(site.run, 32)), {small.id()});
  return Add(site, site.operation.opcode, First(site), {number.id()});
}

Inst Extract(const Site& site) {
  const SmallVector<uint32_t> path = site.run.random().Pick(OfferedPaths(First(site)));
  return AddWithPath(site, First(site).ComponentAt(path), {site.operands[0].id()}, path);
}

Inst Insert(const Site& site) {
  std::vector<SmallVector<uint32_t>> paths = OfferedPaths(First(site));
  std::erase_if(paths, [&](const auto& path) {
    return First(site).ComponentAt(path) != site.operands[1].type();
  });
  return AddWithPath(site, First(site), {site.operands[1].id(), site.operands[0].id()},
                     site.run.random().Pick(paths));
}

Inst Shuffle(const Site& site) {
  Random& random = site.run.random();
  SmallVector<uint32_t> lanes(random.Between(2, 4));
  for (uint32_t& lane : lanes)
    lane = random.Below(First(site).component_count() + site.operands[1].type().component_count());
  return AddWithPath(site, VectorType(site.run, First(site).scalar(), lanes.size()),
                     {site.operands[0].id(), site.operands[1].id()}, lanes);
}

Inst TimesTranspose(const Site& site) {
  const Id matrix = site.operands.front().id();
  const Type column = First(site).component(0);
  const Inst transpose = Add(site, Op::OpTranspose, TransposeOf(site.run, First(site)), {matrix});
  return Add(site, Op::OpMatrixTimesMatrix, MatrixType(site.run, column, column.component_count()),
             {matrix, transpose.id()});
}

Inst VectorTimesMatrix(const Site& site) {
  const Type row =
      VectorType(site.run, site.operands[1].type().scalar(), First(site).component_count());
  return Add(site, Op::OpVectorTimesMatrix, row, {site.operands[1].id(), site.operands[0].id()});
}

Inst LoadElement(const Site& site) {
  return AddLoad(site.run, site.point,
                 AddAccessChain(site.run, site.point, site.operands[0], {site.operands[1]}));
}

Inst Loop(const Site& site) {
  PassRun& run = site.run;
  const Block head = site.point.block();
  if (!SplitBefore(run, site.point)) return run.module().none();
  const Op opcode =
      First(site).scalar().is_int()
          ? run.random().Pick(std::array{Op::OpIAdd, Op::OpISub, Op::OpIMul, Op::OpBitwiseXor})
          : run.random().Pick(std::array{Op::OpFAdd, Op::OpFSub, Op::OpFMul});
  proto::TransformationInjectLoop step;
  step.set_block_id(head.id());
  step.set_opcode(static_cast<uint32_t>(opcode));
  step.set_initial_id(site.operands[0].id());
  step.set_operand_id(site.operands[1].id());
  step.set_condition_id(site.operands[2].id());
  step.set_most_trips(run.random().Between(2, 4));
  for (uint32_t word : {0u, 1u, step.most_trips()}) UintConstant(run, word);
  step.set_header_fresh_id(run.FreshId());
  step.set_merge_fresh_id(run.FreshId());
  step.set_result_fresh_id(run.FreshId());
  for (int i = 0; i < 5; ++i) step.add_fresh_id(run.FreshId());
  run.Try(step);
  return run.module().def(step.result_fresh_id());
}

}  // namespace builders

}  // namespace morph
