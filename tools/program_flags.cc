#include "tools/program_flags.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"
#include "core/io/status_macros.h"
#include "generator/settings.h"

namespace morph {

std::vector<Flag> ProgramFlags(proto::ProgramSettings& settings) {
  const auto set_names = [&settings](google::protobuf::RepeatedPtrField<std::string>& names) {
    return [&settings, &names](std::string_view text) {
      for (std::string_view name : absl::StrSplit(text, absl::ByAnyChar(", "), absl::SkipEmpty())) {
        names.Add(std::string(name));
      }
      return generator::OptionsOf(settings, Freedoms::OfOptimizer()).status();
    };
  };
  return {
      {"--generators", "A,B", "Use only these generators. See spirv-morph-generate --list.",
       set_names(*settings.mutable_generators())},
      {"--avoid", "A,B", "Capabilities that programs must not use, such as Int64,Float16.",
       set_names(*settings.mutable_avoided())},
      {"--program-size", "N", "About how many instructions a program has.",
       [&settings](std::string_view text) {
         uint32_t size = 0;
         MORPH_RETURN_IF_ERROR(SetNumber<uint32_t>(size, 1, generator::kLargestProgram)(text));
         settings.set_size(size);
         return absl::OkStatus();
       }},
  };
}

}  // namespace morph
