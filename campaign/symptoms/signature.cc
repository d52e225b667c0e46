#include "campaign/symptoms/signature.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <memory>
#include <optional>
#include <regex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/types/span.h"
#include "campaign/text.h"

namespace morph::campaign {
namespace {

using Lines = std::vector<std::string>;

constexpr size_t kLongestLine = 300;
constexpr char kAny[] = "#";

std::vector<std::string> WordsOf(std::string_view text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \t"), absl::SkipEmpty());
}

std::string Joined(std::vector<std::string> words) {
  const auto repeats =
      std::ranges::unique(words, [](auto& a, auto& b) { return a == kAny && b == kAny; });
  words.erase(repeats.begin(), repeats.end());
  return absl::StrJoin(words, " ");
}

std::string WordWithoutParticulars(const std::string& word) {
  // A place in the compiler's own source tells bugs apart. Its folder only tells builds apart.
  static const std::regex kSource(
      R"([\w.+-]+\.(c|cc|cpp|cxx|h|hh|hpp|inc|inl|rs|py|go|zig)\b(:\d+)?(?![\w(/]))");
  static const std::regex kPath(
      R"(^\W*[.~]*/\w|/.*[/.]\w|\w\.(spv|spvasm|glsl|hlsl|metal|wgsl|ll|bc|comp|frag|vert|tmp)\b)");
  // Such as OpUMul24, Float64 or E0425.
  static const std::regex kTerm(R"(\W*[A-Z][A-Za-z0-9]{4,}\W*)");
  static const std::regex kNumber(R"(%\w+|0x[0-9a-fA-F]+|\b[0-9a-f]{8,}\b|\d+)");
  if (std::smatch place; std::regex_search(word, place, kSource)) return place.str();
  if (std::regex_search(word, kPath)) return kAny;
  if (std::regex_match(word, kTerm) && !absl::StrContains(word, '%')) return word;
  const std::string rest = std::regex_replace(word, kNumber, kAny);
  return absl::StrContains(rest, kAny) && std::ranges::none_of(rest, absl::ascii_isalpha) ? kAny
                                                                                          : rest;
}

// By convention a program's name, or its input's, comes before what it has to say.
std::string WithoutSpeaker(const std::string& line) {
  static const std::regex kSpeaker(
      R"(^(?!error|fatal|internal|summary)(?!\S*\.(?:c|cc|cpp|cxx|h|hpp|rs):\d)\S+: (?=error|fatal|internal|assert|\S+:\d+: ))",
      std::regex::icase);
  return std::regex_replace(line, kSpeaker, "");
}

Lines LinesOf(std::string_view text) {
  Lines lines;
  for (std::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    lines.push_back(Printable(absl::StripAsciiWhitespace(line).substr(0, 4 * kLongestLine)));
  }
  return lines;
}

// What a wrapper's shell says when its child dies.
bool IsShellNotice(const std::string& line) {
  static const std::regex kNotice(
      R"((.*: line \d+: +\d+ )?(Aborted|Segmentation fault|Floating point exception|Bus error|Illegal instruction|Killed|Trace/breakpoint trap)( +\(core dumped\).*| {2,}.*)?)");
  return std::regex_match(line, kNotice);
}

// Whether it only says that something went wrong, as "Error: compilation failed" does. A number may
// be all that tells two such bugs apart, but it may as well be an id, so they are left to
// reduction.
bool IsGeneric(const std::string& line) {
  static const std::regex kStockWords(
      R"(\b(a(?= (fatal|compil))|an|the|to|of|at|in|by|on|for|with|during|while|has|was|not|could|cannot)"
      R"(|unable|errors?|fatal|internal|fail(s|ed|ure)?|compil\w+|translat\w+|process\w*|generated|shader)"
      R"(|module|input|file|spir-?v|caused|occurred|exception|unknown|unexpected|unsupported|unhandled|invalid)"
      R"(|unreachable|abort(ed|ing)?|assert(ion)?|false|line|code|opcode|instruction|id)\b)",
      std::regex::icase);
  return std::ranges::none_of(std::regex_replace(WithoutParticulars(line), kStockWords, ""),
                              absl::ascii_isalpha);
}

std::string Demangled(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  return name ? name.get() : symbol;
}

// The first two frames of PrintStackOnCrash's that are in the compiler. A frame with no symbol
// keeps its offset, which is the same in every run.
Lines TopFrames(const Lines& lines) {
  static const std::regex kFrame(R"((?:.*/)?(lib[^/(]*)\(([^+]*)(\+0x\w+)\) ?\[0x\w+\])");
  static const std::regex kRuntime(R"(lib(c|gcc_s|stdc\+\+|pthread)[.-].*)");
  Lines frames;
  for (const std::string& line : lines) {
    std::smatch frame;
    if (!std::regex_match(line, frame, kFrame) || std::regex_match(frame.str(1), kRuntime))
      continue;
    const std::string name = Demangled(frame.str(2));
    frames.push_back(name.empty() ? frame.str(1) + frame.str(3) : name.substr(0, name.find('(')));
    if (frames.size() == 2) break;
  }
  return frames;
}

// The first line with the first of the marks that there is, and those that complete it.
Lines Complaint(const Lines& lines, std::initializer_list<std::string_view> marks) {
  constexpr size_t kMostLines = 4;
  for (std::string_view mark : marks) {
    auto line = std::ranges::find_if(
        lines, [&](auto& text) { return absl::StrContainsIgnoreCase(text, mark); });
    if (line == lines.end()) continue;
    Lines complaint = {*line};
    for (++line; line != lines.end() && complaint.size() < kMostLines; ++line) {
      const bool goes_on = complaint.back().ends_with(':') || IsGeneric(complaint.back()) ||
                           absl::StartsWithIgnoreCase(*line, "caused by");
      if (!goes_on) break;
      complaint.push_back(*line);
    }
    return complaint;
  }
  return {};
}

Signature SignatureOfFailure(const Symptom& symptom, const UsualLines& usual) {
  Lines lines = LinesOf(symptom.printed);
  std::erase_if(lines, [&](const std::string& line) {
    return IsShellNotice(line) || (!usual.empty() && usual.contains(WithoutParticulars(line)));
  });
  Lines complaint = Complaint(lines, {"SUMMARY:", "assertion", "what():", "panicked at"});
  if (const Lines frames = TopFrames(lines); complaint.empty() && !frames.empty()) {
    // A stray pointer may give either of two signals, so the place alone counts.
    const std::string place = absl::StrJoin(frames, ", called from ");
    return {absl::StrCat(symptom.cause, " in ", place), place, proto::BY_SIGNATURE};
  }
  if (complaint.empty()) {
    complaint = Complaint(lines, {"error", "exception", "fail", "fatal", "unreachable", "assert"});
  }
  const bool names_the_bug = !std::ranges::all_of(complaint, IsGeneric);
  if (complaint.empty() && !lines.empty()) complaint = {lines.back()};
  Signature signature = {symptom.cause, symptom.cause,
                         names_the_bug ? proto::BY_SIGNATURE : proto::BY_OPERATIONS};
  for (const std::string& line : complaint) {
    absl::StrAppend(&signature.message, &line == &complaint[0] ? ": " : " ", line);
    absl::StrAppend(&signature.text, " | ", WithoutParticulars(line));
  }
  return signature;
}

bool MatchesWords(absl::Span<const std::string> pattern, absl::Span<const std::string> words) {
  if (pattern.empty() || words.empty()) return pattern.empty() && words.empty();
  if (pattern[0] != kAny)
    return pattern[0] == words[0] && MatchesWords(pattern.subspan(1), words.subspan(1));
  // It stands for one word, with any numbers around that.
  const auto past_numbers = [&](size_t i) { return i + (i < words.size() && words[i] == kAny); };
  const size_t word = past_numbers(0);
  if (word != 0 && MatchesWords(pattern.subspan(1), words.subspan(1))) return true;
  return word < words.size() &&
         MatchesWords(pattern.subspan(1), words.subspan(past_numbers(word + 1)));
}

}  // namespace

std::string WithoutParticulars(std::string_view line) {
  std::vector<std::string> words =
      WordsOf(WithoutSpeaker(Printable(line.substr(0, 4 * kLongestLine))));
  for (std::string& word : words) word = WordWithoutParticulars(word);
  return Printable(Joined(std::move(words)).substr(0, kLongestLine));
}

UsualLines UsualLinesOf(std::string_view printed) {
  UsualLines usual;
  for (const std::string& line : LinesOf(printed)) usual.insert(WithoutParticulars(line));
  return usual;
}

Signature SignatureOf(const Symptom& symptom, const UsualLines& usual) {
  const Lines details = LinesOf(symptom.details);
  Signature signature = {details.empty() ? "" : details[0], symptom.cause, proto::BY_OPERATIONS};
  if (symptom.verdict == proto::CRASH || symptom.verdict == proto::REJECTION) {
    signature = SignatureOfFailure(symptom, usual);
  } else if (symptom.verdict == proto::INVALID_OUTPUT) {
    signature.text = WithoutParticulars(symptom.cause);
    signature.grouping = proto::BY_PASS;
  } else if (symptom.verdict == proto::HANG) {
    // Its cause names the limit, which may change.
    signature.text = "hang";
  }
  // Such a symptom is not reduced, so there is nothing else to go by.
  if (symptom.standing == proto::UNCONFIRMED) signature.grouping = proto::BY_SIGNATURE;
  signature.message = Printable(signature.message.substr(0, kLongestLine));
  signature.text = Printable(signature.text);
  return signature;
}

std::optional<std::string> Generalise(std::string_view a, std::string_view b) {
  constexpr size_t kMostChanges = 3;
  // What comes before the first bar is how the target ended, or where, and is never particular.
  if (a.substr(0, a.find(" | ")) != b.substr(0, b.find(" | "))) return std::nullopt;
  std::vector<std::string> words = WordsOf(a);
  const std::vector<std::string> others = WordsOf(b);
  if (words.size() != others.size()) return std::nullopt;
  size_t changes = 0;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == others[i]) continue;
    words[i] = kAny;
    ++changes;
  }
  if (changes > kMostChanges) return std::nullopt;
  return Joined(std::move(words));
}

bool Matches(std::string_view pattern, std::string_view signature) {
  return pattern == signature || MatchesWords(WordsOf(pattern), WordsOf(signature));
}

}  // namespace morph::campaign
