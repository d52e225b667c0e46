#ifndef EXECUTION_AMBER_TOKENS_H_
#define EXECUTION_AMBER_TOKENS_H_

#include <cstdint>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "execution/amber/keywords.h"
#include "execution/test_case.h"

namespace morph::amber {

// The words of a script, line by line. It keeps the first error, and from then on acts as if the
// file had ended, so a reader checks ok() only before it relies on what it has read.
class Tokens {
 public:
  // The text outlives this.
  Tokens(std::string path, std::string_view text) : path_(std::move(path)), rest_(text) {}

  // Goes on with `section` of a VkScript, which starts on `line` and acts as the rest of the file.
  // Parentheses and commas are words of their own there.
  void EnterSection(std::string_view section, uint32_t line);

  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }
  uint32_t line() const { return line_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  template <typename... Parts>
  void Fail(const Parts&... parts) {
    Stop(absl::InvalidArgumentError(absl::StrCat(parts...)), line_);
  }
  template <typename... Parts>
  void Unsupported(const Parts&... parts) {
    Stop(absl::UnimplementedError(absl::StrCat(parts...)), line_);
  }
  void Stop(const absl::Status& cause, uint32_t line);
  // Only the first line with each cause is noted.
  void Warn(std::string_view cause);
  // Stops as unsupported if the next word is one of these, and otherwise as for Expected. A word in
  // lower case is named with the keyword before it, as in "POLYGON_MODE line".
  void Refuse(std::string_view expected, std::initializer_list<std::string_view> unsupported);
  // "expected WHAT, but found" the next word.
  void Expected(std::string_view what);

  // Moves to the next word, on whichever line. False at the end of the file.
  bool SkipBlankLines();
  // The same inside the block that `opener` began on `first_line`. False after taking its END.
  bool ContinuesBlock(std::string_view opener, uint32_t first_line);
  // Empty at the end of a line.
  std::string_view Peek();
  bool AtLineEnd() { return Peek().empty(); }
  void EndLine();

  bool Accept(std::string_view keyword);
  void Expect(std::string_view keyword);
  std::string_view Word(std::string_view what);
  // A word, or any text between double quotes.
  std::string Text(std::string_view what);
  uint32_t Uint(std::string_view what);
  // The number after the keyword.
  uint32_t UintAfter(std::string_view keyword);
  // Takes `keyword` and a count if they come next. Only a count of 1 is supported.
  bool AcceptSingle(std::string_view keyword);
  // It may end with a percent sign if `is_percentage` is given.
  long double Number(std::string_view what, bool* is_percentage = nullptr);
  bool AtNumber();
  // The bits that the format stores for the next number.
  uint64_t Value(const Format& format);

  template <typename T>
  T OneOf(std::string_view what, absl::Span<const Keyword<T>> choices,
          std::initializer_list<std::string_view> unsupported = {}) {
    for (const auto& [keyword, value] : choices) {
      if (Accept(keyword)) return value;
    }
    Refuse(what, unsupported);
    return choices.begin()->second;
  }

  // The lines after this one, as they are, up to one that starts with END.
  std::string_view RawBlock(std::string_view opener);

 private:
  std::string_view TakeLine();

  std::string path_;
  std::string_view rest_;
  uint32_t line_ = 1;
  bool splits_punctuation_ = false;
  std::string_view last_keyword_;
  absl::Status status_;
  std::vector<std::string> warnings_;
  std::set<std::string> warned_of_;
};

// The bits that Amber stores for a number. Integers wrap. A half is a float with the end of its
// mantissa cut off, or zero if it would be subnormal.
uint64_t StoredBits(const Format& format, long double number);

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_TOKENS_H_
