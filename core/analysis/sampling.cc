#include "core/analysis/sampling.h"

#include "core/ir/module.h"

namespace morph {

Use CoordinateOfSample(Inst inst) {
  const bool samples = inst.Is(
      Op::OpImageSampleImplicitLod, Op::OpImageSampleExplicitLod, Op::OpImageSampleDrefImplicitLod,
      Op::OpImageSampleDrefExplicitLod, Op::OpImageSampleProjImplicitLod,
      Op::OpImageSampleProjExplicitLod, Op::OpImageSampleProjDrefImplicitLod,
      Op::OpImageSampleProjDrefExplicitLod, Op::OpImageSparseSampleImplicitLod,
      Op::OpImageSparseSampleExplicitLod, Op::OpImageSparseSampleDrefImplicitLod,
      Op::OpImageSparseSampleDrefExplicitLod, Op::OpImageGather, Op::OpImageDrefGather,
      Op::OpImageSparseGather, Op::OpImageSparseDrefGather);
  return (samples ? inst : inst.module().none()).use(at::OpImageSampleImplicitLod::kCoordinate);
}

}  // namespace morph
