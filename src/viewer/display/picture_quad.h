#pragma once

#include <map>

#include "viewer/display/float_texture.h"
#include "viewer/inspection/coloring.h"

namespace tintype::viewer {

struct Placement {
    Rect place;           // of the whole picture; it may overflow the framebuffer
    Rect within;          // nothing is drawn outside this
    bool smooth = false;  // enlarge it smoothly however large its pixels are, as befits a preview
};

/// Draws a texture in its colours. With Shading::light and at its own size, the window gets the values of a saved PNG.
class PictureQuad {
public:
    /// An error needs the `reference`. Throws Error if the shader does not compile.
    void draw(const FloatTexture& picture, const Coloring& coloring, const Placement& placement,
              const WindowMetrics& window, const FloatTexture* reference = nullptr);

private:
    const Shader& shader_for(Shading shading);

    std::map<Shading, Shader> shaders_;  // one each, because OpenGL in software pays for branches that are not taken
};

}  // namespace tintype::viewer
