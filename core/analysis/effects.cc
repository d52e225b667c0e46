#include "core/analysis/effects.h"

#include <algorithm>
#include <cstdint>

#include "core/analysis/domains.h"
#include "core/analysis/pointers.h"
#include "core/ir/decorations.h"
#include "core/ir/module.h"
#include "spirv/unified1/GLSL.std.450.h"

namespace morph {
namespace {

constexpr Effects kAll = {true, true, true, true};
constexpr Effects kOpaque = {true, true, true, true, true};

bool IsVolatileLoad(Inst load) {
  const Inst root = RootOf(load.operand(at::OpLoad::kPointer));
  Type type = root.type().pointee();
  while (type.Is(Op::OpTypeArray, Op::OpTypeRuntimeArray)) type = type.component(0);
  for (const Decoration& decoration : DecorationsOf(type)) {
    if (decoration.kind == spv::Decoration::Volatile) return true;
  }
  constexpr uint32_t kHarmless =
      static_cast<uint32_t>(spv::MemoryAccessMask::Aligned | spv::MemoryAccessMask::Nontemporal);
  return HasDecoration(root, spv::Decoration::Volatile) ||
         (load.word(at::OpLoad::kMemoryAccess) & ~kHarmless) != 0;
}

// Poison does no harm until it is used.
Effects EffectsOfOperation(const semantics::Row& row, Inst inst) {
  return {.may_trap = std::ranges::any_of(DomainsAtRisk(row, inst), [](const auto& domain) {
            return domain.outside == semantics::Outside::kUndefinedBehaviour;
          })};
}

// Of those that take a pointer.
Effects EffectsOfFunction(GLSLstd450 function) {
  switch (function) {
    case GLSLstd450Modf:
    case GLSLstd450Frexp:
      return {.writes = true, .may_trap = true};
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample:
    case GLSLstd450InterpolateAtOffset:
      return {.reads = true, .is_convergent = true, .may_trap = true};
    default:
      return kOpaque;
  }
}

bool TakesImplicitDerivatives(Inst inst) {
  return inst.Is(Op::OpImageSampleImplicitLod, Op::OpImageSampleDrefImplicitLod,
                 Op::OpImageSampleProjImplicitLod, Op::OpImageSampleProjDrefImplicitLod,
                 Op::OpImageSparseSampleImplicitLod, Op::OpImageSparseSampleDrefImplicitLod,
                 Op::OpImageSparseSampleProjImplicitLod, Op::OpImageSparseSampleProjDrefImplicitLod,
                 Op::OpImageQueryLod);
}

}  // namespace

Effects EffectsOf(Inst inst) {
  if (inst.IsDebugInfo()) return {};
  const semantics::Opcode opcode = semantics::Opcode::Of(inst);
  if (const semantics::Row* row = RowOf(opcode)) {
    return EffectsOfOperation(*row, inst);
  }
  switch (inst.opcode()) {
    case Op::OpNop:
    case Op::OpUndef:
    case Op::OpLabel:
    case Op::OpPhi:
    case Op::OpVariable:
    case Op::OpSelectionMerge:
    case Op::OpLoopMerge:
    case Op::OpBranch:
    case Op::OpBranchConditional:
    case Op::OpSwitch:
    case Op::OpReturn:
    case Op::OpReturnValue:
      return {};
    case Op::OpUnreachable:
    case Op::OpPtrAccessChain:
    case Op::OpInBoundsPtrAccessChain:
    case Op::OpImageTexelPointer:
    case Op::OpArrayLength:
      return {.may_trap = true};
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
      return {.may_trap = !IsAlwaysInBounds(inst)};
    case Op::OpLoad:
      return {.reads = true, .writes = IsVolatileLoad(inst), .may_trap = true};
    case Op::OpStore:
    case Op::OpImageWrite:
      return {.writes = true, .may_trap = true};
    case Op::OpCopyMemory:
    case Op::OpMemoryBarrier:
      return {.reads = true, .writes = true, .may_trap = true};
    case Op::OpKill:
    case Op::OpTerminateInvocation:
    case Op::OpDemoteToHelperInvocation:
      return {.writes = true};
    case Op::OpControlBarrier:
    case Op::OpFunctionCall:
      return kAll;
    case Op::OpExtInst:
      return EffectsOfFunction(opcode.function);
    default:
      break;
  }
  if (!IsCoreOpcode(inst.opcode())) return kOpaque;
  switch (ClassOf(inst.opcode())) {
    case OpcodeClass::kArithmetic:
    case OpcodeClass::kBit:
    case OpcodeClass::kComposite:
    case OpcodeClass::kConversion:
    case OpcodeClass::kRelationalAndLogical:
      return {};
    case OpcodeClass::kDerivative:
    case OpcodeClass::kNonUniform:
      return {.is_convergent = true, .may_trap = true};
    case OpcodeClass::kImage:
      return {.reads = true, .is_convergent = TakesImplicitDerivatives(inst), .may_trap = true};
    case OpcodeClass::kAtomic:
      return {.reads = true, .writes = true, .may_trap = true};
    default:
      return kOpaque;
  }
}

}  // namespace morph
