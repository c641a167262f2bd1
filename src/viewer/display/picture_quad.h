#pragma once

#include "image/tone_map.h"
#include "viewer/display/picture_texture.h"
#include "viewer/state/layout.h"

namespace tintype::viewer {

/// Draws a picture with its exposure and tone map. At its own size, the window gets the values of a saved PNG.
class PictureQuad {
public:
    /// Throws Error if the shaders do not compile.
    PictureQuad();

    /// A preview is always enlarged smoothly; a full picture shows its pixels once they are large.
    void draw(const PictureTexture& picture, bool is_preview, const Look& look, const Rect& place,
              const WindowMetrics& window) const;

private:
    GlObject program_;
    GlObject no_vertices_ = GlObject::vertex_array();
};

}  // namespace tintype::viewer
