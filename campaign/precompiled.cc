// The headers that campaigns and the programs need.

#include "execution/reference.h"
#include "generator/program.h"
#include "proto/campaign.pb.h"
