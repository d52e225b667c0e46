// The tool as users run it, but in this process.

#include <filesystem>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/engine/sequence_file.h"
#include "core/io/facts_file.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/ir/assembly.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/fuzz_driver.h"

namespace morph {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class FuzzTool : public testing::Test {
 protected:
  void SetUp() override {
    const fs::path folder = fs::path(testing::TempDir()) /
                            testing::UnitTest::GetInstance()->current_test_info()->name();
    fs::create_directories(folder);
    fs::current_path(folder);
    Write("in.spv", Read(runfiles_ / "examples/heap_sort.spv"));
  }
  void TearDown() override { fs::current_path(runfiles_); }

  static std::string Read(const fs::path& path) {
    return ReadFile(path).value_or("absent: " + path.string());
  }
  static void Write(const fs::path& path, std::string_view bytes) {
    ASSERT_TRUE(WriteFiles({{path, std::string(bytes)}}).ok());
  }
  static std::vector<std::string> Files(const fs::path& folder = ".") {
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(folder))
      names.push_back(entry.path().filename());
    return names;
  }

  int Run(const std::vector<std::string>& arguments, bool is_interactive = false) {
    std::ostringstream out, err;
    const int code = RunFuzzTool(arguments, {out, err, is_interactive});
    out_ = out.str();
    err_ = err.str();
    return code;
  }
  // The message of a run that must exit with 2 and write nothing.
  std::string Refusal(const std::vector<std::string>& arguments) {
    const std::vector<std::string> before = Files();
    EXPECT_EQ(Run(arguments), 2);
    EXPECT_THAT(Files(), testing::UnorderedElementsAreArray(before));
    return err_;
  }

  const fs::path runfiles_ = fs::current_path();
  std::string out_, err_;
};

TEST_F(FuzzTool, WritesAVariantHereAndPrintsASeedThatMakesItAgain) {
  ASSERT_EQ(Run({"in.spv"}), 0) << err_;
  EXPECT_THAT(Files(),
              UnorderedElementsAre("in.spv", "in.variant.spv", "in.variant.transformations",
                                   "in.variant.transformations_json"));
  ASSERT_THAT(out_,
              testing::MatchesRegex(
                  "seed [0-9]+: [0-9]+ steps, 6448 -> [0-9]+ bytes; wrote in.variant.spv, .*\n"));
  ASSERT_EQ(Run({"in.spv", "-o", "again.spv", "--seed", out_.substr(5, out_.find(':') - 5)}), 0);
  EXPECT_TRUE(Read("again.spv") == Read("in.variant.spv"));
}

TEST_F(FuzzTool, ReplaysEitherFormWithoutTheFactsFile) {
  Write("in.facts", Read(runfiles_ / "examples/heap_sort.facts"));
  ASSERT_EQ(Run({"in.spv", "-o", "out.spv", "--seed=1", "--enable-all-passes"}), 0) << err_;
  EXPECT_EQ(ReadSequenceFile("out.transformations")->provenance().fact_size(), 8);
  fs::remove("in.facts");
  for (std::string sequence : {"out.transformations", "out.transformations_json"}) {
    ASSERT_EQ(Run({"in.spv", "-o", "replayed.spv", "--replay=" + sequence}), 0);
    EXPECT_EQ(err_, "");
    EXPECT_TRUE(Read("replayed.spv") == Read("out.spv"));
    EXPECT_TRUE(Read("replayed.transformations") == Read("out.transformations"));
  }
}

TEST_F(FuzzTool, WarnsOfAnotherModuleAndOfAnEditedSequence) {
  ASSERT_EQ(Run({"in.spv", "-o", "out.spv", "--seed=1", "--max-transformations=20"}), 0);
  // It has the same ids, so that steps still apply whichever the seed gave.
  ASSERT_EQ(Run({"in.spv", "-o", "other.spv", "--seed=1", "--max-transformations=1",
                 "--passes=swap_commutable_operands"}),
            0);
  EXPECT_EQ(Run({"other.spv", "--replay=out.transformations"}), 0) << err_;
  EXPECT_THAT(err_, HasSubstr("made from another module"));

  proto::TransformationSequence cut = ReadSequenceFile("out.transformations").value();
  cut.mutable_transformation()->RemoveLast();
  Write("cut.bin", cut.SerializeAsString());
  EXPECT_EQ(Run({"in.spv", "--replay=cut.bin", "--replay-range=-4", "--replay-validation"}), 0);
  EXPECT_THAT(err_, HasSubstr("unproven ones are skipped"));
  EXPECT_THAT(out_, HasSubstr("replayed 15 of 19 steps"));
}

TEST_F(FuzzTool, RefusesAReplayThatAppliesNoneOfItsSteps) {
  Write("steps.json", R"({"transformation": [{"moveBlockDown": {"blockId": 9999}},
                                             {"addTypeStruct": {"freshId": 9999}}]})");
  EXPECT_THAT(Refusal({"in.spv", "--replay=steps.json", "--replay-range=1"}),
              AllOf(HasSubstr("steps.json: no step could be applied, of 1 tried"),
                    HasSubstr("(move_block_down) is inapplicable")));
  EXPECT_EQ(Run({"in.spv", "--replay=steps.json"}), 0) << err_;
  // It tries none.
  EXPECT_EQ(Run({"in.spv", "--replay=steps.json", "--replay-range=-2"}), 0) << err_;
  Write("steps.json", R"({"transformation": [{"moveBlockDown": {"blockId": 9999}}]})");
  EXPECT_THAT(Refusal({"in.spv", "--shrink=steps.json", "--", "true"}),
              HasSubstr("steps.json: no step could be applied"));
}

TEST_F(FuzzTool, WritesTheFactsThatAVariantReliesOnBesideIt) {
  Write("in.facts", Read(runfiles_ / "examples/heap_sort.facts"));
  const std::string facts = ReadFactsFile("in.facts")->SerializeAsString();
  const auto writes = [&](const fs::path& path, const std::vector<std::string>& arguments) {
    EXPECT_EQ(Run(arguments), 0) << err_;
    return ReadFactsFile(path)->SerializeAsString();
  };
  EXPECT_EQ(writes("out.facts", {"in.spv", "-o", "out.spv", "--seed=1"}), facts);
  EXPECT_EQ(writes("mutant.facts", {"in.spv", "-o", "mutant.spv", "--seed=1", "--mutate"}), facts);
  EXPECT_EQ(writes("all/in.2.facts", {"in.spv", "-o", "all", "--seed=1", "--count=2"}), facts);
  // These take them from the sequence.
  fs::remove("in.facts");
  EXPECT_EQ(writes("again.facts", {"in.spv", "-o", "again.spv", "--replay=out.transformations"}),
            facts);
  EXPECT_EQ(writes("small.facts", {"in.spv", "-o", "small.spv", "--shrink=out.transformations",
                                   "--shrinker-step-limit=1", "--", "sh", "-c",
                                   "cmp ${0%.spv}.facts out.facts && ! cmp $0 in.spv"}),
            facts);
  // An earlier variant's facts do not stay.
  EXPECT_EQ(writes("out.facts", {"in.spv", "-o", "out.spv", "--seed=1"}), "");

  Write("frag.spv", Read(runfiles_ / "examples/sdf_shapes.spv"));
  Write("frag.facts", Read(runfiles_ / "examples/sdf_shapes.facts"));
  EXPECT_EQ(writes("red.facts", {"frag.spv", "-o", "red.spv", "--force-render-red"}),
            ReadFactsFile("frag.facts")->SerializeAsString());
}

TEST_F(FuzzTool, LeavesAFactsFileThatTheVariantSharesWithItsInput) {
  const std::string facts = Read(runfiles_ / "examples/heap_sort.facts");
  Write("in.facts", facts);
  ASSERT_EQ(Run({"in.spv", "-o", "in.variant", "--seed=1"}), 0) << err_;
  EXPECT_EQ(Read("in.facts"), facts);
  EXPECT_THAT(Refusal({"in.spv", "-o", "out.facts"}), HasSubstr("that name is for its facts"));
  fs::rename("in.transformations", "steps.bin");
  Write("in.facts", "{}");
  EXPECT_THAT(Refusal({"in.spv", "-o", "in.variant", "--replay=steps.bin"}),
              HasSubstr("in.facts: cannot write: it is an input"));
}

TEST_F(FuzzTool, KeepsAModulesTextFromPassingForItsOwn) {
  Write("bad.spvasm", "OpCapability Shader\nOpName %1 \"\x1b[31m\nseed 1: wrote\"");
  Write("list.txt", "bad.spvasm");
  const auto is_tame = AllOf(HasSubstr("\\x1b[31m\n  seed 1"), testing::Not(HasSubstr("\x1b")));
  EXPECT_THAT(Refusal({"bad.spvasm"}), is_tame);
  EXPECT_EQ(Run({"in.spv", "--donors=list.txt", "--max-transformations=1"}), 0);
  EXPECT_THAT(err_, is_tame);
}

TEST_F(FuzzTool, ABatchHoldsTheBytesOfSingleRuns) {
  ASSERT_EQ(Run({"in.spv", "-o", "new/batch", "--count=3", "--seed=7", "--jobs=2"}, true), 0)
      << err_;
  EXPECT_THAT(err_, HasSubstr("####] 3/3"));
  EXPECT_THAT(Files("new/batch"), testing::SizeIs(6));
  for (std::string seed : {"7", "8", "9"}) {
    ASSERT_EQ(Run({"in.spv", "-o", "one.spv", "--seed=" + seed}), 0);
    EXPECT_TRUE(Read("one.spv") == Read("new/batch/in." + seed + ".spv"));
    EXPECT_TRUE(Read("one.transformations") == Read("new/batch/in." + seed + ".transformations"));
  }
  ASSERT_EQ(Run({"in.spv", "-o", "json", "--count=1", "--seed=7", "--json"}), 0);
  EXPECT_EQ(err_, "");
  EXPECT_THAT(Files("json"), testing::Contains("in.7.transformations_json"));
}

TEST_F(FuzzTool, TakesAssemblyAndBigEndianBinariesWhateverTheirNames) {
  std::vector<uint32_t> words = ReadModuleFile("in.spv").value();
  Write("text.spv_orig",
        "\xEF\xBB\xBF" + absl::StrReplaceAll(Disassemble(words).value(), {{"\n", " \r\n"}}));
  Write("cr.txt", absl::StrReplaceAll(Disassemble(words).value(), {{"\n", "\r"}}));
  for (uint32_t& word : words) word = __builtin_bswap32(word);
  Write("big endian", ModuleBytes(words));
  ASSERT_EQ(Run({"in.spv", "-o", "expected.spv", "--seed=3"}), 0);
  for (const char* input : {"text.spv_orig", "cr.txt", "big endian"}) {
    ASSERT_EQ(Run({input, "-o", "out.spv", "--seed=3"}), 0) << err_;
    EXPECT_TRUE(Read("out.spv").substr(20) == Read("expected.spv").substr(20)) << input;
  }
}

TEST_F(FuzzTool, NamesABadInputAndTheCause) {
  const std::string good = Read("in.spv");
  const std::string cases[][2] = {
      {"", "the file is empty"},
      {good.substr(0, 1001), "truncated"},
      {good.substr(0, 12), "truncated"},
      {good.substr(0, 1000), "not valid SPIR-V"},
      {"OpCapability Shader\nOpSource GLSL 450 #version", "line 2"},
      {"#version 450\nvoid main() {}", "glslang -V"},
      {"[numthreads(1, 1, 1)] void main() {}", "dxc -spirv"},
      {std::string("DXBC\0\0\0\0", 8), "DXIL"},
      {std::string("\177ELF\0\0\0\0", 8), "magic number"},
      {std::string("junk gl_Position\0", 17), "magic number"},
  };
  for (const auto& [bytes, cause] : cases) {
    Write("bad.spv", bytes);
    EXPECT_THAT(Refusal({"bad.spv"}),
                AllOf(testing::StartsWith("error: bad.spv: "), HasSubstr(cause)));
  }
  EXPECT_THAT(Refusal({"absent.spv"}), HasSubstr("absent.spv: cannot read: No such file"));
  EXPECT_THAT(Refusal({"."}), HasSubstr("Is a directory"));
  EXPECT_THAT(Refusal({"in.spv", "--target-env=vulkan1.0"}), HasSubstr("not valid for vulkan1.0"));
}

TEST_F(FuzzTool, CompilesASourceWithItsFlagsAndFindsItsFacts) {
  fs::create_directories("lib");
  Write("lib/b.h", "layout(binding = 0) buffer B { uint v; };");
  Write("a.comp.glsl", "#version 450\n#include <b.h>\nvoid main() { v *= N; }");
  Write("a.facts", R"({"fact": [{"blockIsDeadFact": {"blockId": 99999}}]})");
  ASSERT_EQ(Run({"a.comp.glsl", "-Ilib", "-DN=3", "--seed=1", "--max-transformations=9", "-o",
                 "one.spv"}),
            0)
      << err_;
  EXPECT_THAT(err_, HasSubstr("a.facts: dropped fact 1"));
  ASSERT_EQ(Run({"a.comp.glsl", "-I", "lib", "-D", "N=3", "--replay=one.transformations", "-o",
                 "two.spv"}),
            0);
  EXPECT_EQ(err_, "");
  EXPECT_EQ(Read("two.spv"), Read("one.spv"));
  EXPECT_THAT(Refusal({"a.comp.glsl", "-Ilib"}), HasSubstr("a.comp.glsl:3: 'N'"));
  EXPECT_THAT(Refusal({"a.comp.glsl", "-Ilib", "-DN", "-o", "lib/b.h"}),
              HasSubstr("it is an input"));
  EXPECT_THAT(Refusal({"a.comp.glsl", "-D", "a.comp"}), HasSubstr("is not NAME or NAME=VALUE"));
  EXPECT_THAT(Refusal({"a.comp.glsl", "--shader-stage=x"}), HasSubstr("is not a stage"));
}

TEST_F(FuzzTool, RefusesMalformedFactsButOnlyWarnsOfOnesThatDoNotFit) {
  Write("in.facts", R"({"fact": [{"blockIsDeadFact": {"blockId": 99999}}]})");
  EXPECT_EQ(Run({"in.spv", "--max-transformations=1"}), 0);
  EXPECT_EQ(err_, "warning: in.facts: dropped fact 1: %99999 is not a block\n");
  Write("in.facts", R"({"fact": [{"blockIsDed": {}}]})");
  EXPECT_THAT(Refusal({"in.spv"}), AllOf(HasSubstr("in.facts: "), HasSubstr("blockIsDed")));
}

TEST_F(FuzzTool, RefusesABadSequence) {
  ASSERT_EQ(Run({"in.spv", "-o", "out.spv", "--seed=1"}), 0);
  Write("cut.bin", Read("out.transformations").substr(0, Read("out.transformations").size() - 1));
  EXPECT_THAT(Refusal({"in.spv", "--replay=cut.bin"}), HasSubstr("cut.bin: not a sequence"));
  EXPECT_THAT(Refusal({"in.spv", "--replay=in.spv"}), HasSubstr("in.spv: not a sequence"));
  Write("new.json", R"({"transformation": [{"teleport": {}}]})");
  EXPECT_THAT(Refusal({"in.spv", "--replay=new.json"}), HasSubstr("teleport"));
  Write("new.json", R"({"provenance": {"format_version": 99}})");
  EXPECT_THAT(Refusal({"in.spv", "--replay=new.json"}), HasSubstr("needs a newer"));
}

TEST_F(FuzzTool, WritesAllItsFilesOrNoneAndNeverOverAnInput) {
  EXPECT_THAT(Refusal({"in.spv", "-o", "absent/out.spv"}),
              HasSubstr("absent/out.spv: cannot write"));
  EXPECT_THAT(Refusal({"in.spv", "-o", "./in.spv"}), HasSubstr("it is an input"));
  EXPECT_THAT(Refusal({"in.spv", "-o", "in.spv", "--count=1"}),
              HasSubstr("cannot make the folder"));
  fs::create_directory("blocked.transformations_json");
  EXPECT_THAT(Refusal({"in.spv", "-o", "blocked.spv"}), HasSubstr("not a regular file"));
  ASSERT_EQ(Run({"in.spv", "-o", "out.spv"}), 0);
  EXPECT_THAT(Refusal({"in.spv", "-o", "out.spv", "--replay=out.transformations"}),
              HasSubstr("it is an input"));
}

class FuzzToolDonors : public FuzzTool {
 protected:
  // The variant, or nothing if the run fails.
  std::string Donating(const std::string& flag) {
    const int code = Run({"in.spv", "-o", "out.spv", "--seed=1", "--passes=donate_modules", flag});
    return code == 0 ? Read("out.spv") : "";
  }
};

TEST_F(FuzzToolDonors, AreTheBundledOnesUnlessAListIsEmpty) {
  EXPECT_GT(Donating("--json").size(), Read("in.spv").size());
  Write("none.txt", "");
  EXPECT_EQ(Donating("--donors=none.txt"), Read("in.spv"));
}

TEST_F(FuzzToolDonors, ComeAlikeFromAListAFolderOrAModule) {
  fs::create_directories("folder/inner");
  Write("folder/a donor.spv_orig", Read(runfiles_ / "examples/tiny_vm.spv"));
  Write("folder/notes.txt", "not a module");
  Write("list.txt", "\xEF\xBB\xBF\r\nfolder/a donor.spv_orig \t\r\n\r\n");
  Write("old mac.txt", "folder/a donor.spv_orig\rfolder/a donor.spv_orig\r");
  Donating("--donors=old mac.txt");
  EXPECT_EQ(err_, "");
  const std::string variant = Donating("--donors=list.txt");
  EXPECT_GT(variant.size(), Read("in.spv").size());
  EXPECT_EQ(err_, "");
  EXPECT_EQ(Donating("--donors=folder/a donor.spv_orig"), variant);
  EXPECT_EQ(err_, "");
  EXPECT_EQ(Donating("--donors=folder"), variant);
  EXPECT_THAT(err_, AllOf(HasSubstr("skipped the donor folder/inner: "),
                          HasSubstr("skipped the donor folder/notes.txt: ")));
}

TEST_F(FuzzToolDonors, ABadOneGetsAWarningButAMissingListIsAnError) {
  Write("invalid.spvasm", "OpCapability Shader");
  Write("list.txt", "absent.spv\ninvalid.spvasm\nin.spv\n");
  EXPECT_GT(Donating("--donors=list.txt").size(), Read("in.spv").size());
  EXPECT_THAT(err_, AllOf(HasSubstr("warning: skipped the donor absent.spv"),
                          HasSubstr("warning: skipped the donor invalid.spvasm: not valid")));
  EXPECT_THAT(Refusal({"in.spv", "--donors=absent.txt"}), HasSubstr("absent.txt"));
}

TEST_F(FuzzToolDonors, AreNeverOverwritten) {
  Write("donor.spv", Read("in.spv"));
  Write("list.txt", "donor.spv");
  EXPECT_THAT(Refusal({"in.spv", "-o", "donor.spv", "--donors=list.txt"}), HasSubstr("donor.spv"));
  EXPECT_THAT(Refusal({"in.spv", "-o", "list.txt", "--donors=list.txt"}), HasSubstr("list.txt"));
  EXPECT_EQ(Read("donor.spv"), Read("in.spv"));
}

TEST_F(FuzzTool, NamesBadUsage) {
  EXPECT_THAT(Refusal({}), HasSubstr("no input"));
  EXPECT_THAT(Refusal({"in.spv", "--sed=1"}), HasSubstr("--sed: unknown flag"));
  EXPECT_THAT(Refusal({"in.spv", "--seed=-1"}), HasSubstr("--seed: '-1' is not"));
  EXPECT_THAT(Refusal({"in.spv", "-o"}), HasSubstr("-o: needs a value"));
  EXPECT_THAT(Refusal({"in.spv", "--passes=nope"}), HasSubstr("no pass is named 'nope'"));
  EXPECT_THAT(Refusal({"in.spv", "--count=2"}), HasSubstr("-o DIR"));
}

TEST_F(FuzzTool, ReplaysMutationsQuietlyUnlessToldToSkipThem) {
  Write("in.spv", Read(runfiles_ / "examples/matrix_algebra.spv"));
  ASSERT_EQ(Run({"in.spv", "-o", "a.spv", "--seed=1", "--mutate"}), 0) << err_;
  EXPECT_THAT(Read("a.transformations_json"), HasSubstr("mutateOperand"));
  ASSERT_EQ(Run({"in.spv", "-o", "b.spv", "--replay=a.transformations"}), 0);
  EXPECT_EQ(err_, "");
  EXPECT_EQ(Read("b.spv"), Read("a.spv"));
  ASSERT_EQ(Run({"in.spv", "-o", "c.spv", "--replay=a.transformations", "--skip-unproven"}), 0);
  EXPECT_THAT(err_, HasSubstr("(mutate_operand) is unproven, and was skipped"));
}

TEST_F(FuzzTool, AddsNoExtendedArithmeticForWgsl) {
  const auto has_carry = [&](const std::string& target) {
    EXPECT_EQ(Run({"in.spv", "-o", "out.spv", "--seed=1", "--fuzzing-target=" + target,
                   "--max-transformations=100",
                   "--passes=replace_adds_subs_muls_with_carrying_extended,split_blocks"}),
              0);
    const std::string text = Disassemble(ReadModuleFile("out.spv").value()).value();
    return text.find("OpIAddCarry") != std::string::npos ||
           text.find("MulExtended") != std::string::npos;
  };
  EXPECT_TRUE(has_carry("spir-v"));
  EXPECT_FALSE(has_carry("wgsl"));
}

TEST_F(FuzzTool, ForcesOnlyAFragmentShaderToRenderRed) {
  EXPECT_THAT(Refusal({"in.spv", "--force-render-red"}),
              HasSubstr("in.spv: --force-render-red needs"));
  Write("frag.spv", Read(runfiles_ / "examples/sdf_shapes.spv"));
  EXPECT_EQ(Run({"frag.spv", "-o", "red.spv", "--force-render-red"}), 0) << err_;
  EXPECT_THAT(Files(), UnorderedElementsAre("in.spv", "frag.spv", "red.spv"));
}

TEST_F(FuzzTool, ListsAndHelps) {
  EXPECT_EQ(Run({"--list-passes"}), 0);
  EXPECT_THAT(out_, HasSubstr("\nsplit_blocks "));
  EXPECT_EQ(Run({"--list-transformations"}), 0);
  EXPECT_THAT(out_, HasSubstr("\nadd_parameters "));
  EXPECT_EQ(Run({"--help"}), 0);
  EXPECT_THAT(out_, HasSubstr("--replay-range=N"));
}

const std::vector<std::string> kShrink = {"in.spv", "--shrink=big.transformations", "-o",
                                          "small.spv"};
constexpr char kIsLarger[] = "test $(wc -c <$0) -gt $(wc -c <in.spv)";

std::vector<std::string> Shrinking(const std::string& script,
                                   const std::string& flag = "--seed=0") {
  std::vector<std::string> arguments = kShrink;
  arguments.insert(arguments.end(), {flag, "--", "sh", "-c", script});
  return arguments;
}

TEST_F(FuzzTool, ShrinksToASequenceThatReplays) {
  ASSERT_EQ(Run({"in.spv", "-o", "big.spv", "--seed=1"}), 0);
  ASSERT_EQ(Run(Shrinking(kIsLarger), /*is_interactive=*/true), 0) << err_;
  EXPECT_THAT(out_, HasSubstr(" steps to 1 in "));
  EXPECT_THAT(err_, HasSubstr("steps left"));
  ASSERT_EQ(Run({"in.spv", "-o", "again.spv", "--replay=small.transformations"}), 0);
  EXPECT_EQ(err_, "");
  EXPECT_EQ(Read("again.spv"), Read("small.spv"));
}

TEST_F(FuzzTool, NamesTheLikelyMistakeInATest) {
  ASSERT_EQ(Run({"in.spv", "-o", "big.spv", "--seed=1"}), 0);
  EXPECT_THAT(
      Refusal(Shrinking("echo hello; exit 3")),
      AllOf(HasSubstr("exited with code 3"), HasSubstr("must exit with 0"), HasSubstr("hello")));
  EXPECT_THAT(Refusal(Shrinking("true")), HasSubstr("ignores its last argument"));
  EXPECT_THAT(Refusal(Shrinking("sleep 60", "--shrinker-timeout=20ms")),
              HasSubstr("Raise --shrinker-timeout"));
  EXPECT_THAT(Refusal(Shrinking("touch called", "-o=big.spv")), HasSubstr("it is an input"));
  EXPECT_THAT(Refusal(kShrink), HasSubstr("needs a test"));
}

TEST_F(FuzzTool, WritesTheBestSoFarWhenShrinkingIsStopped) {
  ASSERT_EQ(Run({"in.spv", "-o", "big.spv", "--seed=1"}), 0);
  EXPECT_EQ(Run(Shrinking(kIsLarger, "--shrinker-step-limit=1")), 0);
  EXPECT_THAT(err_, HasSubstr("best so far"));
  const std::string best = Read("small.spv");
  EXPECT_LT(best.size(), Read("big.spv").size());

  fs::remove("small.spv");
  EXPECT_EQ(Run(Shrinking(absl::StrCat("case $0 in *0003.spv) kill -INT $PPID; sleep 60; esac; ",
                                       kIsLarger))),
            130);
  EXPECT_EQ(Read("small.spv"), best);
}

}  // namespace
}  // namespace morph
