#include "testing/verdicts/operation_probes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/engine/random.h"
#include "core/ir/assembly.h"
#include "core/ir/validator.h"
#include "core/semantics/evaluate.h"
#include "glog/logging.h"

namespace morph {
namespace {

using semantics::Mask;
using semantics::Row;

constexpr uint32_t kEdges = 20;
// The first two operands take every pair of edge values.
constexpr uint32_t kInvocations = kEdges * kEdges;
// Of one operand, or one member of a result.
constexpr uint32_t kMostScalars = 4;

constexpr std::array kScalars = {"u32", "f32", "b1", "u8", "u16", "u64", "f16", "f64"};

// The result and then the operands. T and S are scalar types.
constexpr std::array kSignatures = {"T T T",         "T T",           "b1 T T",
                                    "T T T T",       "b1 T",          "S T",
                                    "T b1 T T",      "T_T T T",       "T_T T",
                                    "T_u32 T",       "T T u32",       "T T T u32 u32",
                                    "T T u32 u32",   "T Tx3",         "T Tx3 Tx3",
                                    "T Tx3 Tx3 T",   "T Tx3 u32",     "Tx3 Tx3 T u32",
                                    "Tx3 Tx3 T",     "Tx3 Tx3 Tx3",   "T Tx2x2",
                                    "Tx2x2 Tx2x2",   "Tx2x2 Tx2x2 T", "Tx2x2 Tx2 Tx2",
                                    "Tx2 Tx2x2 Tx2", "Tx2 Tx2 Tx2x2", "Tx2x2 Tx2x2 Tx2x2",
                                    "u32 Tx2",       "u32 Tx4",       "Tx2 u32",
                                    "Tx4 u32",       "f64 u32x2",     "u32x2 f64"};

// As a shader holds a value: its scalars, and the lengths of its vectors and columns.
struct Shape {
  explicit Shape(std::string_view name) {
    const std::vector<std::string> parts = absl::StrSplit(name, 'x');
    scalar = parts[0];
    for (size_t i = 1; i < parts.size(); ++i) lengths.push_back(std::stoi(parts[i]));
  }

  uint32_t count() const {
    return lengths.empty() ? 1 : lengths[0] * (lengths.size() > 1 ? lengths[1] : 1);
  }
  uint32_t width() const { return std::stoi(scalar.substr(1)); }
  // What a buffer holds it in.
  std::string stored() const { return scalar == "b1" ? "u32" : scalar; }
  uint32_t size() const { return scalar == "b1" ? 4 : width() / 8; }

  std::string scalar;
  std::vector<uint32_t> lengths;
};

std::vector<std::string> MembersOf(const std::string& type) { return absl::StrSplit(type, '_'); }

uint64_t EdgeValue(const std::string& scalar, uint32_t index) {
  const uint32_t width = Shape(scalar).width();
  if (scalar[0] != 'f') {
    const uint64_t sign = uint64_t{1} << (width - 1);
    const std::array<uint64_t, kEdges> edges = {0,
                                                1,
                                                2,
                                                3,
                                                7,
                                                8,
                                                100,
                                                width / 2,
                                                width - 1,
                                                width,
                                                ~0ull,
                                                ~1ull,
                                                ~2ull,
                                                ~6ull,
                                                sign,
                                                sign - 1,
                                                sign + 1,
                                                sign / 2,
                                                0x5555555555555555,
                                                0x9E3779B97F4A7C15};
    return edges[index] & Mask(width);
  }
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const int largest = width == 16 ? 15 : width == 32 ? 127 : 1023;
  const double unit = width == 16 ? 0x1p-10 : width == 32 ? 0x1p-23 : 0x1p-52;
  const std::array<double, kEdges> edges = {0,
                                            -0.0,
                                            1,
                                            -1,
                                            0.5,
                                            -0.75,
                                            1.5,
                                            2.5,
                                            -2.5,
                                            3,
                                            1 + unit,
                                            0.1,
                                            127,
                                            256,
                                            1 / unit,
                                            std::ldexp(2 - unit, largest),
                                            std::ldexp(1, 1 - largest),
                                            std::ldexp(1, -2 - largest),
                                            -kInfinity,
                                            std::nan("")};
  const semantics::FloatRules rules = {.width = static_cast<uint8_t>(width)};
  return semantics::FloatToBits(rules.Round({edges[index]}).value, width);
}

// Collects the sections of a module. Types and constants are declared when they are first named.
class Text {
 public:
  std::string Type(const std::string& name) {
    const Shape shape(name);
    if (!declared_.insert(name).second) return "%" + name;
    std::string definition;
    if (const std::vector<std::string> members = MembersOf(name); members.size() > 1) {
      definition = absl::StrCat("OpTypeStruct ", Type(members[0]), " ", Type(members[1]));
    } else if (!shape.lengths.empty()) {
      definition = absl::StrCat(shape.lengths.size() == 1 ? "OpTypeVector " : "OpTypeMatrix ",
                                Type(name.substr(0, name.rfind('x'))), " ", shape.lengths.back());
    } else if (name == "b1") {
      definition = "OpTypeBool";
    } else {
      const bool is_float = name[0] == 'f';
      const char* kind = is_float ? "Float" : "Int";
      definition = absl::StrCat("OpType", kind, " ", shape.width(), is_float ? "" : " 0");
      if (shape.width() != 32) capabilities.insert(absl::StrCat(kind, shape.width()));
      if (shape.width() < 32)
        capabilities.insert(absl::StrCat("StorageBuffer", shape.width(), "BitAccess"));
      if (is_float) float_widths.insert(shape.width());
    }
    absl::StrAppend(&globals, "%", name, " = ", definition, "\n");
    return "%" + name;
  }

  std::string Word(uint32_t value) {
    const std::string id = absl::StrCat("%word", value);
    const std::string type = Type("u32");
    if (declared_.insert(id).second)
      absl::StrAppend(&globals, id, " = OpConstant ", type, " ", value, "\n");
    return id;
  }

  std::string Add(std::string_view opcode, const std::string& type, const std::string& operands) {
    const std::string id = NewId();
    absl::StrAppend(&body, id, " = ", opcode, " ", type, " ", operands, "\n");
    return id;
  }

  std::string Apply(const Probe& probe, const std::vector<std::string>& operands) {
    const semantics::Opcode opcode = probe.row->opcode;
    if (opcode.core >= Op::OpSDot && opcode.core <= Op::OpSUDotAccSat) {
      capabilities.insert({"DotProduct", "DotProductInputAll"});
    }
    if (opcode.core == Op::OpFmaKHR) capabilities.insert("FMAKHR");
    const std::string number =
        opcode.core == Op::OpExtInst ? absl::StrCat("%glsl !", opcode.function, " ") : "";
    return Add(OpToString(opcode.core), Type(probe.result), number + absl::StrJoin(operands, " "));
  }

  std::string NewId() { return absl::StrCat("%v", ++ids_); }

  absl::StatusOr<std::vector<uint32_t>> Words() const {
    std::string text = "OpCapability Shader\n";
    for (const std::string& name : capabilities)
      absl::StrAppend(&text, "OpCapability ", name, "\n");
    if (capabilities.contains("FMAKHR")) text += "OpExtension \"SPV_KHR_fma\"\n";
    absl::StrAppend(&text, "%glsl = OpExtInstImport \"GLSL.std.450\"\n",
                    "OpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"",
                    interface, "\nOpExecutionMode %main LocalSize ", kEdges, " 1 1\n", modes,
                    decorations, "%void = OpTypeVoid\n%action = OpTypeFunction %void\n", globals,
                    "%main = OpFunction %void None %action\n%entry = OpLabel\n", body,
                    "OpReturn\nOpFunctionEnd\n");
    return Assemble(text);
  }

  std::set<std::string> capabilities;
  std::set<uint32_t> float_widths;
  std::string interface, modes, decorations, globals, body;

 private:
  std::set<std::string> declared_;
  uint32_t ids_ = 0;
};

Probe Instantiate(const Row& row, std::string_view signature, const char* t, const char* s) {
  const std::vector<std::string> types =
      absl::StrSplit(absl::StrReplaceAll(signature, {{"T", t}, {"S", s}}), ' ');
  return {&row, types[0], {types.begin() + 1, types.end()}};
}

bool IsValid(const Probe& probe) {
  Text text;
  std::vector<std::string> operands;
  operands.reserve(probe.operands.size());
  for (const std::string& type : probe.operands)
    operands.push_back(text.Add("OpUndef", text.Type(type), ""));
  text.Apply(probe, operands);
  const absl::StatusOr<std::vector<uint32_t>> words = text.Words();
  return words.ok() && Validate(*words, {.env = SPV_ENV_VULKAN_1_3}).ok();
}

class CaseBuilder {
 public:
  CaseBuilder(const std::vector<Probe>& probes, bool is_strict) : is_strict_(is_strict) {
    const std::string vector = text_.Type("u32x3");
    absl::StrAppend(&text_.globals, "%in_id = OpTypePointer Input ", vector,
                    "\n%id = OpVariable %in_id Input\n");
    text_.decorations += "OpDecorate %id BuiltIn GlobalInvocationId\n";
    text_.interface += " %id";
    index_ = text_.Add("OpCompositeExtract", "%u32", text_.Add("OpLoad", vector, "%id") + " 0");
    for (const Probe& probe : probes) Add(probe);
  }

  ProbeCase Finish() && {
    for (uint32_t width : is_strict_ ? text_.float_widths : std::set<uint32_t>()) {
      for (const char* mode : {"SignedZeroInfNanPreserve", "RoundingModeRTE"}) {
        text_.capabilities.insert(mode);
        absl::StrAppend(&text_.modes, "OpExecutionMode %main ", mode, " ", width, "\n");
      }
    }
    result_.test_case.shaders = {{.words = text_.Words().value()}};
    result_.test_case.work = Dispatch{{kInvocations / kEdges, 1, 1}};
    return std::move(result_);
  }

 private:
  // Makes room for a scalar in each invocation, and gives the resource, the offset and a pointer.
  std::tuple<uint32_t, uint32_t, std::string> Column(const Shape& shape) {
    TestCase& test_case = result_.test_case;
    const std::string type = text_.Type(shape.stored());
    const auto [entry, is_new] = buffers_.try_emplace(type, test_case.resources.size());
    const uint32_t resource = entry->second;
    const auto fill = [&](std::string_view text) {
      return absl::StrReplaceAll(text, {{"%T", type},
                                        {"SIZE", absl::StrCat(shape.size())},
                                        {"BINDING", absl::StrCat(resource)}});
    };
    if (is_new) {
      test_case.resources.push_back({type});
      test_case.descriptors.push_back({.binding = resource, .resource = resource});
      text_.interface += fill(" %Ts");
      text_.decorations += fill(R"(OpDecorate %Tarray ArrayStride SIZE
          OpDecorate %Tblock Block
          OpMemberDecorate %Tblock 0 Offset 0
          OpDecorate %Ts DescriptorSet 0
          OpDecorate %Ts Binding BINDING
          )");
      text_.globals += fill(R"(%Tarray = OpTypeRuntimeArray %T
          %Tblock = OpTypeStruct %Tarray
          %Twhole = OpTypePointer StorageBuffer %Tblock
          %Tpointer = OpTypePointer StorageBuffer %T
          %Ts = OpVariable %Twhole StorageBuffer
          )");
    }
    Bytes& bytes = test_case.resources[resource].bytes;
    const uint32_t offset = bytes.size();
    bytes.resize(offset + kInvocations * shape.size());
    const std::string at =
        text_.Add("OpIAdd", "%u32", index_ + " " + text_.Word(offset / shape.size()));
    return {resource, offset,
            text_.Add("OpAccessChain", type + "pointer",
                      absl::StrCat(type, "s ", text_.Word(0), " ", at))};
  }

  std::string Load(const Shape& shape, const std::vector<uint64_t>& values) {
    const auto [resource, offset, pointer] = Column(shape);
    for (uint32_t i = 0; i < kInvocations; ++i) {
      std::memcpy(&result_.test_case.resources[resource].bytes[offset + i * shape.size()],
                  &values[i], shape.size());
    }
    std::string value = text_.Add("OpLoad", text_.Type(shape.stored()), pointer);
    if (shape.scalar != "b1") return value;
    return text_.Add("OpINotEqual", text_.Type("b1"), value + " " + text_.Word(0));
  }

  struct Input {
    std::string id;
    std::vector<uint64_t> values;
  };

  const Input& InputFor(const Shape& shape, uint32_t operand, uint32_t component) {
    const auto [entry, is_new] =
        inputs_.try_emplace({shape.scalar, operand * kMostScalars + component});
    Input& input = entry->second;
    if (!is_new) return input;
    Random random(entry->first.second);
    for (uint32_t i = 0; i < kInvocations; ++i) {
      const uint32_t edge = component != 0 || operand > 1 ? random.Below(kEdges)
                            : operand == 0                ? i % kEdges
                                                          : i / kEdges;
      input.values.push_back(EdgeValue(shape.scalar, edge));
    }
    input.id = Load(shape, input.values);
    return input;
  }

  std::string Construct(const std::string& type, std::vector<std::string> parts) {
    const Shape shape(type);
    if (shape.lengths.empty()) return parts[0];
    if (shape.lengths.size() == 2) {
      const std::string column = type.substr(0, type.rfind('x'));
      parts = {Construct(column, {parts[0], parts[1]}), Construct(column, {parts[2], parts[3]})};
    }
    return text_.Add("OpCompositeConstruct", text_.Type(type), absl::StrJoin(parts, " "));
  }

  // By invocation, whether the table says that the probe may run there.
  std::vector<uint64_t> MayRun(const Probe& probe) {
    Text types;

    std::vector<std::string> names = probe.operands;
    names.push_back(probe.result);
    for (size_t n = 0; n < names.size(); ++n) {
      absl::StrAppend(&types.body, "%", n + 2, " = OpUndef ", types.Type(names[n]), "\n");
    }
    const Module module = Module::Parse(types.Words().value()).value();
    std::vector<uint64_t> may_run;
    std::vector<std::string>& spelt = result_.operands.emplace_back();
    for (uint32_t i = 0; i < kInvocations; ++i) {
      std::vector<semantics::Argument> arguments;
      spelt.emplace_back();
      for (uint32_t n = 0; n < probe.operands.size(); ++n) {
        const Shape shape(probe.operands[n]);
        arguments.push_back({module.def(n + 2).type()});
        for (uint32_t c = 0; c < shape.count(); ++c) {
          arguments[n].bits.push_back(InputFor(shape, n, c).values[i]);
          absl::StrAppend(&spelt.back(), " 0x", absl::Hex(arguments[n].bits.back()));
        }
      }
      const Type result = module.def(names.size() + 1).type();
      may_run.push_back(
          semantics::Evaluation(*probe.row, result, arguments, module.none()).Run().has_value());
    }
    return may_run;
  }

  void Store(const Probe& probe, const std::string& value) {
    const std::vector<std::string> members = MembersOf(probe.result);
    std::vector<ProbeCase::Place>& places = result_.places.emplace_back();
    for (size_t member = 0; member < members.size(); ++member) {
      const Shape shape(members[member]);
      for (uint32_t c = 0; c < shape.count(); ++c) {
        std::string path = members.size() > 1 ? absl::StrCat(" ", member) : "";
        if (shape.lengths.size() == 2) absl::StrAppend(&path, " ", c / shape.lengths[0]);
        if (!shape.lengths.empty()) absl::StrAppend(&path, " ", c % shape.lengths[0]);
        std::string scalar =
            path.empty() ? value
                         : text_.Add("OpCompositeExtract", text_.Type(shape.scalar), value + path);
        if (shape.scalar == "b1") {
          scalar = text_.Add("OpSelect", "%u32",
                             absl::StrCat(scalar, " ", text_.Word(1), " ", text_.Word(0)));
        }
        const auto [resource, offset, pointer] = Column(shape);
        absl::StrAppend(&text_.body, "OpStore ", pointer, " ", scalar, "\n");
        places.push_back({resource, offset, shape.size(), kInvocations});
      }
    }
  }

  void Add(const Probe& probe) {
    const std::vector<uint64_t> may_run = MayRun(probe);
    CHECK_NE(std::ranges::count(may_run, 1), 0) << probe.Describe();
    std::vector<std::string> operands;
    for (uint32_t n = 0; n < probe.operands.size(); ++n) {
      const Shape shape(probe.operands[n]);
      std::vector<std::string> parts(shape.count());
      for (uint32_t c = 0; c < parts.size(); ++c) parts[c] = InputFor(shape, n, c).id;
      operands.push_back(Construct(probe.operands[n], parts));
    }
    const bool is_guarded = std::ranges::count(may_run, 0) != 0;
    const std::string inside = text_.NewId();
    const std::string after = text_.NewId();
    if (is_guarded) {
      const std::string condition = Load(Shape("b1"), may_run);
      absl::StrAppend(&text_.body, "OpSelectionMerge ", after, " None\nOpBranchConditional ",
                      condition, " ", inside, " ", after, "\n", inside, " = OpLabel\n");
    }
    const std::string value = text_.Apply(probe, operands);
    if (is_strict_ && ClassOf(probe.row->opcode.core) == OpcodeClass::kArithmetic) {
      absl::StrAppend(&text_.decorations, "OpDecorate ", value, " NoContraction\n");
    }
    Store(probe, value);
    if (is_guarded) absl::StrAppend(&text_.body, "OpBranch ", after, "\n", after, " = OpLabel\n");
  }

  const bool is_strict_;
  Text text_;
  ProbeCase result_;
  std::string index_;
  std::map<std::string, uint32_t> buffers_;
  std::map<std::pair<std::string, uint32_t>, Input> inputs_;
};

}  // namespace

std::string NameOf(const Row& row) {
  if (row.opcode.core != Op::OpExtInst) return OpToString(row.opcode.core);
  return absl::StrCat("GLSL.std.450 ", row.opcode.function);
}

std::string Probe::Describe() const {
  return absl::StrCat(NameOf(*row), " ", result, "(", absl::StrJoin(operands, ", "), ")");
}

std::vector<Probe> ProbesOf(const Row& row) {
  const bool converts = ClassOf(row.opcode.core) == OpcodeClass::kConversion;
  for (std::string_view signature : kSignatures) {
    if (converts != signature.starts_with("S")) continue;
    // Every operation takes one of the first three types.
    const auto takes = [&](const char* t) { return IsValid(Instantiate(row, signature, t, t)); };
    if (!converts && std::none_of(kScalars.begin(), kScalars.begin() + 3, takes)) continue;
    std::map<std::string, Probe> probes;
    for (const char* t : kScalars) {
      for (const char* s : absl::MakeSpan(kScalars).first(converts ? kScalars.size() : 1)) {
        const Probe probe = Instantiate(row, signature, t, s);
        if (IsValid(probe)) probes.emplace(probe.Describe(), probe);
      }
    }
    std::vector<Probe> distinct;
    distinct.reserve(probes.size());
    for (const auto& [name, probe] : probes) distinct.push_back(probe);
    return distinct;
  }
  return {};
}

ProbeCase CaseOf(const std::vector<Probe>& probes, bool is_strict) {
  return CaseBuilder(probes, is_strict).Finish();
}

}  // namespace morph
