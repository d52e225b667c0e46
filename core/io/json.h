#ifndef CORE_IO_JSON_H_
#define CORE_IO_JSON_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "google/protobuf/message.h"

namespace morph {

// `bytes` are the contents of `path`, which errors name. An unknown field is an error.
absl::Status ParseJson(const std::filesystem::path& path, std::string_view bytes,
                       google::protobuf::Message& message);

// The objects in the lists that are fields of the outermost object. Parsing takes some twenty times
// the memory of the text, and this takes none.
size_t CountListedObjects(std::string_view text);

std::string ToJson(const google::protobuf::Message& message);
// With the fields that are zero or empty too, so that a script can count on finding them.
std::string ToFullJson(const google::protobuf::Message& message);

}  // namespace morph

#endif  // CORE_IO_JSON_H_
