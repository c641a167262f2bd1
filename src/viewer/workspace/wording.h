#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <string_view>

namespace tintype::viewer {

/// What to tell the user of any exception.
std::string message_of(const std::exception& error);

/// `words`, or if they have more than `most` bytes, the whole characters among those and "...".
std::string shortened(std::string_view words, size_t most);

/// A name from a file, as one line of modest length.
std::string shown_name(std::string_view name);

}  // namespace tintype::viewer
