// An AmberScript or a VkScript after reading: its shaders are compiled, and its names are indices.

#ifndef EXECUTION_AMBER_SCRIPT_H_
#define EXECUTION_AMBER_SCRIPT_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "execution/amber/element_type.h"
#include "execution/test_case.h"

namespace morph::amber {

// Of a script's buffers together, and so of any one. It keeps a typing slip from filling memory.
inline constexpr uint64_t kMaxBufferBytes = uint64_t{1} << 28;

// A BUFFER or an IMAGE.
struct Buffer {
  // The mip levels of another buffer, from `base` on, as a shader samples them.
  struct View {
    uint32_t buffer;
    uint32_t base;
  };

  std::string name;
  ElementType type;
  Bytes bytes = {};
  // 0 unless it is an image.
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t depth = 1;
  // Amber holds only the bytes of the first level. Every other is filled from the start of those,
  // and written back there.
  uint32_t levels = 1;
  // With several, they are its slices.
  uint32_t samples = 1;
  // If so, it has no contents until a RUN.
  std::optional<View> view = {};
};

// Resource indices are into Script::buffers.
struct Pipeline {
  std::string name;
  bool is_compute = true;
  std::vector<Shader> shaders = {};
  std::vector<Descriptor> descriptors = {};
  std::optional<uint32_t> push_constants = {};
  std::optional<uint32_t> indices = {};
  // But for its vertices.
  Draw draw = {.width = 250, .height = 250};
  // By location, for the attachments that are not the first level of their buffer.
  std::map<uint32_t, uint32_t> attachment_levels = {};
  // The width and height, if VIEWPORT gives them.
  std::optional<std::array<float, 2>> viewport = {};
};

struct Run {
  uint32_t pipeline;
  decltype(TestCase::work) work;
  // If so, the draw's vertex count is a count of indices, and its first vertex is added to each.
  bool is_indexed = false;
};

struct ClearColor {
  uint32_t pipeline;
  std::array<float, 4> color = {};
};

struct ClearDepth {
  uint32_t pipeline;
  float depth;
};

struct Clear {
  uint32_t pipeline;
};

struct Copy {
  uint32_t from;
  uint32_t to;
};

// Sets part of a buffer, which grows if it must.
struct Update {
  uint32_t buffer;
  uint32_t offset;
  Bytes bytes;
};

struct ExpectTolerance {
  long double amount = 0;
  bool is_percentage = false;

  bool operator==(const ExpectTolerance&) const = default;
};

// EXPECT BUFFER IDX OFFSET ...
struct ExpectValues {
  enum class Relation { kEq, kNe, kLt, kLe, kGt, kGe };

  uint32_t buffer;
  uint32_t offset;
  // What the buffer is read as.
  ElementType type;
  Relation relation = Relation::kEq;
  std::optional<ExpectTolerance> tolerance = {};
  // That of the values. It is the type's, except that halves are compared with floats.
  Format format = {};
  std::vector<uint64_t> values = {};
};

// EXPECT IMAGE IDX X Y SIZE W H EQ_RGBA ...
struct ExpectColor {
  uint32_t buffer;
  uint32_t x;
  uint32_t y;
  uint32_t width = 0;
  uint32_t height = 0;
  // Three or four, from 0 to 1.
  std::vector<double> channels = {};
  // For each channel. The default is half a step of 8 bits, and a little more.
  std::array<ExpectTolerance, 4> tolerances = {{{0.002}, {0.002}, {0.002}, {0.002}}};
};

// EQ_BUFFER, RMSE_BUFFER or EQ_HISTOGRAM_EMD_BUFFER.
struct ExpectBuffer {
  enum class Measure { kEqual, kRootMeanSquare, kHistogram };

  uint32_t buffer;
  uint32_t expected;
  Measure measure = Measure::kEqual;
  double limit = 0;
};

struct Command {
  using Action = std::variant<Run, ClearColor, ClearDepth, Clear, Copy, Update, ExpectValues,
                              ExpectColor, ExpectBuffer>;

  uint32_t line;
  Action action;
};

struct Script {
  // What messages call it.
  std::string path;
  std::vector<Buffer> buffers;
  std::vector<Pipeline> pipelines;
  std::vector<Command> commands;
  // Where Amber itself would refuse or misread it. Each starts with "PATH:LINE: ".
  std::vector<std::string> warnings;
  // The paths of the shaders and data that it reads with FILE.
  std::vector<std::string> files;
};

}  // namespace morph::amber

#endif  // EXECUTION_AMBER_SCRIPT_H_
