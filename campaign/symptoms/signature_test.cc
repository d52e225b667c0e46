#include "campaign/signature.h"

#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

TEST(Gist, IgnoresIdsNumbersAndAddresses) {
  EXPECT_EQ(GistOf("ID '12[%foo]' at 0x7ffe12ab has 1 2 3").signature,
            GistOf("ID '345[%345]' at 0xbeef has 4 5").signature);
  EXPECT_NE(GistOf("ID 1 is not defined").signature, GistOf("ID 1 is not a label").signature);
}

TEST(Gist, TakesTheTellingLine) {
  EXPECT_EQ(GistOf("died", "no errors so far\na.cc:1: Assertion `x' failed.\nbye").message,
            "died: a.cc:1: Assertion `x' failed.");
  EXPECT_EQ(GistOf("exited", "compiling\nERROR: no\n  here").message, "exited: ERROR: no");
  EXPECT_EQ(GistOf("exited").message, "exited");
}

TEST(Gist, TellsSilentCrashesApartByTheirStacks) {
  const Gist gist = GistOf("died", R"(/proc/self/exe(+0x1)[0x55]
/lib/libc.so.6(+0x3c050)[0x7f1]
/opt/libdriver.so(+0x76b1d)[0x7f2]
/opt/libdriver.so(_ZN3nir4foldEi+0x12)[0x7f3]
/opt/libdriver.so(main+0x12)[0x7f4])");
  EXPECT_EQ(gist.signature, "libdriver.so+0x76b1d, called from nir::fold");
}

}  // namespace
}  // namespace morph::campaign
