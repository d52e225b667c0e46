#ifndef EXECUTION_INPUTS_UNIFORM_FACTS_H_
#define EXECUTION_INPUTS_UNIFORM_FACTS_H_

#include "execution/shader_interface.h"
#include "execution/test_case.h"
#include "proto/facts.pb.h"

namespace morph {

// Writes the fact's words into the case's buffer. False if it fits no scalar of any uniform.
bool ApplyFact(const proto::FactConstantUniform& fact, const ShaderInterface& interface,
               TestCase& test_case);

}  // namespace morph

#endif  // EXECUTION_INPUTS_UNIFORM_FACTS_H_
