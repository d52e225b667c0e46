// - %result = OpImageSampleImplicitLod %type %image %coordinate
// + %result = OpImageSampleImplicitLod %type %image %coordinate Bias %zero

#include "core/analysis/constant_values.h"
#include "core/plugin.h"
#include "proto/images.pb.h"
#include "transformations/images/image_operands.h"

namespace morph {
namespace {

using Message = proto::TransformationAddZeroBias;

Verdict Check(const Context& context, const Message& step) {
  const ImageAccess access(context.module().value(step.result_id()));
  const Inst zero = context.module().value(step.zero_id());
  return Verdict()
      .Require(access.has_implicit_level && access.dimension <= spv::Dim::Cube,
               "the instruction does not sample with an implicit level")
      .Require(!access.Has(spv::ImageOperandsMask::Bias), "it has a bias")
      .Require(zero.IsFixedConstant() && zero.type().is_float() && zero.type().width() == 32,
               "the bias is not a constant 32-bit float")
      .Prove(IsZeroConstant(zero) && CanHaveSynonyms(context, zero),
             "the bias is not a relevant zero");
}

void Apply(Context& context, const Message& step) {
  ImageAccess(context.module().value(step.result_id()))
      .Add(context, spv::ImageOperandsMask::Bias, step.zero_id());
}

const RegisterTransformation kKind("Gives a sample a bias of zero.", Check, Apply);

}  // namespace
}  // namespace morph
