#pragma once

#include <span>
#include <vector>

#include "engine/screening/guard/guard.hpp"

namespace reflexd::triage {

// A closure also takes for granted that the test worked, on this tumour's tissue, from this patient, and that
// there is one tumour. This objects to each statement that puts one of those in doubt, though it may name no
// test. premises.tsv and premise_words.tsv are all that it knows. `carcinomas` is how many were read.
std::vector<Objected> doubted_premises(std::span<const Statement> statements, std::size_t carcinomas);

}  // namespace reflexd::triage
