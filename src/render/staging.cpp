#include "render/staging.h"

#include "kernel/lobes/lobe.h"
#include "kernel/stages/array_stages.h"
#include "scene/standard_materials.h"

namespace tintype {
namespace {

using namespace kernel;

/// What a floor that catches shadows reflects on to the subject should match what it appears to be.
glm::vec3 albedo_of_floor(const RenderSettings& settings) {
    constexpr float whitest = 0.8f, blackest = 1e-3f;
    const std::optional<glm::vec3> backdrop = backing_of(settings).color;
    const bool matches = settings.floor == FloorKind::shadow && backdrop;
    return glm::max(settings.floor_color.value_or(whitest * (matches ? *backdrop : glm::vec3(1))), blackest);
}

/// The gloss is just too rough for photons to follow, so paths find all the light that it reflects.
Material floor_material(FloorKind kind, glm::vec3 color) {
    Material material{.lobes = matte_lobes(color)};
    if (kind != FloorKind::gloss) return material;
    const Lobe gloss{
        .model = {.kind = LobeKind::reflection, .roughness_scale = RoughnessScale::alpha, .keep_energy = false},
        .weight = 0.2f,
        .roughness = 1.01f * widest_sharp_alpha};
    material.lobes.insert(material.lobes.begin(), gloss);
    return material;
}

FilmLegend::Names with_floor(const FilmLegend::Names& names) {
    auto all = std::make_shared<std::vector<std::string>>(*names);
    all->emplace_back("floor");
    return all;
}

}  // namespace

void Staging::forget(const SceneChanges& changes) {
    layout_.reset();
    if (changes.environment || changes.structure) blurred_.release();
}

void Staging::prepare(ResidentScene& scene, const RenderSettings& settings) {
    const Backing backing = backing_of(settings);
    const bool has_alpha = backing.color || backing.has_loose_light;
    const bool is_blurred = settings.backdrop == BackdropChoice(EnvironmentLook::blurred) && !settings.transparent &&
                            scene.view().environment.size.x > 0;
    const Layout layout{settings.floor, albedo_of_floor(settings),
                        settings.floor_height.value_or(scene.footing().height),
                        has_alpha || settings.floor == FloorKind::shadow};
    if (layout != layout_) lay_out(scene, layout);

    backdrop_ = {.kind = has_alpha    ? Backdrop::Kind::alpha
                         : is_blurred ? Backdrop::Kind::blur
                                      : Backdrop::Kind::environment,
                 .catches_shadows = settings.floor == FloorKind::shadow,
                 .shows_through_glass = !settings.transparent || settings.transparent_glass,
                 .color = backing.color.value_or(glm::vec3(1)),
                 .floor_albedo = layout.color,
                 .blurred = is_blurred ? blurred(scene.view().environment) : EnvironmentView{},
                 .open_light = backdrop_.open_light};
}

void Staging::lay_out(ResidentScene& scene, const Layout& layout) {
    layout_.reset();
    floor_ = {};
    legend_ = scene.legend();
    if (layout.floor != FloorKind::absent || layout.needs_survey) {
        const Floor floor = scene.lay_floor(floor_material(layout.floor, layout.color), layout.height);
        if (layout.floor != FloorKind::absent) floor_ = floor;
        if (layout.needs_survey) backdrop_.open_light = survey(scene.view(), floor, layout.floor == FloorKind::shadow);
    }
    if (layout.floor == FloorKind::matte || layout.floor == FloorKind::gloss) {
        legend_.objects = with_floor(legend_.objects);
        legend_.materials = with_floor(legend_.materials);
    }
    layout_ = layout;
}

OpenFloorLight Staging::survey(const SceneView& scene, const Floor& floor, bool everywhere) {
    constexpr uint32_t nodes = OpenFloorLight::side * OpenFloorLight::side;
    const auto sum_of = [&](bool of_distant, uint32_t count) {
        device_.launch(SurveyOpenLight{scene, floor, of_distant, nodes / 2, scratch_.resize(count)}, count);
        glm::dvec3 sum(0);
        for (const Aligned4 part : scratch_.download()) sum += glm::dvec3(part.value);
        return glm::vec3(sum);
    };
    const bool has_local_lights = scene.samples_lights && scene.tree_chance > 0;
    OpenFloorLight light{.distant = sum_of(true, SurveyOpenLight::distant_parts)};
    light.white = std::max(max_of(light.distant + (has_local_lights ? sum_of(false, 1) : glm::vec3(0))), 1e-20f);
    if (!has_local_lights || !everywhere) return light;

    std::swap(local_light_, earlier_light_);
    device_.launch(SurveyOpenLight{scene, floor, false, 0, local_light_.resize(nodes)}, nodes);
    light.local = local_light_.data();
    if (light.white > 1e-20f) return light;
    for (const Aligned4 node : local_light_.download()) light.white = std::max(light.white, max_of(node.value));
    return light;
}

EnvironmentView Staging::blurred(EnvironmentView environment) {
    if (blurred_.size() == 0) {
        constexpr uint32_t coarse = ShrinkEnvironment::width * ShrinkEnvironment::height,
                           fine = BlurEnvironment::width * BlurEnvironment::height;
        const EnvironmentView unscaled{.texels = environment.texels, .size = environment.size};
        device_.launch(ShrinkEnvironment{unscaled, scratch_.resize(coarse)}, coarse);
        device_.launch(BlurEnvironment{scratch_.data(), blurred_.resize(fine)}, fine);
    }
    environment.texels = blurred_.data();
    environment.size = {BlurEnvironment::width, BlurEnvironment::height};
    return environment;
}

}  // namespace tintype
