// The lines that differ between two modules' assembly.

#ifndef CORE_IO_LINE_DIFF_H_
#define CORE_IO_LINE_DIFF_H_

#include <string>
#include <string_view>
#include <vector>

namespace morph {

struct Hunk {
  struct Line {
    // ' ', '-' or '+'.
    char mark;
    std::string_view text;
  };

  // From 1.
  size_t first_before;
  size_t first_after;
  std::vector<Line> lines = {};
};

// Every line of both texts, in order. The texts outlive the result.
std::vector<Hunk::Line> AlignLines(std::string_view before, std::string_view after);

// The changed lines, with three lines of context. The texts outlive the result.
std::vector<Hunk> Difference(std::string_view before, std::string_view after);

// As `diff -u` gives it, without the files' names.
std::string UnifiedText(const std::vector<Hunk>& hunks);

}  // namespace morph

#endif  // CORE_IO_LINE_DIFF_H_
