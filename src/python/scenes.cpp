#include <glm/gtc/type_ptr.hpp>

#include "core/unicode.h"
#include "import/environment_file.h"
#include "import/poses/poses.h"
#include "import/toml/shapes.h"
#include "import/toml/view.h"
#include "live/live_scene.h"
#include "python/bindings.h"
#include "scene/geometry/footing.h"
#include "scene/geometry/measure.h"
#include "session/views.h"

namespace tintype::python {
namespace {

using Keys = LiveScene::Keys;
using Point = std::vector<double>;

template <class Number, int width>
using Table = nb::ndarray<const Number, nb::shape<-1, width>, nb::c_contig, nb::device::cpu>;

template <class Number, int width>
std::vector<glm::vec<width, Number>> items_of(const Table<Number, width>& table) {
    std::vector<glm::vec<width, Number>> items(table.shape(0));
    if (!items.empty()) std::copy_n(table.data(), table.size(), glm::value_ptr(items.front()));
    return items;
}

Point point_of(glm::dvec3 point) { return {point.x, point.y, point.z}; }

/// The size that is given, or else the camera's own, or else the scene's.
Camera sized(const Scene& scene, Camera camera, const std::optional<Size>& size) {
    if (size) camera.resolution = {size->first, size->second};
    if (!camera.resolution) camera.resolution = choose_resolution(scene, {}, camera);
    check_resolution(*camera.resolution);
    return camera;
}

void bind_cameras(nb::module_& module) {
    nb::class_<Camera>(module, "Camera")
        .def(nb::new_([](const Keys& keys) { return native::read_camera(keys, ""); }))
        .def_prop_ro("name", [](const Camera& camera) { return valid_utf8(camera.name); })
        .def_prop_ro("projection",
                     [](const Camera& camera) { return projection_names[static_cast<size_t>(camera.projection)]; })
        .def_prop_ro("eye", [](const Camera& camera) { return point_of(camera.eye); })
        .def_prop_ro("resolution",
                     [](const Camera& camera) {
                         return camera.resolution ? std::optional(Size(camera.resolution->x, camera.resolution->y))
                                                  : std::nullopt;
                     })
        .def("world_to_camera", [](const Camera& camera) { return rows_of(world_to_camera_of(camera)); })
        .def("intrinsics", [](const Camera& camera) {
            const auto [focal, principal] = intrinsics_of(camera, camera.resolution.value());
            return Rows{{focal.x, 0, principal.x}, {0, focal.y, principal.y}, {0, 0, 1}};
        });
    module.def("intrinsics_in", [](const Rows& matrix) {
        const auto [focal, principal] = intrinsics_in(matrix_from(matrix));
        return std::vector{focal.x, focal.y, principal.x, principal.y};
    });
    module.def("read_poses", [](const fs::path& place) {
        Warnings warnings;
        std::vector<Camera> cameras = read_poses(place, warnings);
        return std::pair(std::move(cameras), as_text(warnings.lines()));
    });
    module.def("write_poses", [](std::vector<Camera> cameras, const std::vector<fs::path>& images) {
        const fs::path folder = full_path(images.at(0)).parent_path();
        for (size_t i = 0; i < cameras.size(); ++i)
            cameras[i].name = full_path(images.at(i)).lexically_relative(folder).string();
        Warnings warnings;
        std::vector<fs::path> files = PoseFiles(images.front(), std::nullopt).write(cameras, warnings);
        return std::pair(std::move(files), as_text(warnings.lines()));
    });
}

LiveScene load(const fs::path& file, const std::optional<fs::path>& environment,
               const std::optional<double>& frame_time, const std::string& variant, const Defines& defines,
               const std::optional<Point>& up_axis, const std::string& animation, const std::string& default_material,
               const std::optional<double>& crease_angle, const std::optional<double>& point_size) {
    // With absolute paths, since the program may change folder before it saves.
    OpenRequest request{
        .scene = full_path(file),
        .import = {frame_time, variant, defines, animation, default_material, crease_angle, point_size}};
    if (environment)
        request.environment = names_environment_file(*environment) ? full_path(*environment) : *environment;
    if (up_axis) request.camera.up_axis = {up_axis->at(0), up_axis->at(1), up_axis->at(2)};
    return LiveScene(open_scene(request));
}

Camera first_camera(const LiveScene& live, const std::optional<Size>& size) {
    const Scene& scene = live.scene();
    const glm::ivec2 chosen =
        size ? glm::ivec2(size->first, size->second) : choose_resolution(scene, {}, find_scene_camera(scene, {}));
    check_resolution(chosen);
    return sized(scene, choose_camera(scene, {.up_axis = scene.origin.up_axis}, chosen), Size(chosen.x, chosen.y));
}

Point upward(const LiveScene& live) { return point_of(upward_of(live.scene())); }

/// `like` gives the lens, the size and which way is up.
std::vector<Camera> orbit(const LiveScene& live, const Camera& like, uint32_t count,
                          const std::optional<double>& distance) {
    const Scene& scene = live.scene();
    Camera camera = frame_orbit(like, subject_bounds(scene), aspect_of(like.resolution.value()));
    if (distance) camera.eye = camera.target - *distance * axes_of(camera).forward;
    return orbit_cameras(camera, count);
}

Bounds bounds_of_object(const Scene& scene, Object object) {
    std::vector<Bounds> own(1);
    if (object.mesh != unit_sphere) own.front() = bounds_of(scene.meshes[std::exchange(object.mesh, 0)]);
    Bounds bounds;
    include_object(bounds, object, own);
    return bounds;
}

std::optional<std::pair<Point, Point>> corners_of(const Bounds& bounds) {
    return bounds.empty() ? std::nullopt : std::optional(std::pair(point_of(bounds.lower), point_of(bounds.upper)));
}

}  // namespace

void bind_scenes(nb::module_& module) {
    bind_cameras(module);
    nb::class_<Mesh>(module, "Mesh")
        .def(nb::new_([](const Table<float, 3>& positions, const Table<uint32_t, 3>& triangles,
                         const Table<float, 3>& normals, const Table<float, 2>& uvs, const Table<float, 4>& colors) {
            return Mesh{.positions = items_of<float, 3>(positions),
                        .triangles = items_of<uint32_t, 3>(triangles),
                        .normals = items_of<float, 3>(normals),
                        .uvs = {items_of<float, 2>(uvs)},
                        .colors = items_of<float, 4>(colors)};
        }));
    module.def("placement", [](const Keys& keys) {
        native::Table table(keys, "a placement");
        const glm::dmat4 matrix = native::read_placement(table);
        table.finish();
        return rows_of(matrix);
    });
    module.def("load", load, WithoutGil());
    module.attr("none") = none;

    const auto object = [](const LiveScene& live, uint32_t index) -> const Object& {
        return live.scene().objects.at(index);
    };
    nb::class_<LiveScene>(module, "Scene")
        .def(nb::init<>())
        .def("time", &LiveScene::time)
        .def("take_warnings", [](LiveScene& live) { return as_text(live.take_warnings()); })
        .def("set_material", &LiveScene::set_material, WithoutGil())
        .def("edit_material", &LiveScene::edit_material)
        .def("add_shape", &LiveScene::add_shape)
        .def("add_mesh", &LiveScene::add_mesh, WithoutGil())
        .def("add_instance", &LiveScene::add_instance)
        .def("add_model", &LiveScene::add_model, WithoutGil())
        .def("set_placement",
             [](LiveScene& live, uint32_t index, const Rows& rows) { live.set_placement(index, matrix_from(rows)); })
        .def("set_visible", &LiveScene::set_visible)
        .def("assign_material", &LiveScene::assign_material)
        .def("set_mesh", &LiveScene::set_mesh, WithoutGil())
        .def("remove", &LiveScene::remove)
        .def("add_light", &LiveScene::add_light)
        .def("edit_light", &LiveScene::edit_light)
        .def("set_environment", &LiveScene::set_environment, WithoutGil())
        .def("light_names", [](const LiveScene& live) { return as_text(live.light_names()); })
        .def("object_count", [](const LiveScene& live) { return live.scene().objects.size(); })
        .def("material_count", [](const LiveScene& live) { return live.scene().materials.size(); })
        .def("material_name",
             [](const LiveScene& live, uint32_t index) { return valid_utf8(live.scene().materials.at(index).name); })
        .def("object_name", [=](const LiveScene& live, uint32_t index) { return valid_utf8(object(live, index).name); })
        .def("material_of", [=](const LiveScene& live, uint32_t index) { return object(live, index).material; })
        .def("placement_of",
             [=](const LiveScene& live, uint32_t index) { return rows_of(object(live, index).to_world); })
        .def("is_visible", [=](const LiveScene& live, uint32_t index) { return object(live, index).visible; })
        .def("bounds_of",
             [=](const LiveScene& live, uint32_t index) {
                 return corners_of(bounds_of_object(live.scene(), object(live, index)));
             })
        .def("bounds", [](const LiveScene& live) { return corners_of(bounds_of(live.scene())); })
        .def("cameras", [](const LiveScene& live) { return live.scene().cameras; })
        .def("sized", [](const LiveScene& live, const Camera& camera,
                         const std::optional<Size>& size) { return sized(live.scene(), camera, size); })
        .def("first_camera", first_camera)
        .def("upward", upward)
        .def("orbit", orbit);
}

}  // namespace tintype::python
