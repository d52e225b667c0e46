// What an instruction does: a core opcode, or a function of GLSL.std.450.

#ifndef CORE_SEMANTICS_OPCODE_H_
#define CORE_SEMANTICS_OPCODE_H_

#include <cstdint>

#include "core/ir/module.h"
#include "spirv/unified1/GLSL.std.450.h"

namespace morph::semantics {

struct Opcode {
  // NOLINTBEGIN(google-explicit-constructor): tables name either kind.
  constexpr Opcode(Op core) : core(core) {}
  constexpr Opcode(GLSLstd450 function) : core(Op::OpExtInst), function(function) {}
  // NOLINTEND(google-explicit-constructor)

  // That of the operation within an OpSpecConstantOp or an OpExtInst.
  static Opcode Of(Inst inst) {
    if (inst.Is(Op::OpSpecConstantOp)) {
      return static_cast<Op>(inst.word(at::OpSpecConstantOp::kOpcode));
    }
    if (!inst.Is(Op::OpExtInst)) return inst.opcode();
    return OfExtended(inst.operand(at::OpExtInst::kSet), inst.word(at::OpExtInst::kInstruction));
  }
  static Opcode OfExtended(Inst set, uint32_t number) {
    const bool is_glsl =
        number < GLSLstd450Count && set.StringAt(at::OpExtInstImport::kName) == "GLSL.std.450";
    return is_glsl ? static_cast<GLSLstd450>(number) : GLSLstd450Bad;
  }

  bool operator==(const Opcode&) const = default;

  Op core;
  // GLSLstd450Bad unless it is from that set.
  GLSLstd450 function = GLSLstd450Bad;
};

// The position of the operation's first operand among the words of an instruction with that opcode.
constexpr uint32_t FirstOperand(Op opcode) {
  return opcode == Op::OpExtInst          ? at::OpExtInst::kOperand1
         : opcode == Op::OpSpecConstantOp ? at::OpSpecConstantOp::kOpcode + 1
                                          : 0;
}

}  // namespace morph::semantics

#endif  // CORE_SEMANTICS_OPCODE_H_
