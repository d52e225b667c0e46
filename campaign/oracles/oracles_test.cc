#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/judge.h"
#include "execution/interpreter/interpreter.h"
#include "execution/test_shaders.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

using Product = Compiler::Product;

std::string Source(std::string_view body) {
  return absl::StrCat("layout(binding = 0) buffer B { uint x, zero, y; float f; };\nvoid main() {",
                      body, "}");
}

class FakeCompiler final : public Compiler {
 public:
  Product product() const override { return kind; }
  std::string Version() override { return ""; }
  absl::StatusOr<Response> Run(const Request& request) override { return respond(request); }
  std::string PlainCommand(const Flags&, spv_target_env) const override { return ""; }

  Product kind = Product::kResult;
  std::function<Response(const Request&)> respond = [](const Request& request) {
    return Response{
        .emitted = {request.words.begin(), request.words.end()},
        .outcome = request.test_case ? Interpreter().Run(*request.test_case) : Outcome()};
  };
};

class Judging : public testing::Test {
 protected:
  void Start(std::string_view body) {
    const TestCase test_case = ComputeCase(Source(body), BytesOf<uint32_t>({7, 0, 0, 0x3F800000}));
    subject_ = Subject::Create("s", test_case.shaders[0].words, {}, test_case).value();
    judge_ = std::make_unique<Judge>(Judge{compiler_, *subject_});
    ASSERT_EQ(judge_->ExamineOriginal(), absl::OkStatus());
  }
  // From now on it compiles every module as if it were this one.
  void Miscompile(std::string_view body) {
    compiler_.respond = [this, words = ComputeModule(Source(body))](const Request&) {
      return Response{.emitted = words, .outcome = subject_->Interpret(words)};
    };
  }
  void CrashWhenRunning() {
    compiler_.respond = [](const Request& request) {
      if (std::get<Dispatch>(request.test_case->work).workgroups[0] == 0) return Response();
      return Response{.failure = proto::CRASH, .ending = "died"};
    };
  }
  std::string VerdictOn(const std::vector<uint32_t>& words) {
    const std::optional<Symptom> symptom = judge_->Examine(words)->symptom;
    return symptom ? proto::Standing_Name(symptom->standing) + " " +
                         proto::Failure_Name(symptom->verdict)
                   : "";
  }
  std::string VerdictOn(std::string_view body) { return VerdictOn(ComputeModule(Source(body))); }

  FakeCompiler compiler_;
  std::unique_ptr<Subject> subject_;
  std::unique_ptr<Judge> judge_;
};

TEST_F(Judging, BlamesAWrongResultOnlyIfTheVariantIsRight) {
  for (Product kind : {Product::kResult, Product::kModule}) {
    compiler_ = {};
    compiler_.kind = kind;
    Start("y = x + x;");
    EXPECT_EQ(VerdictOn("y = 2 * x;"), "");
    EXPECT_EQ(VerdictOn("y = 3 * x;"), "OUR_FAULT WRONG_RESULT");
    Miscompile("y = x;");
    EXPECT_EQ(VerdictOn("y = 2 * x;"), "CONFIRMED WRONG_RESULT");
    EXPECT_EQ(VerdictOn("y = 2 * x + 0 * (x / zero);"), "OUR_FAULT WRONG_RESULT");
    EXPECT_EQ(VerdictOn("while (zero == 0) y = 2 * x;"), "UNCONFIRMED WRONG_RESULT");
  }
}

TEST_F(Judging, ExcusesWhatIsFragile) {
  Start("y = sin(f) > 0.84147098 ? 1 : 2;");
  for (const char* body : {"y = 1;", "y = 2;"}) {
    Miscompile(body);
    EXPECT_EQ(VerdictOn(subject_->words()), "");
  }
}

TEST_F(Judging, BlamesACrashInRunningOnlyIfTheVariantIsDefined) {
  Start("y = x;");
  CrashWhenRunning();
  EXPECT_EQ(VerdictOn("y = x + zero;"), "CONFIRMED CRASH");
  EXPECT_EQ(VerdictOn("y = x + 0 * (x / zero);"), "OUR_FAULT WRONG_RESULT");
  EXPECT_EQ(VerdictOn("while (zero == 0) y = x;"), "UNCONFIRMED CRASH");
}

TEST_F(Judging, OnlyCompilesAModuleWithUndefinedBehaviour) {
  CrashWhenRunning();
  Start("y = x / zero;");
  EXPECT_FALSE(judge_->baseline->failure);
  EXPECT_EQ(VerdictOn("y = (x + zero) / zero;"), "");
}

TEST_F(Judging, NeverBlamesATargetForAnInvalidVariant) {
  compiler_.kind = Product::kModule;
  Start("y = x;");
  std::vector<uint32_t> words = subject_->words();
  words.pop_back();
  EXPECT_EQ(VerdictOn(words), "OUR_FAULT INVALID_OUTPUT");
}

}  // namespace
}  // namespace morph::campaign
