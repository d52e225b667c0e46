#include "campaign/report/disassembly.h"

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "core/io/status_macros.h"
#include "reducer/readable_assembly.h"

namespace morph::campaign {
namespace {

// A line feed in a string does not end an instruction.
std::string_view TakeInstruction(std::string_view& text) {
  size_t end = 0;
  for (bool is_in_string = false; end < text.size() && (is_in_string || text[end] != '\n'); ++end) {
    if (text[end] == '"') is_in_string = !is_in_string;
    if (text[end] == '\\') ++end;
  }
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return line;
}

// Gives 0 if it does not start with a number.
Id TakeId(std::string_view& text) {
  Id id = 0;
  text.remove_prefix(std::from_chars(text.begin(), text.end(), id).ptr - text.begin());
  return id;
}

}  // namespace

absl::StatusOr<Disassembly> Disassembly::Of(const Words& words) {
  MORPH_ASSIGN_OR_RETURN(Module module, Module::Parse(words));
  MORPH_ASSIGN_OR_RETURN(const std::string text, ReadableAssembly(words));
  Disassembly result(std::move(module));
  result.lines_.resize(result.module_.inst_bound());
  std::string_view rest = text;
  while (rest.starts_with(';')) TakeInstruction(rest);
  for (Inst inst : result.module_.instructions())
    result.lines_[inst.index()] = TakeInstruction(rest);
  return result;
}

std::string Disassembly::WithNames(std::string_view message) const {
  std::string text;
  for (size_t sign = 0; (sign = message.find('%')) != std::string_view::npos;) {
    text += message.substr(0, sign);
    message.remove_prefix(sign);
    std::string_view rest = message.substr(1);
    const Inst inst = module_.def(TakeId(rest));
    const std::string_view line = absl::StripLeadingAsciiWhitespace(LineOf(inst));
    text += inst ? line.substr(0, line.find(' ')) : message.substr(0, message.size() - rest.size());
    message = rest;
  }
  return text.append(message);
}

std::vector<Id> IdsIn(std::string_view message) {
  std::vector<Id> ids;
  for (size_t sign = 0; (sign = message.find('%')) != std::string_view::npos;) {
    message.remove_prefix(sign + 1);
    if (const Id id = TakeId(message)) ids.push_back(id);
  }
  return ids;
}

}  // namespace morph::campaign
