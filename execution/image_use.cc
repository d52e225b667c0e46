#include "execution/image_use.h"

#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "execution/carriers.h"

namespace morph {
namespace {

using Mask = spv::ImageOperandsMask;

bool MayBeAboveZero(Inst lod) {
  return !lod.Is(Op::OpConstantNull) && !(lod.Is(Op::OpConstant) && lod.ConstantBits() == 0);
}

// The instruction takes the image as its first operand.
void Note(Inst inst, ImageUse& use) {
  // There are some twenty sampling instructions, whose names spell what they do.
  const std::string_view name = OpToString(inst.opcode());
  const bool compares = absl::StrContains(name, "Dref");
  const uint32_t position = compares ? at::OpImageSampleDrefImplicitLod::kImageOperands
                                     : at::OpImageSampleImplicitLod::kImageOperands;
  const auto has = [&](Mask mask) {
    return (inst.word(position) & static_cast<uint32_t>(mask)) != 0;
  };
  // Only a bias would come before it, and no instruction has both.
  const bool has_lod = has(Mask::Lod) && MayBeAboveZero(inst.operand(position + 1));
  const bool samples = name.ends_with("plicitLod");
  if (samples || name.ends_with("Gather")) {
    (compares ? use.samples_with_comparison : use.samples_without_comparison) = true;
  }
  use.needs_levels |= (inst.Is(Op::OpImageFetch, Op::OpImageSparseFetch) && has_lod) ||
                      (inst.Is(Op::OpImageQuerySizeLod) &&
                       MayBeAboveZero(inst.operand(at::OpImageQuerySizeLod::kLevelOfDetail)));
  use.names_level |= (samples && has_lod) || inst.Is(Op::OpImageQueryLevels);
  use.steers_level |=
      (samples && has(Mask::Bias | Mask::Grad | Mask::MinLod)) || inst.Is(Op::OpImageQueryLod);
}

}  // namespace

ImageUse UseOf(const ShaderInterface& interface, const Binding& binding) {
  std::vector<Inst> pending;
  for (const Binding& other : interface.bindings) {
    if (other.set == binding.set && other.binding == binding.binding) {
      pending.push_back(other.variable);
    }
  }
  ImageUse result;
  std::set<Id> seen;
  while (!pending.empty()) {
    const Inst inst = pending.back();
    pending.pop_back();
    if (!seen.insert(inst.id()).second) continue;
    for (Use use : inst.uses()) {
      const Inst user = use.user();
      if (!interface.reachable[user.function().index()]) continue;
      if (ClassOf(user.opcode()) == OpcodeClass::kImage && use.position() == 0) Note(user, result);
      AddCarriers(use, pending);
    }
  }
  return result;
}

}  // namespace morph
