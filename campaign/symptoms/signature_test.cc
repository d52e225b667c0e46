#include "campaign/symptoms/signature.h"

#include <set>
#include <string>

#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

Signature Of(const std::string& printed, const std::string& ending = "died",
             const UsualLines& usual = {}) {
  return SignatureOf({.verdict = proto::CRASH, .cause = ending, .printed = printed}, usual);
}

TEST(Signature, IgnoresIdsNumbersAndAddresses) {
  EXPECT_EQ(Of("error: ID '12[%foo]' at 0x7ffe12ab has 1 2 3").text,
            Of("error: ID '345[%345]' at 0xbeef has 4 5").text);
  EXPECT_NE(Of("error: ID 1 is not defined").text, Of("error: ID 1 is not a label").text);
  EXPECT_NE(Of("error: no Float16").text, Of("error: no Float64").text);
}

TEST(Signature, IgnoresWhereABuildOrAFileLies) {
  EXPECT_EQ(Of("cc-old: /src/old/fold.cc:12: void Fold(): Assertion `ok' failed.").text,
            Of("/opt/cc: ../new/fold.cc:12: void Fold(): Assertion `ok' failed.").text);
  EXPECT_EQ(Of("/tmp/tmp.XaBq: error: bad copy").text,
            Of("build/cc-qzkfjw.ll: error: bad copy").text);
  EXPECT_EQ(Of("error: cannot lower /tmp/a/b in sky.frag:3").text,
            Of("error: cannot lower /x in sea.frag:9").text);
  EXPECT_NE(Of("a.cc:1: error: unreachable").text, Of("b.cc:1: error: unreachable").text);
}

TEST(Signature, TakesTheTellingLine) {
  EXPECT_EQ(Of("no errors so far\na.cc:1: Assertion `x' failed.\nbye").message,
            "died: a.cc:1: Assertion `x' failed.");
  EXPECT_EQ(Of("compiling\nERROR: no phis\n  here").message, "died: ERROR: no phis");
  EXPECT_EQ(Of("").message, "died");
}

TEST(Signature, TellsApartWhatSharesItsFirstLine) {
  const UsualLines usual = UsualLinesOf("cc 1.2: 0 errors so far");
  std::set<std::string> texts;
  for (const Signature& signature : {
           Of("cc 1.2: 3 errors so far", "signal 11", usual),
           Of("cc 1.2: 3 errors so far", "signal 8", usual),
           Of("thread 'main' panicked at src/spv/mod.rs:1234:17:\ncalled `unwrap()` on a `None` "
              "value"),
           Of("thread 'main' panicked at src/spv/mod.rs:4410:9:\ncalled `unwrap()` on a `None` "
              "value"),
           Of("thread 'main' panicked at src/spv/mod.rs:4410:9:\nindex out of bounds"),
           Of("Error: compilation failed\n  caused by: bad pointer copy"),
           Of("Error: compilation failed\n  caused by: composite index mismatch"),
           Of("error: internal compiler error\nin the register allocator"),
           Of("error: internal compiler error\nin the scheduler"),
       }) {
    EXPECT_TRUE(texts.insert(signature.text).second) << signature.text;
  }
  EXPECT_TRUE(texts.contains("signal 11"));
}

TEST(Signature, LeavesToReductionWhatNoMessageNames) {
  EXPECT_EQ(Of("assertion b failed").grouping, proto::BY_SIGNATURE);
  for (const char* printed :
       {"", "compiling", "Floating point exception (core dumped)", "internal compiler error",
        "assertion failed at line 120", "error: unsupported opcode 63"}) {
    EXPECT_EQ(Of(printed).grouping, proto::BY_OPERATIONS) << printed;
  }
}

TEST(Signature, TellsSilentCrashesApartByTheirStacks) {
  EXPECT_EQ(Of(R"(/proc/self/exe(+0x1)[0x55]
/lib/libc.so.6(+0x3c050)[0x7f1]
/opt/libdriver.so(+0x76b1d)[0x7f2]
/opt/libdriver.so(_ZN3nir4foldEi+0x12)[0x7f3]
/opt/libdriver.so(main+0x12)[0x7f4])")
                .text,
            "libdriver.so+0x76b1d, called from nir::fold");
}

TEST(Signature, MasksTheWordsThatDifferBetweenTwoRuns) {
  const std::string pattern =
      Generalise(Of("error: job qzk broke").text, Of("error: job abc broke").text).value();
  EXPECT_TRUE(Matches(pattern, Of("error: job xyz broke").text));
  EXPECT_TRUE(Matches(pattern, Of("error: job %12 broke").text));
  EXPECT_FALSE(Matches(pattern, Of("error: job xyz hung").text));
  EXPECT_FALSE(Generalise("signal 11", "signal 8"));
}

}  // namespace
}  // namespace morph::campaign
