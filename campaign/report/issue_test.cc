#include "campaign/report/issue.h"

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "campaign/groups/key.h"
#include "campaign/report/finding_files.h"
#include "campaign/report/title.h"
#include "campaign/sources/originals.h"
#include "campaign/targets/fake_stage.h"
#include "campaign/text.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/ir/assembly.h"
#include "execution/amber/writer.h"
#include "execution/format.h"
#include "execution/inputs/generator.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// It sets off each of planted_target's faults, and divides the first number by the second.
constexpr std::string_view kModule = R"(; Version: 1.3
  OpCapability Shader
  %glsl = OpExtInstImport "GLSL.std.450"
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "main"
  OpExecutionMode %main LocalSize 1 1 1
  OpName %data "data"
  OpDecorate %block Block
  OpMemberDecorate %block 0 Offset 0
  OpMemberDecorate %block 1 Offset 4
  OpDecorate %data DescriptorSet 0
  OpDecorate %data Binding 0
  %void = OpTypeVoid
  %action = OpTypeFunction %void
  %uint = OpTypeInt 32 0
  %block = OpTypeStruct %uint %uint
  %pair = OpTypeStruct %uint %uint
  %to_block = OpTypePointer StorageBuffer %block
  %to_uint = OpTypePointer StorageBuffer %uint
  %data = OpVariable %to_block StorageBuffer
  %zero = OpConstant %uint 0
  %one = OpConstant %uint 1
  %main = OpFunction %void None %action
  %entry = OpLabel
  %first = OpAccessChain %to_uint %data %zero
  %second = OpAccessChain %to_uint %data %one
  %a = OpLoad %uint %first
  %b = OpLoad %uint %second
  %sum = OpIAddCarry %pair %a %b
  %difference = OpISubBorrow %pair %a %b
  %inserted = OpCompositeInsert %pair %a %sum 0
  %copy = OpCopyObject %uint %a
  %larger = OpExtInst %uint %glsl UMax %b %one
  %quotient = OpUDiv %uint %copy %larger
  OpCopyMemory %second %first
  OpStore %first %quotient
  OpReturn
  OpFunctionEnd)";

TestCase DivisionCase(std::string_view assembly = kModule) {
  return WithModule(ComputeCase("void main() {}", BytesOf<uint32_t>({600, 7})),
                    Assemble(assembly).value());
}

// A compiler that gives this module for any other.
Target Emitting(const Words& words) {
  return FakeTarget(Product::kModule,
                    [words](const StageInput&) { return StageOutput{.module = words}; });
}

// From the heading to the next.
std::string SectionOf(const std::string& issue, const std::string& heading) {
  const size_t start = issue.find("\n## " + heading);
  return start == std::string::npos ? ""
                                    : issue.substr(start, issue.find("\n## ", start + 1) - start);
}

class Issue : public testing::Test {
 protected:
  void SetUp() override {
    here_ = fs::path(testing::TempDir()) /
            absl::StrCat(testing::UnitTest::GetInstance()->current_test_info()->name(), " it's");
    fs::create_directories(here_ / "bin");
    // Our interpreter stands in for `amber -d -v 1.3 SCRIPT`.
    Install("amber", ShellWord(fs::absolute("tools/run").string()) + " \"$4\"");
    Install("cc", ShellWord(fs::absolute("campaign/planted_target").string()) +
                      " \"$(cat faults)\" \"$@\"");
  }

  void Install(const std::string& name, const std::string& command) {
    Write("bin/" + name, "#!/bin/sh\n" + command + "\n");
    fs::permissions(here_ / "bin" / name, fs::perms::owner_all);
  }
  void Write(const fs::path& name, const std::string& bytes) {
    ASSERT_EQ(WriteFiles({{here_ / name, bytes}}), absl::OkStatus());
  }

  // Files the symptom that the target shows, unreduced.
  const std::string& File(const TestCase& test_case, Target target,
                          absl::Duration time = absl::Minutes(1)) {
    campaign::Test test = TestOf(test_case, {.env = SPV_ENV_VULKAN_1_3});
    test.origin = Original::Create("m", test.words).value()->AsTest().origin;
    const Judgement judgement = Judge(test, target, {.limits = {.time = time}}).value();
    const Evidence evidence = {test, {}, judgement.symptoms.at(0), judgement};
    const Reproducer reproducer = {
        .variant = evidence, .reduced = evidence, .signature = SignatureOf(evidence.symptom)};
    DescribeFinding(reproducer, finding_);
    finding_.set_culprit(target.DescribeStages(finding_.stage()));
    finding_.set_title(ComposeTitle(finding_, evidence));
    files_ = FindingFiles(finding_, reproducer, target);
    return files_.at("issue.md");
  }

  // The command has relative paths, and its files stand in quotes.
  const std::string& FilePlanted(const std::string& faults,
                                 const TestCase& test_case = DivisionCase()) {
    Write("faults", faults);
    finding_.mutable_target()->set_name("cmd:bin/cc '{in}' \"{out}\"");
    finding_.mutable_target()->set_directory(here_);
    return File(test_case, Target::Create(finding_.target()).value(),
                faults == "hang" ? absl::Milliseconds(100) : absl::Minutes(1));
  }

  // Runs the issue's commands in an empty folder, and gives their exit code.
  int Paste() {
    const std::string& issue = files_.at("issue.md");
    std::string commands = files_.contains("issue.sh") ? files_.at("issue.sh") : "";
    if (commands.empty()) {
      const size_t opening = issue.find("```sh\n"), line = issue.rfind('\n', opening);
      const std::string closing = issue.substr(line, opening + 3 - line) + "\n";
      commands = issue.substr(opening + 6, issue.find(closing, opening) - opening - 5);
    }
    Write("pasted", commands);
    fs::remove_all(empty());
    fs::create_directory(empty());
    const std::string path =
        absl::StrCat((here_ / "bin").string(), ":", std::getenv("SPIRV_TOOLS"), ":/usr/bin:/bin");
    const std::unique_ptr<Child> child =
        Child::Start({{"sh", here_ / "pasted"}, {{"PATH", path}}, empty()}).value();
    const Ending ending = child->Await({.time = absl::Minutes(1)});
    output_ = child->Output();
    return ending.code;
  }

  void ExpectFailsUntilMended(const std::string& printed) {
    EXPECT_NE(Paste(), 0);
    EXPECT_THAT(output_, HasSubstr(printed));
    Write("faults", "none");
    EXPECT_EQ(Paste(), 0) << output_;
  }

  fs::path empty() const { return here_ / "empty"; }

  fs::path here_;
  proto::Finding finding_;
  Files files_;
  std::string output_;
};

TEST_F(Issue, ReproducesACrash) {
  EXPECT_THAT(FilePlanted("crash"), StartsWith("# `cc: crash: <b>? assertion failed"));
  ExpectFailsUntilMended("assertion failed");
}

TEST_F(Issue, ReproducesARejection) {
  EXPECT_THAT(FilePlanted("reject"), StartsWith("# cc: rejection: error: no borrows"));
  ExpectFailsUntilMended("no borrows");
}

TEST_F(Issue, ReproducesAHang) {
  EXPECT_THAT(FilePlanted("hang"), StartsWith("# cc: hang"));
  EXPECT_EQ(Paste(), 124) << output_;
}

TEST_F(Issue, ReproducesInvalidOutput) {
  FilePlanted("invalid");
  EXPECT_EQ(finding_.verdict(), proto::INVALID_OUTPUT);
  ExpectFailsUntilMended("bound");
}

TEST_F(Issue, ShowsAndReproducesAWrongResult) {
  const std::string issue = FilePlanted("wrong");
  EXPECT_THAT(SectionOf(issue, "What happens"),
              HasSubstr("  expected  85 (0x00000055)\n  got       0\n"));
  EXPECT_THAT(SectionOf(issue, "Inputs"),
              AllOf(HasSubstr("= 600 (0x00000258)\n"), HasSubstr("= 7\n")));
  EXPECT_THAT(SectionOf(issue, "The module's code"), HasSubstr("OpUDiv"));
  EXPECT_THAT(SectionOf(issue, "Output of cc"),
              HasSubstr("OpStore %pointer %bitwise_and    ; <-- writes the wrong value"));
  ExpectFailsUntilMended("85");
}

TEST_F(Issue, KeepsTheModulesTextAsTextAndItsIdsAndVersion) {
  const TestCase test_case = DivisionCase(absl::StrReplaceAll(
      kModule, {{"\"data\"", "\"\nEOF\ntouch ran $(touch ran)\n```\n\""}, {"%quotient", "%900"}}));
  FilePlanted("wrong", test_case);
  ExpectFailsUntilMended("85");
  EXPECT_FALSE(fs::exists(empty() / "ran"));
  EXPECT_TRUE(fs::exists(empty() / "reduced.spvasm"));
  EXPECT_EQ(ReadModuleFile(empty() / "reduced.spv").value(), test_case.shaders[0].words);
}

TEST_F(Issue, PacksWhatIsLongAndAttachesWhatIsLonger) {
  for (const size_t words : {4'000, 20'000}) {
    TestCase test_case = DivisionCase(absl::StrReplaceAll(kModule, {{"\"data\"", "\"bell \a\""}}));
    std::vector<uint32_t> values = {600, 7};
    while (values.size() < words) values.push_back(values.back() * 1'664'525 + 1'013'904'223);
    test_case.resources.push_back({"noise", BytesOf(values)});
    test_case.descriptors.push_back(
        {.kind = Descriptor::Kind::kUniformBuffer, .binding = 1, .resource = 1});
    EXPECT_LE(FilePlanted("wrong", test_case).size(), kLongestIssue);
    EXPECT_EQ(files_.contains("issue.sh"), words == 20'000);
    ExpectFailsUntilMended("85");
    EXPECT_EQ(ReadModuleFile(empty() / "reduced.spv").value(), test_case.shaders[0].words);
  }
}

TEST_F(Issue, ShowsOfLongCodeOnlyWhatTheWrongValueDependsOn) {
  const std::string source = R"(
      layout(binding = 0) buffer B { uint x[8]; };
      void main() {
        uint kept = x[0] * x[1];
        x[4] = (x[0] ^ x[1]) ^ (x[2] ^ x[3]) ^ (x[0] >> 1) ^ (x[1] >> 2) ^ (x[2] >> 3);
        if (x[2] < 9u) x[5] = kept + 1u;
        x[6] = x[3] >> 1;
      })";
  const std::string issue =
      File(ComputeCase(source, BytesOf<uint32_t>({1, 2, 3, 4, 0, 0, 0, 0})),
           Emitting(ComputeModule(absl::StrReplaceAll(source, {{"kept +", "kept -"}}))));
  EXPECT_THAT(
      SectionOf(issue, "Output of fake"),
      AllOf(HasSubstr("OpISub"), HasSubstr("OpIMul"), HasSubstr("OpULessThan"),
            HasSubstr("\n...\n"), Not(HasSubstr("OpBitwiseXor")), Not(HasSubstr("OpShift"))));
}

TEST_F(Issue, LeavesOutWhatALargeBufferIsFilledWith) {
  const std::string source =
      "layout(binding = 0) buffer B { uint x[]; }; void main() { x[3] = x[500] + 1u; }";
  std::vector<uint32_t> values(1'000, 9);
  values[500] = 4;
  const std::string issue =
      File(ComputeCase(source, BytesOf(values)),
           Emitting(ComputeModule(absl::StrReplaceAll(source, {{"x[3]", "x[7]"}}))));
  EXPECT_THAT(
      issue,
      AllOf(HasSubstr(".x[500]) = 4\n  and the rest is words of 0x00000009\n"),
            HasSubstr("1 1 1\nEXPECT data_0 IDX 12 EQ 5\nEXPECT data_0 IDX 28 EQ 9\nEOF\n")));
}

TEST_F(Issue, ReproducesAWrongPixel) {
  const std::string source =
      "layout(location = 0) out vec4 colour; void main() { colour = vec4(1, 0, 0, 1); }";
  const Words right = FragmentModule(source),
              wrong = FragmentModule(absl::StrReplaceAll(source, {{"(1,", "(0,"}}));
  const std::string issue = File(GenerateTestCase(right, {}, 1, {}).value(), Emitting(wrong));
  EXPECT_THAT(issue, AllOf(HasSubstr("colour attachment 0"),
                           ContainsRegex("OpStore %colour .* writes the wrong value")));
  Install("fake", "cp ../emitted out.spv");
  for (const Words* emitted : {&wrong, &right}) {
    Write("emitted", ModuleBytes(*emitted));
    EXPECT_EQ(Paste(), emitted == &wrong ? 1 : 0) << output_;
  }
}

TEST_F(Issue, RefusesTheWrongValueWhereANanIsExpected) {
  const std::string source =
      "layout(binding = 0) buffer B { float x, y; }; void main() { y = x + 1; }";
  const TestCase test_case = ComputeCase(source, Bytes(8));
  const Outcome expected = {.outputs = {{BytesOf<uint32_t>({0, 0x7FC00000}),
                                         {},
                                         {{4, {ScalarFormat(Format::Kind::kFloat, 32)}}}}}};
  const Outcome wrong = {.outputs = {{BytesOf<uint32_t>({0, 5})}}};
  EXPECT_THAT(amber::WriteScript(test_case, &expected, {.wrong = &wrong}).value(),
              HasSubstr("EXPECT data_0 IDX 4 NE 5\n"));
  EXPECT_THAT(amber::WriteScript(test_case, &expected, {.wrong = &expected}).value(),
              Not(HasSubstr(" NE ")));
}

TEST_F(Issue, DoesNotPromiseThatUndefinedBehaviourShows) {
  const std::string issue = File(
      DivisionCase(),
      Emitting(Assemble(absl::StrReplaceAll(kModule, {{"%copy %larger", "%copy %zero"}})).value()));
  EXPECT_THAT(issue, AllOf(StartsWith("# fake: emits undefined behaviour"),
                           HasSubstr("at %udiv = OpUDiv %uint"),
                           HasSubstr("%uint_0    ; <-- goes wrong here"), HasSubstr("by chance"),
                           Not(HasSubstr("It fails while"))));
}

TEST_F(Issue, HasATranslatorsSourceAndRunsNoStageAfterTheOneAtFault) {
  Target target = FakeTarget(Product::kText, [](const StageInput&) {
    return StageOutput{.text = Text{"glsl", "void main() { x = }"}};
  });
  target.Append(std::make_unique<FakeStage>(
      Product::kModule, [](const StageInput&) { return Crash(); }, "second"));
  target.Append(std::make_unique<FakeStage>(Product::kModule, Copy, "third"));
  EXPECT_THAT(File(DivisionCase(), std::move(target)),
              AllOf(HasSubstr("The stage at fault is second."),
                    HasSubstr("```glsl\nvoid main() { x = }\n```"),
                    HasSubstr("fake reduced.spv &&\nfake out.1.spv\n```")));
  EXPECT_EQ(files_.at("reduced.emitted.glsl"), "void main() { x = }");
}

TEST(Title, NamesThePassAndWhatFeedsWhat) {
  const auto title = [](proto::Failure verdict, const std::vector<std::string>& operations,
                        const std::string& message = "") {
    proto::Finding finding;
    finding.set_standing(proto::CONFIRMED);
    finding.set_verdict(verdict);
    finding.set_message(message);
    finding.set_culprit("opt");
    finding.set_blamed_pass("--fold");
    finding.mutable_operations()->Assign(operations.begin(), operations.end());
    return ComposeTitle(finding, {TestOf(DivisionCase(), {})});
  };
  EXPECT_EQ(title(proto::WRONG_RESULT, {"OpExtInst41", "OpUDiv"}),
            "opt --fold: wrong result for OpUDiv of UMax");
  EXPECT_EQ(title(proto::HANG, {"OpIAddCarry.16", "OpUDiv"}),
            "opt --fold: hang on 16-bit OpIAddCarry and OpUDiv");
  EXPECT_EQ(title(proto::CRASH, {},
                  "died of signal 11 (Segmentation fault) in lib.so+0x12, called from opt::Fold"),
            "opt --fold: crash in opt::Fold");
}

}  // namespace
}  // namespace morph::campaign
