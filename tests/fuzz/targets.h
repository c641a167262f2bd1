#pragma once

#include <span>
#include <string_view>

#include "fuzz/mutations.h"

namespace tintype::fuzz {

/// One parser, under test. It may throw Error; any other way of failing is a finding.
struct FuzzTarget {
    std::string_view name;
    void (*read)(std::string_view input);
    Mutation mutate;
};

std::span<const FuzzTarget> fuzz_targets();

/// Makes the targets render each scene that they accept, which is too slow to do while searching.
void render_accepted_scenes();

}  // namespace tintype::fuzz
