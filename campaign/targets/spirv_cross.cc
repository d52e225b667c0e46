// spirv-cross[:LANGUAGE[:PROGRAM ARGS]]

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "campaign/targets/command.h"
#include "campaign/targets/glslang.h"
#include "campaign/targets/target.h"
#include "core/io/status_macros.h"
#include "glog/logging.h"
#include "google/protobuf/text_format.h"

namespace morph::campaign {
namespace {

struct Language {
  std::string_view name;
  // The name of the stage.
  std::string_view stage;
  std::string_view arguments;
  // Whether glslang can make SPIR-V of it again.
  bool comes_back;
  // A Profile in protobuf's text format: what cannot make the journey.
  const char* profile;
};

constexpr char kGlslProfile[] = R"(
    refused_capabilities: ["VariablePointers", "VariablePointersStorageBuffer"])";

constexpr char kHlslProfile[] = R"(
    refused_capabilities: ["VariablePointers", "VariablePointersStorageBuffer"]
    # These become constant buffers that the application must bind and fill.
    refused_built_ins: ["NumWorkgroups", "BaseVertex", "BaseInstance"]
    refused_storage_classes: "PushConstant"
    # The rest are faults of glslang. Its HLSL lacks these types, and its prefix sums are inclusive.
    refused_capabilities: ["Int8", "Int16", "Int64", "Float16", "GroupNonUniformArithmetic",
                           "GroupNonUniformClustered", "GroupNonUniformShuffleRelative"]
    # It gives fmod the divisor's sign, and a buffer's size in words where HLSL has bytes.
    refused_instructions: ["OpFRem", "OpArrayLength"]
    # It does not take a shift's count modulo 32, on which SPIRV-Cross relies for an empty field.
    refused_constructs: "fields_past_the_top"
    # It folds a comparison of constant vectors to one bool.
    refused_constructs: "specialized_bool_vectors"
    # It drops a quad operation on bools.
    refused_constructs: "bool_exchanges"
    # It numbers inputs and outputs from 0, whatever their semantics say.
    refused_constructs: "location_gaps")";

// clang-format off
constexpr std::array<Language, 3> kLanguages = {{
    {"glsl", "spirv-cross-glsl", "--vulkan-semantics --version 460 --no-es --output {out.glsl}", true,
     kGlslProfile},
    {"hlsl", "spirv-cross-hlsl", "--hlsl --shader-model 60 --output {out.hlsl}", true, kHlslProfile},
    {"msl", "spirv-cross-msl", "--msl --msl-version 30000 --output {out.metal}", false,
     R"(refused_capabilities: "Float64")"},
}};
// clang-format on

// SPIRV-Cross throws one kind of exception, both for what it lacks and for its own failures.
bool StatesLimitation(std::string_view printed) {
  const size_t start = printed.find("threw an exception");
  if (start == std::string_view::npos) return false;
  printed.remove_prefix(start);
  return std::ranges::any_of(
      std::array{"support", "requir", "implement", "need ", "be expressed", "cannot express",
                 "cannot emit", "cannot represent", "cannot use", "cannot perform",
                 "must be a literal", "remap"},
      [&](const char* words) { return absl::StrContainsIgnoreCase(printed, words); });
}

class SpirvCross final : public Command {
 public:
  SpirvCross(Command command, const Language& language)
      : Command(std::move(command)), language_(language) {}

  std::string_view name() const override { return language_.stage; }
  std::string label() const override {
    return absl::StrCat("spirv-cross to ", absl::AsciiStrToUpper(language_.name));
  }
  bool takes(Product earlier) const override { return earlier == Product::kModule; }

  std::string Version() const override {
    const auto child = Child::Start({{FindProgram(), "--revision"}});
    if (!child.ok() || !(*child)->Await({}).is_success()) return Command::Version();
    return absl::StrCat(Command::Version(), ", ", absl::StripAsciiWhitespace((*child)->Output()));
  }

  absl::StatusOr<StageOutput> Run(const StageInput& input) override {
    MORPH_ASSIGN_OR_RETURN(StageOutput output, Command::Run(input));
    return output.failure == proto::REJECTION && StatesLimitation(output.printed)
               ? AsUnsupported(std::move(output))
               : output;
  }

 private:
  const Language& language_;
};

absl::StatusOr<Target> Make(std::string_view argument, const proto::CampaignTarget& settings) {
  const auto [name, program] = std::pair<std::string_view, std::string_view>(
      absl::StrSplit(argument, absl::MaxSplits(':', 1)));
  const auto* const language =
      std::ranges::find(kLanguages, name.empty() ? "glsl" : name, &Language::name);
  if (language == kLanguages.end()) {
    return absl::InvalidArgumentError(absl::StrCat("'", name, "' is not glsl, hlsl or msl"));
  }
  MORPH_ASSIGN_OR_RETURN(Command command,
                         Command::Create(absl::StrCat(program.empty() ? "spirv-cross" : program,
                                                      " {in} ", language->arguments),
                                         settings));
  if (command.FindProgram().empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "cannot find the program ", command.label(),
        "; install the package spirv-cross, or name a build as in spirv-cross:", language->name,
        ":PATH"));
  }
  proto::Profile profile;
  CHECK(google::protobuf::TextFormat::ParseFromString(language->profile, &profile));
  profile.set_name(language->stage);
  Target target(std::make_unique<SpirvCross>(std::move(command), *language),
                {FreedomsOfTranslator(), {profile}});
  if (!language->comes_back) return target;
  MORPH_ASSIGN_OR_RETURN(Target glslang, MakeGlslang());
  glslang.stages()[0]->is_helper = true;
  MORPH_RETURN_IF_ERROR(target.Append(std::move(glslang)));
  return target;
}

const RegisterTarget kTarget({
    .name = "spirv-cross",
    .usage = "spirv-cross[:L[:PROGRAM]]",
    .summary = "to glsl (the default) or hlsl, and back through glslang; or only to msl",
    .make = Make,
});

}  // namespace
}  // namespace morph::campaign
