#include "core/engine/shrinker/function_text.h"

#include "google/protobuf/descriptor.h"
#include "google/protobuf/reflection.h"

namespace morph::shrinker {
namespace {

const google::protobuf::FieldDescriptor* InstructionsField(const Step& step) {
  const google::protobuf::Descriptor& message = *step.GetDescriptor();
  for (int i = 0; i < message.field_count(); ++i) {
    const google::protobuf::FieldDescriptor* field = message.field(i);
    if (field->is_repeated() && field->message_type() == proto::Instruction::descriptor()) {
      return field;
    }
  }
  return nullptr;
}

}  // namespace

FunctionText FunctionIn(const Step& step) {
  const google::protobuf::FieldDescriptor* field = InstructionsField(step);
  if (field == nullptr) return {};
  const auto list = step.GetReflection()->GetRepeatedFieldRef<proto::Instruction>(step, field);
  return {list.begin(), list.end()};
}

void SetFunction(Step& step, const FunctionText& function) {
  step.GetReflection()
      ->GetMutableRepeatedFieldRef<proto::Instruction>(&step, InstructionsField(step))
      .CopyFrom(function);
}

}  // namespace morph::shrinker
