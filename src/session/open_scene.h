#pragma once

#include <memory>

#include "checkpoint/recipe.h"
#include "render/renderer.h"
#include "session/choose_camera.h"

namespace tintype {

/// What a front end asks to open. What is unset is left to the saved render or to the scene.
struct OpenRequest {
    std::optional<fs::path> scene;  // unset for the built-in one
    std::optional<fs::path> resume;
    ImportOptions import;
    std::optional<std::string> environment;
    std::optional<double> environment_rotation, environment_strength;
    CameraOptions camera;
    SettingChoices settings;
    std::optional<std::set<FilmLayer>> layers;  // added to a saved render's, which an empty set drops
    bool stages_models = false;                 // see first_view.h
};

/// A saved render that can take no more samples, since its scene has changed, is gone, or is now drawn differently.
struct ClosedRender {
    Problem reason;
    Recipe recipe;          // that its samples are of
    bool has_scene = true;  // else an empty one stands in
};

/// A loaded scene and how to render it.
struct OpenedScene {
    Scene scene;
    std::string name;                   // for titles and messages: "sponza.gltf"
    std::vector<std::string> warnings;  // printing them is left to the caller
    RenderSettings settings;
    Recipe recipe;                        // its target is the saved render's, if there is one
    std::optional<Accumulation> resumed;  // a saved render of `settings`, to go on from
    std::optional<ClosedRender> closed;   // if `resumed` can only be looked at
};

/// What becomes of the pixels of a saved render.
enum class Samples { read, left_on_disk };

/// Loads the scene and settles each setting: the request's, else the saved render's, else the scene's, else the
/// default. Throws Error, also if the request differs from the saved render. If its scene does, the result is `closed`.
OpenedScene open_scene(const OpenRequest& request, Samples samples = Samples::read);

/// The request's, else the scene's, else what the camera prefers. Throws Error.
glm::ivec2 choose_resolution(const Scene& scene, const OpenRequest& request, std::optional<Camera> camera);

/// Takes from the request the look, further layers and whether to denoise.
void choose_development(Recipe& recipe, const OpenRequest& request);

/// Builds a Renderer that has been restarted with the opened settings. Throws an Error that names the scene.
std::unique_ptr<Renderer> start_renderer(const OpenedScene& opened, const DeviceInfo& device);

}  // namespace tintype
