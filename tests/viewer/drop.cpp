// The sending half of the XDND protocol, version 5, less the dragging.

#include "viewer/drop.h"

#include <fmt/core.h>

#include <array>
#include <cctype>
#include <memory>

#include "viewer/fixtures.h"

// Last, because it defines many plain words as macros.
#include <X11/Xlib.h>

namespace tintype::test {
namespace {

std::string uri_of(const std::filesystem::path& file) {
    std::string uri = "file://";
    for (const unsigned char c : std::filesystem::absolute(file).string()) {
        uri += std::isalnum(c) != 0 || c == '/' || c == '.' ? std::string(1, c) : fmt::format("%{:02X}", c);
    }
    return uri + "\r\n";
}

void hand_over(Display* display, const XSelectionRequestEvent& request, const std::string& data) {
    XChangeProperty(display, request.requestor, request.property, request.target, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(data.data()), static_cast<int>(data.size()));
    XEvent reply{.xselection = {.type = SelectionNotify,
                                .requestor = request.requestor,
                                .selection = request.selection,
                                .target = request.target,
                                .property = request.property,
                                .time = request.time}};
    XSendEvent(display, request.requestor, False, NoEventMask, &reply);
}

}  // namespace

bool drop_file(unsigned long window, const std::filesystem::path& file) {
    const std::unique_ptr<Display, decltype(&XCloseDisplay)> connection(XOpenDisplay(nullptr), XCloseDisplay);
    Display* display = connection.get();
    if (display == nullptr) return false;
    const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
    const Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);

    const auto send = [&](const char* kind, const std::array<unsigned long, 4>& words) {
        XEvent event{.xclient = {.type = ClientMessage, .window = window, .message_type = atom(kind), .format = 32}};
        event.xclient.data.l[0] = static_cast<long>(source);
        for (size_t i = 0; i < words.size(); ++i) event.xclient.data.l[i + 1] = static_cast<long>(words[i]);
        XSendEvent(display, window, False, NoEventMask, &event);
    };
    send("XdndEnter", {5UL << 24, atom("text/uri-list")});
    send("XdndPosition", {0, 50UL << 16 | 50, CurrentTime, atom("XdndActionCopy")});
    send("XdndDrop", {0, CurrentTime});

    return eventually([&] {
        for (XEvent event; XPending(display) > 0;) {
            XNextEvent(display, &event);
            if (event.type == SelectionRequest) hand_over(display, event.xselectionrequest, uri_of(file));
            if (event.type == ClientMessage && event.xclient.message_type == atom("XdndFinished")) return true;
        }
        return false;
    });
}

}  // namespace tintype::test
