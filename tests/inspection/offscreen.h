#pragma once

#include <functional>

#include "image/image.h"
#include "viewer/display/gl_object.h"

namespace tintype::test {

/// What `draw` makes of a black 8-bit framebuffer. A hidden window's own pixels are undefined.
inline ByteImage draw_offscreen(glm::ivec2 size, const std::function<void()>& draw) {
    const auto target = viewer::GlObject::texture(), framebuffer = viewer::GlObject::framebuffer();
    ByteImage drawn(size);
    glBindTexture(GL_TEXTURE_2D, target.name());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, drawn.pixels.data());
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.name(), 0);
    draw();
    for (int y = 0; y < size.y; ++y) {
        glReadPixels(0, size.y - 1 - y, size.x, 1, GL_RGBA, GL_UNSIGNED_BYTE, &drawn.at(0, y));
    }
    return drawn;
}

}  // namespace tintype::test
