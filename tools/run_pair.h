// For tests that give spirv-morph-run a shader and a changed copy of it.

#ifndef TOOLS_RUN_PAIR_H_
#define TOOLS_RUN_PAIR_H_

#include <cstdint>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/shader_source.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/run_command.h"

namespace morph {

inline auto Exits(int code, const std::string& printed) {
  return testing::AllOf(testing::StartsWith(absl::StrCat(code, ": ")), testing::HasSubstr(printed));
}
inline auto Differs(const std::string& printed = "differs from") { return Exits(1, printed); }
inline auto Agrees() {
  return testing::AllOf(Exits(0, "agrees with"),
                        testing::Not(testing::HasSubstr("showed nothing")));
}

class RunPair : public testing::Test {
 protected:
  // `stage` is the extension of a GLSL file, and the source has no #version line.
  void Given(std::string_view stage, std::string_view source) {
    stage_ = stage;
    source_ = source;
  }

  std::vector<uint32_t> Compile(std::string_view source) const {
    return CompileShader(absl::StrCat("#version 460\n", source),
                         {.stage = ParseStage(stage_).value(), .spirv_version = Version(1, 5)})
        .value();
  }

  static std::string Save(std::string_view name, const std::vector<uint32_t>& words) {
    const std::string path = absl::StrCat(testing::TempDir(), "/", name);
    EXPECT_TRUE(WriteFiles({{path, ModuleBytes(words)}}).ok());
    return path;
  }

  // The exit code, a colon, and all that is printed.
  static std::string Tool(const std::vector<std::string>& arguments) {
    std::ostringstream printed;
    const int code = RunCommand(arguments, printed, printed);
    return absl::StrCat(code, ": ", printed.str());
  }

  std::string Alone(const std::string& flag = "--seed=0") const {
    return Tool({Save("a.spv", Compile(source_)), flag});
  }

  std::string Changing(std::string_view from, std::string_view to,
                       const std::string& flag = "--seed=0") const {
    const std::string changed = absl::StrReplaceAll(source_, {{from, to}});
    EXPECT_NE(changed, source_);
    return Tool({Save("a.spv", Compile(source_)), Save("b.spv", Compile(changed)), flag});
  }

  std::string stage_;
  std::string source_;
};

}  // namespace morph

#endif  // TOOLS_RUN_PAIR_H_
