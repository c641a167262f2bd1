#pragma once

#include <random>
#include <string>

// Changes to an input that keep enough of its format whole to get past the first checks.

namespace tintype::fuzz {

using Random = std::minstd_rand;
using Mutation = std::string (*)(std::string input, Random& random);

/// libFuzzer's own.
std::string mutate_bytes(std::string input, Random& random);

/// As often as not, puts an awkward number or another word in the place of one, or repeats or drops a line.
std::string mutate_text(std::string input, Random& random);

/// Changes the JSON or the buffer of a GLB, and corrects its lengths.
std::string mutate_gltf(std::string input, Random& random);

/// Changes what a Mitsuba mesh decompresses to.
std::string mutate_serialized(std::string input, Random& random);

}  // namespace tintype::fuzz
