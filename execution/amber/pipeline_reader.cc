// PIPELINE and DERIVE_PIPELINE.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "execution/amber/keywords.h"
#include "execution/amber/reading.h"
#include "execution/format.h"

namespace morph::amber {
namespace {

void ReadSpecialization(Tokens& tokens, Shader& shader) {
  const uint32_t id = tokens.Uint("a SpecId");
  tokens.Expect("AS");
  const std::optional<ElementType> type = ParseElementType(tokens.Peek());
  if (!type || type->value_count() != 1) return tokens.Expected("a scalar type, such as uint32");
  tokens.Word("a type");
  Bytes bytes(type->size());
  StoreComponent(type->column, tokens.Value(type->column), bytes, 0);
  shader.specialization[id] = bytes;
}

void ReadAttach(Reading& reading, Pipeline& pipeline) {
  Tokens& tokens = reading.tokens;
  const Shader* declared = reading.Find(reading.shaders, "shader");
  if (declared == nullptr) return;
  Shader shader = *declared;
  // Another shader takes over the settings of the one that a derived pipeline inherits.
  const auto old = std::ranges::find(pipeline.shaders, shader.stage, &Shader::stage);
  if (old != pipeline.shaders.end()) {
    if (old->words != shader.words) {
      shader.entry_point = old->entry_point;
      shader.specialization = old->specialization;
      shader.subgroups = old->subgroups;
    }
    pipeline.shaders.erase(old);
  }
  while (!tokens.AtLineEnd()) {
    if (tokens.Accept("ENTRY_POINT")) {
      shader.entry_point = tokens.Word("the name of an entry point");
    } else if (tokens.Accept("SPECIALIZE")) {
      ReadSpecialization(tokens, shader);
    } else if (tokens.Accept("TYPE")) {
      tokens.Expect(KeywordFor(shader.stage, kStages));
    } else {
      tokens.Expected("ENTRY_POINT or SPECIALIZE");
    }
  }
  if (pipeline.is_compute != (shader.stage == spv::ExecutionModel::GLCompute)) {
    tokens.Fail("a ", KeywordFor(shader.stage, kStages), " shader does not belong in a ",
                pipeline.is_compute ? "compute" : "graphics", " pipeline");
  }
  pipeline.shaders.push_back(std::move(shader));
  std::ranges::sort(pipeline.shaders, {}, &Shader::stage);
}

void ReadRequiredSize(Tokens& tokens, SubgroupControl& control) {
  control.size = 0;
  if (!tokens.AtNumber()) {
    control.required = tokens.OneOf<SubgroupControl::Required>("a size, MIN or MAX", kSizeLimits);
    return;
  }
  control.required = SubgroupControl::Required::kNumber;
  control.size = tokens.Uint("a size");
  if (!std::has_single_bit(control.size)) tokens.Fail("a subgroup's size is a power of two");
}

void ReadSubgroup(Reading& reading, Pipeline& pipeline) {
  Tokens& tokens = reading.tokens;
  const uint32_t first_line = tokens.line();
  const std::string_view name = tokens.Peek();
  const Shader* declared = reading.Find(reading.shaders, "shader");
  if (declared == nullptr) return;
  const auto shader = std::ranges::find(pipeline.shaders, declared->words, &Shader::words);
  if (shader == pipeline.shaders.end()) return tokens.Fail("'", name, "' is not attached");
  SubgroupControl& control = shader->subgroups;
  const auto is_on = [&] { return tokens.OneOf<bool>("on or off", kSwitches); };
  while (tokens.ContinuesBlock("SUBGROUP", first_line)) {
    if (tokens.Accept("FULLY_POPULATED")) {
      control.is_full = is_on();
    } else if (tokens.Accept("VARYING_SIZE")) {
      control.has_varying_size = is_on();
    } else if (tokens.Accept("REQUIRED_SIZE")) {
      ReadRequiredSize(tokens, control);
    } else {
      tokens.Expected("FULLY_POPULATED, VARYING_SIZE, REQUIRED_SIZE or END");
    }
  }
  const bool requires_size = control.required != SubgroupControl::Required::kNone;
  if (requires_size && control.has_varying_size) {
    tokens.Fail("a subgroup's size cannot be both required and varying");
  }
  if (pipeline.is_compute) return;
  if (control.is_full) tokens.Fail("only a compute shader can have FULLY_POPULATED subgroups");
  if (requires_size) tokens.Unsupported("REQUIRED_SIZE in a graphics pipeline");
}

// The buffer that an image descriptor takes, which is a view if the image has mip levels.
uint32_t LevelsFrom(Reading& reading, const Descriptor& descriptor, uint32_t base) {
  const Buffer& buffer = reading.script.buffers[descriptor.resource];
  if (base >= buffer.levels) reading.tokens.Fail("'", buffer.name, "' has no level ", base);
  if (buffer.levels == 1) return descriptor.resource;
  if (descriptor.kind == Descriptor::Kind::kStorageImage || buffer.depth != 1) {
    reading.tokens.Unsupported("MIP_LEVELS in a storage image or a 3D one");
  }
  return AddBuffer(reading, {.name = buffer.name,
                             .type = buffer.type,
                             .levels = buffer.levels - base,
                             .view = Buffer::View{descriptor.resource, base}});
}

void ReadSlotAndBind(Reading& reading, std::vector<Descriptor> array, Pipeline& pipeline) {
  Tokens& tokens = reading.tokens;
  uint32_t base_level = 0;
  if (tokens.Peek() == "KERNEL") return tokens.Unsupported("KERNEL");
  const uint32_t set = tokens.UintAfter("DESCRIPTOR_SET");
  const uint32_t binding = tokens.UintAfter("BINDING");
  while (!tokens.AtLineEnd()) {
    if (tokens.Accept("OFFSET") || tokens.Accept("DESCRIPTOR_OFFSET")) {
      for (Descriptor& descriptor : array) descriptor.offset += tokens.Uint("an offset");
    } else if (tokens.Accept("DESCRIPTOR_RANGE")) {
      for (Descriptor& descriptor : array) {
        descriptor.range = tokens.Accept("-1") ? 0 : tokens.Uint("a range");
      }
    } else if (tokens.Accept("BASE_MIP_LEVEL")) {
      base_level = tokens.Uint("a level");
    } else {
      tokens.EndLine();
    }
  }
  std::erase_if(pipeline.descriptors,
                [&](const Descriptor& old) { return old.set == set && old.binding == binding; });
  for (uint32_t i = 0; i < array.size(); ++i) {
    array[i].set = set;
    array[i].binding = binding;
    array[i].array_element = i;
    if (IsImage(array[i].kind)) array[i].resource = LevelsFrom(reading, array[i], base_level);
    pipeline.descriptors.push_back(array[i]);
  }
}

void ReadSamplerBinding(Reading& reading, bool is_array, Pipeline& pipeline) {
  std::vector<Descriptor> array;
  do {
    const Sampler* sampler = reading.Find(reading.samplers, "sampler");
    if (sampler == nullptr) return;
    array.push_back({.kind = Descriptor::Kind::kSampler, .sampler = *sampler});
  } while (is_array && reading.tokens.Peek() != "DESCRIPTOR_SET");
  ReadSlotAndBind(reading, std::move(array), pipeline);
}

// Amber pads a texel of three components to four, and then hands Vulkan the bytes as if it had not.
// Only the first texel is then what the script says.
void UnpadTexels(Reading& reading, uint32_t index) {
  Buffer& buffer = reading.script.buffers[index];
  const Format& format = buffer.type.column;
  if (buffer.type.size() == format.size()) return;
  if (buffer.bytes.size() != buffer.type.size() || buffer.type != ElementTypeOf(format)) {
    return reading.tokens.Unsupported("an image whose ", NameOf(format), " texels are padded");
  }
  buffer.type.column_stride = format.size();
  Resize(reading, buffer, 1);
}

void ReadColorAttachment(Reading& reading, uint32_t buffer, Pipeline& pipeline) {
  Tokens& tokens = reading.tokens;
  const uint32_t location = tokens.UintAfter("LOCATION");
  const uint32_t level = tokens.Accept("BASE_MIP_LEVEL") ? tokens.Uint("a level") : 0;
  const Buffer& image = reading.script.buffers[buffer];
  if (level >= image.levels) return tokens.Fail("'", image.name, "' has no level ", level);
  if (image.samples != 1) return tokens.Unsupported("a multisampled attachment");
  pipeline.attachment_levels.erase(location);
  if (level != 0) pipeline.attachment_levels[location] = level;
  std::erase_if(pipeline.draw.attachments, [&](auto old) { return old.location == location; });
  pipeline.draw.attachments.push_back({location, buffer});
}

void ReadBufferBinding(Reading& reading, bool is_array, Pipeline& pipeline) {
  Tokens& tokens = reading.tokens;
  std::vector<Descriptor> array;
  do {
    const uint32_t* buffer = reading.Find(reading.buffers, "buffer");
    if (buffer == nullptr) return;
    array.push_back({.resource = *buffer});
  } while (is_array && tokens.Peek() != "AS");
  if (tokens.Peek() == "KERNEL") return tokens.Unsupported("KERNEL");
  tokens.Expect("AS");
  if (!is_array && tokens.Accept("push_constant")) {
    pipeline.push_constants = array[0].resource;
    return;
  }
  if (!is_array && tokens.Accept("color")) {
    UnpadTexels(reading, array[0].resource);
    return ReadColorAttachment(reading, array[0].resource, pipeline);
  }
  if (!is_array && tokens.Accept("depth_stencil")) {
    const Buffer& image = reading.script.buffers[array[0].resource];
    if (!image.type.column.is_depth) tokens.Fail("'", image.name, "' has no depth format");
    pipeline.draw.depth.attachment = array[0].resource;
    return;
  }
  const auto kind = tokens.OneOf<Descriptor::Kind>("a role such as storage or uniform",
                                                   kBufferRoles, {"resolve"});
  const Sampler* sampler = nullptr;
  if (kind == Descriptor::Kind::kCombinedImageSampler) {
    tokens.Expect("SAMPLER");
    sampler = reading.Find(reading.samplers, "sampler");
  }
  for (Descriptor& descriptor : array) {
    descriptor.kind = kind;
    if (IsImage(kind)) UnpadTexels(reading, descriptor.resource);
    if (sampler != nullptr) descriptor.sampler = *sampler;
  }
  ReadSlotAndBind(reading, std::move(array), pipeline);
}

void ReadBind(Reading& reading, Pipeline& pipeline) {
  Tokens& tokens = reading.tokens;
  const bool is_array = tokens.Peek().ends_with("_ARRAY");
  if (tokens.Accept("BUFFER") || tokens.Accept("BUFFER_ARRAY")) {
    ReadBufferBinding(reading, is_array, pipeline);
  } else if (tokens.Accept("SAMPLER") || tokens.Accept("SAMPLER_ARRAY")) {
    ReadSamplerBinding(reading, is_array, pipeline);
  } else {
    tokens.Refuse("BUFFER, BUFFER_ARRAY, SAMPLER or SAMPLER_ARRAY", {"ACCELERATION_STRUCTURE"});
  }
}

void ReadVertexData(Reading& reading, Pipeline& pipeline) {
  Tokens& tokens = reading.tokens;
  const uint32_t* buffer = reading.Find(reading.buffers, "buffer");
  if (buffer == nullptr) return;
  const ElementType& type = reading.script.buffers[*buffer].type;
  Draw::Attribute attribute = {tokens.UintAfter("LOCATION"), *buffer, type.format()};
  std::optional<uint32_t> stride;
  uint32_t element_size = type.size();
  while (!tokens.AtLineEnd()) {
    if (tokens.Accept("OFFSET")) {
      attribute.offset = tokens.Uint("an offset");
    } else if (tokens.Accept("STRIDE")) {
      stride = tokens.Uint("a stride");
    } else if (tokens.Accept("FORMAT")) {
      const std::string_view name = tokens.Word("a format");
      const std::optional<Format> format = ParseFormat(name);
      if (!format) return tokens.Unsupported("the format ", name);
      attribute.format = *format;
      element_size = ElementTypeOf(*format).size();
    } else if (tokens.Accept("RATE")) {
      if (!tokens.Accept("vertex")) tokens.Refuse("vertex or instance", {"instance"});
    } else {
      tokens.Expected("OFFSET, STRIDE, FORMAT or RATE");
    }
  }
  attribute.stride = stride.value_or(element_size);
  std::erase_if(pipeline.draw.attributes,
                [&](const Draw::Attribute& old) { return old.location == attribute.location; });
  pipeline.draw.attributes.push_back(attribute);
}

void ReadIndexData(Reading& reading, Pipeline& pipeline) {
  const uint32_t* buffer = reading.Find(reading.buffers, "buffer");
  if (buffer == nullptr) return;
  const ElementType& type = reading.script.buffers[*buffer].type;
  const uint32_t bits = type.column.component_bits;
  if (bits > 32 || type != ElementTypeOf(ScalarFormat(Format::Kind::kUint, bits))) {
    return reading.tokens.Fail("INDEX_DATA takes a buffer of uint8, uint16 or uint32");
  }
  pipeline.indices = *buffer;
}

// Attachments take the framebuffer's size, even in a compute pipeline. A graphics pipeline that
// has none draws to `framebuffer`.
void FitAttachments(Reading& reading, Pipeline& pipeline) {
  Draw& draw = pipeline.draw;
  if (draw.attachments.empty() && !pipeline.is_compute) {
    const auto existing = reading.buffers.find("framebuffer");
    draw.attachments.push_back(
        {0, existing != reading.buffers.end()
                ? existing->second
                : AddBuffer(reading, {"framebuffer", ElementTypeOf({.is_bgra = true})})});
  }
  for (const Draw::ColorAttachment& attachment : draw.attachments) {
    Buffer& buffer = reading.script.buffers[attachment.resource];
    const auto level = pipeline.attachment_levels.find(attachment.location);
    const uint32_t shift = level != pipeline.attachment_levels.end() ? level->second : 0;
    buffer.width = std::min<uint64_t>(uint64_t{draw.width} << shift, UINT32_MAX);
    buffer.height = std::min<uint64_t>(uint64_t{draw.height} << shift, UINT32_MAX);
    Resize(reading, buffer, uint64_t{buffer.width} * buffer.height);
  }
  FitDepth(reading, pipeline);
}

void ReadBody(Reading& reading, Pipeline pipeline) {
  Tokens& tokens = reading.tokens;
  const uint32_t first_line = tokens.line();
  tokens.EndLine();
  while (tokens.ContinuesBlock("PIPELINE", first_line)) {
    if (tokens.Accept("ATTACH")) {
      ReadAttach(reading, pipeline);
    } else if (tokens.Accept("BIND")) {
      ReadBind(reading, pipeline);
    } else if (tokens.Accept("VERTEX_DATA")) {
      ReadVertexData(reading, pipeline);
    } else if (tokens.Accept("INDEX_DATA")) {
      ReadIndexData(reading, pipeline);
    } else if (tokens.Accept("SUBGROUP")) {
      ReadSubgroup(reading, pipeline);
    } else if (tokens.Accept("FRAMEBUFFER_SIZE")) {
      pipeline.draw.width = tokens.Uint("a width");
      pipeline.draw.height = tokens.Uint("a height");
    } else if (tokens.Accept("DEPTH")) {
      ReadDepthBlock(tokens, pipeline.draw.depth);
    } else if (tokens.Accept("VIEWPORT")) {
      ReadViewport(tokens, pipeline);
    } else if (tokens.Accept("POLYGON_MODE")) {
      if (!tokens.Accept("fill")) tokens.Refuse("fill", {"line", "point"});
    } else {
      tokens.Refuse("ATTACH, BIND, VERTEX_DATA, FRAMEBUFFER_SIZE or END",
                    {"BLEND", "COMPILE_OPTIONS", "PATCH_CONTROL_POINTS", "SET",
                     "SHADER_OPTIMIZATION", "STENCIL"});
    }
    tokens.EndLine();
  }
  AddPipeline(reading, std::move(pipeline));
}

}  // namespace

uint32_t AddPipeline(Reading& reading, Pipeline pipeline) {
  FitAttachments(reading, pipeline);
  // To Vulkan, having no fragment shader is the same as having one that does nothing.
  if (pipeline.shaders.size() == 1 && pipeline.shaders[0].stage == spv::ExecutionModel::Vertex) {
    pipeline.shaders.push_back(EmptyFragmentShader());
  }
  const uint32_t index = reading.script.pipelines.size();
  reading.pipelines[pipeline.name] = index;
  reading.script.pipelines.push_back(std::move(pipeline));
  return index;
}

void ReadPipeline(Reading& reading) {
  const bool is_compute = reading.tokens.OneOf<bool>(
      "compute or graphics", {{"compute", true}, {"graphics", false}}, {"raytracing"});
  ReadBody(reading, {reading.NewName(reading.pipelines, "pipeline"), is_compute});
}

void ReadDerivedPipeline(Reading& reading) {
  std::string name = reading.NewName(reading.pipelines, "pipeline");
  reading.tokens.Expect("FROM");
  const uint32_t* parent = reading.Find(reading.pipelines, "pipeline");
  if (parent == nullptr) return;
  Pipeline pipeline = reading.script.pipelines[*parent];
  pipeline.name = std::move(name);
  ReadBody(reading, std::move(pipeline));
}

}  // namespace morph::amber
