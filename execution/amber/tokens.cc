#include "execution/amber/tokens.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "execution/amber/element_type.h"
#include "execution/format.h"

namespace morph::amber {
namespace {

constexpr std::string_view kSpaces = " \t\f\v";
constexpr std::string_view kWordEnds = " \t\f\v\n#\\";
constexpr std::string_view kWordEndsAndPunctuation = " \t\f\v\n#\\(),";
constexpr size_t kLongestQuote = 60;

std::optional<long double> ParseInteger(std::string_view text, int base) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

std::optional<long double> ParseNumber(std::string_view text) {
  const bool is_negative = absl::ConsumePrefix(&text, "-");
  if (!is_negative) absl::ConsumePrefix(&text, "+");
  if (text.starts_with('-') || text.starts_with('+')) return std::nullopt;
  const bool is_hex = absl::ConsumePrefix(&text, "0x") || absl::ConsumePrefix(&text, "0X");
  if (const std::optional<long double> integer = ParseInteger(text, is_hex ? 16 : 10)) {
    // The integer -0 has no sign.
    return is_negative ? 0 - *integer : *integer;
  }
  double real = 0;
  if (is_hex || !absl::SimpleAtod(text, &real)) return std::nullopt;
  return is_negative ? -real : real;
}

std::string_view FirstWord(std::string_view line) {
  line = absl::StripLeadingAsciiWhitespace(line);
  return line.substr(0, line.find_first_of(kWordEnds));
}

}  // namespace

void Tokens::EnterSection(std::string_view section, uint32_t line) {
  if (!ok()) return;
  rest_ = section;
  line_ = line;
  splits_punctuation_ = true;
}

void Tokens::Stop(const absl::Status& cause, uint32_t line) {
  if (!ok()) return;
  status_ =
      absl::Status(cause.code(), absl::StrCat(path_, ":", line, ": ",
                                              absl::IsUnimplemented(cause) ? "unsupported: " : "",
                                              cause.message()));
  rest_ = {};
}

void Tokens::Warn(std::string_view cause) {
  if (!warned_of_.emplace(cause).second) return;
  warnings_.push_back(absl::StrCat(path_, ":", line_, ": warning: ", cause));
}

void Tokens::Expected(std::string_view what) {
  if (AtLineEnd()) return Fail("expected ", what, ", but the line ends");
  // Escaping shows what cannot be seen, such as a no-break space.
  Fail("expected ", what, ", but found '", absl::CHexEscape(Peek().substr(0, kLongestQuote)), "'");
}

void Tokens::Refuse(std::string_view expected,
                    std::initializer_list<std::string_view> unsupported) {
  const std::string_view word = Peek();
  if (std::ranges::count(unsupported, word) == 0) return Expected(expected);
  if (absl::ascii_isupper(word[0])) return Unsupported(word);
  Unsupported(last_keyword_, " ", word);
}

std::string_view Tokens::TakeLine() {
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(line.size());
  if (absl::ConsumePrefix(&rest_, "\n") && !rest_.empty()) ++line_;
  return line;
}

std::string_view Tokens::Peek() {
  while (true) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kSpaces), rest_.size()));
    if (!rest_.starts_with('\\')) break;
    // A backslash joins two lines, and is a stray word anywhere else.
    const size_t next = rest_.find_first_not_of(kSpaces, 1);
    if (next != std::string_view::npos && rest_[next] != '\n') return rest_.substr(0, 1);
    TakeLine();
  }
  if (!splits_punctuation_) return rest_.substr(0, rest_.find_first_of(kWordEnds));
  if (rest_.starts_with('(') || rest_.starts_with(')') || rest_.starts_with(',')) {
    return rest_.substr(0, 1);
  }
  return rest_.substr(0, rest_.find_first_of(kWordEndsAndPunctuation));
}

bool Tokens::SkipBlankLines() {
  while (AtLineEnd() && !rest_.empty()) TakeLine();
  return !rest_.empty();
}

bool Tokens::ContinuesBlock(std::string_view opener, uint32_t first_line) {
  if (SkipBlankLines()) return !Accept("END");
  Stop(absl::InvalidArgumentError(absl::StrCat(opener, " has no END")), first_line);
  return false;
}

void Tokens::EndLine() {
  if (!AtLineEnd()) Expected("the end of the line");
}

bool Tokens::Accept(std::string_view keyword) {
  if (Peek() != keyword) return false;
  last_keyword_ = rest_.substr(0, keyword.size());
  rest_.remove_prefix(keyword.size());
  return true;
}

void Tokens::Expect(std::string_view keyword) {
  if (!Accept(keyword)) Expected(keyword);
}

std::string_view Tokens::Word(std::string_view what) {
  const std::string_view word = Peek();
  rest_.remove_prefix(word.size());
  if (word.empty()) Expected(what);
  return word;
}

std::string Tokens::Text(std::string_view what) {
  if (!Peek().starts_with('"')) return std::string(Word(what));
  std::string text;
  for (size_t i = 1; i < rest_.size() && rest_[i] != '\n'; ++i) {
    if (rest_[i] == '"') {
      rest_.remove_prefix(i + 1);
      return text;
    }
    if (rest_[i] == '\\' && i + 1 < rest_.size() && rest_[i + 1] != '\n') ++i;
    text += rest_[i];
  }
  Fail("the quotation does not end on its line");
  return "";
}

uint32_t Tokens::Uint(std::string_view what) {
  const std::optional<long double> number = ParseNumber(Peek());
  if (!number || !(*number >= 0 && *number <= UINT32_MAX) || std::trunc(*number) != *number) {
    Expected(absl::StrCat(what, " (a whole number from 0 to ", UINT32_MAX, ")"));
    return 0;
  }
  Word(what);
  return static_cast<uint32_t>(*number);
}

uint32_t Tokens::UintAfter(std::string_view keyword) {
  Expect(keyword);
  return Uint(absl::StrCat("a value for ", keyword));
}

bool Tokens::AcceptSingle(std::string_view keyword) {
  if (Peek() != keyword) return false;
  if (const uint32_t count = UintAfter(keyword); count != 1) Unsupported(keyword, " ", count);
  return true;
}

bool Tokens::AtNumber() { return ParseNumber(absl::StripSuffix(Peek(), "%")).has_value(); }

long double Tokens::Number(std::string_view what, bool* is_percentage) {
  std::string_view text = Peek();
  if (is_percentage != nullptr) *is_percentage = absl::ConsumeSuffix(&text, "%");
  const std::optional<long double> number = ParseNumber(text);
  if (!number) {
    Expected(what);
    return 0;
  }
  Word(what);
  if (is_percentage != nullptr && !*is_percentage) *is_percentage = Accept("%");
  return *number;
}

uint64_t Tokens::Value(const Format& format) {
  const std::string_view text = Peek();
  const long double number = Number("a number");
  if (format.kind != Format::Kind::kFloat) {
    if (std::trunc(number) != number || std::abs(number) > UINT64_MAX) {
      Fail("'", text, "' is not an integer of ", format.component_bits, " bits");
      return 0;
    }
    // Scripts write a word with or without its sign, whatever its type.
    const long double limit = std::ldexp(1.0L, static_cast<int>(format.component_bits));
    if (number >= limit || number < -limit / 2) {
      Warn(absl::StrCat("an integer does not fit ", format.component_bits, " bits, so it wraps"));
    }
  }
  return StoredBits(format, number);
}

std::string_view Tokens::RawBlock(std::string_view opener) {
  const uint32_t first_line = line_;
  EndLine();
  TakeLine();
  const std::string_view block = rest_;
  while (!rest_.empty() && FirstWord(rest_.substr(0, rest_.find('\n'))) != "END") TakeLine();
  const size_t length = block.size() - rest_.size();
  ContinuesBlock(opener, first_line);
  return block.substr(0, length);
}

uint64_t StoredBits(const Format& format, long double number) {
  if (format.kind == Format::Kind::kFloat) {
    if (!IsHalf(format) || std::isnan(number)) return BitsOf(format, number);
    constexpr uint32_t kBitsThatAHalfLacks = (1 << 13) - 1;
    const auto cut = std::bit_cast<float>(std::bit_cast<uint32_t>(static_cast<float>(number)) &
                                          ~kBitsThatAHalfLacks);
    return BitsOf(format, std::abs(cut) < kLeastNormalHalf ? std::copysign(0.0F, cut) : cut);
  }
  const long double limit = std::ldexp(1.0L, static_cast<int>(format.component_bits));
  const long double remainder = std::fmod(std::trunc(number), limit);
  return BitsOf(ScalarFormat(Format::Kind::kUint, format.component_bits),
                remainder < 0 ? remainder + limit : remainder);
}

}  // namespace morph::amber
