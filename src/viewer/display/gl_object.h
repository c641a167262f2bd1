#pragma once

#include <glad/gl.h>

#include <utility>

namespace tintype::viewer {

/// Owns the name of an OpenGL object. Its context must be current when it is destroyed.
class GlObject {
public:
    static GlObject buffer() {
        return generate(glGenBuffers, [](GLuint name) { glDeleteBuffers(1, &name); });
    }
    static GlObject texture() {
        return generate(glGenTextures, [](GLuint name) { glDeleteTextures(1, &name); });
    }
    static GlObject framebuffer() {
        return generate(glGenFramebuffers, [](GLuint name) { glDeleteFramebuffers(1, &name); });
    }
    static GlObject vertex_array() {
        return generate(glGenVertexArrays, [](GLuint name) { glDeleteVertexArrays(1, &name); });
    }
    static GlObject shader(GLenum stage) {
        return {glCreateShader(stage), [](GLuint name) { glDeleteShader(name); }};
    }
    static GlObject program() {
        return {glCreateProgram(), [](GLuint name) { glDeleteProgram(name); }};
    }

    GlObject(GlObject&& other) noexcept : name_(std::exchange(other.name_, 0)), destroy_(other.destroy_) {}
    GlObject& operator=(GlObject&&) = delete;
    ~GlObject() { destroy_(name_); }  // OpenGL ignores the name 0

    GLuint name() const { return name_; }

private:
    using Destroy = void (*)(GLuint);

    GlObject(GLuint name, Destroy destroy) : name_(name), destroy_(destroy) {}

    static GlObject generate(PFNGLGENBUFFERSPROC make, Destroy destroy) {
        GLuint name = 0;
        make(1, &name);
        return {name, destroy};
    }

    GLuint name_;
    Destroy destroy_;
};

}  // namespace tintype::viewer
