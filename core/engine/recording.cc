#include "core/engine/recording.h"

#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/checking.h"
#include "core/ir/validator.h"
#include "glog/logging.h"
#include "google/protobuf/any.pb.h"
#include "google/protobuf/io/coded_stream.h"

namespace morph {

void Recording::Apply(Context& context, const Kind& kind, const Step& step, const Verdict& verdict,
                      uint32_t number) {
  kind.Apply(context, step);
  if (kind.is_external()) {
    google::protobuf::Any external;
    CHECK(external.PackFrom(step));
    Append(kind, external);
  } else {
    Append(kind, step);
  }
  all_proven_ &= verdict.level() == Verdict::Level::kApplicable || verdict.is_mutation();
  has_mutations_ |= verdict.is_mutation();

  absl::Status status;
  if (checks_.validity) status = Validate(context.module().Write(), context.target());
  if (checks_.analyses && status.ok()) status = CheckAnalyses(context, all_proven_);
  if (status.ok()) return;
  fault_.Update(absl::InternalError(
      absl::StrCat("step ", number, " (", kind.name(), ") broke the module: ", status.message())));
}

// Writes the two enclosing messages' tags directly, which saves building them for every step.
void Recording::Append(const Kind& kind, const Step& step) {
  using google::protobuf::io::CodedOutputStream;
  constexpr uint32_t kLengthDelimited = 2;
  constexpr uint32_t kSequenceTag = 1 << 3 | kLengthDelimited;
  const uint32_t kind_tag = kind.number() << 3 | kLengthDelimited;
  const uint32_t step_size = step.ByteSizeLong();
  const uint32_t wrapped_size = CodedOutputStream::VarintSize32(kind_tag) +
                                CodedOutputStream::VarintSize32(step_size) + step_size;
  const size_t start = bytes_.size();
  bytes_.resize(start + 1 + CodedOutputStream::VarintSize32(wrapped_size) + wrapped_size);
  auto* out = reinterpret_cast<uint8_t*>(bytes_.data() + start);
  for (uint32_t number : {kSequenceTag, wrapped_size, kind_tag, step_size}) {
    out = CodedOutputStream::WriteVarint32ToArray(number, out);
  }
  step.SerializeWithCachedSizesToArray(out);
  ++size_;
}

}  // namespace morph
