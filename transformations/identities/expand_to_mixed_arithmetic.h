#ifndef TRANSFORMATIONS_IDENTITIES_EXPAND_TO_MIXED_ARITHMETIC_H_
#define TRANSFORMATIONS_IDENTITIES_EXPAND_TO_MIXED_ARITHMETIC_H_

#include "proto/identities.pb.h"
#include "transformations/formula.h"

namespace morph {

Term TermOf(const Context& context, const proto::TransformationExpandToMixedArithmetic& step);

}  // namespace morph

#endif  // TRANSFORMATIONS_IDENTITIES_EXPAND_TO_MIXED_ARITHMETIC_H_
