// Gives variables their other forms, so that a generator need write only loads and stores.

#ifndef GENERATOR_PROMOTION_H_
#define GENERATOR_PROMOTION_H_

#include "core/engine/random.h"
#include "generator/builder.h"

namespace morph::generator {

// Puts phis in place of the Function variables that are only loaded and stored whole. Now and then
// it leaves a phi whose values are all the same, as other passes do.
void PromoteVariables(Builder& builder, Random& random);

// Where a Function variable starts with a store of a constant, makes that its initialiser.
void UseInitializers(Builder& builder);

}  // namespace morph::generator

#endif  // GENERATOR_PROMOTION_H_
