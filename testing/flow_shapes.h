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

// Adds %y to %sum, %x times. %body ends in the given lines, and %done stores a phi of the sum.
inline std::string SummingLoop(std::string_view end_of_body = "OpBranch %latch",
                               std::string_view control = "None") {
  return absl::Substitute(R"(OpBranch %loop
                             %loop = OpLabel
                             %i = OpPhi %uint %uint_0 %entry %next %latch
                             %sum = OpPhi %uint %uint_1 %entry %larger %latch
                             %more = OpULessThan %bool %i %x
                             OpLoopMerge %done %latch $1
                             OpBranchConditional %more %body %done
                             %body = OpLabel
                             %larger = OpIAdd %uint %sum %y
                             $0
                             %latch = OpLabel
                             %next = OpIAdd %uint %i %uint_1
                             OpBranch %loop
                             %done = OpLabel
                             %total = OpPhi %uint %sum %loop
                             OpStore %out %total)",
                          end_of_body, control);
}

// A map from each label and result of that loop, and %total, to the same name with a 2.
inline std::string CopiesOfSummingLoop() {
  std::string pairs;
  for (const char* name :
       {"loop", "i", "sum", "more", "body", "larger", "latch", "next", "total"}) {
    absl::SubstituteAndAppend(&pairs, "copy_id { first: %$0 second: %$0_2 } ", name);
  }
  return pairs;
}

// It switches to %one for 1, %two for 2 and %other by default. %join stores a phi of the three.
inline std::string ThreeWaySwitch(std::string_view cases = "1 %one 2 %two",
                                  std::string_view selector = "%x") {
  return absl::Substitute(R"(OpSelectionMerge %join None
                             OpSwitch $1 %other $0
                             %one = OpLabel
                             %sum = OpIAdd %uint %x %y
                             OpBranch %join
                             %two = OpLabel
                             %same = OpPhi %uint %y %entry
                             OpBranch %join
                             %other = OpLabel
                             OpBranch %join
                             %join = OpLabel
                             %result = OpPhi %uint %sum %one %same %two %uint_0 %other
                             OpStore %out %result)",
                          cases, selector);
}

// %one falls through into %two.
inline constexpr std::string_view kFallThrough = R"(OpSelectionMerge %join None
                                                    OpSwitch %uint_1 %join 1 %one 2 %two
                                                    %one = OpLabel
                                                    OpBranch %two
                                                    %two = OpLabel
                                                    OpBranch %join
                                                    %join = OpLabel)";

}  // namespace morph

#endif  // TESTING_FLOW_SHAPES_H_
