// naga[:LIBRARY] and naga-unmended[:LIBRARY]

#include "execution/webgpu/naga.h"

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "campaign/targets/target.h"
#include "core/io/status_macros.h"
#include "execution/webgpu/mending.h"
#include "execution/webgpu/naga_profile.h"

namespace morph::campaign {
namespace {

using Kind = webgpu::Translation::Kind;

class NagaStage final : public Stage {
 public:
  NagaStage(std::unique_ptr<webgpu::Naga> naga, bool mends)
      : naga_(std::move(naga)), mends_(mends) {}

  std::string_view name() const override { return "naga"; }
  Product product() const override { return Product::kModule; }
  std::string Version() const override {
    return absl::StrCat("naga in ", naga_->version(),
                        mends_ ? ", with its layouts and memory semantics mended" : "");
  }

  absl::StatusOr<StageOutput> Run(const StageInput& input) override {
    MORPH_ASSIGN_OR_RETURN(webgpu::Translation translation,
                           naga_->Translate(input.words, input.limits));
    StageOutput output = {
        .is_unsupported = translation.kind == Kind::kUnsupported,
        .ending = std::move(translation.cause),
        .printed = std::move(translation.details),
        .module = mends_ ? webgpu::Mend(translation.module) : std::move(translation.module)};
    if (translation.kind == Kind::kRejected) {
      output.failure = proto::REJECTION;
      // An ending goes into a key as it is, but this cause may hold the module's own numbers.
      output.printed = absl::StrCat("error: ", output.ending, "\n\n", output.printed);
      output.ending = "refused the module";
    }
    if (translation.kind == Kind::kCrashed) output.failure = proto::CRASH;
    if (translation.kind == Kind::kTimedOut) output.failure = proto::HANG;
    return output;
  }

  // That of the crate naga-cli.
  std::string PlainCommand(const PlainCall& call) const override {
    return absl::StrCat("naga --keep-coordinate-space ", call.in, " ", call.out);
  }

 private:
  std::unique_ptr<webgpu::Naga> naga_;
  bool mends_;
};

template <bool kMends>
absl::StatusOr<Target> Make(std::string_view library, const proto::CampaignTarget& settings) {
  MORPH_ASSIGN_OR_RETURN(
      std::unique_ptr<webgpu::Naga> naga,
      webgpu::Naga::Create(library.empty() ? "" : DirectoryOf(settings) / library));
  // Its output is for any Vulkan driver, so it may do whatever those may.
  return Target(std::make_unique<NagaStage>(std::move(naga), kMends),
                {Freedoms(), {webgpu::NagaProfile()}});
}

const RegisterTarget kTarget({
    .name = "naga",
    .usage = "naga[:LIBRARY]",
    .summary = "WebGPU's compiler, in wgpu-native 27; compute shaders only",
    .make = Make<true>,
});

const RegisterTarget kUnmendedTarget({
    .name = "naga-unmended",
    .usage = "naga-unmended[:LIBRARY]",
    .summary = "the same, with two known faults left in its output, which make most invalid",
    .make = Make<false>,
});

}  // namespace
}  // namespace morph::campaign
