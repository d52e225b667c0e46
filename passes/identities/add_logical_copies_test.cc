#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddLogicalCopies, DeclaresATwin) {
  const PassRuns runs = RunPass("add_logical_copies",
                                Fixture({.globals = "%Pair = OpTypeArray %uint %uint_2",
                                         .body = R"(%pair = OpCompositeConstruct %Pair %x %y
                                %part = OpCompositeExtract %uint %pair 1
                                OpStore %out %part)",
                                         .version = Version(1, 4)}),
                                60);
  for (const char* kind : {"add_type_array", "copy_logical"}) {
    EXPECT_GT(runs.Count(kind), 0) << kind;
  }
}

}  // namespace
}  // namespace morph
