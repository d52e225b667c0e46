#include "transformations/images/image_operands.h"

#include <bit>
#include <cstdint>

namespace morph {

ImageAccess::ImageAccess(Inst inst) : inst(inst) {
  const bool has_third_operand =
      inst.Is(Op::OpImageSampleDrefImplicitLod, Op::OpImageSampleProjDrefImplicitLod,
              Op::OpImageGather, Op::OpImageDrefGather);
  if (!has_third_operand &&
      !inst.Is(Op::OpImageSampleImplicitLod, Op::OpImageSampleProjImplicitLod, Op::OpImageFetch))
    return;
  Inst image = inst.operand(at::OpImageFetch::kImage).type();
  if (image.Is(Op::OpTypeSampledImage)) image = image.operand(at::OpTypeSampledImage::kImageType);
  if (image.word(at::OpTypeImage::kMS) != 0) return;
  mask_position = at::OpImageFetch::kCoordinate + (has_third_operand ? 2 : 1);
  has_implicit_level = !inst.Is(Op::OpImageFetch, Op::OpImageGather, Op::OpImageDrefGather);
  dimension = static_cast<spv::Dim>(image.word(at::OpTypeImage::kDim));
}

uint32_t ImageAccess::OffsetSize() const {
  return dimension <= spv::Dim::Dim3D ? static_cast<uint32_t>(dimension) + 1 : 0;
}

void ImageAccess::Add(Context& context, spv::ImageOperandsMask flag, Id operand) const {
  using Mask = spv::ImageOperandsMask;
  const auto bit = static_cast<uint32_t>(flag);
  const uint32_t mask = inst.word(mask_position);
  // Operands follow in the order of their flags, and a gradient takes two.
  const uint32_t earlier = mask & (bit - 1);
  const int words =
      std::popcount(earlier) + std::popcount(earlier & static_cast<uint32_t>(Mask::Grad));
  SmallVector<Operand> operands = inst.Copy().operands;
  if (operands.size() == mask_position) operands.push_back(Literal(0));
  operands[mask_position] = Literal(mask | bit);
  operands.insert(operands.begin() + mask_position + 1 + words, operand);
  context.Edit().SetOperands(inst, operands);
}

}  // namespace morph
