#pragma once

#include <string>
#include <string_view>

namespace tintype {

/// The 128-bit XXH3 hash as 32 hexadecimal digits, which is what `xxh128sum` prints. It is the same on every
/// computer. It guards against accidents, not against forgery.
std::string digest_of(std::string_view bytes);

}  // namespace tintype
