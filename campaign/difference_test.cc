#include "campaign/difference.h"

#include "gtest/gtest.h"

namespace morph::campaign {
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

}  // namespace
}  // namespace morph::campaign
