#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace reflexd::terminology {

// One character of UTF-8 text, reduced to what matters in a name.
struct FoldedCharacter {
  std::string_view key;  // lower-case ASCII: "e" for É, "beta" for β; empty unless it is a letter or a digit
  std::size_t size = 1;  // in bytes of the text
};
FoldedCharacter fold_character(std::string_view text, std::size_t at);

// The end of the run of letters, or of digits, that starts at `at`; `at` itself if none does.
std::size_t word_end(std::string_view text, std::size_t at);

// Maps phrases to numbers, whatever their case, accents, spacing and punctuation: "TTF-1" is "ttf 1". Only a
// break between digits counts, so that "CD3/4" is not "CD34". Lookups allocate nothing, and once it is filled
// any thread may make them.
class PhraseIndex {
 public:
  struct Match {
    std::uint32_t value = 0;
    std::size_t end = 0;
  };

  // A phrase keeps the first value that it is given.
  void add(std::string_view phrase, std::size_t value);

  // The value of the whole text.
  std::optional<std::uint32_t> find(std::string_view text) const;

  // The longest phrase that starts at `at` and ends with a word. It may span spaces, hyphens and full stops,
  // but no bracket or other punctuation.
  std::optional<Match> longest_at(std::string_view text, std::size_t at) const;

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  // A trie. Most nodes have one child, which is the next node; the other edges share an open-addressed table.
  struct Node {
    std::uint32_t value = kNone;
    char to_next = 0;  // the key that leads to the next node, if that is its child
    bool has_edges = false;
  };
  struct Edge {
    std::uint32_t label = 0;  // the parent node and the character; 0 in a free slot
    std::uint32_t child = 0;
  };

  std::size_t slot_of(std::uint32_t label) const;
  std::uint32_t step(std::uint32_t node, char key) const;
  std::uint32_t grow(std::uint32_t node, char key);

  std::vector<Node> nodes_{1};  // the root is 0
  std::vector<Edge> edges_ = std::vector<Edge>(1024);
  std::size_t edge_count_ = 0;
};

}  // namespace reflexd::terminology
