// glslang, as a stage after a translator. Like the optimiser, it runs in this very program started
// again.

#include "campaign/targets/glslang.h"

#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "campaign/targets/entry_point.h"
#include "campaign/targets/exchange.h"
#include "campaign/targets/target.h"
#include "campaign/text.h"
#include "core/io/files.h"
#include "core/io/module_file.h"
#include "core/io/shader_source.h"
#include "core/io/status_macros.h"
#include "execution/process/fork_server.h"
#include "glslang/build_info.h"

namespace morph::campaign {
namespace {

constexpr char kChildMark[] = "SPIRV_MORPH_IS_GLSLANG_PROCESS";
constexpr size_t kVersionWord = 1;

// Its arguments are the two files, the stage, the version of SPIR-V and the entry point's name.
int Compile(const std::vector<std::string>& arguments) {
  const bool is_hlsl = arguments[0].ends_with(".hlsl");
  const absl::StatusOr<Words> words =
      CompileShader(ReadFile(arguments[0]).value(),
                    {.language = is_hlsl ? ShaderLanguage::kHlsl : ShaderLanguage::kGlsl,
                     .stage = ParseStage(arguments[2]).value(),
                     .spirv_version = static_cast<uint32_t>(std::stoul(arguments[3]))});
  const absl::Status status =
      words.ok() ? WriteFiles({{arguments[1], ModuleBytes(WithEntryName(*words, arguments[4]))}})
                 : words.status();
  if (!status.ok()) absl::FPrintF(stderr, "error: %s\n", status.message());
  _exit(status.ok() ? 0 : 1);
}

[[gnu::constructor]] void BecomeGlslangIfChild() {
  if (std::getenv(kChildMark) == nullptr) return;
  // Its tables of built-in functions take longer to make than most shaders do, and forks keep them.
  for (spv::ExecutionModel stage :
       {spv::ExecutionModel::GLCompute, spv::ExecutionModel::Fragment}) {
    CompileShader("#version 460\nvoid main() {}", {.stage = stage}).IgnoreError();
    CompileShader("void main() {}", {.language = ShaderLanguage::kHlsl, .stage = stage})
        .IgnoreError();
  }
  ForkServer::ServeIfMarked(kChildMark, Compile);
}

class Glslang final : public Stage {
 public:
  explicit Glslang(Exchange exchange) : exchange_(std::move(exchange)) {}

  std::string_view name() const override { return "glslang"; }
  bool takes(Product earlier) const override { return earlier == Product::kText; }
  Product product() const override { return Product::kModule; }
  std::string Version() const override {
    return absl::StrFormat("glslang %d.%d.%d", GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR,
                           GLSLANG_VERSION_PATCH);
  }

  absl::StatusOr<StageOutput> Run(const StageInput& input) override {
    const EntryPoint entry = EntryPointOf(input.words);
    const auto run = [&](const std::string& in, const std::string& out) {
      return server_.Run(
          {in, out, std::string(entry.stage), absl::StrCat(input.words[kVersionWord]), entry.name},
          input.limits);
    };
    return exchange_.Run(run, input, *this);
  }

  std::string PlainCommand(const PlainCall& call) const override {
    const EntryPoint entry = EntryPointOf(call.words);
    const uint32_t minor = call.words[kVersionWord] >> 8 & 0xFF;
    const int vulkan = minor == 0 ? 0 : minor <= 3 ? 1 : minor <= 5 ? 2 : 3;
    return absl::StrFormat(
        "glslang -V %s--target-env vulkan1.%d --target-env spirv1.%d -S %s -e %s "
        "--source-entrypoint main %s -o %s",
        call.in.ends_with(".hlsl") ? "-D -Od " : "", vulkan, minor, entry.stage,
        ShellWord(entry.name), call.in, call.out);
  }

 private:
  Exchange exchange_;
  ForkServer server_{kChildMark};
};

absl::StatusOr<Target> Make(std::string_view argument, const proto::CampaignTarget&) {
  if (!argument.empty()) return absl::InvalidArgumentError("glslang takes no flags; use cmd:");
  return MakeGlslang();
}

const RegisterTarget kTarget({
    .name = "glslang",
    .usage = "glslang",
    .summary = "the linked library, as a stage after one that writes {out.glsl} or {out.hlsl}",
    .make = Make,
});

}  // namespace

absl::StatusOr<Target> MakeGlslang() {
  MORPH_ASSIGN_OR_RETURN(Exchange exchange, Exchange::Create());
  // GLSL and HLSL have no float controls, so glslang may fold NaN <= NaN to true.
  proto::Profile profile;
  profile.set_name("glslang");
  for (const char* control : {"SignedZeroInfNanPreserve", "DenormPreserve", "DenormFlushToZero",
                              "RoundingModeRTE", "RoundingModeRTZ", "FloatControls2"}) {
    profile.add_refused_capabilities(control);
  }
  return Target(std::make_unique<Glslang>(std::move(exchange)),
                {Freedoms::OfOptimizer(), {profile}});
}

}  // namespace morph::campaign
