#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <random>

#include "core/files.h"
#include "core/text.h"
#include "core/unicode.h"
#include "import/edit_files.h"
#include "native_support.h"
#include "scene/edit/apply_edits.h"

// Random meshes and edits are written out and read back.

namespace tintype::test {
namespace {

using Random = std::mt19937;

double uniform(Random& random, double least, double most) { return least + (most - least) * random() / Random::max(); }

glm::dvec3 uniform3(Random& random, double least, double most) {
    return glm::dvec3{uniform(random, least, most), uniform(random, least, most), uniform(random, least, most)};
}

/// About the origin, so that it is not recentred, and of any size.
Mesh random_mesh(Random& random) {
    const double size = std::pow(10, uniform(random, -12, 12));
    Mesh mesh{.positions = {glm::vec3(size), glm::vec3(-size)}, .triangles = {{0, 1, 2}}};
    for (uint32_t more = 1 + random() % 20; more > 0; --more)
        mesh.positions.emplace_back(uniform3(random, -size, size));
    const auto index = [&] { return static_cast<uint32_t>(random() % mesh.positions.size()); };
    for (uint32_t more = random() % 20; more > 0; --more)
        mesh.triangles.push_back(glm::uvec3{index(), index(), index()});
    return mesh;
}

std::vector<glm::vec3> corners_of(const Mesh& mesh) {
    std::vector<glm::vec3> corners;
    for (const glm::uvec3 t : mesh.triangles) {
        corners.insert(corners.end(), {mesh.positions.at(t.x), mesh.positions.at(t.y), mesh.positions.at(t.z)});
    }
    return corners;
}

std::string words(const auto& v) { return fmt::format("{:.9g} {:.9g} {:.9g}\n", v.x, v.y, v.z); }

template <class Number>
std::string packed(glm::vec<3, Number> vector, bool big_endian) {
    std::string bytes;
    for (int i = 0; i < 3; ++i) {
        auto digits = std::bit_cast<std::array<char, sizeof(Number)>>(vector[i]);
        if (big_endian) std::ranges::reverse(digits);
        bytes.append(digits.begin(), digits.end());
    }
    return bytes;
}

std::string as_obj(const Mesh& mesh, bool counting_back) {
    std::string text;
    for (const glm::vec3 position : mesh.positions) text += "v " + words(position);
    const int first = counting_back ? -static_cast<int>(mesh.positions.size()) : 1;
    for (const glm::ivec3 t : mesh.triangles)
        text += fmt::format("f {} {} {}\n", t.x + first, t.y + first, t.z + first);
    return text;
}

std::string as_ply(const Mesh& mesh, std::string_view format) {
    const bool ascii = format == "ascii", big = format == "binary_big_endian";
    std::string bytes = fmt::format(
        "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
        "element face {}\nproperty list uchar uint vertex_indices\nend_header\n",
        format, mesh.positions.size(), mesh.triangles.size());
    for (const glm::vec3 position : mesh.positions) bytes += ascii ? words(position) : packed(position, big);
    for (const glm::uvec3 t : mesh.triangles) {
        bytes += ascii ? fmt::format("3 {} {} {}\n", t.x, t.y, t.z) : "\3" + packed(t, big);
    }
    return bytes;
}

std::string as_stl(const Mesh& mesh, bool ascii) {
    std::string bytes = fmt::format("{:<79}\n", "solid part");
    if (!ascii) bytes += packed(glm::uvec3(mesh.triangles.size()), false).substr(0, 4);
    for (const glm::uvec3 t : mesh.triangles) {
        bytes += ascii ? "facet normal 0 0 0\nouter loop\n" : packed(glm::vec3(0), false);
        for (int i = 0; i < 3; ++i) {
            bytes += ascii ? "vertex " + words(mesh.positions[t[i]]) : packed(mesh.positions[t[i]], false);
        }
        bytes += ascii ? "endloop\nendfacet\n" : std::string(2, '\0');
    }
    return ascii ? bytes + "endsolid" : bytes;
}

std::vector<std::pair<std::string, std::string>> files_of(const Mesh& mesh) {
    return {{"a.obj", as_obj(mesh, false)},
            {"back.obj", as_obj(mesh, true)},
            {"text.ply", as_ply(mesh, "ascii")},
            {"little.ply", as_ply(mesh, "binary_little_endian")},
            {"big.ply", as_ply(mesh, "binary_big_endian")},
            {"text.stl", as_stl(mesh, true)},
            {"binary.stl", as_stl(mesh, false)}};
}

using RoundTrip = TextScenes;

TEST_F(RoundTrip, RandomMeshesKeepEveryBitInEveryEncoding) {
    Random random(1);
    for (int trial = 0; trial < 30; ++trial) {
        const Mesh mesh = random_mesh(random);
        for (const auto& [name, bytes] : files_of(mesh)) {
            ASSERT_EQ(corners_of(read(name, bytes).meshes.at(0)), corners_of(mesh)) << name << " of trial " << trial;
            ASSERT_EQ(warned(), "");
        }
    }
}

// OBJ has no counts and no closing word, so only some of its truncations can be noticed.
TEST_F(RoundTrip, NoTruncationOfAPlyOrStlPassesInSilence) {
    const Mesh mesh{.positions = {{0, 0, 0}, {1.5, 0, 0}, {0, 1, 0}}, .triangles = {{0, 1, 2}, {2, 1, 0}}};
    for (const auto& file : files_of(mesh)) {
        const std::string &name = file.first, &bytes = file.second;
        for (size_t length = 0; length + 6 < bytes.size(); ++length) {
            std::string message = error_in(name, bytes.substr(0, length));
            message += warned();
            if (name.ends_with(".obj") && message == "no error") continue;
            ASSERT_THAT(message, testing::HasSubstr(name)) << length;
        }
    }
}

std::string random_name(Random& random) {
    constexpr auto pieces = std::to_array<std::string_view>({"a",
                                                             " ",
                                                             "\"",
                                                             "'''",
                                                             "\"\"\"",
                                                             "\\",
                                                             "\\u0041",
                                                             "\n",
                                                             "\r",
                                                             "\t",
                                                             std::string_view("\0", 1),
                                                             "\x1b[2J",
                                                             "\x7f",
                                                             "#",
                                                             "]]\n[render]\nsamples = 1\n",
                                                             "é",
                                                             "e\u0301",
                                                             "\u0085",
                                                             "\u009b",
                                                             "\u00a0",
                                                             "\u2028",
                                                             "\xe2\x80\xae",
                                                             "\ufeff",
                                                             "\U0001f600",
                                                             "\xe9",
                                                             "\xc0\x80",
                                                             "\xed\xa0\x80",
                                                             "\xf4\x90\x80\x80"});
    std::string name;
    for (uint32_t more = random() % 6; more > 0; --more) name += pieces[random() % pieces.size()];
    return name;
}

SceneEdits random_edits(Random& random, const SceneParts& parts) {
    const auto maybe = [&](double least, double most) {
        return random() % 2 == 0 ? std::optional<float>(uniform(random, least, most)) : std::nullopt;
    };
    const double size = std::pow(10, uniform(random, -20, 17));
    const auto any = [&](const PartNames& names) { return names[random() % 3]; };
    SceneEdits edits;
    edits.objects[any(parts.object_names)] = {.visible = random() % 2 == 0,
                                              .move = uniform3(random, -size, size),
                                              .rotation = uniform3(random, -360, 360),
                                              .scale = uniform3(random, 0.1, 10)};
    edits.materials[any(parts.material_names)] = {.color = uniform3(random, 0, 1),
                                                  .metallic = maybe(0, 1),
                                                  .roughness = maybe(0, 1),
                                                  .ior = maybe(1, 10),
                                                  .emission_strength = maybe(0, size),
                                                  .opacity = maybe(0, 1)};
    edits.lights[any(parts.light_names)] = {.strength = maybe(0, size),
                                            .position = uniform3(random, -size, size),
                                            .azimuth = maybe(-180, 180),
                                            .elevation = maybe(-90, 90)};
    edits.environment = {.rotation = uniform(random, -180, 180), .strength = maybe(0, 9).value_or(1)};
    return edits;
}

TEST_F(RoundTrip, RandomEditsFindTheirPartsWhateverTheNames) {
    Random random(2);
    for (int trial = 0; trial < 100; ++trial) {
        Scene scene;
        for (int i = 0; i < 3; ++i) {
            const MaterialId material = add(scene.materials, {.name = random_name(random), .lobes = {Lobe{}}});
            scene.objects.push_back({.name = random_name(random), .mesh = unit_sphere, .material = material});
            scene.point_lights.push_back({.name = random_name(random)});
        }
        const SceneEdits edits = random_edits(random, *begin_editing(scene).parts);
        const std::string text = edits_text(edits), one_line = replace_all(text, "\n", " ");
        ASSERT_EQ(printable(one_line), one_line);

        apply_edits_text(scene, text, folder.path(), warnings);
        ASSERT_TRUE(scene.edited->edits == edits) << text;
        ASSERT_EQ(warned(), "");
    }
}

TEST_F(RoundTrip, ASavedSceneKeepsAnyCameraAndFindsABaseOfAnyName) {
    Random random(3);
    for (int trial = 0; trial < 40; ++trial) {
        const std::string name = "x" + replace_all(random_name(random), std::string(1, '\0'), "");
        const auto base = folder.write(name + ".toml", "environment = 1\n[[sphere]]");
        const Camera camera{.name = name,
                            .eye = uniform3(random, -1e9, 1e9),
                            .target = uniform3(random, -1e-9, 1e-9),
                            .fov_degrees = uniform(random, 1, 170),
                            .aperture_radius = uniform(random, 0, 1)};
        const EditFile content{.base = {.file = base}, .cameras = {camera}};
        if (valid_utf8(name) != name) {
            EXPECT_THAT(error_from([&] { save_edit_file(folder / "saved.toml", content); }),
                        testing::HasSubstr("TOML cannot hold a path that is not UTF-8"));
            continue;
        }
        save_edit_file(folder / "saved.toml", content);
        const Scene scene = load_scene(folder / "saved.toml", {}, warnings);
        ASSERT_TRUE(same_file(scene.origin.file, base)) << printable(name);
        ASSERT_EQ(scene.cameras.at(0), camera) << printable(name);
        ASSERT_EQ(warned(), "");
    }
}

}  // namespace
}  // namespace tintype::test
