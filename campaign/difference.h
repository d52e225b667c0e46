// The lines that differ between two modules' assembly.

#ifndef CAMPAIGN_DIFFERENCE_H_
#define CAMPAIGN_DIFFERENCE_H_

#include <string>
#include <string_view>
#include <vector>

namespace morph::campaign {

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

// With three lines of context. The texts outlive it.
std::vector<Hunk> Difference(std::string_view before, std::string_view after);

// As `diff -u` gives it, without the files' names.
std::string UnifiedText(const std::vector<Hunk>& hunks);

}  // namespace morph::campaign

#endif  // CAMPAIGN_DIFFERENCE_H_
