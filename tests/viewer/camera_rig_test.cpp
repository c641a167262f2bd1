#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "viewer/navigation/camera_rig.h"

namespace tintype::viewer {
namespace {

constexpr double aspect = 1.5;
const Bounds box{.lower = {-1, -1, -1}, .upper = {1, 1, 1}};

/// In image heights from the image's middle, x to the right and y down, as drags are.
glm::dvec2 project(const Camera& camera, glm::dvec3 point) {
    const CameraAxes axes = axes_of(camera);
    const glm::dvec3 offset = point - camera.eye;
    const double depth = camera.projection == Projection::perspective ? glm::dot(offset, axes.forward) : 1;
    const glm::dvec2 across(glm::dot(offset, axes.right), -glm::dot(offset, axes.up));
    return across / (2 * half_extent(camera, aspect).y * depth);
}

class EveryCamera : public testing::TestWithParam<Camera> {
protected:
    /// With the pivot off the axis, as after a double-click.
    EveryCamera() { set_pivot(rig, rig.pivot + 0.3 * axes_of(rig.camera).right + 0.2 * axes_of(rig.camera).up); }

    CameraRig rig = rig_for(GetParam(), box);
    const Camera before = rig.camera;
};

INSTANTIATE_TEST_SUITE_P(
    , EveryCamera,
    testing::Values(Camera{.name = "plain", .eye = {2, 1, 5}},
                    Camera{.name = "z_up", .eye = {1, -5, 2}, .up = {0, 0, 1}},
                    Camera{.name = "upside_down", .eye = {2, 1, 5}, .up = {0, -3, 0}},
                    Camera{.name = "rolled", .eye = {0, 0, 5}, .up = {1, 2, 0}},
                    Camera{.name = "mirrored", .eye = {2, 1, 5}, .mirrored = true},
                    Camera{.name = "orthographic", .eye = {2, 1, 5}, .projection = Projection::orthographic},
                    Camera{.name = "near_target", .eye = {0, 0, 5}, .target = {0, 0, 4.999}}),
    [](const auto& test) { return test.param.name; });

TEST_P(EveryCamera, IsLeftAsItWasByItsRigAndPivot) { EXPECT_EQ(rig.camera, GetParam()); }

TEST_P(EveryCamera, OrbitsWithTheNearSideFollowingThePointer) {
    const glm::dvec3 near_side = rig.pivot - axes_of(before).forward;
    const glm::dvec3 pivot = rig.pivot;
    orbit(rig, {0.05, 0.03});
    const glm::dvec2 moved = project(rig.camera, near_side) - project(before, near_side);
    EXPECT_GT(moved.x, 0.01);
    EXPECT_GT(moved.y, 0.01);
    EXPECT_LT(glm::distance(project(rig.camera, pivot), project(before, pivot)), 1e-9);
    EXPECT_NEAR(glm::distance(rig.camera.eye, pivot), glm::distance(before.eye, pivot), 1e-9);
    EXPECT_NEAR(focus_depth(rig.camera), focus_depth(before), 1e-9);
}

TEST_P(EveryCamera, ComesBackFromAClosedDragWithoutRoll) {
    for (const glm::dvec2 drag : {glm::dvec2(0.4, 0), {0, 0.2}, {-0.4, 0}, {0, -0.2}}) orbit(rig, drag);
    EXPECT_LT(glm::distance(rig.camera.eye, before.eye), 1e-9);
    EXPECT_LT(glm::distance(axes_of(rig.camera).up, axes_of(before).up), 1e-9);
}

TEST_P(EveryCamera, StopsShortOfThePole) {
    for (int i = 0; i < 100; ++i) orbit(rig, {0, 0.1});
    EXPECT_LT(glm::dot(axes_of(rig.camera).forward, rig.upward), -0.999);
    EXPECT_GT(glm::dot(axes_of(rig.camera).up, rig.upward), 0);
}

TEST_P(EveryCamera, PansWithThePivotUnderThePointer) {
    const glm::dvec3 held = rig.pivot;
    pan(rig, {0.25, -0.1}, aspect);
    EXPECT_LT(glm::distance(project(rig.camera, held) - project(before, held), glm::dvec2(0.25, -0.1)), 1e-9);
}

TEST_P(EveryCamera, DolliesWithThePivotInPlace) {
    const glm::dvec3 beside = rig.pivot + 0.1 * axes_of(before).right;
    const double apart = glm::distance(project(before, beside), project(before, rig.pivot));
    dolly(rig, 0.5);
    EXPECT_LT(glm::distance(project(rig.camera, rig.pivot), project(before, rig.pivot)), 1e-9);
    EXPECT_NEAR(glm::distance(project(rig.camera, beside), project(rig.camera, rig.pivot)), 2 * apart, 1e-9);
}

TEST_P(EveryCamera, SurvivesEndlessDollying) {
    for (const double factor : {0.5, 2.0}) {
        for (int i = 0; i < 5000; ++i) dolly(rig, factor);
        EXPECT_GT(pivot_depth(rig), 0);
        EXPECT_GT(focus_depth(rig.camera), 0);
        EXPECT_GT(glm::dot(axes_of(rig.camera).forward, axes_of(before).forward), 0.999999);
    }
}

TEST_P(EveryCamera, FliesWithoutTurning) {
    const glm::dvec3 landmark = rig.pivot;
    fly(rig, {0.1, 0, 0.2});
    EXPECT_LT(project(rig.camera, landmark).x, project(before, landmark).x);
    EXPECT_GT(glm::dot(rig.camera.eye - before.eye, axes_of(before).forward), 0.5);
    EXPECT_LT(glm::distance(axes_of(rig.camera).forward, axes_of(before).forward), 1e-9);
}

TEST(CameraRig, FindsTheWorldsUpBehindATiltedCamera) {
    const auto upward = [](Camera camera) {
        camera.up = axes_of(camera).up;
        return rig_for(camera, box).upward;
    };
    EXPECT_EQ(upward({.eye = {3, 2, 4}}), glm::dvec3(0, 1, 0));
    EXPECT_EQ(upward({.eye = {0, 5, 3}}), glm::dvec3(0, 1, 0));
    EXPECT_EQ(upward({.eye = {3, -4, 2}, .up = {0, 0, 1}}), glm::dvec3(0, 0, 1));
    EXPECT_EQ(upward({.eye = {0, -5, 1.5}, .up = {0, 0, 1}}), glm::dvec3(0, 0, 1));
}

TEST(CameraRig, TurnsAboutASubjectButNotAboutTheEndOfACorridor) {
    const auto settled = [](std::optional<glm::dvec3> middle, const std::vector<glm::dvec3>& seen) {
        CameraRig rig = rig_for({.eye = {0, 0, 0}, .target = {0, 0, -1}}, {{-2, -2, -60}, {2, 2, 0}});
        settle_pivot(rig, middle, seen);
        return rig.pivot;
    };
    const glm::dvec3 subject(0, 0, -5), far_end(0, 0, -60);
    const std::vector<glm::dvec3> near_by{{2, 0, -3}, {-2, 0, -3}, {0, -2, -4}, {0, 2, -9}};
    EXPECT_EQ(settled(subject, near_by), subject);
    EXPECT_EQ(settled(glm::dvec3(0, 0, -1.8), near_by), glm::dvec3(0, 0, -1)) << "a plausible target";
    EXPECT_EQ(settled(far_end, near_by), glm::dvec3(0, 0, -6));
    EXPECT_EQ(settled(std::nullopt, near_by), glm::dvec3(0, 0, -6));
    EXPECT_EQ(settled(std::nullopt, {}), glm::dvec3(0, 0, -30));
}

TEST(CameraRig, LeavesAViewStraightDown) {
    CameraRig rig = rig_for({.eye = {0, 5, 0}}, box);
    orbit(rig, {0.1, -0.25});
    EXPECT_NEAR(rig.camera.eye.y, 5 * std::sqrt(0.5), 1e-6);
}

TEST(CameraRig, KeepsTheSameThingInFocusThroughADolly) {
    CameraRig rig = rig_for({.eye = {0, 0, 6}, .aperture_radius = 0.1, .focus_distance = 7}, box);
    dolly(rig, 0.5);
    EXPECT_DOUBLE_EQ(rig.camera.eye.z - focus_depth(rig.camera), -1);
}

TEST(CameraRig, RefocusingChangesTheViewOfALensButNotOfAPinhole) {
    for (const double aperture : {0.0, 0.1}) {
        const Camera camera{.eye = {0, 0, 6}, .aperture_radius = aperture};
        CameraRig rig = rig_for(camera, box);
        set_pivot_and_focus(rig, {1, 0, 2});
        EXPECT_DOUBLE_EQ(focus_depth(rig.camera), 4);
        EXPECT_EQ(same_view(rig.camera, camera), aperture == 0);
    }
}

}  // namespace
}  // namespace tintype::viewer
