#ifndef TRANSFORMATIONS_OPAQUE_REPLACE_BOOL_WITH_OPAQUE_PREDICATE_H_
#define TRANSFORMATIONS_OPAQUE_REPLACE_BOOL_WITH_OPAQUE_PREDICATE_H_

#include "proto/opaque.pb.h"
#include "transformations/formula.h"

namespace morph {

Term TermOf(const Context& context,
            const proto::TransformationReplaceBoolWithOpaquePredicate& step);

}  // namespace morph

#endif  // TRANSFORMATIONS_OPAQUE_REPLACE_BOOL_WITH_OPAQUE_PREDICATE_H_
