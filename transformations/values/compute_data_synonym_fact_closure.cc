// Changes no instruction. Composites whose parts are all equal become synonyms, and so do the
// results of equal equations. The message's limit on the size of a class is ignored: it costs
// nothing here.

#include "core/plugin.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationComputeDataSynonymFactClosure;

Verdict Check(const Context& /*context*/, const Message& /*step*/) { return {}; }

void Apply(Context& context, const Message& /*step*/) {
  context.facts().synonyms().ComputeClosure();
}

const RegisterTransformation kKind("Works out the synonyms that follow from others.", Check, Apply,
                                   StepRole::kSupporting);

}  // namespace
}  // namespace morph
