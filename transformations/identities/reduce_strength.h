#ifndef TRANSFORMATIONS_IDENTITIES_REDUCE_STRENGTH_H_
#define TRANSFORMATIONS_IDENTITIES_REDUCE_STRENGTH_H_

#include "proto/identities.pb.h"
#include "transformations/formula.h"

namespace morph {

Term TermOf(const Context& context, const proto::TransformationReduceStrength& step);

}  // namespace morph

#endif  // TRANSFORMATIONS_IDENTITIES_REDUCE_STRENGTH_H_
