#ifndef TESTING_SUBSEQUENCE_H_
#define TESTING_SUBSEQUENCE_H_

#include "core/engine/random.h"
#include "proto/transformation.pb.h"

namespace morph {

// Drops some of the steps, singly or in runs, as a shrinker would.
proto::TransformationSequence RandomSubsequence(const proto::TransformationSequence& sequence,
                                                Random& random);

}  // namespace morph

#endif  // TESTING_SUBSEQUENCE_H_
