#pragma once

#include <map>
#include <optional>
#include <string>

#include "image/image.h"
#include "viewer/display/gl_object.h"
#include "viewer/workspace/background.h"

namespace tintype::viewer {

/// Buttons that show a sample ball. Each picture is rendered in the background when it is first in sight.
class Swatches {
public:
    struct Ball {
        std::string lighting, preset;

        auto operator<=>(const Ball&) const = default;
    };

    /// A square with a caption under it. Returns whether it was clicked.
    bool button(const Ball& ball, const std::string& caption, const std::string& tip, float width, bool chosen);

private:
    /// Zero until it is ready.
    GLuint texture_of(const Ball& ball);

    std::map<Ball, GlObject> textures_;
    Ball rendering_;
    std::optional<Background<ByteImage>> render_;
};

/// "Frosted glass" for "frosted-glass".
std::string caption_for(std::string_view name);

}  // namespace tintype::viewer
