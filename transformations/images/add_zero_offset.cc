// - %result = OpImageFetch %type %image %coordinate
// + %result = OpImageFetch %type %image %coordinate ConstOffset %zeros
//
// A sampler with unnormalized coordinates or a Y'CbCr conversion allows no offset, and the module
// does not show which it gets. Neither can serve a fetch, a gather that compares, or a 1D or 3D
// implicit sample.

#include "core/analysis/constant_values.h"
#include "core/plugin.h"
#include "proto/images.pb.h"
#include "transformations/images/image_operands.h"

namespace morph {
namespace {

using Message = proto::TransformationAddZeroOffset;

Verdict Check(const Context& context, const Message& step) {
  using Mask = spv::ImageOperandsMask;
  const ImageAccess access(context.module().value(step.result_id()));
  const Inst zero = context.module().value(step.zero_id());
  const Type type = zero.type();
  return Verdict()
      .Require(access.OffsetSize() > 0, "the instruction takes no offset")
      .Require(!access.Has(Mask::ConstOffset | Mask::Offset | Mask::ConstOffsets | Mask::Offsets),
               "it has an offset")
      .Require(zero.IsFixedConstant() && type.scalar().is_int() && type.scalar().width() == 32 &&
                   (type.is_vector() ? type.component_count() : 1) == access.OffsetSize(),
               "the offset is not a constant of the image's shape")
      .Prove(IsZeroConstant(zero), "the offset is not zero")
      .Prove(!(access.has_implicit_level || access.inst.Is(Op::OpImageGather)) ||
                 access.dimension != spv::Dim::Dim2D,
             "the sampler may allow no offset");
}

void Apply(Context& context, const Message& step) {
  ImageAccess(context.module().value(step.result_id()))
      .Add(context, spv::ImageOperandsMask::ConstOffset, step.zero_id());
}

const RegisterTransformation kKind("Gives a fetch, a gather or a sample an offset of zero.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
