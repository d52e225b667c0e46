#include "execution/inputs/vertex_shader.h"

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/ir/decorations.h"
#include "execution/block_layout.h"
#include "execution/format.h"
#include "execution/harness/neighbour_writer.h"
#include "execution/inputs/tame_values.h"

namespace morph {
namespace {

class VertexShaderWriter {
 public:
  VertexShaderWriter(uint64_t seed, const InputStyle& style)
      : values_(seed, {}, TameValues::Purpose::kParameters, style) {
    const std::string pair = writer_.Declare("OpTypeVector %float 2");
    const std::string four = writer_.Declare("OpTypeVector %float 4");
    const std::string corner = writer_.AddVariable("Input", pair);
    writer_.Decorate(corner, "Location 0");
    const std::string xy = writer_.Compute("OpLoad ", pair, " ", corner);
    for (int i = 0; i < 2; ++i)
      axes_[i] = writer_.Compute("OpCompositeExtract %float ", xy, " ", i);
    const std::string zero = Float(0), one = Float(1);
    const std::string position = writer_.AddBuiltIn("Output", four, "Position");
    writer_.Do("OpStore ", position, " ",
               writer_.Compute("OpCompositeConstruct ", four, " ", xy, " ", zero, " ", one));
  }

  void AddOutput(Inst input) {
    const Type declared = ContentsOf(input);
    const Type type =
        IsArrayed(input, spv::ExecutionModel::Fragment) ? declared.component(0) : declared;
    const std::string output = writer_.AddVariableLike(input, "Output", writer_.Copy(type));
    writer_.Do("OpStore ", output, " ", Value(type, HasDecoration(input, spv::Decoration::Flat)));
  }

  absl::StatusOr<Shader> Finish() const { return writer_.Finish(); }

 private:
  std::string Float(double value) { return writer_.Declare("OpConstant %float ", value); }

  // 1/2 + ax + by, where the slopes are odd multiples of 1/64 that lie within 1/4 of zero.
  std::string SlopingFloat() {
    std::string sum = Float(0.5);
    for (const std::string& axis : axes_) {
      const std::string slope = Float((values_.Below(16) - 7.5) / 32);
      const std::string term = writer_.Compute("OpFMul %float ", slope, " ", axis);
      sum = writer_.Compute("OpFAdd %float ", sum, " ", term);
    }
    return sum;
  }

  std::string Value(Type type, bool is_flat) {
    if (type.is_float() && type.width() == 32 && !is_flat) return SlopingFloat();
    const std::string name = writer_.Copy(type);
    if (const std::optional<Format> format = FormatOf(type)) {
      return writer_.Declare("OpConstant ", name, " ", NumberText(*format, values_.Next(*format)));
    }
    std::string parts;
    for (uint32_t i = 0; i < type.component_count(); ++i) {
      const bool is_flat_part = is_flat || FindDecoration(type, spv::Decoration::Flat, i);
      absl::StrAppend(&parts, " ", Value(type.component(i), is_flat_part));
    }
    return writer_.Compute("OpCompositeConstruct ", name, parts);
  }

  NeighbourWriter writer_{spv::ExecutionModel::Vertex};
  TameValues values_;
  std::string axes_[2];
};

}  // namespace

absl::StatusOr<Shader> GenerateVertexShader(const ShaderInterface& fragment, uint64_t seed,
                                            const InputStyle& style) {
  // More than any device offers.
  constexpr size_t kMaxSlots = 512;
  if (fragment.inputs.size() > kMaxSlots) {
    return absl::UnimplementedError(absl::StrCat("more than ", kMaxSlots, " fragment inputs"));
  }
  for (const Slot& slot : fragment.inputs) {
    if (slot.type.scalar().width() < 32) {
      return absl::UnimplementedError("a fragment input of fewer than 32 bits");
    }
    if (IsDecoratedWithin(slot.variable, spv::Decoration::PerVertexKHR) &&
        !IsArrayed(slot.variable, spv::ExecutionModel::Fragment)) {
      return absl::UnimplementedError("a PerVertexKHR member of a block");
    }
  }
  VertexShaderWriter writer(seed, style);
  std::set<Id> written;
  for (const Slot& slot : fragment.inputs) {
    if (written.insert(slot.variable.id()).second) writer.AddOutput(slot.variable);
  }
  return writer.Finish();
}

}  // namespace morph
