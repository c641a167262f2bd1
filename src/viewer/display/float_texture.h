#pragma once

#include "image/image.h"
#include "viewer/display/gl_object.h"
#include "viewer/display/shader.h"
#include "viewer/navigation/layout.h"

namespace tintype::viewer {

/// An RGBA32F texture, top row first. Whatever changes its size throws Error if OpenGL has no room for it.
class FloatTexture {
public:
    FloatTexture();

    /// `pixels` is an offset into the pixel buffer while one is bound.
    void upload(glm::ivec2 size, const glm::vec4* pixels);
    void upload(const FloatImage& image) { upload(image.size, image.pixels.data()); }

    /// Runs the shader that is in use once for each texel, whose coordinates are then `gl_FragCoord`.
    void fill(glm::ivec2 size, const Shader& shader);

    void release();

    /// Makes it the shader's sampler of that name.
    void bind(const Shader& shader, const char* name, int unit, GLint filter = GL_NEAREST) const;

    FloatImage read(const Rect& part) const;

    /// Reads an even grid of unfiltered texels, `side` at most each way. The rest stay on the GPU.
    FloatImage read_grid(int side) const;

    glm::ivec2 size() const { return size_; }
    bool empty() const { return size_.x == 0; }

private:
    void resize(glm::ivec2 size);

    GlObject texture_ = GlObject::texture();
    GlObject framebuffer_ = GlObject::framebuffer();
    glm::ivec2 size_{0};
};

/// Throws Error if OpenGL cannot hold a picture so large.
void check_displayable(glm::ivec2 size);

}  // namespace tintype::viewer
