#include "execution/interpreter/program.h"

#include "execution/ports.h"

namespace morph::interpreter {

using spv::ExecutionModel;
using spv::StorageClass;

bool Program::IsInRegisters(StorageClass storage) const {
  return !IsShared(storage) &&
         (storage == StorageClass::Function || storage == StorageClass::Private ||
          storage == StorageClass::Input || storage == StorageClass::Output || IsPayload(storage));
}

bool Program::IsShared(StorageClass storage) const {
  return storage == StorageClass::Workgroup || storage == StorageClass::TaskPayloadWorkgroupEXT ||
         (storage == StorageClass::Output && has_workgroups());
}

bool Program::has_workgroups() const {
  return stage == ExecutionModel::GLCompute || stage == ExecutionModel::TessellationControl ||
         stage == ExecutionModel::TaskEXT || stage == ExecutionModel::MeshEXT;
}

}  // namespace morph::interpreter
