#include "api/viewpoint.h"

#include <glm/gtc/type_ptr.hpp>

#include "scene/camera_matrices.h"
#include "scene/check_scene.h"

namespace tintype {
namespace {

glm::dmat4 from_rows(const Matrix4& rows) { return glm::transpose(glm::make_mat4(rows.data())); }

Camera sized(ImageSize size) {
    check_resolution({size.width, size.height});
    return {.resolution = glm::ivec2(size.width, size.height)};
}

Camera aimed(Camera camera, Point eye, Point target, Point up) {
    camera.eye = glm::make_vec3(eye.data());
    camera.target = glm::make_vec3(target.data());
    camera.up = glm::make_vec3(up.data());
    check_scene({.cameras = {camera}}, "");
    return camera;
}

}  // namespace

Viewpoint Viewpoint::look_at(Point eye, Point target, ImageSize size, double fov, Point up) {
    Camera camera = sized(size);
    camera.fov_degrees = fov;
    return Viewpoint(std::make_shared<State>(State{aimed(camera, eye, target, up)}));
}

Viewpoint Viewpoint::from_opencv(const Matrix3& intrinsics, const Matrix4& world_to_camera, ImageSize size) {
    Camera camera = sized(size);
    set_intrinsics(camera, intrinsics_in(glm::transpose(glm::make_mat3(intrinsics.data()))), *camera.resolution);
    set_world_to_camera(camera, from_rows(world_to_camera));
    return Viewpoint(std::make_shared<State>(State{camera}));
}

Viewpoint Viewpoint::from_opengl(const Matrix4& view, const Matrix4& projection, ImageSize size) {
    Camera camera = sized(size);
    set_projection_matrix(camera, from_rows(projection), aspect_of(*camera.resolution));
    set_view_matrix(camera, from_rows(view), from_rows(projection));
    return Viewpoint(std::make_shared<State>(State{camera}));
}

Viewpoint Viewpoint::panorama(Point eye, Point target, ImageSize size, Point up) {
    Camera camera = sized(size);
    camera.projection = Projection::panorama;
    return Viewpoint(std::make_shared<State>(State{aimed(camera, eye, target, up)}));
}

Matrix4 Viewpoint::world_to_camera() const {
    const glm::dmat4 matrix = world_to_camera_of(state_->camera);
    Matrix4 rows;
    for (int i = 0; i < 16; ++i) rows[i] = matrix[i % 4][i / 4];
    return rows;
}

}  // namespace tintype
