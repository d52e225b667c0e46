// BUFFER, IMAGE and SAMPLER.

#include <algorithm>
#include <cstdint>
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

ElementType ReadElementType(Tokens& tokens) {
  const std::string_view name = tokens.Word("a type or a format");
  const bool is_std140 = tokens.Accept("STD140");
  if (!is_std140) tokens.Accept("STD430");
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

void ReadData(Reading& reading, Buffer& buffer) {
  const uint32_t first_line = reading.tokens.line();
  std::vector<uint64_t> values;
  while (reading.tokens.ContinuesBlock("DATA", first_line)) {
    values.push_back(reading.tokens.Value(buffer.type.column));
  }
  SetListedValues(reading, buffer, values);
}

void ReadDataFile(Reading& reading, Buffer& buffer) {
  Tokens& tokens = reading.tokens;
  const bool is_text =
      tokens.OneOf<bool>("TEXT or BINARY", {{"TEXT", true}, {"BINARY", false}}, {"PNG"});
  const std::string path(tokens.Peek());
  const std::string bytes = ReadNamedFile(reading, is_text);
  if (!is_text) {
    if (bytes.size() != buffer.bytes.size()) {
      return tokens.Fail(path, " has ", bytes.size(), " bytes, not ", buffer.bytes.size());
    }
    return buffer.bytes.assign(bytes.begin(), bytes.end());
  }
  Tokens numbers(path, bytes);
  std::vector<uint64_t> values;
  while (numbers.SkipBlankLines()) values.push_back(numbers.Value(buffer.type.column));
  if (!numbers.ok()) return tokens.Fail(numbers.status().message());
  SetListedValues(reading, buffer, values);
}

void ReadContents(Reading& reading, Buffer& buffer) {
  Tokens& tokens = reading.tokens;
  const Format& format = buffer.type.column;
  if (tokens.Accept("DATA")) {
    ReadData(reading, buffer);
  } else if (tokens.Accept("FILE")) {
    ReadDataFile(reading, buffer);
  } else if (tokens.Accept("FILL")) {
    const uint64_t bits = tokens.Value(format);
    SetValues(buffer, [bits](uint64_t) { return bits; });
  } else if (tokens.Accept("SERIES_FROM")) {
    const long double first = StoredNumber(format, tokens.Value(format));
    tokens.Expect("INC_BY");
    const long double step = tokens.Number("a step");
    SetValues(buffer, [&](uint64_t i) { return WrappedBits(format, first + step * i); });
  } else {
    tokens.Expected("DATA, FILL, SERIES_FROM or FILE");
  }
}

// Takes `keyword` and a count if they come next. Only a count of 1 is supported.
bool AcceptSingle(Tokens& tokens, std::string_view keyword) {
  if (tokens.Peek() != keyword) return false;
  if (const uint32_t count = tokens.UintAfter(keyword); count != 1) {
    tokens.Unsupported(keyword, " ", count);
  }
  return true;
}

Sampler::Filter ReadFilter(Tokens& tokens) {
  return tokens.OneOf<Sampler::Filter>("nearest or linear", kFilters);
}

Sampler::Address ReadAddress(Tokens& tokens) {
  return tokens.OneOf<Sampler::Address>("an address mode", kAddressModes,
                                        {"clamp_to_border", "mirror_clamp_to_edge"});
}

}  // namespace

void Resize(Reading& reading, Buffer& buffer, uint64_t elements) {
  const uint64_t others = reading.buffer_bytes - buffer.bytes.size();
  if (elements > (kMaxBufferBytes - others) / buffer.type.size()) {
    return reading.tokens.Unsupported("buffers of more than ", kMaxBufferBytes >> 20,
                                      " MiB in all");
  }
  buffer.bytes.resize(elements * buffer.type.size());
  reading.buffer_bytes = others + buffer.bytes.size();
}

uint32_t AddBuffer(Reading& reading, Buffer buffer) {
  const uint32_t index = reading.script.buffers.size();
  reading.buffers.emplace(buffer.name, index);
  reading.script.buffers.push_back(std::move(buffer));
  return index;
}

void ReadBuffer(Reading& reading) {
  Tokens& tokens = reading.tokens;
  std::string name = reading.NewName(reading.buffers, "buffer");
  const bool has_contents =
      tokens.OneOf<bool>("DATA_TYPE or FORMAT", {{"DATA_TYPE", true}, {"FORMAT", false}});
  Buffer buffer = {std::move(name), ReadElementType(tokens)};
  if (!has_contents) {
    while (AcceptSingle(tokens, "MIP_LEVELS") || AcceptSingle(tokens, "SAMPLES")) continue;
    if (tokens.Accept("FILE")) tokens.Unsupported("an image from a FILE");
  } else {
    if (tokens.Peek() == "WIDTH") {
      buffer.width = tokens.UintAfter("WIDTH");
      buffer.height = tokens.UintAfter("HEIGHT");
      Resize(reading, buffer, uint64_t{buffer.width} * buffer.height);
    } else if (tokens.Peek() != "DATA") {
      Resize(reading, buffer, tokens.UintAfter("SIZE"));
    }
    ReadContents(reading, buffer);
  }
  AddBuffer(reading, std::move(buffer));
}

void ReadImage(Reading& reading) {
  Tokens& tokens = reading.tokens;
  Buffer buffer = {reading.NewName(reading.buffers, "buffer"), {}, {}, 1, 1};
  while (true) {
    if (tokens.Accept("DATA_TYPE") || tokens.Accept("FORMAT")) {
      buffer.type = ReadElementType(tokens);
    } else if (tokens.Accept("WIDTH")) {
      buffer.width = tokens.Uint("a width");
    } else if (tokens.Accept("HEIGHT")) {
      buffer.height = tokens.Uint("a height");
    } else if (tokens.Accept("DEPTH")) {
      buffer.depth = tokens.Uint("a depth");
    } else if (tokens.Accept("DIM_1D") || tokens.Accept("DIM_2D") || tokens.Accept("DIM_3D")) {
      // The shaders declare the shape, and must agree with the extent.
      continue;
    } else if (!AcceptSingle(tokens, "MIP_LEVELS") && !AcceptSingle(tokens, "SAMPLES")) {
      break;
    }
  }
  if (buffer.type.size() == 0) return tokens.Expected("DATA_TYPE or FORMAT");
  // The product of all three may not fit 64 bits.
  Resize(reading, buffer,
         std::min(uint64_t{buffer.width} * buffer.height, kMaxBufferBytes + 1) * buffer.depth);
  if (!tokens.AtLineEnd()) ReadContents(reading, buffer);
  AddBuffer(reading, std::move(buffer));
}

void ReadSampler(Reading& reading) {
  Tokens& tokens = reading.tokens;
  const std::string name = reading.NewName(reading.samplers, "sampler");
  Sampler sampler;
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
      if (!tokens.Accept("off")) tokens.Unsupported("a sampler that compares");
    } else if (tokens.Accept("BORDER_COLOR") || tokens.Accept("MIN_LOD") ||
               tokens.Accept("MAX_LOD") || tokens.Accept("COMPARE_OP")) {
      // None of these matters to an image of one level and no border.
      tokens.Word("a value");
    } else {
      tokens.Expected("a sampler's setting");
    }
  }
  if (minifying != sampler.filter) tokens.Unsupported("a MIN_FILTER that is not the MAG_FILTER");
  reading.samplers[name] = sampler;
}

}  // namespace morph::amber
