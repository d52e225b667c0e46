#ifndef TRANSFORMATIONS_IDENTITIES_WRAP_OPERAND_IN_MIN_MAX_H_
#define TRANSFORMATIONS_IDENTITIES_WRAP_OPERAND_IN_MIN_MAX_H_

#include "proto/identities.pb.h"
#include "transformations/formula.h"

namespace morph {

Term TermOf(const Context& context, const proto::TransformationWrapOperandInMinMax& step);

}  // namespace morph

#endif  // TRANSFORMATIONS_IDENTITIES_WRAP_OPERAND_IN_MIN_MAX_H_
