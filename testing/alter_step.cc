#include "testing/alter_step.h"

#include <array>
#include <cstdint>

#include "google/protobuf/descriptor.h"

namespace morph {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

uint32_t AlterNumber(uint32_t number, Id id_bound, Random& random) {
  switch (random.Below(8)) {
    case 0:
      return random.Pick(std::array<uint32_t, 4>{0, kMaxIdBound, 0x80000000, 0xFFFFFFFF});
    case 1:
      return random.Below(8);
    case 2:
    case 3:
      return number + random.Between(0, 6) - 3;
    default:
      return random.Below(id_bound);
  }
}

void AlterList(Message& message, const FieldDescriptor* field, Id id_bound, Random& random) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  const int size = reflection.FieldSize(message, field);
  const int index = static_cast<int>(random.Below(size));
  const bool holds_numbers = field->message_type() == nullptr;
  if (size > 0 && random.Percent(20)) {
    reflection.SwapElements(&message, field, index, size - 1);
    if (random.Percent(70)) reflection.RemoveLast(&message, field);
  } else if (size == 0 || random.Percent(20)) {
    if (holds_numbers)
      return reflection.AddUInt32(&message, field, AlterNumber(0, id_bound, random));
    Message& added = *reflection.AddMessage(&message, field);
    if (size > 0) added.CopyFrom(reflection.GetRepeatedMessage(message, field, index));
    AlterStep(added, id_bound, random);
  } else if (holds_numbers) {
    const uint32_t number = reflection.GetRepeatedUInt32(message, field, index);
    reflection.SetRepeatedUInt32(&message, field, index, AlterNumber(number, id_bound, random));
  } else {
    AlterStep(*reflection.MutableRepeatedMessage(&message, field, index), id_bound, random);
  }
}

}  // namespace

void AlterStep(Message& message, Id id_bound, Random& random) {
  const google::protobuf::Descriptor& descriptor = *message.GetDescriptor();
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  const FieldDescriptor* field =
      descriptor.field(static_cast<int>(random.Below(descriptor.field_count())));
  if (field->is_repeated()) return AlterList(message, field, id_bound, random);
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return AlterStep(*reflection.MutableMessage(&message, field), id_bound, random);
    case FieldDescriptor::CPPTYPE_BOOL:
      return reflection.SetBool(&message, field, !reflection.GetBool(message, field));
    case FieldDescriptor::CPPTYPE_ENUM:
      return reflection.SetEnumValue(&message, field, static_cast<int>(random.Below(12)));
    default:
      return reflection.SetUInt32(
          &message, field, AlterNumber(reflection.GetUInt32(message, field), id_bound, random));
  }
}

}  // namespace morph
