#include "core/io/line_diff.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

namespace morph {
namespace {

TEST(Difference, OfEqualTextsIsEmpty) { EXPECT_TRUE(Difference("a\nb\nb\n", "a\nb\nb\n").empty()); }

TEST(Difference, HasAHunkForEachPlace) {
  EXPECT_EQ(UnifiedText(
                Difference("a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n", "A\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\n")),
            "@@ -1,4 +1,4 @@\n-a\n+A\n b\n c\n d\n@@ -8,3 +8,4 @@\n h\n i\n j\n+k\n");
}

TEST(Difference, ShowsAMovedLineOnce) {
  EXPECT_EQ(UnifiedText(Difference("a\nb\nr\nc\nr\n", "b\nr\nc\nr\na\n")),
            "@@ -1,5 +1,5 @@\n-a\n b\n r\n c\n r\n+a\n");
}

TEST(Difference, CutsLongTextsAtTheirUniqueLines) {
  std::string before, after;
  for (int i = 0; i < 20'000; ++i) {
    absl::StrAppend(&before, i, "\nr\n");
    absl::StrAppend(&after, i == 2 ? "x" : absl::StrCat(i), "\nr\n");
  }
  EXPECT_EQ(UnifiedText(Difference(before, after)),
            "@@ -2,7 +2,7 @@\n r\n 1\n r\n-2\n+x\n r\n 3\n r\n");
}

TEST(Difference, MatchesTheEndsOfLongTextsWithNoUniqueLine) {
  std::string half;
  for (int i = 0; i < 20'000; ++i) half += "r\n";
  EXPECT_EQ(UnifiedText(Difference(half + half, half + "x\n" + half)),
            "@@ -19998,6 +19998,7 @@\n r\n r\n r\n+x\n r\n r\n r\n");
}

}  // namespace
}  // namespace morph
