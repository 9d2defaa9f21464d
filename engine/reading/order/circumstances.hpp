#pragma once

#include "engine/reading/context.hpp"

namespace reflexd::intake {

// Has the guard look at what an order sends beside its screening results, such as "Control: failed" or a
// specimen of normal tissue, and at the note on a cancelled order. Call it once the order has been read.
void check_circumstances(OrderContext& context);

}  // namespace reflexd::intake
