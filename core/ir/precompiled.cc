// The headers that most files need.

#include "core/ir/decorations.h"
#include "core/ir/editor.h"
#include "core/ir/module.h"
