#ifndef TRANSFORMATIONS_IDENTITIES_REWRITE_INTEGER_COMPARISON_H_
#define TRANSFORMATIONS_IDENTITIES_REWRITE_INTEGER_COMPARISON_H_

#include "proto/identities.pb.h"
#include "transformations/formula.h"

namespace morph {

Term TermOf(const Context& context, const proto::TransformationRewriteIntegerComparison& step);

}  // namespace morph

#endif  // TRANSFORMATIONS_IDENTITIES_REWRITE_INTEGER_COMPARISON_H_
