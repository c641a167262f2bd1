#pragma once

#include <atomic>
#include <memory>

#include "scene/edit/edits.h"
#include "viewer/inspection/path_story.h"
#include "viewer/workspace/workspace.h"

namespace tintype::viewer {

/// What a pixel shows, and where its brightest sample found its light.
struct Explanation {
    glm::ivec2 pixel{0};
    uint64_t serial = 0;  // of the film
    PixelReading reading;
    std::string object, material;  // at its middle; empty if nothing is there
    LightPath path;
    PathStory story;

    /// How much of the pixel's luminance is that one sample's.
    double share_of_pixel() const;
};

/// Has the renderer replay a pixel. The answer outlasts camera moves, but no change to the scene.
class Explainer {
public:
    explicit Explainer(Workspace& workspace) : workspace_(workspace) {}
    Explainer(const Explainer&) = delete;
    Explainer& operator=(const Explainer&) = delete;
    ~Explainer() { dismiss(); }

    /// A pixel of the full-size render, as soon as that has a picture.
    void explain(glm::ivec2 pixel);
    void dismiss();

    /// Returns whether there is anything new to show.
    bool update();

    const std::optional<glm::ivec2>& pending() const { return pending_; }
    const std::optional<Explanation>& explanation() const { return explanation_; }

private:
    struct Replay {
        std::optional<PixelReading> reading;
        std::optional<PickedPoint> surface;
        std::optional<LightPath> path;
    };

    void start();
    void finish(Replay replay);

    Workspace& workspace_;
    std::optional<glm::ivec2> pending_;
    uint64_t scene_ = 0, film_ = 0;  // serials
    Camera camera_;                  // that the click was made through
    SceneEdits edits_;
    std::shared_ptr<std::atomic<bool>> cancelled_;
    std::future<Replay> replay_;
    std::optional<Explanation> explanation_;
};

}  // namespace tintype::viewer
