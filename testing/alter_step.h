#ifndef TESTING_ALTER_STEP_H_
#define TESTING_ALTER_STEP_H_

#include "core/engine/random.h"
#include "core/ir/grammar.h"
#include "google/protobuf/message.h"

namespace morph {

// Changes one field of the message, at any depth: to another id below `id_bound`, to a neighbouring
// or extreme number, or by dropping or repeating an element of a list.
void AlterStep(google::protobuf::Message& message, Id id_bound, Random& random);

}  // namespace morph

#endif  // TESTING_ALTER_STEP_H_
