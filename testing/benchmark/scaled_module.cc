#include "testing/benchmark/scaled_module.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "core/ir/module.h"
#include "execution/amber/glsl.h"

namespace morph::benchmark {
namespace {

constexpr std::string_view kStart = R"(#version 450
layout(binding = 0) buffer Data { uint words[64]; vec4 points[16]; };
)";

constexpr char kPiece[] = R"({
  vec4 point = points[sum % 16u];
  for (uint i = 0u; i < words[$0 % 64] % 4u; ++i) {
    if ((sum & (1u << i)) != 0u) point.xy = point.yx * 0.5 + vec2(i); else sum += i * $0u;
  }
  switch (sum % 3u) {
    case 0u: sum ^= uint(dot(point, point) > 1.0); break;
    case 1u: sum = max(sum, words[(sum + 1u) % 64u]); break;
    default: points[$0 % 16] = point;
  }
})";

}  // namespace

std::string_view NameOf(Shape shape) {
  return shape == Shape::kManyFunctions ? "many functions" : "one function";
}

std::vector<uint32_t> ScaledModule(Shape shape, uint32_t pieces) {
  std::string source(kStart), body;
  for (uint32_t i = 0; i < pieces; ++i) {
    const std::string piece = absl::Substitute(kPiece, i);
    if (shape == Shape::kOneFunction) {
      body += piece;
    } else {
      absl::StrAppend(&source, "uint f", i, "(uint sum) {", piece, "return sum; }\n");
      absl::StrAppend(&body, "sum = f", i, "(sum);\n");
    }
  }
  absl::StrAppend(&source, "void main() { uint sum = words[0];", body, "words[1] = sum; }");
  return amber::CompileGlsl(source, spv::ExecutionModel::GLCompute, Version(1, 3), 1).value();
}

}  // namespace morph::benchmark
