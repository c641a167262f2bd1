#pragma once

#include "kernel/staging/backdrop.h"
#include "render/resident_scene.h"

namespace tintype {

/// The floor and the backdrop that the settings put around a scene. What takes time to work out is kept until an edit
/// outdates it.
class Staging {
public:
    explicit Staging(Device& device) : device_(device) {}

    void forget(const SceneChanges& changes);
    void prepare(ResidentScene& scene, const RenderSettings& settings);

    const kernel::Floor& floor() const { return floor_; }
    const kernel::Backdrop& backdrop() const { return backdrop_; }

    /// The floor of the layers that describe surfaces. One that catches shadows is background to them.
    kernel::Floor solid_floor() const { return backdrop_.catches_shadows ? kernel::Floor{} : floor_; }

    /// The scene's, with the name of that floor.
    const FilmLegend& legend() const { return legend_; }

private:
    /// What the records and the survey depend on.
    struct Layout {
        FloorKind floor;
        glm::vec3 color;
        double height;
        bool needs_survey;

        bool operator==(const Layout&) const = default;
    };

    void lay_out(ResidentScene& scene, const Layout& layout);
    kernel::OpenFloorLight survey(const kernel::SceneView& scene, const kernel::Floor& floor, bool everywhere);
    kernel::EnvironmentView blurred(kernel::EnvironmentView environment);

    Device& device_;
    std::optional<Layout> layout_;
    kernel::Floor floor_;
    kernel::Backdrop backdrop_;
    FilmLegend legend_;
    Buffer<kernel::Aligned4> blurred_{device_}, scratch_{device_};
    Buffer<kernel::Aligned4> local_light_{device_}, earlier_light_{device_};  // relighting compares the two
};

}  // namespace tintype
