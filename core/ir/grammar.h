// Tables generated from SPIRV-Headers' grammar. Besides these functions there are OpcodeClass and
// the position of every operand, such as at::OpStore::kObject. Positions count the operands after
// the result type and result id.

#ifndef CORE_IR_GRAMMAR_H_
#define CORE_IR_GRAMMAR_H_

#include <cstdint>
#include <vector>

#include "core/ir/grammar_tables.h"  // IWYU pragma: export
#include "spirv/unified1/spirv.hpp11"

namespace morph {

using Id = uint32_t;
using spv::Op;

// The specification's universal limits.
inline constexpr uint32_t kMaxIdBound = 0x3FFFFF;
inline constexpr uint32_t kMaxInstructionWords = 0xFFFF;
inline constexpr uint32_t kMaxParameters = 255;
inline constexpr uint32_t kMaxIndices = 255;
inline constexpr uint32_t kMaxStructMembers = 16383;
inline constexpr uint32_t kMaxStructNesting = 255;
inline constexpr uint32_t kMaxControlFlowNesting = 1023;
inline constexpr uint32_t kMaxGlobalVariables = 65535;
inline constexpr uint32_t kMaxLocalVariables = 524287;

constexpr uint32_t Version(uint32_t major, uint32_t minor) { return major << 16 | minor << 8; }

OpcodeClass ClassOf(spv::Op key);

// Extensions reuse the classes for instructions with rules of their own.
constexpr bool IsCoreOpcode(spv::Op opcode) { return opcode <= spv::Op::OpPtrDiff; }

// Bit N is set if operand N is a scope or memory semantics.
uint32_t ScopeAndSemanticsOperands(spv::Op key);

// The capabilities that declaring this one declares directly.
std::vector<spv::Capability> ImpliedBy(spv::Capability key);

}  // namespace morph

#endif  // CORE_IR_GRAMMAR_H_
