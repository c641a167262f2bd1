#include "viewer/display/float_texture.h"

#include <fmt/core.h>

#include <glm/common.hpp>

#include "core/error.h"

namespace tintype::viewer {
namespace {

/// Binds a framebuffer for reading and drawing, and puts the last one back.
class BoundFramebuffer {
public:
    explicit BoundFramebuffer(const GlObject& framebuffer) {
        glGetIntegerv(GL_FRAMEBUFFER_BINDING, &before_);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
    }
    BoundFramebuffer(const BoundFramebuffer&) = delete;
    BoundFramebuffer& operator=(const BoundFramebuffer&) = delete;
    ~BoundFramebuffer() { glBindFramebuffer(GL_FRAMEBUFFER, before_); }

private:
    GLint before_ = 0;
};

void check_allocated(glm::ivec2 size) {
    if (glGetError() != GL_OUT_OF_MEMORY) return;
    throw Error({.cause = fmt::format("OpenGL has no memory for a picture of {}x{}", size.x, size.y),
                 .fix = "lower --resolution, or use `tintype render`"});
}

}  // namespace

FloatTexture::FloatTexture() {
    glBindTexture(GL_TEXTURE_2D, texture_.name());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    const BoundFramebuffer bound(framebuffer_);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.name(), 0);
}

void FloatTexture::upload(glm::ivec2 size, const glm::vec4* pixels) {
    glBindTexture(GL_TEXTURE_2D, texture_.name());
    if (size == size_) return glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, GL_RGBA, GL_FLOAT, pixels);
    size_ = {0, 0};
    check_displayable(size);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, size.x, size.y, 0, GL_RGBA, GL_FLOAT, pixels);
    check_allocated(size);
    size_ = size;
}

void FloatTexture::fill(glm::ivec2 size, const Shader& shader) {
    resize(size);
    const BoundFramebuffer bound(framebuffer_);
    glViewport(0, 0, size.x, size.y);
    shader.run();
}

void FloatTexture::release() { resize({0, 0}); }

/// Unit 0 is left for uploading, which would otherwise replace a shader's input.
void FloatTexture::bind(const Shader& shader, const char* name, int unit, GLint filter) const {
    glActiveTexture(GL_TEXTURE1 + unit);
    glBindTexture(GL_TEXTURE_2D, texture_.name());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glActiveTexture(GL_TEXTURE0);
    glUniform1i(shader.uniform(name), 1 + unit);
}

FloatImage FloatTexture::read(const Rect& part) const {
    FloatImage texels(part.size);
    const BoundFramebuffer bound(framebuffer_);
    glReadPixels(part.origin.x, part.origin.y, part.size.x, part.size.y, GL_RGBA, GL_FLOAT, texels.pixels.data());
    return texels;
}

FloatImage FloatTexture::read_grid(int side) const {
    FloatTexture grid;
    grid.resize(glm::min(size_, side));
    const BoundFramebuffer bound(framebuffer_);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, grid.framebuffer_.name());
    glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, grid.size_.x, grid.size_.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return grid.read({.size = grid.size_});
}

void FloatTexture::resize(glm::ivec2 size) {
    if (size != size_) upload(size, nullptr);
}

void check_displayable(glm::ivec2 size) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (size.x <= limit && size.y <= limit) return;
    throw Error({.cause = fmt::format("this display cannot show {}x{}, only {} pixels a side", size.x, size.y, limit),
                 .fix = "lower --resolution, or use `tintype render`"});
}

}  // namespace tintype::viewer
