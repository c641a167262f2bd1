#include "viewer/display/film_transfer.h"

#include "core/platform/process.h"
#include "core/scope_exit.h"

namespace tintype::viewer {
namespace {

size_t pixel_count(glm::ivec2 size) { return static_cast<size_t>(size.x) * size.y; }

bool copy_is_forced() { return environment_variable("TINTYPE_DISPLAY") == "copy"; }

}  // namespace

std::string_view name_of(DisplayPath path) {
    switch (path) {
        case DisplayPath::interop: return "interop";
        case DisplayPath::copy: return "copy";
        case DisplayPath::cpu: break;
    }
    return "cpu";
}

FilmTransfer::FilmTransfer(const DeviceInfo& device) {
    if (!device.cuda_index) return;
    try {
        if (copy_is_forced()) throw Error({.cause = "TINTYPE_DISPLAY=copy is set", .fix = "unset it to use interop"});
        interop_ = make_gl_interop(*device.cuda_index);
        share_pixel_buffer(256);  // only a trial tells whether registering and mapping work
        interop_->with_mapped(pixel_buffer_room_, [](glm::vec4*, CUstream_st*) {});
        path_ = DisplayPath::interop;
    } catch (const Error& error) {
        fall_back(error.problem());
    }
}

std::vector<Progress> FilmTransfer::fetch(const Renderer& renderer, glm::ivec2 size,
                                          std::span<const LayerTarget> targets) {
    reserve(pixel_count(size) * targets.size());
    if (path_ == DisplayPath::interop) {
        try {
            return fetch_by_interop(renderer, size, targets);
        } catch (const Error& error) {
            fall_back(error.problem());
        }
    }
    return fetch_by_copy(renderer, size, targets);
}

void FilmTransfer::show(const DeviceImage& image, FloatTexture& texture) {
    if (image.device()->is_host()) return texture.upload(image.size(), image.pixels());
    reserve(image.pixel_count());
    if (path_ != DisplayPath::interop) return texture.upload(image.download());
    interop_->with_mapped(image.pixel_count(),
                          [&](glm::vec4* pixels, CUstream_st* stream) { image.copy_on_gpu(pixels, stream); });
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixel_buffer());
    const ScopeExit unbind([] { glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0); });
    texture.upload(image.size(), nullptr);
}

void FilmTransfer::reserve(size_t pixels) {
    if (path_ != DisplayPath::interop || pixels <= pixel_buffer_room_) return;
    try {
        share_pixel_buffer(pixels);
    } catch (const Error& error) {
        fall_back(error.problem());
    }
}

/// All layers go through one mapping, since each makes CUDA and OpenGL wait for one another.
std::vector<Progress> FilmTransfer::fetch_by_interop(const Renderer& renderer, glm::ivec2 size,
                                                     std::span<const LayerTarget> targets) {
    const size_t count = pixel_count(size);
    std::vector<Progress> filled;
    interop_->with_mapped(count * targets.size(), [&](glm::vec4* pixels, CUstream_st* stream) {
        for (const LayerTarget& target : targets) {
            const auto progress = renderer.resolve_on_gpu(size, pixels + filled.size() * count, stream, target.layer);
            if (!progress) break;
            filled.push_back(*progress);
        }
    });

    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixel_buffer());
    const ScopeExit unbind([] { glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0); });  // or ImGui's font would be read from it
    for (size_t i = 0; i < filled.size(); ++i) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
        targets[i].texture->upload(size, reinterpret_cast<const glm::vec4*>(i * count * sizeof(glm::vec4)));
    }
    return filled;
}

std::vector<Progress> FilmTransfer::fetch_by_copy(const Renderer& renderer, glm::ivec2 size,
                                                  std::span<const LayerTarget> targets) {
    // Never shrunk, because previews and full pictures take turns; freed before it grows, because it can be large.
    if (host_pixels_.size() < pixel_count(size)) {
        host_pixels_ = std::vector<glm::vec4>();
        host_pixels_.resize(pixel_count(size));
    }
    std::vector<Progress> filled;
    for (const LayerTarget& target : targets) {
        const auto progress = renderer.resolve(size, {host_pixels_.data(), pixel_count(size)}, target.layer);
        if (!progress) break;
        target.texture->upload(size, host_pixels_.data());
        filled.push_back(*progress);
    }
    return filled;
}

void FilmTransfer::share_pixel_buffer(size_t pixels) {
    interop_->release();
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixel_buffer());
    glBufferData(GL_PIXEL_UNPACK_BUFFER, pixels * sizeof(glm::vec4), nullptr, GL_DYNAMIC_COPY);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    if (glGetError() == GL_OUT_OF_MEMORY) {
        throw Error({.cause = "OpenGL has no memory for a pixel buffer", .fix = "lower --resolution"});
    }
    interop_->share(pixel_buffer());
    pixel_buffer_room_ = pixels;
}

void FilmTransfer::fall_back(const Problem& why) {
    interop_.reset();
    path_ = DisplayPath::copy;
    why_copying_ = why;
}

}  // namespace tintype::viewer
