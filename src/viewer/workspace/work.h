#pragma once

#include <optional>
#include <string>

namespace tintype::viewer {

/// Something that is going on in the background, as the user is told of it.
struct Work {
    std::string title, detail;
    std::optional<double> done;  // from 0 to 1, if that can be known
    bool can_cancel = true;
    bool prominent = false;  // shown over the picture, which it is about to replace
};

/// What became of it.
struct Outcome {
    std::string message;
    bool failed = false;
};

}  // namespace tintype::viewer
