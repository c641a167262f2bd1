#include "viewer/display/film_transfer.h"
#include "viewer/display/window.h"
#include "viewer/viewer.h"

namespace tintype {
namespace {

std::string gl_string(GLenum name) {
    const GLubyte* text = glGetString(name);
    return text != nullptr ? reinterpret_cast<const char*>(text) : "unknown";
}

}  // namespace

DisplaySupport probe_display(const DeviceInfo& device) {
    try {
        const viewer::Window window;
        const viewer::FilmTransfer transfer(device);
        return {.gl_version = gl_string(GL_VERSION),
                .gl_renderer = gl_string(GL_RENDERER),
                .interop = transfer.path() == viewer::DisplayPath::interop,
                .obstacle = transfer.why_copying().cause,
                .remedy = transfer.why_copying().fix};
    } catch (const Error& error) {
        return {.obstacle = error.problem().cause, .remedy = error.problem().fix};
    }
}

}  // namespace tintype
