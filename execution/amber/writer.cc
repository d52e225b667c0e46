#include "execution/amber/writer.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/io/status_macros.h"
#include "core/ir/assembly.h"
#include "execution/amber/buffer_writer.h"
#include "execution/amber/device_requirements.h"
#include "execution/amber/image_writer.h"
#include "execution/amber/keywords.h"
#include "execution/amber/subgroup_writer.h"
#include "execution/case_check.h"
#include "execution/comparison.h"
#include "execution/format.h"
#include "execution/harness/harness.h"
#include "execution/places.h"

namespace morph::amber {
namespace {

// The index keeps it apart from every other name and keyword.
std::string BufferName(const TestCase& test_case, uint32_t index) {
  constexpr size_t kLongestName = 40;
  std::string name = test_case.resources[index].name.substr(0, kLongestName);
  std::erase_if(name, [](char c) { return !absl::ascii_isalnum(c) && c != '_'; });
  if (name.empty() || !absl::ascii_isalpha(name[0])) name.insert(0, "buffer");
  return absl::StrCat(name, "_", index);
}

// Scripts that have these are written, but not read.
constexpr Keyword<spv::ExecutionModel> kMiddleStages[] = {
    {"tessellation_control", spv::ExecutionModel::TessellationControl},
    {"tessellation_evaluation", spv::ExecutionModel::TessellationEvaluation},
    {"geometry", spv::ExecutionModel::Geometry},
};
// By the vertices of each primitive.
constexpr Keyword<uint32_t> kLists[] = {
    {"POINT_LIST", 1},
    {"LINE_LIST", 2},
    {"TRIANGLE_LIST", 3},
    {"LINE_LIST_WITH_ADJACENCY", 4},
    {"TRIANGLE_LIST_WITH_ADJACENCY", 6},
};

std::string_view StageName(const Shader& shader) {
  const bool is_middle =
      shader.stage > spv::ExecutionModel::Vertex && shader.stage < spv::ExecutionModel::Fragment;
  return is_middle ? KeywordFor(shader.stage, kMiddleStages) : KeywordFor(shader.stage, kStages);
}

std::string ShaderName(const Shader& shader) { return absl::StrCat(StageName(shader), "_shader"); }

absl::StatusOr<std::string> ShaderText(const Shader& shader, std::string_view file) {
  const std::string start = absl::StrCat("SHADER ", StageName(shader), " ", ShaderName(shader));
  const std::string version = absl::StrCat(" TARGET_ENV spv1.", shader.words[1] >> 8 & 0xFF);
  if (!file.empty()) return absl::StrCat(start, " SPIRV-BIN", version, " FILE ", file, "\n\n");
  MORPH_ASSIGN_OR_RETURN(const std::string assembly, Disassemble(shader.words));
  // END can only be in a string, where it would end the shader, and where a backslash is dropped.
  return absl::StrCat(start, " SPIRV-ASM", version, "\n",
                      absl::StrReplaceAll(assembly, {{"END", "EN\\D"}}), "END\n\n");
}

absl::StatusOr<std::string> AttachLine(const Shader& shader) {
  const std::string& name = shader.entry_point;
  if (name.empty() || !(absl::ascii_isalpha(name[0]) || name[0] == '_') ||
      absl::EqualsIgnoreCase(name, "nan") || !std::ranges::all_of(name, absl::ascii_isgraph) ||
      name.find_first_of("#\\(),") != std::string::npos) {
    return absl::UnimplementedError("writing an entry point whose name is not one word");
  }
  std::string line = absl::StrCat("  ATTACH ", ShaderName(shader));
  if (shader.entry_point != "main") absl::StrAppend(&line, " ENTRY_POINT ", shader.entry_point);
  for (const auto& [id, bytes] : shader.specialization) {
    constexpr Format kWord = ScalarFormat(Format::Kind::kUint, 32);
    if (bytes.size() != kWord.size()) {
      return absl::UnimplementedError("writing a specialization constant that is not 32 bits wide");
    }
    absl::StrAppend(&line, " SPECIALIZE ", id, " AS uint32 ", LoadComponent(kWord, bytes, 0));
  }
  return line + "\n";
}

absl::StatusOr<spv::Dim> DimOf(const TestCase& test_case, uint32_t resource,
                               const std::vector<ShaderInterface>& interfaces) {
  for (const Descriptor& descriptor : test_case.descriptors) {
    if (descriptor.kind == Descriptor::Kind::kSampler || descriptor.resource != resource) continue;
    for (const ShaderInterface& interface : interfaces) {
      for (const Binding& binding : interface.bindings) {
        if (!binding.is_used || !binding.type.Is(Op::OpTypeImage) ||
            binding.set != descriptor.set || binding.binding != descriptor.binding) {
          continue;
        }
        const ImageShape shape = ShapeOf(binding.type);
        MORPH_RETURN_IF_ERROR(CheckWritable(test_case.resources[resource], shape));
        return shape.dim;
      }
    }
  }
  MORPH_RETURN_IF_ERROR(CheckWritable(test_case.resources[resource], {spv::Dim::Dim2D, false}));
  return test_case.resources[resource].depth == 1 ? spv::Dim::Dim2D : spv::Dim::Dim3D;
}

// EXPECT lines against the wrong values that stand where a float that is not finite should.
std::string Refusals(std::string_view name, std::string_view declarations, const Output& expected,
                     const Output& wrong) {
  const std::vector<Agreement> verdicts = CompareBytes(expected, wrong);
  std::string text;
  for (const auto& [offset, tolerance] : expected.tolerances) {
    const Format& format = tolerance.format;
    const uint64_t right = LoadComponent(format, expected.bytes, offset);
    // A right value may share a part of its bits with the wrong one, so only whole ones will do.
    const bool is_one_element = declarations.starts_with(
        absl::StrCat("BUFFER ", name, " DATA_TYPE uint", format.component_bits, " "));
    if (!is_one_element || verdicts[offset] != Agreement::kDifferent ||
        std::isfinite(StoredNumber(format, right)) ||
        CertaintyOf(wrong, offset, ComponentSize(format)) == Certainty::kUndefined) {
      continue;
    }
    absl::StrAppend(&text, "# These should be the bits of ", NumberText(format, right),
                    ".\nEXPECT ", name, " IDX ", offset, " NE ",
                    LoadComponent(format, wrong.bytes, offset), "\n");
  }
  return text;
}

class Writer {
 public:
  Writer(const TestCase& test_case, const ScriptOptions& options)
      : case_(test_case), options_(options) {}

  absl::StatusOr<std::string> Write(const Outcome* expected) {
    MORPH_ASSIGN_OR_RETURN(const std::vector<ShaderInterface> interfaces, CheckScriptCase(case_));
    std::string shaders;
    for (const Shader& shader : case_.shaders) {
      const bool is_last = &shader == &case_.shaders.back();
      MORPH_ASSIGN_OR_RETURN(const std::string text,
                             ShaderText(shader, is_last ? options_.module_file : ""));
      MORPH_ASSIGN_OR_RETURN(const std::string attach, AttachLine(shader));
      shaders += text;
      pipeline_ += attach + SubgroupBlock(shader.subgroups, ShaderName(shader));
    }
    for (uint32_t i = 0; i < case_.resources.size(); ++i) {
      const bool is_checked = expected != nullptr && IsWritable(case_, i);
      MORPH_ASSIGN_OR_RETURN(const spv::Dim dim, DimOf(case_, i, interfaces));
      MORPH_RETURN_IF_ERROR(AddBuffer(
          BufferName(case_, i), case_.resources[i], dim,
          is_checked ? &expected->outputs[i] : nullptr,
          is_checked && options_.wrong != nullptr ? &options_.wrong->outputs[i] : nullptr));
    }
    if (!case_.push_constants.empty()) {
      // Amber pushes whole words.
      Resource words = {"", case_.push_constants};
      words.bytes.resize((words.bytes.size() + 3) / 4 * 4);
      MORPH_RETURN_IF_ERROR(AddBuffer("push_constants", words, spv::Dim::Buffer, nullptr, nullptr));
      pipeline_ += "  BIND BUFFER push_constants AS push_constant\n";
    }
    MORPH_RETURN_IF_ERROR(AddDescriptors());
    const Dispatch* dispatch = std::get_if<Dispatch>(&case_.work);
    const bool is_compute = dispatch != nullptr;
    const BarePipeline* bare = std::get_if<BarePipeline>(&case_.work);
    MORPH_ASSIGN_OR_RETURN(const std::string work,
                           is_compute        ? absl::StrJoin(dispatch->workgroups, " ")
                           : bare != nullptr ? AddBareDraw(*bare, interfaces.back())
                                             : AddDraw(std::get<Draw>(case_.work), interfaces[1]));
    return absl::StrCat("#!amber\n", DeviceRequirements(interfaces),
                        SubgroupRequirements(case_.shaders), DepthRequirements(case_), "\n",
                        shaders, declarations_, "\nPIPELINE ", is_compute ? "compute" : "graphics",
                        " pipeline\n", pipeline_, "END\n\nRUN pipeline ", work, "\n",
                        expectations_);
  }

 private:
  absl::Status AddBuffer(std::string_view name, const Resource& resource, spv::Dim dim,
                         const Output* expected, const Output* wrong) {
    if (resource.bytes.empty()) return absl::OkStatus();
    MORPH_ASSIGN_OR_RETURN(const BufferText text, WriteBuffer(name, resource, dim, expected));
    declarations_ += text.declarations;
    expectations_ += text.expectations;
    if (wrong != nullptr) expectations_ += Refusals(name, text.declarations, *expected, *wrong);
    return absl::OkStatus();
  }

  // Gives its name. Samplers that are alike are declared once.
  std::string AddSampler(const Sampler& sampler) {
    const std::string settings = SamplerSettings(sampler);
    const auto [entry, is_new] =
        samplers_.emplace(settings, absl::StrCat("sampler", samplers_.size()));
    if (is_new) absl::StrAppend(&declarations_, "SAMPLER ", entry->second, settings, "\n");
    return entry->second;
  }

  absl::Status AddBinding(const std::vector<Descriptor>& array) {
    const Descriptor& first = array[0];
    const bool is_sampler = first.kind == Descriptor::Kind::kSampler;
    absl::StrAppend(&pipeline_, "  BIND ", is_sampler ? "SAMPLER" : "BUFFER",
                    array.size() > 1 ? "_ARRAY" : "");
    std::string offsets;
    std::string ranges;
    for (const Descriptor& descriptor : array) {
      absl::StrAppend(
          &pipeline_, " ",
          is_sampler ? AddSampler(descriptor.sampler) : BufferName(case_, descriptor.resource));
      absl::StrAppend(&offsets, " ", descriptor.offset);
      absl::StrAppend(&ranges, " ", descriptor.range != 0 ? int64_t{descriptor.range} : -1);
    }
    if (!is_sampler) absl::StrAppend(&pipeline_, " AS ", KeywordFor(first.kind, kBufferRoles));
    if (first.kind == Descriptor::Kind::kCombinedImageSampler) {
      const std::string sampler = AddSampler(first.sampler);
      for (const Descriptor& descriptor : array) {
        if (AddSampler(descriptor.sampler) != sampler) {
          return absl::UnimplementedError("writing an array of images with different samplers");
        }
      }
      absl::StrAppend(&pipeline_, " SAMPLER ", sampler);
    }
    absl::StrAppend(&pipeline_, " DESCRIPTOR_SET ", first.set, " BINDING ", first.binding);
    if (std::ranges::any_of(array, [](const Descriptor& d) { return d.offset || d.range; })) {
      absl::StrAppend(&pipeline_, " DESCRIPTOR_OFFSET", offsets, " DESCRIPTOR_RANGE", ranges);
    }
    pipeline_ += "\n";
    return absl::OkStatus();
  }

  absl::Status AddDescriptors() {
    std::map<std::pair<uint32_t, uint32_t>, std::vector<Descriptor>> arrays;
    for (const Descriptor& descriptor : case_.descriptors) {
      arrays[{descriptor.set, descriptor.binding}].push_back(descriptor);
    }
    for (auto& [slot, array] : arrays) {
      std::ranges::sort(array, {}, &Descriptor::array_element);
      MORPH_RETURN_IF_ERROR(AddBinding(array));
    }
    return absl::OkStatus();
  }

  // Amber wants vertex data even if no shader reads it, and counts the vertices by the elements of
  // the first buffer.
  absl::Status AddVertexData(const Draw& draw) {
    const uint64_t vertices = uint64_t{draw.first_vertex} + draw.vertex_count;
    const auto has_a_word_each = [&](const Draw::Attribute& attribute) {
      const Resource& resource = case_.resources[attribute.resource];
      return resource.bytes.size() / (resource.format ? resource.format->size() : 4) >= vertices;
    };
    if (draw.attributes.empty() || !has_a_word_each(draw.attributes[0])) {
      uint32_t location = 0;
      while (std::ranges::count(draw.attributes, location, &Draw::Attribute::location)) ++location;
      absl::StrAppend(&declarations_, "BUFFER vertices DATA_TYPE uint32 SIZE ", vertices,
                      " FILL 0\n");
      absl::StrAppend(&pipeline_, "  VERTEX_DATA vertices LOCATION ", location, "\n");
    }
    for (const Draw::Attribute& attribute : draw.attributes) {
      if (attribute.stride == 0) return absl::UnimplementedError("writing a vertex stride of 0");
      absl::StrAppend(&pipeline_, "  VERTEX_DATA ", BufferName(case_, attribute.resource),
                      " LOCATION ", attribute.location, " FORMAT ", NameOf(attribute.format),
                      " OFFSET ", attribute.offset, " STRIDE ", attribute.stride, "\n");
    }
    return absl::OkStatus();
  }

  // Amber wants an attachment at each location from 0 to the last, in order.
  void AddAttachments(const Draw& draw, const ShaderInterface& fragment) {
    uint32_t last = 0;
    for (const auto& attachment : draw.attachments) last = std::max(last, attachment.location);
    for (uint32_t location = 0; location <= last; ++location) {
      const auto attachment =
          std::ranges::find(draw.attachments, location, &Draw::ColorAttachment::location);
      std::string name = absl::StrCat("unused", location);
      if (attachment != draw.attachments.end()) {
        name = BufferName(case_, attachment->resource);
      } else {
        const auto output = std::ranges::find(fragment.outputs, location, &Slot::location);
        const bool is_integer = output != fragment.outputs.end() && output->type.scalar().is_int();
        absl::StrAppend(&declarations_, "BUFFER ", name, " FORMAT ",
                        is_integer ? "R32_UINT" : "R32_SFLOAT", "\n");
      }
      absl::StrAppend(&pipeline_, "  BIND BUFFER ", name, " AS color LOCATION ", location, "\n");
    }
  }

  // Gives the rest of the RUN line.
  absl::StatusOr<std::string> AddDraw(const Draw& draw, const ShaderInterface& fragment) {
    if (draw.vertex_count == 0) return absl::UnimplementedError("writing a draw of no vertices");
    // Far beyond what any device has, and so no gap to fill.
    constexpr uint32_t kMaxLocation = 64;
    for (const auto& attachment : draw.attachments) {
      if (attachment.location > kMaxLocation) {
        return absl::UnimplementedError(
            absl::StrCat("writing an attachment at location ", attachment.location));
      }
    }
    absl::StrAppend(&pipeline_, "  FRAMEBUFFER_SIZE ", draw.width, " ", draw.height, "\n");
    MORPH_RETURN_IF_ERROR(AddVertexData(draw));
    AddAttachments(draw, fragment);
    MORPH_ASSIGN_OR_RETURN(
        const std::string depth_lines,
        DepthLines(draw, draw.depth.attachment ? BufferName(case_, *draw.depth.attachment) : ""));
    pipeline_ += depth_lines;
    return absl::StrCat("DRAW_ARRAY AS ", KeywordFor(draw.topology, kTopologies), " START_IDX ",
                        draw.first_vertex, " COUNT ", draw.vertex_count);
  }

  // Amber cannot switch off rasterization, so this draws to one pixel that nothing checks.
  absl::StatusOr<std::string> AddBareDraw(const BarePipeline& bare,
                                          const ShaderInterface& fragment) {
    const Draw draw = {
        .attributes = bare.attributes, .width = 1, .height = 1, .vertex_count = bare.count};
    MORPH_RETURN_IF_ERROR(AddDraw(draw, fragment).status());
    const bool has_patches = case_.shaders[1].stage == spv::ExecutionModel::TessellationControl;
    if (has_patches)
      absl::StrAppend(&pipeline_, "  PATCH_CONTROL_POINTS ", bare.primitive_size, "\n");
    return absl::StrCat("DRAW_ARRAY AS ",
                        has_patches ? "PATCH_LIST" : KeywordFor(bare.primitive_size, kLists),
                        " START_IDX 0 COUNT ", bare.count);
  }

  const TestCase& case_;
  const ScriptOptions& options_;
  // From settings to name.
  std::map<std::string, std::string> samplers_;
  std::string declarations_, pipeline_, expectations_;
};

absl::StatusOr<std::string> WriteLoneStage(const TestCase& test_case, const Outcome* expected,
                                           const ScriptOptions& options) {
  const spv::ExecutionModel stage = test_case.shaders[0].stage;
  if (stage > spv::ExecutionModel::Geometry || !options.module_file.empty()) {
    return absl::UnimplementedError(
        absl::StrCat("writing a pipeline for the ", ExecutionModelToString(stage), " stage"));
  }
  MORPH_ASSIGN_OR_RETURN(const Harness harness, Harness::Around(test_case));
  const Outcome right = expected != nullptr ? harness.Pack(*expected) : Outcome();
  const Outcome wrong = options.wrong != nullptr ? harness.Pack(*options.wrong) : Outcome();
  return Writer(harness.test_case(), {.wrong = options.wrong != nullptr ? &wrong : nullptr})
      .Write(expected != nullptr ? &right : nullptr);
}

}  // namespace

absl::StatusOr<std::string> WriteScript(const TestCase& test_case, const Outcome* expected,
                                        const ScriptOptions& options) {
  if (std::holds_alternative<LoneStage>(test_case.work)) {
    return WriteLoneStage(test_case, expected, options);
  }
  return Writer(test_case, options).Write(expected);
}

}  // namespace morph::amber
