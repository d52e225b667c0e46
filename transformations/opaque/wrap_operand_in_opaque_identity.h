#ifndef TRANSFORMATIONS_OPAQUE_WRAP_OPERAND_IN_OPAQUE_IDENTITY_H_
#define TRANSFORMATIONS_OPAQUE_WRAP_OPERAND_IN_OPAQUE_IDENTITY_H_

#include "proto/opaque.pb.h"
#include "transformations/formula.h"

namespace morph {

Term TermOf(const Context& context, const proto::TransformationWrapOperandInOpaqueIdentity& step);

}  // namespace morph

#endif  // TRANSFORMATIONS_OPAQUE_WRAP_OPERAND_IN_OPAQUE_IDENTITY_H_
