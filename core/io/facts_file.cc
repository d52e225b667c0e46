#include "core/io/facts_file.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/io/files.h"
#include "core/io/json.h"
#include "core/io/status_macros.h"

namespace morph {

std::filesystem::path FactsPathFor(const std::filesystem::path& module_path) {
  return std::filesystem::path(module_path).replace_extension(".facts");
}

absl::StatusOr<proto::FactSequence> ReadFactsFile(const std::filesystem::path& path) {
  proto::FactSequence facts;
  std::error_code error;
  if (!std::filesystem::exists(path, error)) return facts;
  MORPH_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  MORPH_ASSIGN_OR_RETURN(const std::string_view text, Utf8Text(path, bytes));
  constexpr size_t kMostFacts = 1'000'000;
  if (CountListedObjects(text) > kMostFacts) {
    return FileError(path, absl::StrCat("it has more than the limit of ", kMostFacts, " facts"));
  }
  if (!absl::StripAsciiWhitespace(text).empty()) {
    MORPH_RETURN_IF_ERROR(ParseJson(path, text, facts));
  }
  return facts;
}

proto::FactSequence UniformFactsOf(const google::protobuf::RepeatedPtrField<proto::Fact>& facts) {
  proto::FactSequence uniform;
  for (const proto::Fact& fact : facts) {
    if (fact.has_constant_uniform_fact()) *uniform.add_fact() = fact;
  }
  return uniform;
}

}  // namespace morph
