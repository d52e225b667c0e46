// What the tool does if spirv-morph itself is at fault. The one pass here breaks the module.

#include <filesystem>
#include <sstream>
#include <string>

#include "core/engine/pass.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "proto/declarations.pb.h"
#include "tools/fuzz_driver.h"

namespace morph {
namespace {

using Message = proto::TransformationAddTypeFloat;

Verdict Check(const Context& /*context*/, const Message& /*step*/) { return {}; }

void Apply(Context& context, const Message& step) {
  context.Edit().AddGlobal({Op::OpTypeFloat, 0, step.fresh_id(), {Literal(step.width())}});
}

void DeclareFloat(PassRun& run) {
  Message step;
  step.set_width(32);
  step.set_fresh_id(run.FreshId());
  run.Try(step);
}

const RegisterTransformation kKind("Forgets to look for a duplicate.", Check, Apply);
const RegisterPass kPass(
    {.name = "faulty", .summary = "", .chance = {50, 50}, .run = DeclareFloat});

TEST(FuzzTool, NamesTheStepThatMadeAnInvalidVariantAndKeepsTheFiles) {
  const std::string output = testing::TempDir() + "out.spv";
  std::ostringstream out, err;
  EXPECT_EQ(RunFuzzTool({"testing/inputs/awkward.spvasm", "-o", output}, {out, err}), 1);
  EXPECT_THAT(err.str(), testing::HasSubstr("the variant is invalid: step 2 (add_type_float)"));
  EXPECT_TRUE(std::filesystem::exists(output));
  EXPECT_TRUE(std::filesystem::exists(testing::TempDir() + "out.transformations"));
  EXPECT_EQ(
      RunFuzzTool({"testing/inputs/awkward.spvasm", "-o", output, "--no-validate"}, {out, err}), 0);
}

}  // namespace
}  // namespace morph
