#include "viewer/editing/sample_balls.h"

#include "import/import.h"
#include "render/renderer.h"
#include "scene/presets.h"

namespace tintype::viewer {

ByteImage render_sample_ball(const std::string& lighting, const std::string& preset) {
    constexpr uint32_t samples = 32;
    Scene scene{.materials = {{.lobes = metallic_roughness_lobes(preset_named(preset).surface)}},
                .objects = {{.mesh = unit_sphere, .material = 0}}};
    Warnings unused;
    replace_environment(scene, lighting, unused);
    const RenderSettings settings{.camera = {.eye = {2.2, 1.7, 4.9}, .target = {0, -0.12, 0}, .fov_degrees = 28},
                                  .resolution = {80, 80},
                                  .caustics = CausticsMode::off,
                                  .guiding = GuidingMode::off,
                                  .floor = FloorKind::matte,
                                  .floor_color = glm::vec3(0.3f)};
    Renderer renderer(scene, cpu_device());
    renderer.restart(settings);
    while (!renderer.progress().reached(samples)) renderer.advance(samples);
    return develop(average(renderer.accumulation()), {.tone_map = ToneMap::neutral});
}

}  // namespace tintype::viewer
