#include "tools/force_render_red.h"

#include <cstdint>
#include <cstring>
#include <vector>

#include "core/io/facts_file.h"
#include "execution/inputs/generator.h"
#include "execution/interpreter/interpreter.h"
#include "testing/fixture.h"
#include "testing/load.h"

namespace morph {
namespace {

TEST(ForceRenderRed, PaintsEveryPixelRedWithOrWithoutFacts) {
  const Context with_facts = LoadContext("examples/cutout_sprite.spv").value();
  const proto::FactSequence facts = ReadFactsFile("examples/cutout_sprite.facts").value();
  for (Context context : {with_facts, Context(with_facts.module(), with_facts.target())}) {
    ASSERT_EQ(ForceRenderRed(context), absl::OkStatus());
    ASSERT_EQ(Validate(context.module().Write(), context.target()), absl::OkStatus());
    const Block entry = context.module()
                            .EntryPoints()
                            .front()
                            .operand(at::OpEntryPoint::kEntryPoint)
                            .function()
                            .entry();
    EXPECT_EQ(entry.terminator().operand(at::OpBranchConditional::kCondition).IsConstant(),
              context.facts().uniforms().empty());

    const TestCase test_case =
        GenerateTestCase(context.module().Write(), facts, 1, {.picture_size = 4}).value();
    const Outcome outcome = Interpreter().Run(test_case);
    ASSERT_EQ(outcome.kind, Outcome::Kind::kFinished) << outcome.message;
    const uint32_t picture = std::get<Draw>(test_case.work).attachments.front().resource;
    ASSERT_EQ(test_case.resources[picture].format->component_bits, 32u);
    std::vector<float> components(size_t{4} * 4 * 4);
    ASSERT_EQ(outcome.outputs[picture].bytes.size(), components.size() * sizeof(float));
    std::memcpy(components.data(), outcome.outputs[picture].bytes.data(),
                components.size() * sizeof(float));
    for (size_t i = 0; i < components.size(); ++i)
      EXPECT_EQ(components[i], i % 4 == 0 || i % 4 == 3 ? 1 : 0);
  }
}

TEST(ForceRenderRed, NeedsAFragmentShaderWithAColourOutput) {
  EXPECT_THAT(ForceRenderRed(Fixture({}).context()).message(),
              testing::HasSubstr("one fragment entry point"));
  EXPECT_THAT(ForceRenderRed(Fixture({.is_fragment = true}).context()).message(),
              testing::HasSubstr("location 0"));
}

}  // namespace
}  // namespace morph
