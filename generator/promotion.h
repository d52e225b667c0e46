// Turns a front end's form of code into an optimiser's, so that a generator writes only the first.

#ifndef GENERATOR_PROMOTION_H_
#define GENERATOR_PROMOTION_H_

#include "core/engine/random.h"
#include "generator/builder.h"

namespace morph::generator {

// Puts phis in place of the Function variables that are only loaded and stored whole. Now and then
// it leaves a phi whose values are all the same, as other passes do.
void PromoteVariables(Builder& builder, Random& random);

}  // namespace morph::generator

#endif  // GENERATOR_PROMOTION_H_
