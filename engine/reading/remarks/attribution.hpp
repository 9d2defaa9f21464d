#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "engine/reading/submission.hpp"
#include "engine/reading/text/report.hpp"

// Whether a value that could close a screen is this tumour's result. The same words may be a control's, a
// relative's, a prediction, or a blank form's.
namespace reflexd::intake {

// The statement that puts the one at `index` in doubt: itself, or a heading above it.
std::optional<std::size_t> doubted_attribution(std::span<const text::PlacedStatement> statements,
                                               std::size_t index);

bool doubts_attribution(const Observation& result, const Order& order);
bool is_control(const Order& order);

}  // namespace reflexd::intake
