#include <cstdint>
#include <set>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = "%type = OpTypeFunction %uint %uint %bool",
                                .body = R"(%call = OpFunctionCall %uint %f %x %true
                                           OpStore %out %call)",
                                .functions = R"(%f = OpFunction %uint None %type
                                                %p = OpFunctionParameter %uint
                                                %b = OpFunctionParameter %bool
                                                %start = OpLabel
                                                %chosen = OpSelect %uint %b %p %uint_2
                                                OpReturnValue %chosen
                                                OpFunctionEnd)"};

TEST(ReplaceParamsWithStruct, PacksSomeParametersOrAll) {
  const PassRuns runs = RunPass("replace_params_with_struct", Fixture(kShader));
  std::set<uint32_t> sizes;
  for (Inst construct : runs.Added(Op::OpCompositeConstruct)) sizes.insert(construct.word_count());
  EXPECT_THAT(sizes, testing::ElementsAre(1, 2));
}

}  // namespace
}  // namespace morph
