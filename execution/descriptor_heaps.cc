#include "execution/descriptor_heaps.h"

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "core/io/status_macros.h"
#include "core/ir/decorations.h"

namespace morph {
namespace {

using spv::StorageClass;
using Words = std::vector<uint32_t>;

constexpr size_t kHeaderWords = 5;
constexpr size_t kBoundWord = 3;
// What OpConstantSizeOfEXT gives.
constexpr uint32_t kDescriptorSize = 64;

template <typename... Operands>
void Append(Words& words, Op opcode, Operands... operands) {
  words.push_back((1 + sizeof...(operands)) << 16 | static_cast<uint32_t>(opcode));
  (words.push_back(static_cast<uint32_t>(operands)), ...);
}

bool IsHeap(Inst variable) {
  const std::optional<uint32_t> kind = FindDecoration(variable, spv::Decoration::BuiltIn);
  return kind == static_cast<uint32_t>(spv::BuiltIn::ResourceHeapEXT) ||
         kind == static_cast<uint32_t>(spv::BuiltIn::SamplerHeapEXT);
}

// Nothing if it is not the type of a descriptor.
std::optional<uint32_t> BindingFor(Type type) {
  if (type.Is(Op::OpTypeSampler)) return 0;
  if (type.Is(Op::OpTypeAccelerationStructureKHR)) return 1;
  if (type.Is(Op::OpTypeBufferEXT)) {
    return type.word(0) == static_cast<uint32_t>(StorageClass::Uniform) ? 2 : 3;
  }
  if (!type.Is(Op::OpTypeImage)) return std::nullopt;
  const Type scalar = type.operand(at::OpTypeImage::kSampledType).AsType();
  uint32_t binding = scalar.is_float() ? 1 : scalar.is_signed() ? 2 : 3;
  for (uint32_t position : {at::OpTypeImage::kDim, at::OpTypeImage::kArrayed, at::OpTypeImage::kMS,
                            at::OpTypeImage::kSampled}) {
    binding = 8 * binding + type.word(position) % 8;
  }
  return 64 * binding + type.word(at::OpTypeImage::kImageFormat) % 64;
}

// What the result of an OpBufferPointerEXT points to, or null unless that is a block.
Type BlockBehind(Inst pointer) {
  Type block = pointer.type().pointee();
  for (Use use : pointer.uses()) {
    if (!block && use.user().Is(Op::OpUntypedAccessChainKHR))
      block = use.user().operand(0).AsType();
  }
  return HasDecoration(block, spv::Decoration::Block) ? block : pointer.module().none().AsType();
}

Id StrideOf(Inst array) {
  for (Use use : array.annotations()) {
    if (use.user().Is(Op::OpDecorateId)) return use.user().word(use.user().word_count() - 1);
  }
  return 0;
}

class Rewriter {
 public:
  explicit Rewriter(const Module& module) : bound_(module.id_bound()) {
    for (Inst inst : module.instructions()) {
      if (inst.Is(Op::OpUntypedAccessChainKHR) &&
          IsHeap(inst.operand(at::OpUntypedAccessChainKHR::kBase))) {
        Lower(inst);
      } else if (inst.Is(Op::OpConstantSizeOfEXT) && inst.type().width() == 32) {
        Append(replacements_[inst.id()], Op::OpConstant, inst.type_id(), inst.id(),
               kDescriptorSize);
      }
    }
  }

  Words Rewrite(absl::Span<const uint32_t> words) && {
    Words result(words.begin(), words.begin() + kHeaderWords);
    result[kBoundWord] = bound_;
    const auto add = [&](absl::Span<const uint32_t> more) {
      result.insert(result.end(), more.begin(), more.end());
    };
    for (size_t start = kHeaderWords; start < words.size(); start += words[start] >> 16) {
      const absl::Span<const uint32_t> inst = words.subspan(start, words[start] >> 16);
      const auto opcode = static_cast<Op>(inst[0] & 0xFFFF);
      // A heap has a decoration, so there is one to put ours before.
      if (opcode == Op::OpDecorate) add(std::exchange(decorations_, {}));
      if (opcode == Op::OpFunction) add(std::exchange(globals_, {}));
      const bool may_change = opcode == Op::OpUntypedAccessChainKHR ||
                              opcode == Op::OpBufferPointerEXT || opcode == Op::OpConstantSizeOfEXT;
      const auto replacement = may_change ? replacements_.find(inst[2]) : replacements_.end();
      add(replacement != replacements_.end() ? absl::MakeConstSpan(replacement->second) : inst);
    }
    return result;
  }

 private:
  // What is left as it is makes the heap a resource with no binding, which is unsupported.
  void Lower(Inst chain) {
    constexpr uint32_t kIndex = at::OpUntypedAccessChainKHR::kBase + 1;
    const Type array = chain.operand(at::OpUntypedAccessChainKHR::kBaseType).AsType();
    if (!array.Is(Op::OpTypeRuntimeArray) || chain.word_count() != kIndex + 1) return;
    const Type element = array.component(0);
    const std::optional<uint32_t> binding = BindingFor(element);
    // With two strides, we could not tell which indices name the same descriptor.
    if (!binding || !SameSize(strides_.try_emplace(*binding, StrideOf(array)).first->second,
                              StrideOf(array), chain.module())) {
      return;
    }
    const Inst index = chain.operand(kIndex);
    if (!element.Is(Op::OpTypeBufferEXT)) {
      return Pick(chain, VariableOf(element, StorageClass::UniformConstant, *binding), index);
    }
    for (Use use : chain.uses()) {
      if (!use.user().Is(Op::OpBufferPointerEXT) || !BlockBehind(use.user())) return;
    }
    Append(replacements_[chain.id()], Op::OpCopyObject, index.type_id(), chain.id(), index.id());
    for (Use use : chain.uses()) {
      const Inst pointer = use.user();
      Pick(pointer, VariableOf(BlockBehind(pointer), pointer.type().storage_class(), *binding),
           index);
    }
  }

  static bool SameSize(Id a, Id b, const Module& module) {
    return a == b ||
           (module.def(a).Is(Op::OpConstantSizeOfEXT) && module.def(b).Is(Op::OpConstantSizeOfEXT));
  }

  // An index into a heap need not be uniform.
  void Pick(Inst pointer, Id variable, Inst index) {
    Append(replacements_[pointer.id()], Op::OpAccessChain, pointer.type_id(), pointer.id(),
           variable, index.id());
    Append(decorations_, Op::OpDecorate, pointer.id(), spv::Decoration::NonUniform);
  }

  Id VariableOf(Type element, StorageClass storage, uint32_t binding) {
    Id& variable = variables_[{element.id(), binding}];
    if (variable != 0) return variable;
    const Id array = bound_++;
    const Id pointer = bound_++;
    variable = bound_++;
    Append(globals_, Op::OpTypeRuntimeArray, array, element.id());
    Append(globals_, Op::OpTypePointer, pointer, storage, array);
    Append(globals_, Op::OpVariable, pointer, variable, storage);
    Append(decorations_, Op::OpDecorate, variable, spv::Decoration::DescriptorSet, kHeapSet);
    Append(decorations_, Op::OpDecorate, variable, spv::Decoration::Binding, binding);
    return variable;
  }

  Id bound_;
  Words decorations_;
  Words globals_;
  std::map<Id, Words> replacements_;
  // By the type of an element, and the binding.
  std::map<std::pair<Id, uint32_t>, Id> variables_;
  // By binding.
  std::map<uint32_t, Id> strides_;
};

}  // namespace

absl::StatusOr<Module> ParseWithHeapsAsArrays(absl::Span<const uint32_t> words) {
  MORPH_ASSIGN_OR_RETURN(Module module, Module::Parse(words));
  if (!module.Has(spv::Capability::DescriptorHeapEXT) || words[0] != spv::MagicNumber)
    return module;
  return Module::Parse(Rewriter(module).Rewrite(words));
}

}  // namespace morph
