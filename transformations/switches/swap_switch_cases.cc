// - OpSwitch %selector %other 1 %one 2 %two
// + OpSwitch %selector %other 2 %two 1 %one

#include <algorithm>

#include "core/plugin.h"
#include "proto/switches.pb.h"
#include "transformations/switches/switch_parts.h"

namespace morph {
namespace {

using Message = proto::TransformationSwapSwitchCases;

Verdict Check(const Context& context, const Message& step) {
  const Switch parts(context.module().block(step.header_id()));
  return Verdict()
      .Require(step.first_index() < step.second_index() && step.second_index() < parts.cases.size(),
               "the block is not a switch with those two cases")
      .Require(Arms(context, parts.header).are_apart,
               "the arms are too large, or one falls into another");
}

void Apply(Context& context, const Message& step) {
  Switch parts(context.module().block(step.header_id()));
  std::swap(parts.cases[step.first_index()], parts.cases[step.second_index()]);
  parts.Write(context);
}

const RegisterTransformation kKind("Exchanges two cases in a switch's list.", Check, Apply);

}  // namespace
}  // namespace morph
