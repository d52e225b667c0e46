// What a plugin's test is written with.
//
//   Fixture shader({.body = "%sum = OpIAdd %uint %x %y"});
//   EXPECT_THAT(shader.Apply("split_block { instruction_to_split_before @%sum fresh_id: %new }"),
//               Changes(R"(  %out = OpAccessChain %buffer_uint %buffer %uint_2
//                          + OpBranch %new
//                          + %new = OpLabel)"));
//
// Steps and facts are in protobuf's text format, with these additions:
//   %name        an id; a name that the shader lacks is a fresh id
//   @%name       the descriptor of the instruction that defines %name
//   @OpStore     that of the first OpStore in any block, and @OpStore#1 of the second
//   @%name:1     the descriptor of that instruction's operand 1, and likewise @OpStore#1:0

#ifndef TESTING_FIXTURE_H_
#define TESTING_FIXTURE_H_

#include <string>
#include <string_view>

#include "core/context.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "testing/shader_text.h"

namespace morph {

class Fixture {
 public:
  // The shader must be valid.
  explicit Fixture(const ShaderText& text);

  // A Fact, such as "block_is_dead_fact { block_id: %b }".
  Fixture& Given(std::string_view fact);
  Fixture& GivenDead(std::string_view block);
  Fixture& GivenIrrelevant(std::string_view value);
  Fixture& GivenIrrelevantPointee(std::string_view pointer);
  // Each is a value, or a part of one such as %a[1][0].
  Fixture& GivenSynonyms(std::string_view a, std::string_view b);

  // "applicable", "unproven: REASON" or "inapplicable: REASON", as a replay would find.
  std::string Check(std::string_view step);
  // Whether a pass could emit it: applicable, with no need of the validator.
  bool IsCertain(std::string_view step);

  // Applies a step that must be applicable, and returns the Diff. The test fails unless the result
  // is valid, it computes the same on the interpreter, the analyses are right, and a replay from
  // bytes gives the same module. So the facts that a test gives must be true.
  std::string Apply(std::string_view step);
  // The same for one that must be unproven, which is not run.
  std::string ApplyUnproven(std::string_view step);

  bool AreSynonyms(std::string_view a, std::string_view b);
  const Context& context() const { return context_; }
  // For tests of core, which edit it directly.
  Context& context() { return context_; }
  const std::string& why_not_run() const { return why_not_run_; }
  const Facts& facts() const { return context_.facts(); }
  Id id(std::string_view name) { return names_.IdOf(name); }
  Inst operator[](std::string_view name) { return context_.module().def(id(name)); }
  Block block(std::string_view name) { return context_.module().block(id(name)); }
  // The module as it now is, with names for ids.
  std::string Text() const;

 private:
  std::string Expand(std::string_view text);
  Inst Locate(std::string_view place);
  Data DataNamed(std::string_view name);
  std::string ApplyExpecting(std::string_view step, bool is_proven);

  IdNames names_;
  Context context_;
  std::string why_not_run_;
  bool all_proven_ = true;
};

// Matches what Apply returns, whatever the spacing.
inline testing::Matcher<std::string> Changes(std::string_view diff) {
  return testing::Eq(Tidy(diff));
}

// Match what Check returns, by part of the reason.
testing::Matcher<std::string> IsApplicable();
testing::Matcher<std::string> IsUnproven(std::string_view reason);
testing::Matcher<std::string> IsInapplicable(std::string_view reason);

}  // namespace morph

#endif  // TESTING_FIXTURE_H_
