#include "generators/expressions/pattern.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "glog/logging.h"

namespace morph::generator {
namespace {

bool Skip(std::string_view& text, std::string_view mark) {
  text = absl::StripLeadingAsciiWhitespace(text);
  return absl::ConsumePrefix(&text, mark);
}

std::string_view TakeWord(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" ()="));
  CHECK(!word.empty()) << "a pattern lacks a word before: " << text;
  text.remove_prefix(word.size());
  return word;
}

Pattern Parse(std::string_view& text) {
  if (!Skip(text, "(")) {
    const std::string_view word = TakeWord(text);
    if (!Skip(text, "=")) return {word};
    Pattern named = Parse(text);
    named.name = word;
    return named;
  }
  Pattern pattern = {TakeWord(text)};
  pattern.choices = OperationsNamed(pattern.word.substr(0, pattern.word.find('\'')));
  while (!Skip(text, ")")) pattern.operands.push_back(Parse(text));
  return pattern;
}

}  // namespace

std::vector<Pattern> ParsePatterns(std::initializer_list<std::string_view> texts) {
  std::vector<Pattern> patterns;
  for (std::string_view text : texts) {
    patterns.push_back(Parse(text));
    CHECK(text.empty()) << "a pattern goes on after its end: " << text;
  }
  return patterns;
}

}  // namespace morph::generator
