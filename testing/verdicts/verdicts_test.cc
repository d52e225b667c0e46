// Small shaders on which a verdict is easy to get wrong, each through the program that users run.

#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "execution/amber/reader.h"
#include "execution/amber/runner.h"
#include "execution/comparison.h"
#include "execution/reference.h"
#include "execution/vulkan/vulkan_executor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/run_command.h"

namespace morph {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr char kOnVulkan[] = "--on=vulkan";

std::string Source(const std::string& name) { return "testing/verdicts/" + name; }

// The file that the command writes, given its name.
std::string Output(const std::string& command) {
  static int count = 0;
  const std::string path = absl::StrCat(testing::TempDir(), "/", ++count, ".spv");
  // NOLINTNEXTLINE(bugprone-command-processor): the commands are this file's own.
  EXPECT_EQ(std::system(absl::StrCat(command, " -o '", path, "'").c_str()), 0) << command;
  return path;
}

std::string Compiled(const std::string& name, const std::string& flags = "") {
  return Output(absl::StrCat("glslang --quiet --target-env vulkan1.1 ", flags, " ", Source(name)));
}

std::string Optimized(const std::string& path, const std::string& passes) {
  return Output(absl::StrCat("spirv-opt ", passes, " '", path, "'"));
}

std::string Assembled(const std::string& name) {
  return Output("spirv-as --target-env spv1.3 " + Source(name));
}

// The exit code, and then all that it prints.
std::string Verdict(const std::vector<std::string>& arguments) {
  std::ostringstream text;
  const int code = RunCommand(arguments, text, text);
  return absl::StrCat(code, ": ", text.str());
}

auto Agrees() { return AllOf(StartsWith("0: "), HasSubstr(" agrees with ")); }
auto Differs(const std::string& how) { return AllOf(StartsWith("1: "), HasSubstr(how)); }
auto IsUndefined(const std::string& why) { return AllOf(StartsWith("3: "), ContainsRegex(why)); }
auto Finishes(const std::string& how) { return AllOf(StartsWith("0: "), ContainsRegex(how)); }

TEST(FalseAlarms, ExpressionsThatADriverRegroups) {
  EXPECT_THAT(Verdict({Compiled("regrouped_product.comp"), kOnVulkan}), Agrees());
  EXPECT_THAT(Verdict({Compiled("regrouped_product.comp")}), Finishes("fragile because .* OpFMul"));
  for (const std::string& path :
       {Compiled("mod.frag"), Optimized(Compiled("mod_phi.frag"), "--ssa-rewrite")}) {
    EXPECT_THAT(Verdict({path, kOnVulkan}), AllOf(Agrees(), Not(HasSubstr("leaving out"))));
  }
}

TEST(FalseAlarms, SignedZerosThatVulkanDoesNotPreserve) {
  class Judged : public Executor {
    Outcome Run(const TestCase& test_case) override {
      const auto driver = VulkanExecutor::Create().value();
      const Reference reference(test_case, driver->freedoms());
      Outcome outcome = driver->Run(test_case);
      EXPECT_EQ(Describe(Compare(test_case, reference.outcome(), outcome)), "");
      return outcome;
    }
  } judged;
  EXPECT_TRUE(
      amber::RunScript(amber::ReadScript(Source("signed_zero.amber")).value(), judged).passed());
}

TEST(FalseAlarms, UndefinedBehaviourBehindAFragileBranchIsSaidToBeInDoubt) {
  const std::string path = Assembled("fragile_branch.spvasm");
  EXPECT_THAT(Verdict({path, Optimized(path, "--remove-dont-inline -O")}),
              HasSubstr("a fragile value decided its path"));
}

TEST(FalseAlarms, AFrozenSpecializationConstant) {
  const std::string path = Compiled("frozen_constant.comp");
  EXPECT_THAT(Verdict({path}), Finishes("1499"));
  EXPECT_THAT(Verdict({path, Optimized(path, "--freeze-spec-const")}), Agrees());
}

TEST(FalseAlarms, SubgroupsThatAreNotFullOrNotReconverged) {
  EXPECT_THAT(Verdict({Compiled("full_subgroups.comp")}), Finishes("128 fragile"));
  EXPECT_THAT(Verdict({Compiled("subgroup_rows.comp")}), Finishes("24 fragile"));
  EXPECT_THAT(Verdict({Compiled("last_out.comp")}), Finishes("4 fragile"));
  EXPECT_THAT(Verdict({Compiled("last_out.comp"), Compiled("last_out.comp", "-DAFTER")}), Agrees());
}

TEST(FalseAlarms, IndicesThatMustBeUniform) {
  const std::string path = Compiled("missing_nonuniform.comp");
  EXPECT_THAT(Verdict({path}), IsUndefined("NonUniform"));
  // So a driver gets only an input on which all the indices are the same.
  EXPECT_THAT(Verdict({path, kOnVulkan}),
              AllOf(StartsWith("0: "), HasSubstr("no result on the seed's own inputs"),
                    HasSubstr("on the input with little work")));
  EXPECT_THAT(Verdict({Compiled("push_constant_index.comp")}), IsUndefined("push constants"));
}

TEST(FalseAlarms, RelaxedPrecision) {
  const std::string path = Source("relaxed_operand.spvasm");
  EXPECT_THAT(Verdict({path}),
              Finishes("4660 .fragile.\n.*0.33333334 .to within .*\n.*0.33333334 .to within"));
  const std::string binary = Assembled("relaxed_operand.spvasm");
  EXPECT_THAT(Verdict({binary, Optimized(binary, "--convert-relaxed-to-half")}), Agrees());
}

TEST(FalseAlarms, WhatVulkanLeavesUndefined) {
  EXPECT_THAT(Verdict({Compiled("oob_fetch.comp")}), IsUndefined("outside an image"));
  EXPECT_THAT(Verdict({Compiled("scope.comp")}), IsUndefined("outside the scope"));
  EXPECT_THAT(Verdict({Compiled("private_race.comp")}), IsUndefined("a data race"));
  EXPECT_THAT(Verdict({Compiled("deriv.frag")}), Finishes("512 fragile"));
}

TEST(FalseAlarms, ACooperativeMatrixThatTheDeviceDoesNotList) {
  const std::string path =
      Output("glslang --quiet --target-env vulkan1.3 " + Source("cooperative_matrix.comp"));
  EXPECT_THAT(Verdict({path, kOnVulkan}),
              AllOf(StartsWith("4: "), HasSubstr("matrices of 3 by 1")));
  const std::string listed = Optimized(path, "--set-spec-const-default-value '0:8 1:8 2:8'");
  EXPECT_THAT(Verdict({listed, kOnVulkan}), StartsWith("0: "));
}

TEST(RealFaults, AWrongRemainderOfANegativeNumber) {
  const std::string path = Assembled("negative_smod.spvasm");
  EXPECT_THAT(Verdict({path, Optimized(path, "-O")}), Differs("expected 0, but got -3"));
  // Lavapipe has maintenance8, and a driver of which nothing is known may not.
  EXPECT_THAT(Verdict({path, kOnVulkan}), AllOf(Agrees(), Not(HasSubstr("leaving out"))));
  EXPECT_THAT(Verdict({path}), Finishes("undefined because of .* without maintenance8"));
}

TEST(RealFaults, APreciseSumThatIsSimplified) {
  EXPECT_THAT(Verdict({Compiled("precise.comp"), Compiled("precise.comp", "-DWRONG")}),
              Differs("in steps of 1"));
  EXPECT_THAT(Verdict({Compiled("precise.comp"), kOnVulkan}), Agrees());
}

TEST(RealFaults, AReductionThatIsHoistedDespiteMaximalReconvergence) {
  EXPECT_THAT(Verdict({Compiled("maximal_reconvergence.comp"),
                       Compiled("maximal_reconvergence.comp", "-DHOISTED")}),
              Differs("expected 2, but got 4"));
}

TEST(RealFaults, SlotsThatAtomicsHandOut) {
  EXPECT_THAT(Verdict({Compiled("atomic_slots.comp"), Compiled("atomic_slots.comp", "-DBAD")}),
              Differs("but got 1000"));
  EXPECT_THAT(Verdict({Compiled("atomic_slots.comp"), kOnVulkan}), Agrees());
}

TEST(RealFaults, PoisonThatReachesABranchOrADivisor) {
  EXPECT_THAT(Verdict({Source("poison_select.spvasm")}), StartsWith("0: "));
  EXPECT_THAT(Verdict({Source("poison_select.spvasm"), Source("poison_and.spvasm")}),
              IsUndefined("poison_and.*decides a branch"));
  EXPECT_THAT(Verdict({Source("poison_divisor.spvasm")}), IsUndefined("division by zero"));
}

TEST(RealFaults, AConversionThatIsHoistedOutOfItsGuard) {
  const std::string path = Optimized(Compiled("guarded_conversion.comp"), "--ssa-rewrite");
  EXPECT_THAT(Verdict({path}), StartsWith("0: "));
  EXPECT_THAT(Verdict({path, Optimized(path, "--loop-invariant-code-motion")}),
              IsUndefined("a conversion out of range"));
}

TEST(Explanations, NameTheInstructionAndItsLine) {
  for (const char* debug_info : {"-g", "-gV"}) {
    EXPECT_THAT(Verdict({Compiled("uninit.comp", debug_info)}),
                Finishes("a read of \"x\" .* OpLoad .*uninit.comp:4"));
    EXPECT_THAT(Verdict({Compiled("shift.comp", debug_info)}),
                Finishes("a shift .* OpShiftLeftLogical .*shift.comp:4"));
  }
  EXPECT_THAT(Verdict({Compiled("implicit_lod.frag")}),
              IsUndefined("comes from a derivative in divergent .* OpImageSampleImplicitLod"));
}

}  // namespace
}  // namespace morph
