#ifndef TRANSFORMATIONS_OPAQUE_SPLIT_CONSTANT_H_
#define TRANSFORMATIONS_OPAQUE_SPLIT_CONSTANT_H_

#include "proto/opaque.pb.h"
#include "transformations/formula.h"

namespace morph {

Term TermOf(const Context& context, const proto::TransformationSplitConstant& step);

}  // namespace morph

#endif  // TRANSFORMATIONS_OPAQUE_SPLIT_CONSTANT_H_
