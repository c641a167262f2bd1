// FBX, COLLADA and 3DS, through assimp.

#include <assimp/commonMetaData.h>
#include <assimp/config.h>
#include <assimp/version.h>

#include <algorithm>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <filesystem>
#include <numbers>
#include <stdexcept>

#include "converters/assimp/materials.h"
#include "converters/assimp/pose.h"
#include "converters/assimp/smooth_normals.h"

namespace tintype::converters {
namespace {

template <class Value>
Value metadata(const aiScene& scene, const char* key, Value fallback) {
    if (scene.mMetaData != nullptr) scene.mMetaData->Get(key, fallback);
    return fallback;
}

Origin origin_of(const aiScene& scene, const std::string& file) {
    std::string extension = std::filesystem::path(file).extension();
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    const std::string program = metadata(scene, AI_METADATA_SOURCE_GENERATOR, aiString()).C_Str();
    return {extension, program.find("Blender") != std::string::npos};
}

/// To metres with +Y up. assimp sees to that in COLLADA and 3DS, and in FBX only in some of its versions.
aiMatrix4x4 root_transform(const aiScene& scene, const Origin& origin) {
    if (origin.extension != ".fbx") return scene.mRootNode->mTransformation;
    const double centimetres = metadata(scene, "UnitScaleFactor", double{metadata(scene, "UnitScaleFactor", 1.0f)});
    aiMatrix4x4 matrix(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
    int row = 0;
    for (const std::string axis : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const int from = std::clamp(metadata<int32_t>(scene, axis.c_str(), row), 0, 2);
        matrix[row++][from] =
            static_cast<float>(metadata<int32_t>(scene, (axis + "Sign").c_str(), 1) * centimetres / 100);
    }
    return matrix;
}

/// By columns.
std::array<double, 16> numbers_of(const aiMatrix4x4& matrix) {
    std::array<double, 16> numbers{};
    for (int i = 0; i < 16; ++i) numbers[i] = matrix[i % 4][i / 4];
    return numbers;
}

class SceneWriter {
public:
    SceneWriter(const aiScene& scene, const Origin& origin, const Request& request, Handover& handover)
        : scene_(scene),
          origin_(origin),
          handover_(handover),
          pose_(scene, request, handover),
          materials_(scene, origin, handover) {}

    void write() {
        add_objects(*scene_.mRootNode);
        for (const aiCamera* camera : std::span(scene_.mCameras, scene_.mNumCameras)) add_camera(*camera);
        for (const aiLight* light : std::span(scene_.mLights, scene_.mNumLights)) add_light(*light);
    }

private:
    void add_objects(const aiNode& node) {
        add_meshes(node);
        for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
            const aiMesh& mesh = *scene_.mMeshes[index];
            handover_.add("objects", {{"name", node.mName.C_Str()},
                                      {"mesh", meshes_[index]},
                                      {"material", materials_.material_of(mesh)},
                                      {"matrices", handover_.store(numbers_of(pose_.to_world(node)))}});
        }
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) add_objects(*child);
    }

    /// assimp makes a mesh for each material of a node, and they are smooth together.
    void add_meshes(const aiNode& node) {
        std::map<unsigned, Vertices> posed;
        SmoothNormals normals;
        const auto lacks_normals = [&](const aiMesh& mesh) {
            return origin_.has_lost_smooth_normals && !mesh.HasNormals();
        };
        for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
            const aiMesh& mesh = *scene_.mMeshes[index];
            if (!mesh.HasBones() && mesh.mNumAnimMeshes == 0 && meshes_.contains(index)) continue;
            posed[index] = pose_.deform(mesh, node);
            if (lacks_normals(mesh)) normals.add(mesh, posed[index].positions);
        }
        for (auto& [index, vertices] : posed) {
            const aiMesh& mesh = *scene_.mMeshes[index];
            if (lacks_normals(mesh)) vertices.normals = normals.at(vertices.positions);
            meshes_[index] = handover_.add_mesh(describe(mesh, node, vertices));
        }
    }

    Json describe(const aiMesh& mesh, const aiNode& node, const Vertices& vertices) {
        std::vector<uint32_t> corners, sizes;
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            corners.insert(corners.end(), face.mIndices, face.mIndices + face.mNumIndices);
            sizes.push_back(face.mNumIndices);
        }
        const uint32_t largest = sizes.empty() ? 0 : std::ranges::max(sizes);
        Json shape{{"name", node.mName.C_Str()},
                   {"kind", largest == 1   ? "points"
                            : largest == 2 ? "lines"
                                           : "polygons"},
                   {"positions", handover_.store(vertices.positions)},
                   {"normals", {{"values", handover_.store(vertices.normals)}}},
                   {"corners", handover_.store(corners)},
                   {"sizes", handover_.store(sizes)}};
        for (unsigned set = 0; mesh.HasTextureCoords(set); ++set) {
            std::vector<aiVector2D> uvs;
            for (const aiVector3D& uv : std::span(mesh.mTextureCoords[set], mesh.mNumVertices))
                uvs.emplace_back(uv.x, uv.y);
            shape["uvs"].push_back({{"values", handover_.store(uvs)}});
        }
        if (mesh.HasVertexColors(0)) {
            std::vector<aiVector3D> colors;
            for (const aiColor4D& color : std::span(mesh.mColors[0], mesh.mNumVertices))
                colors.push_back(origin_.vertex_color(color));
            shape["colors"] = {{"values", handover_.store(colors)}};
        }
        return shape;
    }

    /// Of something that looks down its -Z, from a place within the node that has its name.
    std::array<double, 16> placement(const aiString& name, aiVector3D position, aiVector3D forward,
                                     aiVector3D up) const {
        const aiVector3D right = forward ^ up;
        const aiMatrix4x4 local(right.x, up.x, -forward.x, position.x, right.y, up.y, -forward.y, position.y, right.z,
                                up.z, -forward.z, position.z, 0, 0, 0, 1);
        const aiNode* node = scene_.mRootNode->FindNode(name);
        return numbers_of(pose_.to_world(node != nullptr ? *node : *scene_.mRootNode) * local);
    }

    void add_camera(const aiCamera& camera) {
        if (origin_.extension == ".3ds") return handover_.warn("cameras are left out");  // assimp loses their targets
        double across = camera.mHorizontalFOV;
        if (origin_.extension == ".dae") across = 1;  // assimp misreads many, so Tintype reads their optics itself
        if (origin_.extension == ".fbx" && (aiGetVersionMajor() > 5 || aiGetVersionMinor() >= 3)) {
            across *= 2;  // those versions give half the angle
        } else if (origin_.extension == ".fbx" && std::abs(AI_RAD_TO_DEG(across) - 25) < 1e-4) {  // assimp's default
            handover_.warn("a camera that gives only its focal length is taken to have a 35 mm lens");
            across = 2 * std::atan(18 / 35.0);
        }
        const double aspect = camera.mAspect > 0 ? camera.mAspect : 16 / 9.0;
        const Json lens{{"yfov", 2 * std::atan(std::tan(across / 2) / aspect)}, {"aspectRatio", aspect}};
        handover_.add("cameras", {{"name", camera.mName.C_Str()},
                                  {"type", "perspective"},
                                  {"perspective", lens},
                                  {"matrix", placement(camera.mName, camera.mPosition, camera.mLookAt, camera.mUp)}});
    }

    void add_light(const aiLight& light) {
        if (light.mType != aiLightSource_DIRECTIONAL)
            return handover_.warn("lights other than directional ones are left out, since they have no units");
        const aiColor3D color = light.mColorDiffuse;
        const aiVector3D up = std::abs(light.mDirection.x) < 0.5f ? aiVector3D(1, 0, 0) : aiVector3D(0, 1, 0);
        handover_.add("lights", {{"name", light.mName.C_Str()},
                                 {"type", "directional"},
                                 {"color", {color.r, color.g, color.b}},
                                 {"intensity", std::numbers::pi},  // which makes a white surface as bright as the light
                                 {"matrix", placement(light.mName, {}, light.mDirection, up)}});
    }

    const aiScene& scene_;
    const Origin& origin_;
    Handover& handover_;
    Pose pose_;
    Materials materials_;
    std::map<unsigned, size_t> meshes_;
};

/// What assimp's errors say that it has lost. It goes on after them.
struct Losses final : Assimp::LogStream {
    bool smooth_normals = false, other_attributes = false;

    void write(const char* message) override {
        const std::string_view line = message;
        if (line.find("length of input data unexpected") == std::string_view::npos) return;
        (line.find("ByVertice") != std::string_view::npos ? smooth_normals : other_attributes) = true;
    }
};

void convert(const Request& request, Handover& handover) {
    auto* losses = new Losses;  // which the logger owns
    Assimp::DefaultLogger::create(nullptr, Assimp::Logger::NORMAL, 0)->attachStream(losses, Assimp::Logger::Err);
    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    const aiScene* scene = importer.ReadFile(request.file, 0);
    if (scene == nullptr) throw std::runtime_error(importer.GetErrorString());
    if (losses->other_attributes) handover.warn("assimp cannot read some UVs, normals or colours, which are left out");
    Origin origin = origin_of(*scene, request.file);
    origin.has_lost_smooth_normals = losses->smooth_normals;
    scene->mRootNode->mTransformation = root_transform(*scene, origin);
    SceneWriter(*scene, origin, request, handover).write();
}

}  // namespace
}  // namespace tintype::converters

int main(int count, char** arguments) {
    // Its releases change their structures and keep the library's name.
    if (aiGetVersionMinor() != ASSIMP_MINOR_VERSION) return tintype::converters::library_is_absent;
    return tintype::converters::run_converter(std::span(arguments, count), tintype::converters::convert);
}
