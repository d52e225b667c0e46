// Operations that take their sign from a type, where the opcode should decide.

#include <cstdint>
#include <map>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After SPIRV-Cross's fix to the sign of a bit scan's result. The scan gives an int whatever its
// type, so an unsigned comparison sees "no bit" as less than every position.
bool SignedScanResult(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpULessThan, Op::OpUGreaterThanEqual)) return false;
  const Inst& scan = shader.Source(inst.arg(0));
  const GLSLstd450 kind = shader.Glsl(scan);
  if (kind != GLSLstd450FindILsb && kind != GLSLstd450FindUMsb) return false;
  if (shader.ShapeOf(scan.type).is_signed) return false;
  inst.op = inst.Is(Op::OpULessThan) ? Op::OpSLessThan : Op::OpSGreaterThanEqual;
  return true;
}

// After SPIRV-Cross's fix to the extended instructions that depend on a sign.
bool AbsOfUnsigned(Shader& shader, Inst& inst) {
  if (shader.Glsl(inst) != GLSLstd450SAbs || shader.ShapeOf(inst.arg(2)).is_signed) return false;
  shader.Forward(inst, inst.arg(2));
  return true;
}

// An unsigned comparison of specialisation constants is printed without casts.
bool UncastSpecComparison(Shader& shader, Inst& inst) {
  static const std::map<Op, Op> kSigned = {{Op::OpULessThan, Op::OpSLessThan},
                                           {Op::OpULessThanEqual, Op::OpSLessThanEqual},
                                           {Op::OpUGreaterThan, Op::OpSGreaterThan},
                                           {Op::OpUGreaterThanEqual, Op::OpSGreaterThanEqual}};
  if (!inst.Is(Op::OpSpecConstantOp)) return false;
  const auto found = kSigned.find(Op{inst.arg(0)});
  if (found == kSigned.end() || !shader.ShapeOf(inst.arg(1)).is_signed ||
      !shader.ShapeOf(inst.arg(2)).is_signed)
    return false;
  inst.args[0] = static_cast<uint32_t>(found->second);
  return true;
}

// After SPIRV-Cross's fix to conversions whose opcode and type differ in sign. A negative float
// saturates at zero, as a conversion to unsigned does on most hardware.
bool FloatToUnsignedType(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpConvertFToS) || !shader.HasArithmetic(inst.type)) return false;
  const Shape shape = shader.ShapeOf(inst.type);
  if (shape.is_signed) return false;
  const Id zero = shader.Constant(inst.type, 0);
  const Id value = shader.Insert(inst, inst.op, inst.type, inst.args);
  const Id is_negative =
      shader.Insert(inst, Op::OpSLessThan, shader.BoolType(shape.lanes), {value, zero});
  shader.Rewrite(inst, Op::OpSelect, {is_negative, zero, value});
  return true;
}

const RegisterFaults kRegistered({
    {"4/signed-scan-result", kSigns, "Compares a bit scan's unsigned result as signed",
     AtEachInst<SignedScanResult>},
    {"4/abs-of-unsigned", kSigns, "Drops SAbs if its operand's type is unsigned",
     AtEachInst<AbsOfUnsigned>},
    {"4/uncast-spec-comparison", kSigns,
     "Makes an unsigned OpSpecConstantOp comparison signed if its operands' types are",
     AtEachGlobal<UncastSpecComparison>},
    {"4/float-to-unsigned-type", kSigns, "Makes OpConvertFToS unsigned if its result's type is",
     AtEachInst<FloatToUnsignedType>},
});

}  // namespace
}  // namespace morph::planted
