#include "viewer/display/picture_texture.h"

#include <fmt/core.h>

#include <cstdlib>

#include "core/scope_exit.h"

namespace tintype::viewer {
namespace {

size_t pixel_count(glm::ivec2 size) { return static_cast<size_t>(size.x) * size.y; }

bool copy_is_forced() {
    const char* choice = std::getenv("TINTYPE_DISPLAY");
    return choice != nullptr && std::string_view(choice) == "copy";
}

void check_allocated(glm::ivec2 size) {
    if (glGetError() != GL_OUT_OF_MEMORY) return;
    throw Error({.cause = fmt::format("OpenGL has no memory for a picture of {}x{}", size.x, size.y),
                 .fix = "lower --resolution, or use `tintype render`"});
}

}  // namespace

std::string_view name_of(DisplayPath path) {
    switch (path) {
        case DisplayPath::interop: return "interop";
        case DisplayPath::copy: return "copy";
        case DisplayPath::cpu: break;
    }
    return "cpu";
}

void check_displayable(glm::ivec2 size) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (size.x <= limit && size.y <= limit) return;
    throw Error({.cause = fmt::format("this display cannot show {}x{}, only {} pixels a side", size.x, size.y, limit),
                 .fix = "lower --resolution, or use `tintype render`"});
}

PictureTexture::PictureTexture(const Device& device) {
    glBindTexture(GL_TEXTURE_2D, texture());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    if (!device.cuda_index) return;
    try {
        if (copy_is_forced()) throw Error({.cause = "TINTYPE_DISPLAY=copy is set", .fix = "unset it to use interop"});
        interop_ = make_gl_interop(*device.cuda_index);
        share_pixel_buffer({16, 16});  // only a trial tells whether registering and mapping work
        interop_->with_mapped(pixel_count(pixel_buffer_size_), [](glm::vec4*, CUstream_st*) {});
        path_ = DisplayPath::interop;
    } catch (const Error& error) {
        fall_back(error.problem());
    }
}

std::optional<Progress> PictureTexture::update(const Renderer& renderer, glm::ivec2 size) {
    if (path_ == DisplayPath::interop) {
        try {
            return update_by_interop(renderer, size);
        } catch (const Error& error) {
            fall_back(error.problem());
        }
    }
    return update_by_copy(renderer, size);
}

std::optional<Progress> PictureTexture::update_by_interop(const Renderer& renderer, glm::ivec2 size) {
    if (size != pixel_buffer_size_) share_pixel_buffer(size);
    std::optional<Progress> progress;
    interop_->with_mapped(pixel_count(size), [&](glm::vec4* pixels, CUstream_st* stream) {
        progress = renderer.resolve_on_gpu(size, pixels, stream);
    });
    if (!progress) return std::nullopt;  // mapping discarded the buffer's content, and nothing has replaced it

    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixel_buffer());
    const ScopeExit unbind([] { glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0); });  // or ImGui's font would be read from it
    upload(size, nullptr);
    return progress;
}

std::optional<Progress> PictureTexture::update_by_copy(const Renderer& renderer, glm::ivec2 size) {
    // Never shrunk, because previews and full pictures take turns; freed before it grows, because it can be large.
    if (host_pixels_.size() < pixel_count(size)) {
        host_pixels_ = std::vector<glm::vec4>();
        host_pixels_.resize(pixel_count(size));
    }
    const std::optional<Progress> progress = renderer.resolve(size, {host_pixels_.data(), pixel_count(size)});
    if (progress) upload(size, host_pixels_.data());
    return progress;
}

void PictureTexture::share_pixel_buffer(glm::ivec2 size) {
    interop_->release();
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixel_buffer());
    glBufferData(GL_PIXEL_UNPACK_BUFFER, pixel_count(size) * sizeof(glm::vec4), nullptr, GL_DYNAMIC_COPY);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    check_allocated(size);
    interop_->share(pixel_buffer());
    pixel_buffer_size_ = size;
}

void PictureTexture::fall_back(const Problem& why) {
    interop_.reset();
    path_ = DisplayPath::copy;
    why_copying_ = why;
}

/// `pixels` is an offset into the pixel buffer while that is bound.
void PictureTexture::upload(glm::ivec2 size, const glm::vec4* pixels) {
    glBindTexture(GL_TEXTURE_2D, texture());
    if (size == size_) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, GL_RGBA, GL_FLOAT, pixels);
        return;
    }
    size_ = {0, 0};
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, size.x, size.y, 0, GL_RGBA, GL_FLOAT, pixels);
    check_allocated(size);
    size_ = size;
}

}  // namespace tintype::viewer
