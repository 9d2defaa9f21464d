#pragma once

#include <string_view>

namespace reflexd {

// A remark on words that tell a part's tumour from another: its position, or kCalledSeparate.
inline constexpr std::string_view kTumourMark = "NOTE-TUMOUR";
inline constexpr std::string_view kCalledSeparate = "separate";
inline constexpr std::string_view kPolyp = "polypectomy";

// The values of a remark on a possible cancer.
inline constexpr std::string_view kNearOrgan = "words";       // the bowel or the uterus is named too
inline constexpr std::string_view kBesideOrgan = "beside";    // no other organ's cancer accounts for it
inline constexpr std::string_view kOrganUnsaid = "unplaced";  // it counts if the case is of a screened organ

}  // namespace reflexd
