// The headers that generators need.

#include "generator/generator.h"
