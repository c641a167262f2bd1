#pragma once

#include <variant>

#include "import/toml/value.h"
#include "scene/edit/edits.h"
#include "session/open_scene.h"

namespace tintype {

/// When an object was added and when it got its mesh, by its scene's count of changes.
struct ObjectAge {
    uint64_t added = 0, shaped = 0;
};

/// A scene that a program builds and changes, in the keys of the TOML format. It notes when each part last changed, so
/// that any number of renderers can follow it. A call that throws Error leaves it as it was.
class LiveScene {
public:
    using Keys = native::Value;

    /// Empty. Until it has a light or is given an environment, the studio lights it.
    LiveScene();
    explicit LiveScene(OpenedScene opened);

    const Scene& scene() const { return scene_; }
    std::vector<std::string> take_warnings();

    /// `place` is `none` for a new one, or the material that it is to replace.
    MaterialId set_material(MaterialId place, const Keys& keys, const std::string& name);
    void edit_material(MaterialId material, const Keys& keys);

    // Each returns the new object's index. `keys` may place and name it, and fill it with a medium. With `none` for the
    // material it needs that, and is then only the medium's boundary.
    uint32_t add_shape(std::string_view kind, Keys keys, MaterialId material);
    uint32_t add_mesh(Mesh mesh, const Keys& keys, MaterialId material);

    /// Another object with the same mesh. It is the original, placed further by `keys`.
    uint32_t add_instance(uint32_t original, const Keys& keys, MaterialId material);

    /// As a [[model]] table. Its objects, materials and lights follow those that there were.
    void add_model(const Keys& keys, MaterialId material);

    void set_placement(uint32_t object, const glm::dmat4& to_world);
    void set_visible(uint32_t object, bool visible);
    void assign_material(uint32_t object, MaterialId material);
    void set_mesh(uint32_t object, Mesh mesh);

    /// A later object may take its index.
    void remove(uint32_t object);

    std::vector<std::string> light_names() const;
    uint32_t add_light(const Keys& keys);

    /// The edit replaces any earlier one of that light.
    void edit_light(uint32_t light, const Keys& keys);

    /// As [environment], or its short forms.
    void set_environment(const Keys& value);

    /// Counts the changes.
    uint64_t time() const { return time_; }
    SceneChanges changes_since(uint64_t time) const;

    /// By index, for the objects that have taken another's place or have been given another mesh.
    const std::map<uint32_t, ObjectAge>& ages() const { return ages_; }

    /// Readies the scene for a renderer, and returns what its saved renders record of it.
    const Recipe& settle();

    /// The files that no output may replace.
    const std::vector<fs::path>& inputs() const { return scene_.sources; }

    /// A copy, for the viewer.
    OpenedScene open();

private:
    struct Light {
        std::variant<PointLight, SunLight> original;
        LightEdit edit{};
    };

    /// What `read` returns. If it throws, whatever it has added to the scene is removed.
    template <class Read>
    auto adding(const Read& read);

    const Object& object_at(uint32_t object) const;
    void check_material(MaterialId material) const;
    uint32_t add_object(Object object, const Keys& keys, MaterialId material);
    uint32_t place_last_object();
    void adopt_lights(size_t first_point, size_t first_sun);
    void list_lights();
    void lend_studio();
    uint64_t tick();

    Scene scene_;
    std::string name_ = "scene from Python";
    Recipe recipe_;
    BulkDigests digests_;
    Warnings warnings_;
    std::vector<std::string> unread_;  // warnings
    std::vector<Light> lights_;
    std::vector<uint32_t> removed_;  // objects
    bool may_borrow_studio_ = false;

    uint64_t time_ = 0, settled_at_ = 0;
    uint64_t structure_time_ = 0, lights_time_ = 0, environment_time_ = 0;
    std::map<uint32_t, uint64_t> object_times_, material_times_;
    std::map<uint32_t, ObjectAge> ages_;
};

}  // namespace tintype
