#pragma once

#include "live/live_film.h"
#include "live/live_scene.h"
#include "session/session.h"

namespace tintype {

/// What a program asks of a render, besides its cameras.
struct RenderOrder {
    SettingChoices settings;  // over the scene's
    std::set<FilmLayer> layers;
};

/// A view that motion may lead to. Without a pose, the scene is as it is now.
struct PosedCamera {
    Camera camera;
    std::shared_ptr<const LivePose> pose;
};

/// Renders a LiveScene a batch at a time, so that its caller can show progress and stop. Failures throw Error.
class LiveRenderer {
public:
    LiveRenderer(LiveScene& scene, const DeviceInfo& device);

    const DeviceInfo& device() const { return renderer_.device(); }

    /// Takes up whatever has changed in the scene. Nothing else here reads that.
    void follow(LiveScene& scene, bool for_motion);

    /// Begins the first of `cameras`, which all have one resolution, and as many more as it can take at once. Returns
    /// how many. `motion_to` is empty, or has a view for each.
    size_t start(std::span<const Camera> cameras, const RenderOrder& order, std::span<const PosedCamera> motion_to);

    /// Goes on with a render of the same scene, to the order's limits. It is called `name` in messages.
    void resume(const Checkpoint& saved, const std::string& name, const RenderOrder& order);

    /// Returns whether it has reached a limit.
    bool advance(const Cancelled& cancelled);

    Progress progress() const { return session_->progress(); }

    /// Of the way to the nearest limit, if that can be told.
    std::optional<double> fraction() const;

    /// What has been rendered since the last start or resume. Unset until every pixel has a sample.
    std::optional<LiveFilms> films();

private:
    void take_order(const RenderOrder& order);

    Renderer renderer_;
    std::shared_ptr<SharedDenoiser> denoiser_;

    // Of the scene, when it was last followed.
    std::optional<uint64_t> time_;  // unset after a failure
    Recipe scene_recipe_;
    SettingChoices hints_;
    std::vector<fs::path> inputs_;
    std::shared_ptr<const LivePose> pose_;

    Recipe recipe_;
    StopLimits limits_;
    glm::ivec2 size_{0};  // of all the views together
    std::optional<Session> session_{std::in_place, renderer_};
};

}  // namespace tintype
