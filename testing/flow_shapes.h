// Bodies of %main with the usual shapes of control flow, into which a test puts its own lines.

#ifndef TESTING_FLOW_SHAPES_H_
#define TESTING_FLOW_SHAPES_H_

#include <string>
#include <string_view>

#include "absl/strings/substitute.h"

namespace morph {

struct IfElseParts {
  std::string_view header = "";
  std::string_view yes = "";
  std::string_view no = "";
  std::string_view join = "";
  std::string_view condition = "%less";
};

// %entry branches on %less, which is %x < %y, to %yes and %no. They meet at %join.
inline std::string IfElse(const IfElseParts& parts) {
  return absl::Substitute(R"(%less = OpULessThan %bool %x %y
                             $0
                             OpSelectionMerge %join None
                             OpBranchConditional $4 %yes %no
                             %yes = OpLabel
                             $1
                             OpBranch %join
                             %no = OpLabel
                             $2
                             OpBranch %join
                             %join = OpLabel
                             $3)",
                          parts.header, parts.yes, parts.no, parts.join, parts.condition);
}

// Runs %body twice, counting in %i. %latch is the continue target, and %done stores the count.
inline std::string TwoTripLoop(std::string_view body = "") {
  return absl::Substitute(R"(OpBranch %loop
                             %loop = OpLabel
                             %i = OpPhi %uint %uint_0 %entry %next %latch
                             %more = OpULessThan %bool %i %uint_2
                             OpLoopMerge %done %latch None
                             OpBranchConditional %more %body %done
                             %body = OpLabel
                             $0
                             OpBranch %latch
                             %latch = OpLabel
                             %next = OpIAdd %uint %i %uint_1
                             OpBranch %loop
                             %done = OpLabel
                             OpStore %out %i)",
                          body);
}

}  // namespace morph

#endif  // TESTING_FLOW_SHAPES_H_
