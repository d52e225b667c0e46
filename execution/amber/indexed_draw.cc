#include "execution/amber/indexed_draw.h"

#include <cstdint>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"
#include "execution/comparison.h"
#include "execution/format.h"
#include "execution/shader_interface.h"

namespace morph::amber {
namespace {

absl::Status CheckIndicesAreUnseen(const Shader& shader) {
  MORPH_ASSIGN_OR_RETURN(const ShaderInterface interface, Reflect(shader));
  for (spv::BuiltIn built_in : {spv::BuiltIn::VertexIndex, spv::BuiltIn::BaseVertex}) {
    if (interface.UsesBuiltIn(built_in)) {
      return absl::UnimplementedError(
          absl::StrCat("an indexed draw whose shader reads ", BuiltInToString(built_in)));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<uint32_t>> LoadIndices(const Buffer& buffer, const Output& contents,
                                                  uint32_t count) {
  const Format& format = buffer.type.column;
  if (const size_t held = contents.bytes.size() / format.size(); count > held) {
    return absl::InvalidArgumentError(
        absl::StrCat("the draw takes ", count, " indices, but '", buffer.name, "' has ", held));
  }
  std::vector<uint32_t> indices(count);
  for (size_t i = 0; i < count; ++i) {
    if (CertaintyOf(contents, i * format.size(), format.size()) != Certainty::kCertain) {
      return absl::UnimplementedError("a draw whose indices are fragile or undefined");
    }
    indices[i] = LoadComponent(format, contents.bytes, i * format.size());
  }
  return indices;
}

absl::Status ExpandIndices(const std::vector<uint32_t>& indices, TestCase& test_case) {
  for (const Shader& shader : test_case.shaders) {
    MORPH_RETURN_IF_ERROR(CheckIndicesAreUnseen(shader));
  }
  Draw& draw = std::get<Draw>(test_case.work);
  uint64_t total = 0;
  for (Draw::Attribute& attribute : draw.attributes) {
    const uint32_t size = attribute.format.size();
    total += indices.size() * size;
    if (total > kMaxBufferBytes) {
      return absl::UnimplementedError(
          absl::StrCat("an indexed draw of more than ", kMaxBufferBytes >> 20, " MiB of vertices"));
    }
    const Resource& source = test_case.resources[attribute.resource];
    Resource expanded = {absl::StrCat(source.name, " by index")};
    for (const uint32_t index : indices) {
      const uint64_t vertex = uint64_t{draw.first_vertex} + index;
      const uint64_t start = vertex * attribute.stride + attribute.offset;
      if (vertex > UINT32_MAX || start + size > source.bytes.size()) {
        return absl::InvalidArgumentError(
            absl::StrCat("'", source.name, "' has no data for vertex ", vertex));
      }
      const uint8_t* value = &source.bytes[start];
      expanded.bytes.insert(expanded.bytes.end(), value, value + size);
    }
    // No resource may be empty.
    if (indices.empty()) continue;
    attribute.resource = test_case.resources.size();
    attribute.offset = 0;
    attribute.stride = size;
    test_case.resources.push_back(std::move(expanded));
  }
  draw.first_vertex = 0;
  return absl::OkStatus();
}

}  // namespace morph::amber
