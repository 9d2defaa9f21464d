#pragma once

#include "engine/text/grammar/clause.hpp"
#include "engine/text/words/token.hpp"

namespace reflexd::text {

// Whether the sentence goes on to leave the claim's name out: "A, B and C are intact, except C".
bool is_excepted(const Tokens& tokens, const Claim& claim);

// Whether the opposite result follows with no name of its own, as in a table's next column or in
// "A/B: intact/lost".
bool is_contradicted(const Tokens& tokens, const Claim& claim);

// "All stains other than A are negative".
bool is_set_apart(const Tokens& tokens, const Claim& claim);

// "Loss of A cannot be excluded".
bool is_left_open(const Tokens& tokens, const Claim& claim);

}  // namespace reflexd::text
