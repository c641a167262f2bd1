#include <numbers>

#include "gltf_fixture.h"
#include "scene/geometry/tangents.h"

namespace tintype::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using GltfGeometry = GltfTest;

TEST_F(GltfGeometry, AllThreeContainersHoldTheSameTriangle) {
    show();
    scratch.write("a.bin", file.buffer());
    const std::string embedded = "data:application/gltf-buffer;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    for (const Scene& scene : {load(), load("a.gltf", "\xef\xbb\xbf" + file.json("a.bin")),
                               load("b.GLTF", file.json(embedded)), load("misnamed.gltf", file.glb())}) {
        EXPECT_THAT(scene.meshes.at(0).positions, ElementsAre(is_at(0, 0, 0), is_at(1, 0, 0), is_at(0, 1, 0)));
        EXPECT_THAT(scene.meshes[0].triangles, ElementsAre(glm::uvec3(0, 1, 2)));
        EXPECT_THAT(scene.meshes[0].normals, IsEmpty());
    }
    EXPECT_THAT(warnings.lines(), IsEmpty());
}

TEST_F(GltfGeometry, ReadsInterleavedQuantizedAttributes) {
    file.add_view(bytes_of<int16_t>({-3, 0, 0, 0, 0, -32768, 0,     0,  //
                                     7,  0, 0, 0, 0, 32767,  0,     0,  //
                                     0,  9, 0, 0, 0, 0,      32767, 0}),
                  "'byteStride':16");
    file.add("accessors", "'bufferView':1,'type':'VEC3','componentType':5122,'count':3");
    file.add("accessors",
             "'bufferView':1,'byteOffset':8,'type':'VEC3','componentType':5122,'count':3,'normalized':true");
    file.add_accessor<uint8_t>("VEC3", {255, 51, 0, 0, 0, 0, 0, 0, 0}, "'normalized':true");
    show("'attributes':{'POSITION':1,'NORMAL':2,'COLOR_0':3}");
    const Mesh mesh = load().meshes.at(0);
    EXPECT_THAT(mesh.positions, ElementsAre(is_at(-3, 0, 0), is_at(7, 0, 0), is_at(0, 9, 0)));
    EXPECT_THAT(mesh.normals, ElementsAre(is_at(0, -1, 0), is_at(0, 1, 0), is_at(0, 0, 1)));
    EXPECT_EQ(mesh.colors.at(0), glm::vec4(1, 0.2f, 0, 1));
}

TEST_F(GltfGeometry, SparseValuesReplaceStoredOnesOrZeros) {
    file.add_view(bytes_of<uint8_t>({2}));
    file.add_view(bytes_of<float>({5, 6, 7}));
    const std::string sparse =
        "'type':'VEC3','componentType':5126,'count':3,"
        "'sparse':{'count':1,'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView':2}}";
    file.add("accessors", "'bufferView':0," + sparse);
    file.add("accessors", sparse);
    show("'attributes':{'POSITION':1,'NORMAL':2}");
    const Mesh mesh = load().meshes.at(0);
    EXPECT_THAT(mesh.positions, ElementsAre(is_at(0, 0, 0), is_at(1, 0, 0), is_at(5, 6, 7)));
    EXPECT_THAT(mesh.normals, ElementsAre(is_at(0, 0, 0), is_at(0, 0, 0), is_at(5, 6, 7)));
}

TEST_F(GltfGeometry, StripsAndFansKeepTheirWinding) {
    file.add_accessor("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0});
    file.add_accessor<uint16_t>("SCALAR", {0, 1, 3, 2});
    show("'attributes':{'POSITION':1},'mode':5},{'attributes':{'POSITION':1},'indices':2,'mode':6");
    const Scene scene = load();
    ASSERT_EQ(scene.objects.size(), 2);
    EXPECT_THAT(scene.meshes[0].triangles, ElementsAre(glm::uvec3(0, 1, 2), glm::uvec3(1, 3, 2)));
    EXPECT_THAT(scene.meshes[1].triangles, ElementsAre(glm::uvec3(0, 1, 3), glm::uvec3(0, 3, 2)));
}

TEST_F(GltfGeometry, KeepsOnlyTheVerticesThatAPrimitiveUses) {
    file.add_accessor("VEC3", {9, 9, 9, 1, 0, 0, 0, 1, 0, 1, 1, 0});
    file.add_accessor<uint32_t>("SCALAR", {3, 2, 1});
    show("'attributes':{'POSITION':1},'indices':2");
    const Mesh mesh = load().meshes.at(0);
    EXPECT_THAT(mesh.positions, ElementsAre(is_at(1, 0, 0), is_at(0, 1, 0), is_at(1, 1, 0)));
    EXPECT_THAT(mesh.triangles, ElementsAre(glm::uvec3(2, 1, 0)));
}

TEST_F(GltfGeometry, NodesScaleThenRotateThenTranslateInDoubles) {
    show("'attributes':{'POSITION':0}", "'scale':[2,1,1],'rotation':[0,0,0.70710678,0.70710678],'translation':[0,0,3]");
    file.add("nodes", "'children':[0],'matrix':[1,0,0,0, 0,1,0,0, 0,0,1,0, 6378137.001,0,0,1]");
    EXPECT_THAT(world_position(load(), 0, 1), is_at(6378137.001, 2, 3));
}

TEST_F(GltfGeometry, OneShapeIsOneMeshWhateverItsNodesAndMaterials) {
    show();
    file.add("materials", "'name':'other'");
    file.add("meshes", "'primitives':[{'attributes':{'POSITION':0},'material':0}]");
    file.add("nodes", "'mesh':0,'scale':[-1,1,1]");
    file.add("nodes", "'mesh':1");
    const Scene scene = load();
    EXPECT_EQ(scene.meshes.size(), 1);
    EXPECT_THAT(world_position(scene, 1, 1), is_at(-1, 0, 0));
    EXPECT_FALSE(scene.objects[1].inside_out);
    EXPECT_EQ(scene.materials.at(scene.objects.at(2).material).name, "other");
}

TEST_F(GltfGeometry, ShowsTheVisibleNodesOfTheDefaultScene) {
    show();
    file.add("nodes", "'mesh':0,'name':'shown'");
    file.add("nodes", "'children':[3],'extensions':{'KHR_node_visibility':{'visible':false}}");
    file.add("nodes", "'mesh':0,'name':'hidden'");
    file.add("scenes", "'nodes':[0]");
    file.add("scenes", "'nodes':[1,2]");
    file.set("scene", "1");
    EXPECT_THAT(load().objects, ElementsAre(testing::Field(&Object::name, "shown")));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("2 scenes")));
}

TEST_F(GltfGeometry, AFlattenedMeshStaysAndAVanishedOneGoes) {
    show("'attributes':{'POSITION':0}", "'scale':[2,3,0],'translation':[0,0,1]");
    file.add("nodes", "'mesh':0,'scale':[0,0,0]");
    const Scene scene = load();
    ASSERT_EQ(scene.objects.size(), 1);
    EXPECT_EQ(glm::determinant(scene.objects[0].to_world), 1);
    EXPECT_THAT(world_position(scene, 0, 2), is_at(0, 3, 1));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("nodes[1]: a mesh that is scaled to nothing")));
}

TEST_F(GltfGeometry, InstancesActBeforeTheirNode) {
    file.add_accessor("VEC3", {0, 0, 0, 5, 0, 0});
    file.add_accessor<int8_t>("VEC4", {0, 0, 0, 127, 0, 0, 127, 0}, "'normalized':true");
    show("'attributes':{'POSITION':0}",
         "'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1,'ROTATION':2}}}");
    const Scene scene = load();
    EXPECT_EQ(scene.meshes.size(), 1);
    EXPECT_THAT(world_position(scene, 0, 1), is_at(2, 0, 0));
    EXPECT_THAT(world_position(scene, 1, 1), is_at(8, 0, 0));
}

TEST_F(GltfGeometry, CamerasAndLightsLookDownMinusZ) {
    const std::string facing_minus_x = "'translation':[8,0,0],'rotation':[0,0.70710678,0,0.70710678],'scale':[3,3,3],";
    show();
    file.add("cameras", "'type':'perspective','perspective':{'yfov':0.5,'aspectRatio':2,'znear':0.25}");
    file.add("cameras", "'type':'orthographic','orthographic':{'xmag':3,'ymag':2,'znear':0,'zfar':9}");
    file.set("extensions",
             "{'KHR_lights_punctual':{'lights':[{'type':'directional','intensity':4,'color':[1,0.5,0]},"
             "{'type':'spot','intensity':1000,'range':7,'spot':{'innerConeAngle':0.25}}]}}");
    file.add("nodes", facing_minus_x + "'camera':0,'extensions':{'KHR_lights_punctual':{'light':0}}");
    file.add("nodes", facing_minus_x + "'camera':1,'extensions':{'KHR_lights_punctual':{'light':1}}");
    const Scene scene = load();

    const Camera& camera = scene.cameras.at(0);
    EXPECT_THAT(camera.eye, is_at(8, 0, 0));
    EXPECT_THAT(camera.target, is_at(0.5, 0, 0));
    EXPECT_NEAR(half_extent(camera, 2).y, std::tan(0.25), 1e-12);
    EXPECT_EQ(camera.aspect, 2);
    EXPECT_EQ(camera.near_clip, 0.25);
    EXPECT_EQ(half_extent(scene.cameras.at(1), *scene.cameras[1].aspect), glm::dvec2(3, 2));

    EXPECT_THAT(scene.suns.at(0).to_sun, is_at(1, 0, 0));
    EXPECT_EQ(scene.suns[0].irradiance, glm::vec3(4, 2, 0));
    const PointLight& spot = scene.point_lights.at(0);
    EXPECT_EQ(spot.intensity, glm::vec3(1000));
    EXPECT_EQ(spot.range, 7);
    EXPECT_THAT(spot.cone->direction, is_at(-1, 0, 0));
    EXPECT_EQ(spot.cone->inner_angle, 0.25f);
    EXPECT_FLOAT_EQ(spot.cone->outer_angle, std::numbers::pi / 4);
}

TEST_F(GltfGeometry, StrongAndFaintLightsSetTheExposureForWhatIsInView) {
    const auto exposure_under = [&](const std::string& candela) {
        file.set("extensions", "{'KHR_lights_punctual':{'lights':[{'type':'point','intensity':" + candela + "}]}}");
        const SettingChoices hints = load().hints;
        return hints.has(&Settings::exposure) ? std::optional(hints->exposure) : std::nullopt;
    };
    show("'attributes':{'POSITION':0}", "'scale':[60,60,60],'translation':[-20,-20,0]");
    file.add("cameras", "'type':'perspective','perspective':{'yfov':1}");
    file.add("nodes", "'translation':[0,0,1],'camera':0,'extensions':{'KHR_lights_punctual':{'light':0}}");
    EXPECT_EQ(exposure_under("1000"), -7);  // white paint below the light has 318 nits
    EXPECT_EQ(exposure_under("5"), std::nullopt);
    EXPECT_EQ(exposure_under("0.001"), 13);  // as 1000 cd would be in a model of millimetres
}

TEST_F(GltfGeometry, MorphWeightsComeFromTheNodeElseTheMesh) {
    file.add_accessor("VEC3", {0, 0, 4, 0, 0, 0, 0, 0, 0});
    file.add("meshes", "'weights':[0.5],'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':1}]}]");
    file.add("nodes", "'mesh':0");
    file.add("nodes", "'mesh':0,'weights':[-1]");
    const Scene scene = load();
    EXPECT_THAT(world_position(scene, 0, 0), is_at(0, 0, 2));
    EXPECT_THAT(world_position(scene, 1, 0), is_at(0, 0, -4));
}

TEST_F(GltfGeometry, ASkinFollowsItsJointsAndNotItsNode) {
    file.add_accessor("VEC3", {1, 0, 0, 1, 0, 0, 1, 0, 0});
    file.add_accessor<uint8_t>("VEC4", {0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0});
    file.add_accessor("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0});
    file.add_accessor("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1,  //
                               1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1});
    show("'attributes':{'POSITION':0,'NORMAL':1,'JOINTS_0':2,'WEIGHTS_0':3}", "'skin':0,'translation':[50,0,0]");
    file.add("nodes", "'translation':[0,0,7],'children':[2]");
    file.add("nodes", "'translation':[2,0,0],'rotation':[0,0,0.70710678,0.70710678]");
    file.add("skins", "'joints':[1,2],'inverseBindMatrices':4");
    const Scene scene = load();
    EXPECT_THAT(world_position(scene, 0, 0), is_at(0, 0, 7));
    EXPECT_THAT(world_position(scene, 0, 1), is_at(2, 0, 7));
    EXPECT_THAT(world_position(scene, 0, 2), is_at(0.5, 0, 7));
    EXPECT_THAT(scene.meshes[0].normals[1], is_at(0, 1, 0));
}

class GltfAnimation : public GltfTest {
protected:
    GltfAnimation() { file.add_accessor("SCALAR", {1, 3}); }

    /// Accessor 1 holds the times and accessor 2 the values.
    void animate(const std::string& target, const std::string& interpolation = "LINEAR") {
        file.add("animations", "'channels':[{'sampler':0,'target':{" + target +
                                   "}}],'samplers':[{'input':1,'output':2,'interpolation':'" + interpolation + "'}]");
    }
    glm::dvec3 corner_at(std::optional<double> time) { return world_position(load({.frame_time = time}), 0, 1); }
};

TEST_F(GltfAnimation, LinearKeysHoldOutsideTheirSpan) {
    show();
    file.add_accessor("VEC3", {0, 2, 0, 0, 6, 0});
    animate("'node':0,'path':'translation'");
    EXPECT_THAT(corner_at(std::nullopt), is_at(1, 0, 0));
    EXPECT_THAT(corner_at(0), is_at(1, 2, 0));
    EXPECT_THAT(corner_at(1.5), is_at(1, 3, 0));
    EXPECT_THAT(corner_at(99), is_at(1, 6, 0));
}

TEST_F(GltfAnimation, TheFirstOfTwoAlternativesPlays) {
    show();
    file.add_accessor("VEC3", {2, 1, 1, 4, 1, 1});
    animate("'node':0,'path':'scale'", "STEP");
    animate("'node':0,'path':'scale'");
    EXPECT_THAT(corner_at(2.9), is_at(2, 0, 0));
    EXPECT_THAT(corner_at(3), is_at(4, 0, 0));
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("animations[1]")));
}

TEST_F(GltfAnimation, AClipIsChosenByItsIndex) {
    show();
    file.add_accessor("VEC3", {2, 1, 1, 4, 1, 1});
    animate("'node':0,'path':'scale'", "STEP");
    animate("'node':0,'path':'scale'");
    const Scene scene = load({.frame_time = 2, .animation = "1"});
    EXPECT_EQ(scene.objects.at(0).to_world[0].x, 3);
    ASSERT_EQ(scene.clips.size(), 2);
    EXPECT_EQ(scene.clips[1].seconds, 3);
    EXPECT_THAT(warnings.lines(), ElementsAre());
    EXPECT_THAT(test::error_from([&] { load({.animation = "Walk"}); }), HasSubstr("Walk"));
}

TEST_F(GltfAnimation, RotationTakesTheShortWayAtAnEvenPace) {
    show();
    file.add_accessor("VEC4", {0, 0, 0, 1, 0, 0, -0.8660254f, -0.5});  // 120 degrees, with the opposite sign
    animate("'node':0,'path':'rotation'");
    EXPECT_THAT(corner_at(1.5), is_at(0.8660254, 0.5, 0));
}

TEST_F(GltfAnimation, ACubicSplineReproducesACubic) {
    show();
    file.add_accessor("VEC3", {0, 77, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 77, 0});  // y = t^3
    animate("'node':0,'path':'translation'", "CUBICSPLINE");
    EXPECT_THAT(corner_at(1.5), is_at(1, 3.375, 0));
    EXPECT_THAT(corner_at(4), is_at(1, 27, 0));
}

TEST_F(GltfAnimation, MovesMorphWeightsAndWhatPointersName) {
    show("'attributes':{'POSITION':0},'targets':[{'POSITION':0}],'material':0");
    file.add("materials", "");
    file.add_accessor("SCALAR", {0, 1});
    animate("'node':0,'path':'weights'");
    animate("'extensions':{'KHR_animation_pointer':{'pointer':'/materials/0/pbrMetallicRoughness/roughnessFactor'}}");
    animate("'extensions':{'KHR_animation_pointer':{'pointer':'/materials/4000000000/alphaCutoff'}}");
    const Scene scene = load({.frame_time = 1.5});
    EXPECT_THAT(world_position(scene, 0, 1), is_at(1.25, 0, 0));
    EXPECT_EQ(scene.materials.at(0).lobes.at(0).roughness.factor.x, 0.25f);
    EXPECT_THAT(warnings.lines(), ElementsAre(HasSubstr("/materials/4000000000")));
}

/// Two triangles that face +z and share the edge from vertex 0 to vertex 1.
Mesh kite(glm::vec2 right_uv, glm::vec2 left_uv) {
    return {.positions = {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}},
            .triangles = {{0, 2, 1}, {0, 1, 3}},
            .normals = std::vector(4, glm::vec3(0, 0, 2)),
            .uvs = {{{}, {{0, 0}, {0, 1}, right_uv, left_uv}}}};
}

std::vector<glm::vec4> tangents_of(const Mesh& mesh, size_t face) {
    const glm::uvec3 corners = mesh.triangles.at(face);
    return {mesh.tangents.at(corners.x), mesh.tangents.at(corners.y), mesh.tangents.at(corners.z)};
}

TEST(Tangents, SplitOnlyWhereTheUvsAreMirrored) {
    Mesh plain = kite({1, 0}, {-1, 0}), mirrored = kite({1, 0}, {1, 0});
    generate_tangents(plain, 1);
    generate_tangents(mirrored, 1);
    EXPECT_EQ(plain.tangents, std::vector(4, glm::vec4(1, 0, 0, 1)));
    EXPECT_EQ(mirrored.positions.size(), 6);
    EXPECT_EQ(mirrored.uvs[1].size(), 6);
    EXPECT_THAT(tangents_of(mirrored, 0), Each(glm::vec4(1, 0, 0, 1)));
    EXPECT_THAT(tangents_of(mirrored, 1), Each(glm::vec4(-1, 0, 0, -1)));
}

TEST(Tangents, AreWeightedByAngleAcrossRepeatedVertices) {
    // The right triangle's tangent is +x and its angle 90 degrees; the left one's is along (1, 1) and its angle 45.
    Mesh mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}, {0, 1, 0}, {-9, 9, 0}},
              .triangles = {{0, 1, 2}, {3, 4, 5}},
              .normals = std::vector(6, glm::vec3(0, 0, 1)),
              .uvs = {{{{0, 0}, {1, 0}, {0, 1}, {0, 0}, {0, 1}, {-9, 18}}}}};
    generate_tangents(mesh, 0);
    const glm::dvec3 mean = glm::normalize(glm::dvec3(2, 0, 0) + glm::normalize(glm::dvec3(1, 1, 0)));
    EXPECT_THAT(mesh.tangents.at(0), is_at(mean.x, mean.y, 0));
    EXPECT_THAT(mesh.tangents.at(3), is_at(mean.x, mean.y, 0));
}

TEST(Tangents, DegenerateUvsBorrowFromANeighbourOrTakeAnyDirection) {
    Mesh mesh = kite({-1, 0}, {0, 0});
    generate_tangents(mesh, 1);
    ASSERT_EQ(mesh.tangents.size(), 4);
    EXPECT_EQ(mesh.tangents[0], glm::vec4(-1, 0, 0, -1));
    EXPECT_FLOAT_EQ(glm::length(glm::vec2(mesh.tangents[3])), 1);
}

TEST(Tangents, FlatFacesKeepTheirOwn) {
    Mesh mesh = kite({1, 0}, {-1, 0});
    mesh.normals.clear();
    mesh.positions[3] = {0, 0, -1};
    generate_tangents(mesh, 1);
    EXPECT_THAT(tangents_of(mesh, 0), Each(glm::vec4(1, 0, 0, 1)));
    EXPECT_THAT(tangents_of(mesh, 1), Each(glm::vec4(0, 0, 1, 1)));
}

}  // namespace
}  // namespace tintype::test
