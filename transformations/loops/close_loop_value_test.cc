#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

std::string Close(std::string_view value) {
  return absl::Substitute("close_loop_value { header_id: %loop value_id: $0 fresh_id: %new }",
                          value);
}

TEST(CloseLoopValue, ReplacesOnlyTheUsesAfterTheLoop) {
  EXPECT_THAT(Fixture({.body = TwoTripLoop()}).Apply(Close("%i")), Changes(R"(  %done = OpLabel
                                                                              - OpStore %out %i
                                                                              + %new = OpPhi %uint %i %loop
                                                                              + OpStore %out %new)"));
}

TEST(CloseLoopValue, NeedsAValueOfTheLoopThatReachesItsEnd) {
  for (const char* value : {"%next", "%x"}) {
    EXPECT_THAT(Fixture({.body = TwoTripLoop()}).Check(Close(value)),
                IsInapplicable("every way out"));
  }
}

}  // namespace
}  // namespace morph
