#pragma once

#include <span>
#include <string_view>

#include "backend/gl_interop.h"
#include "core/error.h"
#include "render/renderer.h"
#include "viewer/display/float_texture.h"

namespace tintype::viewer {

enum class DisplayPath {
    interop,  // a kernel writes into a pixel buffer; nothing crosses to the host
    copy,     // from the GPU, through host memory
    cpu,
};

std::string_view name_of(DisplayPath path);

struct LayerTarget {
    FilmLayer layer;
    FloatTexture* texture;
};

/// The way that a film's layers get into textures.
class FilmTransfer {
public:
    /// Takes the best path that works. TINTYPE_DISPLAY=copy in the environment rules out interop.
    explicit FilmTransfer(const DeviceInfo& device);

    /// Fills the targets in order, up to the first whose layer the renderer lacks at that size; that one and the rest
    /// keep what they had. Returns the progress that each filled one shows. If interop fails, the copy takes over for
    /// good. Throws Error.
    std::vector<Progress> fetch(const Renderer& renderer, glm::ivec2 size, std::span<const LayerTarget> targets);

    /// Throws Error.
    void show(const DeviceImage& image, FloatTexture& texture);

    /// Makes room ahead of time. Registering a buffer is slow, so it only ever grows.
    void reserve(size_t pixels);

    DisplayPath path() const { return path_; }
    const Problem& why_copying() const { return why_copying_; }
    GLuint pixel_buffer() const { return pixel_buffer_.name(); }

private:
    std::vector<Progress> fetch_by_interop(const Renderer& renderer, glm::ivec2 size,
                                           std::span<const LayerTarget> targets);
    std::vector<Progress> fetch_by_copy(const Renderer& renderer, glm::ivec2 size,
                                        std::span<const LayerTarget> targets);
    void share_pixel_buffer(size_t pixels);
    void fall_back(const Problem& why);

    DisplayPath path_ = DisplayPath::cpu;
    Problem why_copying_;
    std::vector<glm::vec4> host_pixels_;
    GlObject pixel_buffer_ = GlObject::buffer();
    size_t pixel_buffer_room_ = 0;
    std::unique_ptr<GlInterop> interop_;  // last, so that the buffer is unregistered before it is deleted
};

}  // namespace tintype::viewer
