#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(MakeVectorOperationsDynamic, RewritesExtractsAndInserts) {
  Fixture shader({.body = R"(%v = OpCompositeConstruct %v2uint %x %y
                             %insert = OpCompositeInsert %v2uint %y %v 0
                             %extract = OpCompositeExtract %uint %insert 1
                             OpStore %out %extract)"});
  for (const Context& variant : RunPass("make_vector_operations_dynamic", shader).variants) {
    EXPECT_TRUE(variant.module().def(shader.id("%insert")).Is(Op::OpVectorInsertDynamic));
    EXPECT_TRUE(variant.module().def(shader.id("%extract")).Is(Op::OpVectorExtractDynamic));
  }
}

}  // namespace
}  // namespace morph
