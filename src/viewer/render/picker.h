#pragma once

#include <list>

#include "viewer/workspace/viewer_state.h"

namespace tintype::viewer {

/// Asks the render thread what the camera sees, and acts on the answers when they come.
class Picker {
public:
    Picker(ViewerState& state, RenderThread& render) : state_(state), render_(render) {}

    /// Moves the pivot to a fitting depth, if the state wants that.
    void survey();

    // Positions are as for Renderer::pick.

    void focus_at(glm::vec2 position);
    void find_surface(glm::vec2 position, std::function<void(const std::optional<PickedPoint>&)> then);

    /// Sets the exposure by the picture.
    void meter();

    /// Returns whether an answer came. Throws what the renderer threw.
    bool update();

private:
    /// Returns whether it is over.
    using Question = std::function<bool()>;

    template <class Answer, class Then>
    void await(std::future<Answer> answer, Then then);

    ViewerState& state_;
    RenderThread& render_;
    std::list<Question> questions_;
};

/// The stops that make the better-lit part of a picture a little lighter than middle grey. Unset if it is all black.
std::optional<float> exposure_for(const FloatImage& picture);

}  // namespace tintype::viewer
