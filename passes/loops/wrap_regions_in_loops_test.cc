#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(WrapRegionsInLoops, HidesThatTheyRunOnce) {
  const PassRuns runs =
      RunPass("wrap_regions_in_loops", Fixture({.body = IfElse({.yes = "OpStore %out %x"})}), 60);
  for (const char* kind : {"wrap_region_in_loop", "replace_bool_with_opaque_predicate"}) {
    EXPECT_GT(runs.Count(kind), 0) << kind;
  }
}

}  // namespace
}  // namespace morph
