#include "campaign/text.h"

#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

TEST(Printable, KeepsTextAndDropsTheRest) {
  EXPECT_EQ(Printable("größe\t1\r\n"), "größe\t1\n");
  EXPECT_EQ(Printable("\033[1;31merror\033[0m"), "error");
  EXPECT_EQ(Printable(std::string_view("a\0b\xFF\xC3", 5)), "ab??");
}

TEST(ShellWord, QuotesWhatAShellWouldRead) {
  EXPECT_EQ(ShellWord("--a=b/c.spv"), "--a=b/c.spv");
  EXPECT_EQ(ShellWord("it's $(x)"), R"('it'\''s $(x)')");
  EXPECT_EQ(ShellWord(""), "''");
}

TEST(Html, EscapesMarkup) { EXPECT_EQ(Html("<a b=\"&\">"), "&lt;a b=&quot;&amp;&quot;&gt;"); }

TEST(MarkdownBlock, HasALongerFenceThanItsText) {
  EXPECT_EQ(MarkdownBlock("```\n# x"), "````\n```\n# x\n````\n");
}

TEST(Text, StoresAnyBytesAsUtf8) {
  EXPECT_EQ(StoredText("/caf\xC3\xA9/a b"), "/caf\xC3\xA9/a b");
  for (const std::string bytes : {"caf\xE9/in", "\xEE\xBF\xA9", "\xFF\x80\xEE\xBE"}) {
    EXPECT_EQ(Printable(StoredText(bytes)), StoredText(bytes));
    EXPECT_EQ(BytesOfStored(StoredText(bytes)), bytes);
  }
}

}  // namespace
}  // namespace morph::campaign
