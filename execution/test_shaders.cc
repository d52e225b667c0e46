#include "execution/test_shaders.h"

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/ir/grammar.h"
#include "execution/amber/glsl.h"
#include "glog/logging.h"

namespace morph {
namespace {

std::vector<uint32_t> Compile(std::string_view glsl, spv::ExecutionModel stage) {
  const auto words =
      amber::CompileGlsl(absl::StrCat("#version 450\n", glsl), stage, Version(1, 3), 0);
  CHECK(words.ok()) << words.status();
  return *words;
}

}  // namespace

std::vector<uint32_t> ComputeModule(std::string_view glsl) {
  return Compile(glsl, spv::ExecutionModel::GLCompute);
}

std::vector<uint32_t> FragmentModule(std::string_view glsl) {
  return Compile(glsl, spv::ExecutionModel::Fragment);
}

TestCase ComputeCase(std::string_view glsl, Bytes bytes) {
  return {.shaders = {{.words = ComputeModule(glsl)}},
          .resources = {{"data", std::move(bytes)}},
          .descriptors = {{Descriptor::Kind::kStorageBuffer}}};
}

}  // namespace morph
