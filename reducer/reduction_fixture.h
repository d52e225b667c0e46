// What a reduction's test is written with.

#ifndef REDUCER_REDUCTION_FIXTURE_H_
#define REDUCER_REDUCTION_FIXTURE_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// IWYU pragma: begin_exports
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "testing/shader_text.h"
// IWYU pragma: end_exports

namespace morph {

inline constexpr ShaderText kSelection = {.body = R"(
      %c = OpULessThan %bool %x %y
      OpSelectionMerge %merge None
      OpBranchConditional %c %then %merge
      %then = OpLabel
      %sum = OpIAdd %uint %x %y
      OpBranch %merge
      %merge = OpLabel
      %phi = OpPhi %uint %sum %then %x %entry
      OpStore %out %phi)"};

inline constexpr ShaderText kLoop = {.body = R"(
      OpBranch %loop
      %loop = OpLabel
      %i = OpPhi %uint %x %entry %next %body
      %c = OpULessThan %bool %i %y
      OpLoopMerge %merge %body None
      OpBranchConditional %c %body %merge
      %body = OpLabel
      %next = OpIAdd %uint %i %uint_1
      OpBranch %loop
      %merge = OpLabel
      OpStore %out %i)"};

inline constexpr ShaderText kCall = {.globals = "%unary = OpTypeFunction %uint %uint",
                                     .body = R"(
      %r = OpFunctionCall %uint %f %x
      OpStore %out %r)",
                                     .functions = R"(
      %f = OpFunction %uint None %unary
      %p = OpFunctionParameter %uint
      %first = OpLabel
      OpBranch %second
      %second = OpLabel
      %not = OpNot %uint %p
      OpReturnValue %not
      OpFunctionEnd)"};

struct Turn {
  std::string_view reduction;
  uint32_t choice = 0;
  // If set, only the first edit that is about this id, or about an instruction with this opcode.
  std::string_view only = "";
  // What a reference run gave, by name.
  std::map<std::string, std::vector<uint64_t>> values = {};
};

// Makes all the turn's edits at once, and expects a valid module whose Diff is `change`. New ids
// are %new1, %new2 and so on.
void ExpectChange(const Turn& turn, const ShaderText& text, std::string_view change);

}  // namespace morph

#endif  // REDUCER_REDUCTION_FIXTURE_H_
