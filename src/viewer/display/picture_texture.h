#pragma once

#include <string_view>

#include "backend/gl_interop.h"
#include "core/error.h"
#include "render/renderer.h"
#include "viewer/display/gl_object.h"

namespace tintype::viewer {

enum class DisplayPath {
    interop,  // a kernel writes into a pixel buffer; nothing crosses to the host
    copy,     // from the GPU, through host memory
    cpu,
};

std::string_view name_of(DisplayPath path);

/// The running average as an RGBA32F texture, top row first, and the way that it gets there.
class PictureTexture {
public:
    /// Takes the best path that works. TINTYPE_DISPLAY=copy in the environment rules out interop.
    explicit PictureTexture(const Device& device);

    /// Returns the progress that the texture now shows, or nothing, leaving the last picture in place, unless the
    /// renderer has a whole pass of that size. If interop fails, the copy takes over for good. Throws Error.
    std::optional<Progress> update(const Renderer& renderer, glm::ivec2 size);

    DisplayPath path() const { return path_; }
    const Problem& why_copying() const { return why_copying_; }

    GLuint texture() const { return texture_.name(); }
    GLuint pixel_buffer() const { return pixel_buffer_.name(); }
    glm::ivec2 size() const { return size_; }

private:
    std::optional<Progress> update_by_interop(const Renderer& renderer, glm::ivec2 size);
    std::optional<Progress> update_by_copy(const Renderer& renderer, glm::ivec2 size);
    void share_pixel_buffer(glm::ivec2 size);
    void fall_back(const Problem& why);
    void upload(glm::ivec2 size, const glm::vec4* pixels);

    DisplayPath path_ = DisplayPath::cpu;
    Problem why_copying_;
    GlObject texture_ = GlObject::texture();
    glm::ivec2 size_{0};
    std::vector<glm::vec4> host_pixels_;
    GlObject pixel_buffer_ = GlObject::buffer();
    glm::ivec2 pixel_buffer_size_{0};
    std::unique_ptr<GlInterop> interop_;  // last, so that the buffer is unregistered before it is deleted
};

/// Throws Error if OpenGL cannot hold a picture so large.
void check_displayable(glm::ivec2 size);

}  // namespace tintype::viewer
