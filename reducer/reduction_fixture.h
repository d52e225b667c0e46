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
