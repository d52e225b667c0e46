// The commands in the [test] section of a VkScript.

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "execution/amber/keywords.h"
#include "execution/amber/vkscript.h"
#include "execution/format.h"

namespace morph::amber {
namespace {

using Relation = ExpectValues::Relation;

// The commands that set it are named after the members of Vulkan's structures.
bool IsPipelineState(std::string_view command) {
  static constexpr std::string_view kEndings[] = {"Enable", "Op",    "Mode", "Factor",
                                                  "Bounds", "Clamp", "Mask", ".reference"};
  return command == "topology" || command == "frontFace" || command == "lineWidth" ||
         std::ranges::any_of(kEndings, [&](auto ending) { return command.ends_with(ending); });
}

// A set and a binding.
using BindingPoint = std::pair<uint32_t, uint32_t>;

BindingPoint ReadBindingPoint(Tokens& tokens) {
  const std::string_view word = tokens.Peek();
  const size_t colon = word.find(':');
  const bool has_set = colon != std::string_view::npos;
  BindingPoint point;
  if ((has_set && !absl::SimpleAtoi(word.substr(0, colon), &point.first)) ||
      !absl::SimpleAtoi(has_set ? word.substr(colon + 1) : word, &point.second)) {
    tokens.Expected("a binding such as 1, or a set and a binding such as 0:1");
  }
  tokens.Word("a binding");
  return point;
}

ElementType ReadType(Tokens& tokens, bool is_std140 = false) {
  const std::optional<ElementType> type = ParseGlslType(tokens.Peek(), is_std140);
  if (!type) tokens.Expected("a type such as uint or vec4");
  tokens.Word("a type");
  return type.value_or(ElementTypeOf(Format()));
}

uint32_t ReadOffset(Tokens& tokens, const ElementType& type) {
  const uint32_t offset = tokens.Uint("an offset");
  if (offset % type.size() != 0) {
    tokens.Warn("Amber itself would refuse an offset that is not a multiple of the type's size");
  }
  return offset;
}

// The rest of the line.
std::vector<uint64_t> ReadElements(Tokens& tokens, const ElementType& type) {
  std::vector<uint64_t> values;
  do {
    values.push_back(ReadVkScriptValue(tokens, type.column));
  } while (!tokens.AtLineEnd());
  if (values.size() % type.value_count() != 0) {
    tokens.Fail("there are ", values.size(), " values, but each element takes ",
                type.value_count());
  }
  return values;
}

// The parentheses around them and the commas between them may be left out.
std::vector<float> ReadTuple(Tokens& tokens, size_t count, std::string_view what) {
  const bool is_enclosed = tokens.Accept("(");
  std::vector<float> numbers;
  for (size_t i = 0; i < count; ++i) {
    if (i != 0) tokens.Accept(",");
    numbers.push_back(static_cast<float>(tokens.Number(what)));
  }
  if (is_enclosed) tokens.Expect(")");
  return numbers;
}

class CommandReader {
 public:
  CommandReader(Reading& reading, Pipeline declared)
      : reading_(reading), tokens_(reading.tokens), state_(std::move(declared)) {}

  void ReadCommand() {
    static constexpr Keyword<void (CommandReader::*)()> kCommands[] = {
        {"clear", &CommandReader::ReadClear},
        {"compute", &CommandReader::ReadCompute},
        {"draw", &CommandReader::ReadDraw},
        {"probe", &CommandReader::ReadProbe},
        {"relative", &CommandReader::ReadRelativeProbe},
        {"ssbo", &CommandReader::ReadSsbo},
        {"tolerance", &CommandReader::ReadTolerance},
        {"uniform", &CommandReader::ReadUniform},
    };
    line_ = tokens_.line();
    for (const auto& [keyword, read] : kCommands) {
      if (tokens_.Accept(keyword)) return (this->*read)();
    }
    for (const auto& [keyword, stage] : kStages) {
      if (!tokens_.Accept(keyword)) continue;
      tokens_.Expect("entrypoint");
      return ReadEntryPoint(stage);
    }
    const std::string_view command = tokens_.Peek();
    if (command == "patch" || IsPipelineState(command)) return tokens_.Unsupported(command);
    tokens_.Expected("a VkScript command");
  }

 private:
  // A storage buffer, a uniform buffer or the push constants.
  struct Block {
    uint32_t buffer;
    Descriptor::Kind kind;
    bool has_type = false;
    // From `ssbo BINDING COUNT`.
    uint32_t declared_elements = 0;
    // The end of what commands have set so far.
    uint64_t end = 0;
  };

  void Add(Command::Action action) {
    reading_.script.commands.push_back({line_, std::move(action)});
  }

  // The index of a pipeline that has the present state.
  uint32_t CurrentPipeline(bool is_compute) {
    if (const auto found = pipelines_.find(is_compute); found != pipelines_.end()) {
      return found->second;
    }
    Pipeline pipeline = state_;
    pipeline.is_compute = is_compute;
    std::erase_if(pipeline.shaders, [&](const Shader& shader) {
      return is_compute != (shader.stage == spv::ExecutionModel::GLCompute);
    });
    return pipelines_[is_compute] = AddPipeline(reading_, std::move(pipeline));
  }

  Pipeline& ChangeState() {
    pipelines_.clear();
    return state_;
  }

  void RequireShader(spv::ExecutionModel stage) {
    if (std::ranges::count(state_.shaders, stage, &Shader::stage) != 0) return;
    tokens_.Fail("the script has no ", KeywordFor(stage, kStages), " shader");
  }

  Block NewBlock(std::string name, Descriptor::Kind kind) {
    const ElementType bytes = ElementTypeOf(ScalarFormat(Format::Kind::kSint, 8));
    return {AddBuffer(reading_, {std::move(name), bytes}), kind};
  }

  // A buffer is declared by the first command that names it.
  Block& ReadBoundBlock(Descriptor::Kind kind) {
    const BindingPoint point = ReadBindingPoint(tokens_);
    const auto [set, binding] = point;
    if (!blocks_.contains(point)) {
      const std::string_view prefix = kind == Descriptor::Kind::kStorageBuffer ? "ssbo " : "ubo ";
      const Block block = NewBlock(absl::StrCat(prefix, set, ":", binding), kind);
      blocks_.emplace(point, block);
      ChangeState().descriptors.push_back(
          {.kind = kind, .set = set, .binding = binding, .resource = block.buffer});
    }
    Block& block = blocks_.at(point);
    if (block.kind != kind) tokens_.Fail(set, ":", binding, " is both an ssbo and a ubo");
    return block;
  }

  // Amber counts the size of a buffer in elements of the first type that it is set or probed as,
  // even by a later command.
  void UseAs(const ElementType& type, Block& block) {
    Buffer& buffer = reading_.script.buffers[block.buffer];
    if (!std::exchange(block.has_type, true)) {
      buffer.type = type;
      Resize(reading_, buffer, block.declared_elements);
    } else if (buffer.type != type) {
      tokens_.Warn("Amber itself would refuse a second type for one buffer");
    }
  }

  // TYPE OFFSET VALUES.
  void ReadUpdate(Block& block, bool is_std140) {
    const ElementType type = ReadType(tokens_, is_std140);
    UseAs(type, block);
    const uint32_t offset = ReadOffset(tokens_, type);
    Buffer data = {"", type};
    SetListedValues(reading_, data, ReadElements(tokens_, type));
    if (const uint64_t end = offset + data.bytes.size(); end > block.end) {
      Reserve(reading_, end - std::exchange(block.end, end));
    }
    Add(Update{block.buffer, offset, std::move(data.bytes)});
  }

  void ReadSsbo() {
    Block& block = ReadBoundBlock(Descriptor::Kind::kStorageBuffer);
    if (tokens_.Accept("subdata")) return ReadUpdate(block, /*is_std140=*/false);
    if (!tokens_.AtNumber()) return tokens_.Expected("subdata or a size");
    block.declared_elements = tokens_.Uint("a size");
    Resize(reading_, reading_.script.buffers[block.buffer], block.declared_elements);
  }

  void ReadUniform() {
    if (tokens_.Accept("ubo")) {
      return ReadUpdate(ReadBoundBlock(Descriptor::Kind::kUniformBuffer), /*is_std140=*/true);
    }
    if (!push_constants_) {
      push_constants_ = NewBlock("push constants", Descriptor::Kind::kUniformBuffer);
      ChangeState().push_constants = push_constants_->buffer;
    }
    ReadUpdate(*push_constants_, /*is_std140=*/false);
  }

  void ReadEntryPoint(spv::ExecutionModel stage) {
    RequireShader(stage);
    const std::string_view name = tokens_.Word("the name of an entry point");
    const auto shader = std::ranges::find(state_.shaders, stage, &Shader::stage);
    if (shader == state_.shaders.end() || shader->entry_point == name) return;
    ChangeState();
    shader->entry_point = name;
  }

  void ReadCompute() {
    if (tokens_.Accept("entrypoint")) return ReadEntryPoint(spv::ExecutionModel::GLCompute);
    RequireShader(spv::ExecutionModel::GLCompute);
    Add(Run{CurrentPipeline(/*is_compute=*/true), ReadDispatch(tokens_)});
  }

  void ReadRectangle(Draw& draw) {
    const bool is_in_pixels = tokens_.Accept("ortho");
    if (tokens_.Accept("patch")) return tokens_.Unsupported("draw rect patch");
    const std::vector<float> numbers = ReadTuple(tokens_, 4, "a coordinate");
    const Rectangle area = {numbers[0], numbers[1], numbers[2], numbers[3]};
    SetRectangle(reading_, is_in_pixels ? InClipSpace(area, draw) : area, draw);
  }

  void ReadArrays(Run& run) {
    Draw& draw = std::get<Draw>(run.work);
    bool is_instanced = tokens_.Accept("instanced");
    run.is_indexed = tokens_.Accept("indexed");
    is_instanced = is_instanced || tokens_.Accept("instanced");
    if (run.is_indexed && !state_.indices) tokens_.Fail("the script has no [indices] section");
    draw.topology = ReadTopology(tokens_);
    draw.first_vertex = tokens_.Uint("the first vertex");
    draw.vertex_count = tokens_.Uint("a count of vertices");
    if (!is_instanced || tokens_.AtLineEnd()) return;
    if (const uint32_t count = tokens_.Uint("a count of instances"); count != 1) {
      tokens_.Unsupported("a draw of ", count, " instances");
    }
  }

  void ReadDraw() {
    RequireShader(spv::ExecutionModel::Vertex);
    const uint32_t pipeline = CurrentPipeline(/*is_compute=*/false);
    Run run = {pipeline, reading_.script.pipelines[pipeline].draw};
    if (tokens_.Accept("rect")) {
      ReadRectangle(std::get<Draw>(run.work));
    } else if (tokens_.Accept("arrays")) {
      ReadArrays(run);
    } else {
      tokens_.Expected("rect or arrays");
    }
    Add(std::move(run));
  }

  void ReadClear() {
    if (tokens_.Accept("color")) {
      std::ranges::copy(ReadTuple(tokens_, clear_color_.size(), "a colour"), clear_color_.begin());
    } else if (!tokens_.AtLineEnd()) {
      tokens_.Refuse("color or the end of the line", {"depth", "stencil"});
    } else {
      const uint32_t pipeline = CurrentPipeline(/*is_compute=*/false);
      Add(ClearColor{pipeline, clear_color_});
      Add(Clear{pipeline});
    }
  }

  void ReadTolerance() {
    tolerances_ = ReadTolerances(tokens_);
    if (tolerances_.size() != 1 && tolerances_.size() != 4) {
      tokens_.Fail("tolerance takes one value or four");
    }
  }

  void ReadBufferProbe() {
    const ElementType type = ReadType(tokens_);
    const BindingPoint point = ReadBindingPoint(tokens_);
    const auto found = blocks_.find(point);
    if (found == blocks_.end()) {
      return tokens_.Fail("no earlier command makes a buffer at ", point.first, ":", point.second);
    }
    UseAs(type, found->second);
    ExpectValues expect = {found->second.buffer, ReadOffset(tokens_, type), type};
    if (tokens_.Accept("~=")) {
      SetTolerances(tokens_, tolerances_, expect);
    } else {
      expect.relation =
          tokens_.OneOf<Relation>("==, ~=, !=, <, <=, > or >=", {{"==", Relation::kEq},
                                                                 {"!=", Relation::kNe},
                                                                 {"<", Relation::kLt},
                                                                 {"<=", Relation::kLe},
                                                                 {">", Relation::kGt},
                                                                 {">=", Relation::kGe}});
    }
    expect.format = type.column;
    expect.values = ReadElements(tokens_, type);
    Add(std::move(expect));
  }

  // Amber cuts off fractions of pixels.
  void ReadProbedArea(bool is_relative, bool is_rectangle, ExpectColor& expect) {
    const std::vector<float> numbers = ReadTuple(tokens_, is_rectangle ? 4 : 2, "a coordinate");
    const auto pixels = [&](float number, uint32_t whole) {
      if (is_relative) number *= static_cast<float>(whole);
      if (number >= 0 && number < 0x1p32F) return static_cast<uint32_t>(number);
      tokens_.Fail("the probe is outside the framebuffer");
      return 0U;
    };
    const Draw& draw = state_.draw;
    expect.x = pixels(numbers[0], draw.width);
    expect.y = pixels(numbers[1], draw.height);
    expect.width = is_rectangle ? pixels(numbers[2], draw.width) : 1;
    expect.height = is_rectangle ? pixels(numbers[3], draw.height) : 1;
  }

  void ReadColorProbe(bool is_relative) {
    const uint32_t pipeline = CurrentPipeline(/*is_compute=*/false);
    const Draw& draw = reading_.script.pipelines[pipeline].draw;
    ExpectColor expect = {draw.attachments[0].resource, 0, 0, draw.width, draw.height};
    const bool is_all = tokens_.Accept("all");
    const bool is_rectangle = !is_all && tokens_.Accept("rect");
    const size_t channels = tokens_.OneOf<size_t>("rgb or rgba", {{"rgb", 3}, {"rgba", 4}});
    if (!is_all) ReadProbedArea(is_relative, is_rectangle, expect);
    if (expect.width == 0 || expect.height == 0) tokens_.Fail("the rectangle is empty");
    const std::vector<float> color = ReadTuple(tokens_, channels, "a colour");
    expect.channels.assign(color.begin(), color.end());
    SetTolerances(tokens_, tolerances_, expect);
    Add(std::move(expect));
  }

  void ReadProbe() {
    if (tokens_.Accept("ssbo")) return ReadBufferProbe();
    ReadColorProbe(/*is_relative=*/false);
  }

  void ReadRelativeProbe() {
    tokens_.Expect("probe");
    ReadColorProbe(/*is_relative=*/true);
  }

  Reading& reading_;
  Tokens& tokens_;
  uint32_t line_ = 0;
  // With the shaders of every stage.
  Pipeline state_;
  // Those made since the state last changed, by whether they are compute pipelines.
  std::map<bool, uint32_t> pipelines_;
  std::map<BindingPoint, Block> blocks_;
  std::optional<Block> push_constants_;
  std::array<float, 4> clear_color_ = {};
  std::vector<ExpectTolerance> tolerances_;
};

bool RunsOrProbes(const Command& command) {
  return std::holds_alternative<Run>(command.action) ||
         std::holds_alternative<ExpectValues>(command.action) ||
         std::holds_alternative<ExpectColor>(command.action);
}

}  // namespace

uint64_t ReadVkScriptValue(Tokens& tokens, const Format& format) {
  // VkRunner would take it for the float's bits, and Amber refuses it.
  if (format.kind == Format::Kind::kFloat && absl::StrContainsIgnoreCase(tokens.Peek(), "0x")) {
    tokens.Unsupported("a float in hexadecimal");
  }
  return tokens.Value(format);
}

void ReadVkScriptTests(Reading& reading, const std::vector<SectionText>& tests, Pipeline declared) {
  Tokens& tokens = reading.tokens;
  CommandReader reader(reading, std::move(declared));
  for (const SectionText& test : tests) {
    tokens.EnterSection(test.text, test.first_line);
    while (tokens.SkipBlankLines()) {
      reader.ReadCommand();
      tokens.EndLine();
    }
  }
  if (std::ranges::none_of(reading.script.commands, RunsOrProbes)) {
    tokens.Fail("the script has no [test] section with compute, draw or probe");
  }
}

}  // namespace morph::amber
