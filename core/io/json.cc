#include "core/io/json.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/io/files.h"
#include "core/io/status_macros.h"
#include "glog/logging.h"
#include "google/protobuf/json/json.h"

namespace morph {

absl::Status ParseJson(const std::filesystem::path& path, std::string_view bytes,
                       google::protobuf::Message& message) {
  MORPH_ASSIGN_OR_RETURN(const std::string_view text, Utf8Text(path, bytes));
  absl::Status status = google::protobuf::json::JsonStringToMessage(text, &message);
  if (status.ok()) return status;
  // protobuf pads its messages with a random number of spaces.
  return FileError(path,
                   absl::StrJoin(absl::StrSplit(status.message(), ' ', absl::SkipEmpty()), " "));
}

size_t CountListedObjects(std::string_view text) {
  size_t count = 0;
  int64_t depth = 0;
  bool is_in_list = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char next = text[i];
    if (next == '"' || next == '\'') {
      for (++i; i < text.size() && text[i] != next; ++i) i += text[i] == '\\';
    } else if (next == '{' || next == '[') {
      if (++depth == 2) is_in_list = next == '[';
      count += depth == 3 && is_in_list && next == '{';
    } else if (next == '}' || next == ']') {
      --depth;
    }
  }
  return count;
}

namespace {

std::string Print(const google::protobuf::Message& message,
                  google::protobuf::json::PrintOptions options) {
  options.add_whitespace = true;
  std::string text;
  const absl::Status status = google::protobuf::json::MessageToJsonString(message, &text, options);
  CHECK(status.ok()) << status;
  return text;
}

}  // namespace

std::string ToJson(const google::protobuf::Message& message) { return Print(message, {}); }

std::string ToFullJson(const google::protobuf::Message& message) {
  return Print(message,
               {.always_print_fields_with_no_presence = true, .preserve_proto_field_names = true});
}

}  // namespace morph
