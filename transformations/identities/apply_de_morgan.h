#ifndef TRANSFORMATIONS_IDENTITIES_APPLY_DE_MORGAN_H_
#define TRANSFORMATIONS_IDENTITIES_APPLY_DE_MORGAN_H_

#include "proto/identities.pb.h"
#include "transformations/formula.h"

namespace morph {

Term TermOf(const Context& context, const proto::TransformationApplyDeMorgan& step);

}  // namespace morph

#endif  // TRANSFORMATIONS_IDENTITIES_APPLY_DE_MORGAN_H_
