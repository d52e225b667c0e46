#ifndef TESTING_BEHAVIOUR_H_
#define TESTING_BEHAVIOUR_H_

#include "absl/status/status.h"
#include "core/context.h"
#include "proto/transformation.pb.h"
#include "testing/reference.h"

namespace morph {

// Replays the sequence, skipping unproven steps, and checks the result against the reference. The
// error names a step that breaks it, which is found by bisection.
absl::Status CheckSequence(const Context& original, const Reference& reference,
                           const proto::TransformationSequence& sequence);

}  // namespace morph

#endif  // TESTING_BEHAVIOUR_H_
