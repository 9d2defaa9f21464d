#pragma once

#include "engine/reading/context.hpp"

namespace reflexd::intake {

// Weighs what an order sends beside its screening results: fields such as "Control: failed" or the client's
// case number, abnormal flags, the specimen's condition, the clinical history and a cancellation. None of it
// makes a result. Call it once the order has been read.
void check_circumstances(OrderContext& context);

}  // namespace reflexd::intake
