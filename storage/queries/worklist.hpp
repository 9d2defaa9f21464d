#pragma once

#include <string>

#include "storage/page.hpp"
#include "storage/queries/cases.hpp"

namespace reflexd::storage {

// accession, laboratory, body, version, issued_at, seen: each production case's current report, newest first.
// Either those that need a look and have not had it, or all the others.
Rows list_worklist(Session& session, const std::string& laboratory, bool needs_look, const Page& page);

// False if that is no longer the case's current version.
bool mark_seen(Session& session, const CaseKey& key, int version);
bool mark_unseen(Session& session, const CaseKey& key, int version, bool needs_look);

}  // namespace reflexd::storage
