#pragma once

#include <string_view>

namespace tintype {

/// Which of a block's subsets each texel belongs to, as a letter from a to c. A capital marks the subset's anchor,
/// whose index is stored without its top bit.
struct Partition {
    std::string_view letters = "Aaaaaaaaaaaaaaaa";

    bool is_anchor(int texel) const { return letters[texel] < 'a'; }
    int subset(int texel) const { return letters[texel] - (is_anchor(texel) ? 'A' : 'a'); }
    int index_bits(int texel, int usual) const { return is_anchor(texel) ? usual - 1 : usual; }
};

}  // namespace tintype
