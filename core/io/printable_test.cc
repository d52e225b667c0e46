#include "core/io/printable.h"

#include "gtest/gtest.h"

namespace morph {
namespace {

TEST(EscapeControls, KeepsText) { EXPECT_EQ(EscapeControls("é\t©\\ 漢\n"), "é\t©\\ 漢\n"); }

TEST(EscapeControls, SpellsOutWhatATerminalWouldObey) {
  EXPECT_EQ(EscapeControls("\x1b]0;x\x07\r\x7f"), R"(\x1b]0;x\x07\x0d\x7f)");
  EXPECT_EQ(EscapeControls("\xc2\x9b[ \x9b[ é\xc2"), R"(\xc2\x9b[ \x9b[ é\xc2)");
}

TEST(IndentLaterLines, IndentsOnce) { EXPECT_EQ(IndentLaterLines("a\nb\n  c"), "a\n  b\n  c"); }

}  // namespace
}  // namespace morph
