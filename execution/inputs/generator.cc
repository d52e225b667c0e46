#include "execution/inputs/generator.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/io/status_macros.h"
#include "execution/block_layout.h"
#include "execution/case_check.h"
#include "execution/format.h"
#include "execution/inputs/coverage.h"
#include "execution/inputs/device_buffers.h"
#include "execution/inputs/image_inputs.h"
#include "execution/inputs/specialization.h"
#include "execution/inputs/stage_ports.h"
#include "execution/inputs/tame_values.h"
#include "execution/inputs/uniform_facts.h"
#include "execution/inputs/usage.h"
#include "execution/inputs/vertex_shader.h"
#include "execution/mip_levels.h"
#include "execution/ports.h"
#include "execution/shader_interface.h"

namespace morph {
namespace {

using Kind = Descriptor::Kind;
using Purpose = TameValues::Purpose;

constexpr uint64_t kMaxResourceBytes = 64 << 20;
constexpr uint64_t kMaxInvocations = 1 << 20;
constexpr uint32_t kMaxDescriptorsInArray = 256;
// Long enough for any generated integer but those of the widest range.
constexpr uint32_t kRuntimeDescriptorCount = 16;
constexpr uint32_t kLeastImageSize = 32;
constexpr uint32_t kLeastImageDepth = 5;
// For a shader that gives each invocation several elements.
constexpr uint32_t kElementsPerInvocation = 4;

bool HasPipeline(spv::ExecutionModel stage) {
  return stage == spv::ExecutionModel::GLCompute || stage == spv::ExecutionModel::Fragment;
}

std::vector<EntryPoint> SortedEntryPoints(const Module& module) {
  std::vector<EntryPoint> entry_points;
  for (Inst inst : module.EntryPoints()) {
    if (!inst.Is(Op::OpEntryPoint)) continue;
    entry_points.push_back(
        {inst.StringAt(at::OpEntryPoint::kName),
         static_cast<spv::ExecutionModel>(inst.word(at::OpEntryPoint::kExecutionModel))});
  }
  std::ranges::stable_sort(entry_points, {}, [](const EntryPoint& entry_point) {
    return HasPipeline(entry_point.stage) ? 0 : RunsAlone(entry_point.stage) ? 1 : 2;
  });
  return entry_points;
}

absl::StatusOr<Shader> ChooseShader(absl::Span<const uint32_t> words, uint64_t seed,
                                    const GenerationOptions& options) {
  MORPH_ASSIGN_OR_RETURN(const Module module, Module::Parse(words));
  const std::string& wanted = options.entry_point;
  for (auto& [name, stage] : SortedEntryPoints(module)) {
    if ((!wanted.empty() && name != wanted) || options.stage.value_or(stage) != stage) continue;
    if (!HasPipeline(stage) && !RunsAlone(stage)) {
      return absl::UnimplementedError(
          absl::StrCat("generating inputs for the ", ExecutionModelToString(stage), " stage"));
    }
    return Shader{stage,
                  {words.begin(), words.end()},
                  std::move(name),
                  GenerateSpecialization(module, seed, options.style.widens_workgroups)};
  }
  if (wanted.empty()) return absl::UnimplementedError("a module with no entry point");
  return absl::InvalidArgumentError(absl::StrCat("there is no entry point '", wanted, "'"));
}

uint64_t LongestArray(Type type) {
  if (type.Is(Op::OpTypeRuntimeArray)) return UINT64_MAX;
  uint64_t longest = type.Is(Op::OpTypeArray) ? type.component_count() : 0;
  for (uint32_t i = 0; type.is_struct() && i < type.component_count(); ++i) {
    longest = std::max(longest, LongestArray(type.component(i)));
  }
  return longest;
}

// A second workgroup would race with the first unless it can tell itself apart, and has room.
uint32_t WorkgroupCount(const ShaderInterface& interface) {
  if (!interface.UsesBuiltIn(spv::BuiltIn::GlobalInvocationId) &&
      !interface.UsesBuiltIn(spv::BuiltIn::WorkgroupId)) {
    return 1;
  }
  const auto [x, y, z] = interface.workgroup_size;
  const bool has_room = std::ranges::any_of(interface.bindings, [&](const Binding& binding) {
    return binding.is_used && binding.kind == Kind::kStorageBuffer &&
           LongestArray(binding.type) / 2 >= uint64_t{x} * y * z;
  });
  return has_room ? 2 : 1;
}

Bytes Fill(const Format& format, uint64_t texels, absl::FunctionRef<uint64_t()> next) {
  Bytes bytes(texels * format.size());
  for (size_t offset = 0; offset < bytes.size(); offset += ComponentSize(format)) {
    StoreComponent(format, next(), bytes, offset);
  }
  return bytes;
}

// A format may have no more components than a texel that is written to it. None has three.
uint32_t MostComponents(Type image) {
  uint32_t most = 4;
  for (Inst inst : image.module().instructions()) {
    if (!inst.Is(Op::OpImageWrite) || inst.operand(at::OpImageWrite::kImage).type() != image) {
      continue;
    }
    const Type texel = inst.operand(at::OpImageWrite::kTexel).type();
    most = std::min(most, texel.is_vector() ? std::bit_floor(texel.component_count()) : 1);
  }
  return most;
}

absl::StatusOr<Format> TexelFormat(const Binding& binding) {
  const Type image = binding.type;
  if (const std::optional<Format> declared = DeclaredFormat(image)) return *declared;
  const auto named = static_cast<spv::ImageFormat>(image.word(at::OpTypeImage::kImageFormat));
  if (named != spv::ImageFormat::Unknown) {
    return absl::UnimplementedError(absl::StrCat("the image format ", ImageFormatToString(named)));
  }
  const std::optional<Format> scalar =
      FormatOf(image.operand(at::OpTypeImage::kSampledType).AsType());
  if (!scalar) return absl::UnimplementedError("an image with no sampled type");
  return Format{scalar->kind, MostComponents(image), 32};
}

bool Samples(Kind kind) {
  return kind == Kind::kSampler || kind == Kind::kSampledImage ||
         kind == Kind::kCombinedImageSampler;
}

class Generator {
 public:
  Generator(const ShaderInterface& interface, uint64_t seed, const GenerationOptions& options,
            TestCase& test_case)
      : interface_(interface),
        seed_(seed),
        data_(options.has_wide_integers ? Purpose::kWideData : Purpose::kData),
        style_(options.style),
        images_(interface, options.style),
        case_(test_case) {}

  absl::Status AddStage() {
    MORPH_RETURN_IF_ERROR(AddLoneStage(interface_, seed_, style_, case_));
    const auto [x, y, z] = interface_.workgroup_size;
    if (uint64_t{x} * y > kMaxInvocations || uint64_t{x} * y * z > kMaxInvocations) {
      return absl::UnimplementedError(absl::StrCat("workgroups of ", x, " by ", y, " by ", z));
    }
    LoneStage& work = std::get<LoneStage>(case_.work);
    grid_ = {work.instances * x, y, z};
    if (!interface_.shader_record) return absl::OkStatus();
    Resource record = {"shader_record"};
    TameValues values(seed_, {0, 1}, Purpose::kParameters, style_);
    MORPH_RETURN_IF_ERROR(FillBlock(*interface_.shader_record, values, record.bytes));
    work.ports.push_back({.kind = Port::Kind::kShaderRecord, .resource = Add(std::move(record))});
    return absl::OkStatus();
  }

  absl::Status AddDispatch() {
    const auto [x, y, z] = interface_.workgroup_size;
    if (uint64_t{x} * y > kMaxInvocations || uint64_t{x} * y * z > kMaxInvocations) {
      return absl::UnimplementedError(absl::StrCat("workgroups of ", x, " by ", y, " by ", z));
    }
    const uint32_t count = style_.is_single ? 1 : WorkgroupCount(interface_);
    case_.work = Dispatch{{count, 1, 1}};
    grid_ = {count * x, y, z};
    return absl::OkStatus();
  }

  absl::Status AddDraw(const GenerationOptions& options) {
    const uint32_t size = style_.is_single ? 1 : options.picture_size;
    MORPH_ASSIGN_OR_RETURN(Shader vertex_shader, GenerateVertexShader(interface_, seed_, style_));
    case_.shaders.insert(case_.shaders.begin(), std::move(vertex_shader));
    grid_ = {size, size, 1};
    constexpr Format kCorner = {Format::Kind::kFloat, 2, 32};
    const std::vector<float> corners =
        options.draws_only_patches ? CoverPatches(size, seed_) : CoverAll();
    Draw draw = {
        .width = size, .height = size, .vertex_count = static_cast<uint32_t>(corners.size() / 2)};
    size_t next = 0;
    Bytes bytes =
        Fill(kCorner, draw.vertex_count, [&] { return BitsOf(kCorner, corners[next++]); });
    draw.attributes = {{0, Add({"corners", std::move(bytes)}), kCorner, 0, kCorner.size()}};

    // Components of 32 bits, so that no difference is rounded or clamped away.
    std::map<uint32_t, Resource> pictures;
    for (const Slot& slot : interface_.outputs) {
      const std::optional<Format> scalar = FormatOf(slot.type.scalar());
      if (!scalar || scalar->component_bits > 32) {
        return absl::UnimplementedError("a fragment output that no attachment can hold");
      }
      const Resource blank = {
          VariableName(slot.variable), {}, ScalarFormat(scalar->kind, 32), size, size};
      Format& format = *pictures.try_emplace(slot.location + LocationShift(slot.variable), blank)
                            .first->second.format;
      const uint32_t end = slot.first_component + std::max(slot.type.component_count(), 1U);
      format.components = std::max(format.components, end == 3 ? 4 : end);
    }
    for (auto& [location, picture] : pictures) {
      const Format format = *picture.format;
      MORPH_RETURN_IF_ERROR(Reserve(uint64_t{size} * size * format.size()));
      // Not zero, so that a discarded fragment differs from a black one.
      const uint64_t background = BitsOf(format, format.kind == Format::Kind::kFloat ? 0.375 : 77);
      picture.bytes = Fill(format, uint64_t{size} * size, [&] { return background; });
      draw.attachments.push_back({location, Add(std::move(picture))});
    }
    if (interface_.UsesBuiltIn(spv::BuiltIn::FragDepth)) MORPH_RETURN_IF_ERROR(AddDepths(draw));
    case_.work = std::move(draw);
    return absl::OkStatus();
  }

  absl::Status AddResources() {
    // Where variables share a binding, those that are used decide what it holds.
    for (const bool is_used : {true, false}) {
      for (const Binding& binding : interface_.bindings) {
        if (binding.is_used != is_used) continue;
        // It needs no descriptor.
        if (binding.type.Is(Op::OpTypeAccelerationStructureKHR)) continue;
        const absl::Status status = Bind(binding);
        if (is_used) MORPH_RETURN_IF_ERROR(status);
      }
    }
    if (interface_.push_constants) {
      TameValues values(seed_, {0, 0}, Purpose::kParameters, style_);
      const absl::Status status =
          FillBlock(*interface_.push_constants, values, case_.push_constants);
      if (interface_.uses_push_constants) MORPH_RETURN_IF_ERROR(status);
    }
    AddDeviceBuffers(interface_, {seed_, data_, style_, RuntimeLength()}, case_);
    return absl::OkStatus();
  }

 private:
  uint32_t Add(Resource resource) {
    case_.resources.push_back(std::move(resource));
    return case_.resources.size() - 1;
  }

  // Every fragment passes, so the attachment only records what the shader writes.
  absl::Status AddDepths(Draw& draw) {
    const Format format = *ParseFormat("D32_SFLOAT");
    const uint64_t pixels = uint64_t{draw.width} * draw.height;
    MORPH_RETURN_IF_ERROR(Reserve(pixels * format.size()));
    Bytes bytes = Fill(format, pixels, [&] { return BitsOf(format, 0.375); });
    draw.depth = {.attachment = Add({"depths", std::move(bytes), format, draw.width, draw.height}),
                  .is_tested = true,
                  .is_written = true};
    return absl::OkStatus();
  }

  absl::Status Reserve(uint64_t bytes) {
    if (bytes > kMaxResourceBytes - reserved_) {
      return absl::UnimplementedError(
          absl::StrCat("resources of more than ", kMaxResourceBytes >> 20, " MiB"));
    }
    reserved_ += bytes;
    return absl::OkStatus();
  }

  uint32_t RuntimeLength() const {
    const uint64_t invocations = uint64_t{grid_[0]} * grid_[1] * grid_[2];
    const uint64_t length =
        std::max<uint64_t>(kTameIntegerLimit, kElementsPerInvocation * invocations);
    return std::min(length * (style_.is_roomy ? 16 : 1), kMaxResourceBytes);
  }

  // Bytes that are already there stay as they are.
  absl::Status FillBlock(Type type, TameValues& values, Bytes& bytes) {
    if (!type) return absl::UnimplementedError("an untyped buffer with no data type");
    const BlockPart block(type, RuntimeLength());
    const size_t kept = bytes.size();
    const uint64_t size = std::max<uint64_t>((block.End() + 15) / 16 * 16, 16);
    if (size <= kept) return absl::OkStatus();
    MORPH_RETURN_IF_ERROR(Reserve(size - kept));
    bytes.resize(size);
    block.ForEachScalar([&](const BlockPart& scalar) {
      const Format format = *FormatOf(scalar.type());
      if (scalar.offset() >= kept)
        StoreComponent(format, values.Next(format), bytes, scalar.offset());
    });
    return absl::OkStatus();
  }

  TameValues ValuesFor(const Binding& binding, const Descriptor& descriptor) const {
    const Purpose purpose = descriptor.kind == Kind::kUniformBuffer   ? Purpose::kParameters
                            : descriptor.kind == Kind::kStorageBuffer ? data_
                                                                      : Purpose::kTexels;
    TameValues values(seed_, {descriptor.set, descriptor.binding, descriptor.array_element},
                      purpose, style_);
    if (style_.has_floats_in_words && IsReadAsFloats(binding.variable)) values.PutFloatsInWords();
    return values;
  }

  // There is a texel for each invocation, since shaders often address one by the other.
  void SetExtent(const ImageShape& shape, bool is_storage, Resource& image) const {
    // A sample on the edge of a texel is fragile. At the picture's size, pixels fall on the centres
    // of texels, and at an odd size, so does a coordinate of one half.
    const bool follows_pixels = interface_.UsesBuiltIn(spv::BuiltIn::FragCoord);
    const auto side = [&](uint32_t invocations) {
      return std::max(invocations, kLeastImageSize) | (follows_pixels ? 0 : 1);
    };
    image.width = side(grid_[0]);
    image.height = shape.dim == spv::Dim::Dim1D ? 1 : side(grid_[1]);
    if (shape.dim == spv::Dim::Cube) {
      image.width = image.height = is_storage ? std::max(image.width, image.height) : side(0);
      image.depth = shape.is_arrayed ? 12 : 6;
    } else if (shape.dim == spv::Dim::Dim3D || shape.is_arrayed) {
      image.depth = std::max(grid_[2] | 1, kLeastImageDepth);
    }
    if (shape.is_multisampled) image.depth *= image.samples;
  }

  absl::StatusOr<Resource> MakeResource(const Binding& binding, const Descriptor& descriptor) {
    Resource resource = {VariableName(binding.variable)};
    TameValues values = ValuesFor(binding, descriptor);
    if (descriptor.kind == Kind::kUniformBuffer || descriptor.kind == Kind::kStorageBuffer) {
      MORPH_RETURN_IF_ERROR(FillBlock(binding.type, values, resource.bytes));
      return resource;
    }
    MORPH_ASSIGN_OR_RETURN(resource.format, TexelFormat(binding));
    uint64_t texels = RuntimeLength();
    if (descriptor.kind != Kind::kUniformTexelBuffer &&
        descriptor.kind != Kind::kStorageTexelBuffer) {
      SetExtent(ShapeOf(binding.type), descriptor.kind == Kind::kStorageImage, resource);
      if (Samples(descriptor.kind)) images_.Adapt(binding, resource);
      texels = TexelsBefore(resource, resource.levels);
    }
    MORPH_RETURN_IF_ERROR(Reserve(texels * resource.format->size()));
    resource.bytes.resize(texels * resource.format->size());
    images_.Fill(binding, Samples(descriptor.kind), values, resource);
    return resource;
  }

  // Fits a descriptor to one more variable. What cannot be fitted is left for CheckCase to name.
  absl::Status Share(const Binding& binding, Descriptor& descriptor) {
    const Kind kind = *binding.kind;
    const bool is_buffer = kind == Kind::kUniformBuffer || kind == Kind::kStorageBuffer;
    if (is_buffer && descriptor.kind == kind) {
      TameValues values = ValuesFor(binding, descriptor);
      return FillBlock(binding.type, values, case_.resources[descriptor.resource].bytes);
    }
    if (!binding.is_used || kind == descriptor.kind || !Samples(kind) ||
        !Samples(descriptor.kind)) {
      return absl::OkStatus();
    }
    // The whole array becomes one of combined image samplers.
    for (Descriptor& element : case_.descriptors) {
      if (element.set != binding.set || element.binding != binding.binding ||
          !Samples(element.kind))
        continue;
      if (std::exchange(element.kind, Kind::kCombinedImageSampler) == Kind::kSampler) {
        MORPH_ASSIGN_OR_RETURN(Resource image, MakeResource(binding, element));
        element.resource = Add(std::move(image));
      }
    }
    return absl::OkStatus();
  }

  // For a sampler, the image that shares its binding. Otherwise the variable itself.
  const Binding& ImageAt(const Binding& binding [[clang::lifetimebound]]) const {
    for (const Binding& other : interface_.bindings) {
      if (binding.kind == Kind::kSampler && other.is_used && other.set == binding.set &&
          other.binding == binding.binding && other.type.Is(Op::OpTypeImage)) {
        return other;
      }
    }
    return binding;
  }

  // 0, unless the variable is used and its binding already holds something of another kind.
  uint32_t LayerOf(const Binding& binding) const {
    const auto first = slots_.find({binding.set, binding.binding, 0, 0});
    if (!binding.is_used || first == slots_.end()) return 0;
    const auto family = [](Kind kind) { return Samples(kind) ? Kind::kSampler : kind; };
    const Kind own = family(*binding.kind);
    return own == family(case_.descriptors[first->second].kind) ? 0
                                                                : 1 + static_cast<uint32_t>(own);
  }

  absl::Status Bind(const Binding& binding) {
    if (!binding.kind) return absl::UnimplementedError(binding.obstacle);
    if (binding.count > kMaxDescriptorsInArray) {
      return absl::UnimplementedError(absl::StrCat("an array of ", binding.count, " descriptors"));
    }
    const uint32_t count = binding.count != 0
                               ? binding.count
                               : kRuntimeDescriptorCount * (style_.has_many_descriptors ? 8 : 1);
    const uint32_t layer = LayerOf(binding);
    for (uint32_t element = 0; element < count; ++element) {
      const Place slot = {binding.set, binding.binding, element, layer};
      if (const auto taken = slots_.find(slot); taken != slots_.end()) {
        MORPH_RETURN_IF_ERROR(Share(binding, case_.descriptors[taken->second]));
        continue;
      }
      Descriptor descriptor = {*binding.kind, binding.set, binding.binding, element};
      descriptor.sampler = images_.SamplerFor(binding);
      // The elements of an array are all of one kind.
      if (element != 0) {
        descriptor.kind = case_.descriptors[slots_.at({slot[0], slot[1], 0, layer})].kind;
        const bool is_half =
            descriptor.kind == Kind::kCombinedImageSampler && Samples(*binding.kind);
        if (descriptor.kind != binding.kind && !(is_half && binding.is_used)) break;
      }
      if (descriptor.kind != Kind::kSampler) {
        MORPH_ASSIGN_OR_RETURN(Resource resource, MakeResource(ImageAt(binding), descriptor));
        descriptor.resource = Add(std::move(resource));
      }
      slots_[slot] = case_.descriptors.size();
      case_.descriptors.push_back(descriptor);
    }
    return absl::OkStatus();
  }

  const ShaderInterface& interface_;
  uint64_t seed_;
  // That of storage buffers.
  Purpose data_;
  const InputStyle& style_;
  ImageInputs images_;
  TestCase& case_;
  // How many invocations there are along each axis.
  std::array<uint32_t, 3> grid_ = {1, 1, 1};
  // From set, binding, array element and layer to descriptor.
  using Place = std::array<uint32_t, 4>;
  std::map<Place, size_t> slots_;
  uint64_t reserved_ = 0;
};

}  // namespace

absl::StatusOr<TestCase> GenerateTestCase(absl::Span<const uint32_t> words,
                                          const proto::FactSequence& facts, uint64_t seed,
                                          const GenerationOptions& options) {
  MORPH_ASSIGN_OR_RETURN(const Shader shader, ChooseShader(words, seed, options));
  MORPH_ASSIGN_OR_RETURN(const ShaderInterface interface, Reflect(shader));
  TestCase test_case = {{shader}};
  Generator generator(interface, seed, options, test_case);
  MORPH_RETURN_IF_ERROR(shader.stage == spv::ExecutionModel::Fragment ? generator.AddDraw(options)
                        : shader.stage == spv::ExecutionModel::GLCompute ? generator.AddDispatch()
                                                                         : generator.AddStage());
  MORPH_RETURN_IF_ERROR(generator.AddResources());
  for (const proto::Fact& fact : facts.fact()) {
    if (!fact.has_constant_uniform_fact()) continue;
    if (ApplyFact(fact.constant_uniform_fact(), interface, test_case) || !options.warn) continue;
    const auto& place = fact.constant_uniform_fact().uniform_buffer_element_descriptor();
    options.warn(absl::StrCat("the fact about set ", place.descriptor_set(), ", binding ",
                              place.binding(), ", index [", absl::StrJoin(place.index(), ", "),
                              "] does not fit the module, and is dropped"));
  }
  // The module is valid, so a misfit is a limit of this generator.
  if (const absl::Status fits = CheckInterpreterCase(test_case).status(); !fits.ok()) {
    return absl::UnimplementedError(fits.message());
  }
  return test_case;
}

std::vector<EntryPoint> EntryPointsOf(absl::Span<const uint32_t> words) {
  const absl::StatusOr<Module> module = Module::Parse(words);
  return module.ok() ? SortedEntryPoints(*module) : std::vector<EntryPoint>();
}

TestCase WithModule(TestCase test_case, absl::Span<const uint32_t> words) {
  test_case.shaders.back().words.assign(words.begin(), words.end());
  return test_case;
}

}  // namespace morph
