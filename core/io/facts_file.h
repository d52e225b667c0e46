#ifndef CORE_IO_FACTS_FILE_H_
#define CORE_IO_FACTS_FILE_H_

#include <filesystem>

#include "absl/status/statusor.h"
#include "proto/facts.pb.h"

namespace morph {

// The module's name with its last extension replaced by .facts.
std::filesystem::path FactsPathFor(const std::filesystem::path& module_path);

// A file that is absent or blank holds no facts.
absl::StatusOr<proto::FactSequence> ReadFactsFile(const std::filesystem::path& path);

// What a variant is stored with. Facts about uniforms say how to run it. The others name ids, and
// may not hold of it.
proto::FactSequence UniformFactsOf(const google::protobuf::RepeatedPtrField<proto::Fact>& facts);

}  // namespace morph

#endif  // CORE_IO_FACTS_FILE_H_
