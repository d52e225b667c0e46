// Dead code. A candidate loses only what its edits made dead, since a fault may lie in code that
// nothing ever used.

#ifndef REDUCER_SWEEP_H_
#define REDUCER_SWEEP_H_

#include "absl/container/flat_hash_set.h"
#include "reducer/listing.h"

namespace morph {

using IdSet = absl::flat_hash_set<Id>;

// Removes all that no entry point, effect or kept id needs. A store to a variable that only the
// module can read is needed only if the variable is.
void Sweep(Listing& listing, const IdSet& kept);

// The ids to keep so that Sweep would remove nothing: the dead ones that nothing dead needs.
IdSet UnusedIds(const Listing& listing);

}  // namespace morph

#endif  // REDUCER_SWEEP_H_
