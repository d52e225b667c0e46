// STRUCT, BUFFER, IMAGE and SAMPLER.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "execution/amber/reading.h"
#include "execution/format.h"

namespace morph::amber {
namespace {

ElementType ReadElementType(Reading& reading) {
  Tokens& tokens = reading.tokens;
  const std::string_view name = tokens.Word("a type or a format");
  const bool is_std140 = tokens.Accept("STD140");
  if (!is_std140) tokens.Accept("STD430");
  if (const auto found = reading.structs.find(name); found != reading.structs.end()) {
    if (is_std140) tokens.Unsupported("a STRUCT in STD140");
    return found->second;
  }
  if (const std::optional<ElementType> type = ParseElementType(name, is_std140)) return *type;
  const bool looks_like_format =
      absl::StrContains(name, '_') && absl::AsciiStrToUpper(name) == name;
  if (looks_like_format) tokens.Unsupported("the format ", name);
  tokens.Fail("'", name, "' is not a type, such as uint32 or vec4<float>, nor a format");
  return ElementTypeOf(Format());
}

void SetValues(Buffer& buffer, absl::FunctionRef<uint64_t(uint64_t index)> value) {
  const ElementType& type = buffer.type;
  const uint64_t count = buffer.bytes.size() / type.size() * type.value_count();
  for (uint64_t i = 0; i < count; ++i) {
    StoreComponent(type.column, value(i), buffer.bytes, type.OffsetOfValue(i));
  }
}

void ReadData(Reading& reading, Buffer& buffer) {
  const uint32_t first_line = reading.tokens.line();
  std::vector<uint64_t> values;
  while (reading.tokens.ContinuesBlock("DATA", first_line)) {
    values.push_back(reading.tokens.Value(buffer.type.column));
  }
  SetListedValues(reading, buffer, values);
}

// The file decides the size of a buffer, whatever SIZE says. An image keeps its extent.
void ReadDataFile(Reading& reading, Buffer& buffer) {
  Tokens& tokens = reading.tokens;
  const bool is_text = tokens.Accept("TEXT");
  // It is also what Amber takes a file of no stated kind for.
  if (!is_text && !tokens.Accept("BINARY")) return tokens.Unsupported("FILE PNG");
  const std::string path = tokens.Text("the name of a file");
  const std::string bytes = ReadNamedFile(reading, path, is_text);
  if (is_text) {
    Tokens numbers(path, bytes);
    std::vector<uint64_t> values;
    while (numbers.SkipBlankLines() && !numbers.Accept("END")) {
      values.push_back(numbers.Value(buffer.type.column));
    }
    if (!numbers.ok()) return tokens.Fail(numbers.status().message());
    return SetListedValues(reading, buffer, values);
  }
  if (buffer.width == 0) {
    Resize(reading, buffer, bytes.size() / buffer.type.size());
    if (bytes.size() != buffer.bytes.size())
      tokens.Warn("the file's last element is not whole, so it is left out");
  } else if (bytes.size() != buffer.bytes.size()) {
    return tokens.Fail(path, " has ", bytes.size(), " bytes, not ", buffer.bytes.size());
  }
  std::copy_n(bytes.begin(), buffer.bytes.size(), buffer.bytes.begin());
}

// After FILL, SERIES_FROM and INC_BY, Amber silently takes some numbers for 0. They are read as
// they are written here, since nobody means that.
void WarnIfAmberReadsZero(Tokens& tokens, std::string_view type_name, const Format& format) {
  const std::string_view word = tokens.Peek();
  if (word.find_first_of("123456789") == std::string_view::npos) return;
  const bool is_float = format.kind == Format::Kind::kFloat;
  if (is_float && format.components > 1 && ParseFormat(type_name)) {
    tokens.Warn(
        absl::StrCat("Amber itself would fill this with 0; write DATA_TYPE ", TypeName(format)));
  } else if (is_float != absl::StrContains(word, '.')) {
    tokens.Warn(absl::StrCat("Amber itself would read this number as 0; write it ",
                             is_float ? "with" : "without", " a point"));
  }
}

void ReadSeries(Tokens& tokens, std::string_view type_name, Buffer& buffer) {
  const Format& format = buffer.type.column;
  const bool is_float = format.kind == Format::Kind::kFloat;
  const auto read = [&](const Format& wide) {
    WarnIfAmberReadsZero(tokens, type_name, format);
    return tokens.Value(wide);
  };
  // Amber adds up doubles or 64-bit integers, and so rounds at each step.
  const Format wide = ScalarFormat(is_float ? Format::Kind::kFloat : Format::Kind::kUint, 64);
  uint64_t next = read(wide);
  tokens.Expect("INC_BY");
  const uint64_t step = read(wide);
  SetValues(buffer, [&](uint64_t) {
    const uint64_t bits = next;
    next = is_float
               ? std::bit_cast<uint64_t>(std::bit_cast<double>(bits) + std::bit_cast<double>(step))
               : bits + step;
    return is_float ? StoredBits(format, std::bit_cast<double>(bits)) : bits;
  });
}

void ReadContents(Reading& reading, std::string_view type_name, Buffer& buffer) {
  Tokens& tokens = reading.tokens;
  if (tokens.Accept("DATA")) {
    ReadData(reading, buffer);
  } else if (tokens.Accept("FILE")) {
    ReadDataFile(reading, buffer);
  } else if (tokens.Accept("FILL")) {
    WarnIfAmberReadsZero(tokens, type_name, buffer.type.column);
    const uint64_t bits = tokens.Value(buffer.type.column);
    SetValues(buffer, [bits](uint64_t) { return bits; });
  } else if (tokens.Accept("SERIES_FROM")) {
    ReadSeries(tokens, type_name, buffer);
  } else {
    tokens.Expected("DATA, FILL, SERIES_FROM or FILE");
  }
}

Sampler::Filter ReadFilter(Tokens& tokens) {
  return tokens.OneOf<Sampler::Filter>("nearest or linear", kFilters);
}

Sampler::Address ReadAddress(Tokens& tokens) {
  return tokens.OneOf<Sampler::Address>("an address mode", kAddressModes, {"mirror_clamp_to_edge"});
}

bool AcceptLevels(Tokens& tokens, Buffer& buffer) {
  constexpr uint32_t kMostLevels = 16;
  if (!tokens.Accept("MIP_LEVELS")) return false;
  const uint32_t levels = tokens.Uint("a count of levels");
  if (levels == 0 || levels > kMostLevels) tokens.Fail("MIP_LEVELS runs from 1 to ", kMostLevels);
  buffer.levels = std::clamp(levels, 1U, kMostLevels);
  return true;
}

// Amber lays such texels out in another way, which only zeros do not show.
void RefuseStencilData(Tokens& tokens, const Buffer& buffer) {
  if (buffer.type.column.packing == Format::Packing::kD24UnormS8Uint &&
      std::ranges::any_of(buffer.bytes, std::identity())) {
    tokens.Unsupported("data for ", NameOf(buffer.type.column));
  }
}

}  // namespace

bool Reserve(Reading& reading, uint64_t bytes) {
  if (bytes > kMaxBufferBytes - reading.buffer_bytes) {
    reading.tokens.Unsupported("buffers of more than ", kMaxBufferBytes >> 20, " MiB in all");
    return false;
  }
  reading.buffer_bytes += bytes;
  return true;
}

void Resize(Reading& reading, Buffer& buffer, uint64_t elements) {
  const uint64_t size = std::min(elements, kMaxBufferBytes + 1) * buffer.type.size();
  if (size <= buffer.bytes.size()) {
    reading.buffer_bytes -= buffer.bytes.size() - size;
  } else if (!Reserve(reading, size - buffer.bytes.size())) {
    return;
  }
  buffer.bytes.resize(size);
}

void SetListedValues(Reading& reading, Buffer& buffer, const std::vector<uint64_t>& values) {
  const uint32_t per_element = buffer.type.value_count();
  if (values.size() % per_element != 0) {
    return reading.tokens.Fail("'", buffer.name, "' has ", values.size(),
                               " values, but each element takes ", per_element);
  }
  const uint64_t elements = values.size() / per_element;
  const uint64_t declared = buffer.bytes.size() / buffer.type.size();
  if (declared != 0 && declared != elements) {
    return reading.tokens.Fail("'", buffer.name, "' has ", declared, " elements, but data for ",
                               elements);
  }
  Resize(reading, buffer, elements);
  if (reading.tokens.ok()) SetValues(buffer, [&](uint64_t i) { return values[i]; });
}

uint32_t AddBuffer(Reading& reading, Buffer buffer) {
  RefuseStencilData(reading.tokens, buffer);
  const uint32_t index = reading.script.buffers.size();
  reading.buffers.emplace(buffer.name, index);
  reading.script.buffers.push_back(std::move(buffer));
  return index;
}

void ReadStruct(Reading& reading) {
  Tokens& tokens = reading.tokens;
  const uint32_t first_line = tokens.line();
  const std::string name = reading.NewName(reading.structs, "struct");
  const uint32_t stride = tokens.Accept("STRIDE") ? tokens.Uint("a stride") : 0;
  tokens.EndLine();
  tokens.SkipBlankLines();
  constexpr std::string_view kOtherStructs = "a STRUCT that is not one scalar and its padding";
  std::optional<ElementType> type = ParseElementType(tokens.Word("a member's type"));
  if (!type || type->value_count() != 1) return tokens.Unsupported(kOtherStructs);
  if (absl::StrContains(tokens.Word("a member's name"), '['))
    return tokens.Unsupported(kOtherStructs);
  if (tokens.Accept("OFFSET")) type->offset = tokens.Uint("an offset");
  const uint64_t end = uint64_t{type->offset} + type->size();
  if (end > (stride != 0 ? stride : kMaxBufferBytes)) {
    return tokens.Fail("the member passes the end of '", name, "'");
  }
  type->column_stride = stride != 0 ? stride : end;
  if (tokens.ContinuesBlock("STRUCT", first_line)) return tokens.Unsupported(kOtherStructs);
  reading.structs[name] = *type;
}

void ReadBuffer(Reading& reading) {
  Tokens& tokens = reading.tokens;
  std::string name = reading.NewName(reading.buffers, "buffer");
  const bool has_contents =
      tokens.OneOf<bool>("DATA_TYPE or FORMAT", {{"DATA_TYPE", true}, {"FORMAT", false}});
  const std::string_view type_name = tokens.Peek();
  Buffer buffer = {std::move(name), ReadElementType(reading)};
  if (!has_contents) {
    while (true) {
      if (tokens.Accept("FILE")) {
        ReadDataFile(reading, buffer);
      } else if (!AcceptLevels(tokens, buffer) && !tokens.AcceptSingle("SAMPLES")) {
        break;
      }
    }
  } else if (tokens.Peek() == "WIDTH") {
    buffer.width = tokens.UintAfter("WIDTH");
    buffer.height = tokens.UintAfter("HEIGHT");
    Resize(reading, buffer, uint64_t{buffer.width} * buffer.height);
    if (!tokens.AtLineEnd()) ReadContents(reading, type_name, buffer);
  } else {
    const uint32_t size = tokens.Peek() == "DATA" ? 0 : tokens.UintAfter("SIZE");
    if (tokens.Peek() != "FILE") Resize(reading, buffer, size);
    ReadContents(reading, type_name, buffer);
  }
  AddBuffer(reading, std::move(buffer));
}

void ReadImage(Reading& reading) {
  Tokens& tokens = reading.tokens;
  Buffer buffer = {reading.NewName(reading.buffers, "buffer"), {}, {}, 1, 1};
  std::string_view type_name;
  while (true) {
    if (tokens.Accept("DATA_TYPE") || tokens.Accept("FORMAT")) {
      type_name = tokens.Peek();
      buffer.type = ReadElementType(reading);
    } else if (tokens.Accept("WIDTH")) {
      buffer.width = tokens.Uint("a width");
    } else if (tokens.Accept("HEIGHT")) {
      buffer.height = tokens.Uint("a height");
    } else if (tokens.Accept("DEPTH")) {
      buffer.depth = tokens.Uint("a depth");
    } else if (tokens.Accept("DIM_1D") || tokens.Accept("DIM_2D") || tokens.Accept("DIM_3D")) {
      // The shaders declare the shape, and must agree with the extent.
      continue;
    } else if (tokens.Accept("SAMPLES")) {
      buffer.samples = tokens.Uint("a count of samples");
    } else if (!AcceptLevels(tokens, buffer)) {
      break;
    }
  }
  if (buffer.type.size() == 0) return tokens.Expected("DATA_TYPE or FORMAT");
  if (buffer.samples != 1) {
    if (buffer.depth != 1 || buffer.levels != 1 || !std::has_single_bit(buffer.samples)) {
      return tokens.Fail("SAMPLES takes a power of two, and a 2D image of one level");
    }
    if (!tokens.AtLineEnd()) tokens.Warn("Amber itself gives a multisampled image no contents");
    buffer.depth = buffer.samples;
  }
  // The product of all three may not fit 64 bits.
  Resize(reading, buffer,
         std::min(uint64_t{buffer.width} * buffer.height, kMaxBufferBytes + 1) * buffer.depth);
  if (!tokens.AtLineEnd()) ReadContents(reading, type_name, buffer);
  AddBuffer(reading, std::move(buffer));
}

void ReadSampler(Reading& reading) {
  Tokens& tokens = reading.tokens;
  const std::string name = reading.NewName(reading.samplers, "sampler");
  Sampler sampler = {.max_lod = 1};
  bool compares = false;
  CompareOp compare = CompareOp::kNever;
  Sampler::Filter minifying = sampler.filter;
  while (!tokens.AtLineEnd()) {
    if (tokens.Accept("MAG_FILTER")) {
      sampler.filter = ReadFilter(tokens);
    } else if (tokens.Accept("MIN_FILTER")) {
      minifying = ReadFilter(tokens);
    } else if (tokens.Accept("ADDRESS_MODE_U")) {
      sampler.address_u = ReadAddress(tokens);
    } else if (tokens.Accept("ADDRESS_MODE_V")) {
      sampler.address_v = ReadAddress(tokens);
    } else if (tokens.Accept("ADDRESS_MODE_W")) {
      sampler.address_w = ReadAddress(tokens);
    } else if (tokens.Accept("NORMALIZED_COORDS")) {
      sampler.normalized_coordinates = true;
    } else if (tokens.Accept("UNNORMALIZED_COORDS")) {
      sampler.normalized_coordinates = false;
    } else if (tokens.Accept("COMPARE")) {
      compares = tokens.OneOf<bool>("on or off", kSwitches);
    } else if (tokens.Accept("COMPARE_OP")) {
      compare = tokens.OneOf<CompareOp>("a comparison such as less", kCompareOps);
    } else if (tokens.Accept("BORDER_COLOR")) {
      sampler.border =
          tokens.OneOf<Sampler::Border>("a border such as float_opaque_white", kBorders);
    } else if (tokens.Accept("MIN_LOD")) {
      sampler.min_lod = static_cast<float>(tokens.Number("a level of detail"));
    } else if (tokens.Accept("MAX_LOD")) {
      sampler.max_lod = static_cast<float>(tokens.Number("a level of detail"));
    } else {
      tokens.Expected("a sampler's setting");
    }
  }
  if (minifying != sampler.filter) tokens.Unsupported("a MIN_FILTER that is not the MAG_FILTER");
  if (compares) sampler.compare = compare;
  reading.samplers[name] = sampler;
}

}  // namespace morph::amber
