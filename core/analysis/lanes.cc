#include "core/analysis/lanes.h"

#include "core/ir/module.h"

namespace morph {

bool CanBeDoneInALane(Inst inst) {
  return inst.block() && inst.type().is_scalar() &&
         inst.Is(Op::OpIAdd, Op::OpISub, Op::OpIMul, Op::OpFAdd, Op::OpFSub, Op::OpFMul,
                 Op::OpBitwiseAnd, Op::OpBitwiseOr, Op::OpBitwiseXor, Op::OpLogicalAnd,
                 Op::OpLogicalOr, Op::OpLogicalEqual, Op::OpLogicalNotEqual, Op::OpIEqual,
                 Op::OpINotEqual, Op::OpULessThan, Op::OpSLessThan, Op::OpUGreaterThan,
                 Op::OpSGreaterThan, Op::OpULessThanEqual, Op::OpSLessThanEqual,
                 Op::OpUGreaterThanEqual, Op::OpSGreaterThanEqual);
}

}  // namespace morph
