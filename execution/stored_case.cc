#include "execution/stored_case.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "core/io/status_macros.h"
#include "core/ir/validator.h"
#include "execution/case_check.h"
#include "proto/test_case.pb.h"

namespace morph {
namespace {

using Stored = proto::TestCase;

std::string Text(const Bytes& bytes) { return {bytes.begin(), bytes.end()}; }
Bytes BytesIn(std::string_view text) { return {text.begin(), text.end()}; }

void Store(const Format& format, Stored::Format& stored) {
  stored.set_kind(static_cast<uint32_t>(format.kind));
  stored.set_components(format.components);
  stored.set_component_bits(format.component_bits);
  stored.set_is_bgra(format.is_bgra);
  stored.set_is_srgb(format.is_srgb);
  stored.set_is_depth(format.is_depth);
  stored.set_packing(static_cast<uint32_t>(format.packing));
}

Format Load(const Stored::Format& stored) {
  return {static_cast<Format::Kind>(stored.kind()),
          stored.components(),
          stored.component_bits(),
          stored.is_bgra(),
          stored.is_srgb(),
          stored.is_depth(),
          static_cast<Format::Packing>(stored.packing())};
}

void Store(const Shader& shader, Stored::Shader& stored) {
  stored.set_stage(static_cast<uint32_t>(shader.stage));
  stored.mutable_words()->Add(shader.words.begin(), shader.words.end());
  stored.set_entry_point(shader.entry_point);
  for (const auto& [id, value] : shader.specialization) {
    (*stored.mutable_specialization())[id] = Text(value);
  }
  if (shader.subgroups == SubgroupControl()) return;
  Stored::SubgroupControl& subgroups = *stored.mutable_subgroups();
  subgroups.set_is_full(shader.subgroups.is_full);
  subgroups.set_has_varying_size(shader.subgroups.has_varying_size);
  subgroups.set_required(static_cast<uint32_t>(shader.subgroups.required));
  subgroups.set_size(shader.subgroups.size);
}

Shader Load(const Stored::Shader& stored) {
  Shader shader = {static_cast<spv::ExecutionModel>(stored.stage()),
                   {stored.words().begin(), stored.words().end()},
                   stored.entry_point()};
  for (const auto& [id, value] : stored.specialization())
    shader.specialization[id] = BytesIn(value);
  const Stored::SubgroupControl& subgroups = stored.subgroups();
  shader.subgroups = {subgroups.is_full(), subgroups.has_varying_size(),
                      static_cast<SubgroupControl::Required>(subgroups.required()),
                      subgroups.size()};
  return shader;
}

void Store(const Resource& resource, Stored::Resource& stored) {
  stored.set_name(resource.name);
  stored.set_contents(Text(resource.bytes));
  if (resource.format) Store(*resource.format, *stored.mutable_format());
  stored.set_width(resource.width);
  stored.set_height(resource.height);
  stored.set_depth(resource.depth);
  stored.set_device_address(resource.device_address);
  stored.mutable_address_offsets()->Add(resource.address_offsets.begin(),
                                        resource.address_offsets.end());
  if (resource.levels != Resource().levels) stored.set_levels(resource.levels);
  if (resource.samples != Resource().samples) stored.set_samples(resource.samples);
}

Resource Load(const Stored::Resource& stored) {
  Resource resource = {
      stored.name(),  BytesIn(stored.contents()), {}, stored.width(), stored.height(),
      stored.depth(), stored.device_address()};
  resource.address_offsets.insert(stored.address_offsets().begin(), stored.address_offsets().end());
  if (stored.has_format()) resource.format = Load(stored.format());
  if (stored.levels() != 0) resource.levels = stored.levels();
  if (stored.samples() != 0) resource.samples = stored.samples();
  return resource;
}

void Store(const Descriptor& descriptor, Stored::Binding& stored) {
  stored.set_kind(static_cast<uint32_t>(descriptor.kind));
  stored.set_set(descriptor.set);
  stored.set_binding(descriptor.binding);
  stored.set_array_element(descriptor.array_element);
  stored.set_resource(descriptor.resource);
  stored.set_offset(descriptor.offset);
  stored.set_range(descriptor.range);
  stored.set_filter(static_cast<uint32_t>(descriptor.sampler.filter));
  stored.set_address_u(static_cast<uint32_t>(descriptor.sampler.address_u));
  stored.set_address_v(static_cast<uint32_t>(descriptor.sampler.address_v));
  stored.set_address_w(static_cast<uint32_t>(descriptor.sampler.address_w));
  stored.set_normalized_coordinates(descriptor.sampler.normalized_coordinates);
  const Sampler& sampler = descriptor.sampler;
  stored.set_border(static_cast<uint32_t>(sampler.border));
  stored.set_compares(sampler.compare.has_value());
  if (sampler.compare) stored.set_compare(static_cast<uint32_t>(*sampler.compare));
  if (sampler.min_lod == 0 && sampler.max_lod == Sampler::kNoMaxLod) return;
  stored.mutable_lod_range()->set_min_lod(sampler.min_lod);
  stored.mutable_lod_range()->set_max_lod(sampler.max_lod);
}

Sampler LoadSampler(const Stored::Binding& stored) {
  Sampler sampler = {static_cast<Sampler::Filter>(stored.filter()),
                     static_cast<Sampler::Address>(stored.address_u()),
                     static_cast<Sampler::Address>(stored.address_v()),
                     stored.normalized_coordinates(),
                     static_cast<Sampler::Address>(stored.address_w()),
                     static_cast<Sampler::Border>(stored.border())};
  if (stored.compares()) sampler.compare = static_cast<CompareOp>(stored.compare());
  if (stored.has_lod_range()) {
    sampler.min_lod = stored.lod_range().min_lod();
    sampler.max_lod = stored.lod_range().max_lod();
  }
  return sampler;
}

Descriptor Load(const Stored::Binding& stored) {
  return {static_cast<Descriptor::Kind>(stored.kind()),
          stored.set(),
          stored.binding(),
          stored.array_element(),
          stored.resource(),
          stored.offset(),
          stored.range(),
          LoadSampler(stored)};
}

void Store(const DepthState& depth, Stored::DepthState& stored) {
  stored.set_has_attachment(depth.attachment.has_value());
  stored.set_resource(depth.attachment.value_or(0));
  stored.set_is_tested(depth.is_tested);
  stored.set_compare(static_cast<uint32_t>(depth.compare));
  stored.set_is_written(depth.is_written);
  stored.set_is_clamped(depth.is_clamped);
  stored.set_excess(static_cast<uint32_t>(depth.excess));
  stored.set_min_depth(depth.min_depth);
  stored.set_max_depth(depth.max_depth);
  stored.set_bias_constant(depth.bias_constant);
  stored.set_bias_slope(depth.bias_slope);
  stored.set_bias_clamp(depth.bias_clamp);
}

DepthState Load(const Stored::DepthState& stored) {
  return {stored.has_attachment() ? std::optional(stored.resource()) : std::nullopt,
          stored.is_tested(),
          static_cast<CompareOp>(stored.compare()),
          stored.is_written(),
          stored.is_clamped(),
          static_cast<DepthState::Excess>(stored.excess()),
          stored.min_depth(),
          stored.max_depth(),
          stored.bias_constant(),
          stored.bias_slope(),
          stored.bias_clamp()};
}

void Store(const Dispatch& dispatch, Stored& test_case) {
  test_case.mutable_dispatch()->set_x(dispatch.workgroups[0]);
  test_case.mutable_dispatch()->set_y(dispatch.workgroups[1]);
  test_case.mutable_dispatch()->set_z(dispatch.workgroups[2]);
}

void Store(const Draw::Attribute& attribute, Stored::Attribute& stored) {
  stored.set_location(attribute.location);
  stored.set_resource(attribute.resource);
  Store(attribute.format, *stored.mutable_format());
  stored.set_offset(attribute.offset);
  stored.set_stride(attribute.stride);
}

Draw::Attribute Load(const Stored::Attribute& stored) {
  return {stored.location(), stored.resource(), Load(stored.format()), stored.offset(),
          stored.stride()};
}

void Store(const Draw& draw, Stored& test_case) {
  Stored::Draw& stored = *test_case.mutable_draw();
  for (const auto& attribute : draw.attributes) Store(attribute, *stored.add_attributes());
  for (const Draw::ColorAttachment& attachment : draw.attachments) {
    Stored::Attachment& added = *stored.add_attachments();
    added.set_location(attachment.location);
    added.set_resource(attachment.resource);
  }
  if (draw.depth != DepthState()) Store(draw.depth, *stored.mutable_depth());
  stored.set_width(draw.width);
  stored.set_height(draw.height);
  stored.set_first_vertex(draw.first_vertex);
  stored.set_vertex_count(draw.vertex_count);
  stored.set_topology(static_cast<uint32_t>(draw.topology));
}

Draw Load(const Stored::Draw& stored) {
  Draw draw = {
      {}, {}, stored.width(), stored.height(), stored.first_vertex(), stored.vertex_count()};
  draw.topology = static_cast<Draw::Topology>(stored.topology());
  for (const auto& attribute : stored.attributes()) draw.attributes.push_back(Load(attribute));
  for (const Stored::Attachment& attachment : stored.attachments()) {
    draw.attachments.push_back({attachment.location(), attachment.resource()});
  }
  if (stored.has_depth()) draw.depth = Load(stored.depth());
  return draw;
}

void Store(const LoneStage& stage, Stored& test_case) {
  Stored::LoneStage& stored = *test_case.mutable_lone_stage();
  stored.set_instances(stage.instances);
  stored.set_input_vertices(stage.input_vertices);
  stored.set_seed(stage.seed);
  for (const LoneStage::Port& port : stage.ports) {
    Stored::Port& added = *stored.add_ports();
    added.set_kind(static_cast<uint32_t>(port.kind));
    added.set_number(port.number);
    added.set_resource(port.resource);
    added.set_rows(port.rows);
    added.set_columns(port.columns);
  }
}

LoneStage Load(const Stored::LoneStage& stored) {
  LoneStage stage = {stored.instances(), stored.input_vertices(), stored.seed()};
  for (const Stored::Port& port : stored.ports()) {
    stage.ports.push_back({static_cast<LoneStage::Port::Kind>(port.kind()), port.number(),
                           port.resource(), port.rows(), port.columns()});
  }
  return stage;
}

void Store(const BarePipeline& pipeline, Stored& test_case) {
  Stored::BarePipeline& stored = *test_case.mutable_bare_pipeline();
  stored.set_is_run(pipeline.is_run);
  stored.set_count(pipeline.count);
  stored.set_primitive_size(pipeline.primitive_size);
  for (const auto& attribute : pipeline.attributes) Store(attribute, *stored.add_attributes());
}

BarePipeline Load(const Stored::BarePipeline& stored) {
  BarePipeline pipeline = {stored.is_run(), stored.count(), stored.primitive_size()};
  for (const auto& attribute : stored.attributes()) pipeline.attributes.push_back(Load(attribute));
  return pipeline;
}

}  // namespace

std::string SerializeCase(const TestCase& test_case) {
  Stored stored;
  for (const Shader& shader : test_case.shaders) Store(shader, *stored.add_shaders());
  for (const Resource& resource : test_case.resources) Store(resource, *stored.add_resources());
  for (const Descriptor& descriptor : test_case.descriptors)
    Store(descriptor, *stored.add_bindings());
  stored.set_push_constants(Text(test_case.push_constants));
  for (uint32_t offset : test_case.push_constant_address_offsets) {
    stored.add_push_constant_address_offsets(offset);
  }
  std::visit([&](const auto& work) { Store(work, stored); }, test_case.work);
  return stored.SerializeAsString();
}

std::string PipelineKey(TestCase test_case) {
  for (Resource& resource : test_case.resources) resource.bytes.clear();
  test_case.push_constants.clear();
  if (auto* dispatch = std::get_if<Dispatch>(&test_case.work)) dispatch->workgroups = {};
  return SerializeCase(test_case);
}

absl::StatusOr<TestCase> DecodeCase(std::string_view bytes) {
  Stored stored;
  if (!stored.ParseFromString(bytes) || stored.work_case() == Stored::WORK_NOT_SET) {
    return absl::InvalidArgumentError("not a test case, or a truncated one");
  }
  TestCase test_case;
  for (const auto& shader : stored.shaders()) test_case.shaders.push_back(Load(shader));
  for (const auto& resource : stored.resources()) test_case.resources.push_back(Load(resource));
  for (const auto& binding : stored.bindings()) test_case.descriptors.push_back(Load(binding));
  test_case.push_constants = BytesIn(stored.push_constants());
  for (uint32_t offset : stored.push_constant_address_offsets()) {
    test_case.push_constant_address_offsets.insert(offset);
  }
  test_case.work = Dispatch{{stored.dispatch().x(), stored.dispatch().y(), stored.dispatch().z()}};
  if (stored.has_draw()) test_case.work = Load(stored.draw());
  if (stored.has_lone_stage()) test_case.work = Load(stored.lone_stage());
  if (stored.has_bare_pipeline()) test_case.work = Load(stored.bare_pipeline());
  return test_case;
}

absl::StatusOr<TestCase> ParseCase(std::string_view bytes) {
  MORPH_ASSIGN_OR_RETURN(TestCase test_case, DecodeCase(bytes));
  for (const Shader& shader : test_case.shaders) {
    MORPH_RETURN_IF_ERROR(InferTarget(shader.words).status());
  }
  MORPH_RETURN_IF_ERROR(CheckInterpreterCase(test_case).status());
  return test_case;
}

}  // namespace morph
