#include "converters/assimp/pose.h"

#include <algorithm>
#include <stdexcept>

namespace tintype::converters {
namespace {

double ticks_per_second(const aiAnimation& clip) { return clip.mTicksPerSecond > 0 ? clip.mTicksPerSecond : 25; }

/// The keys on each side of a time, and how far it is from the first to the second.
template <class Key>
struct Between {
    const Key &before, &after;
    float share;
};

template <class Key>
Between<Key> keys_at(std::span<Key> keys, double ticks) {
    const auto after = std::ranges::upper_bound(keys, ticks, {}, &Key::mTime);
    if (after == keys.begin()) return {keys.front(), keys.front(), 0};
    if (after == keys.end()) return {keys.back(), keys.back(), 0};
    return {after[-1], *after, static_cast<float>((ticks - after[-1].mTime) / (after->mTime - after[-1].mTime))};
}

template <class Key, class Value>
void animate(Value& value, std::span<Key> keys, double ticks) {
    if (keys.empty()) return;
    const auto [before, after, share] = keys_at(keys, ticks);
    if constexpr (std::is_same_v<Value, aiQuaternion>) {
        aiQuaternion::Interpolate(value, before.mValue, after.mValue, share);
        value.Normalize();
    } else {
        value = before.mValue + (after.mValue - before.mValue) * share;
    }
}

/// FBX puts the name of an object, and a bar, before a clip's own.
const aiAnimation* find_clip(std::span<aiAnimation*> clips, const std::string& wanted) {
    std::string names;
    for (size_t i = 0; i < clips.size(); ++i) {
        const std::string name = clips[i]->mName.C_Str();
        if (name == wanted || name.ends_with('|' + wanted) || std::to_string(i) == wanted) return clips[i];
        names += (i > 0 ? ", \"" : "\"") + name + '"';
    }
    throw std::runtime_error("it has no animation \"" + wanted + "\", only " + names);
}

/// Blender writes every action for every object. Those that it has named for their objects play together.
std::vector<const aiAnimation*> usual_clips(std::span<aiAnimation*> clips) {
    std::vector<const aiAnimation*> own;
    for (const aiAnimation* clip : clips) {
        const std::string_view name = clip->mName.C_Str(), object = name.substr(0, name.find('|'));
        const std::string_view action = name.substr(name.find('|') + 1);
        if (action.starts_with(object) && action.substr(object.size()) == "Action") own.push_back(clip);
    }
    return own.size() > 1 ? own : std::vector<const aiAnimation*>{clips.front()};
}

}  // namespace

Pose::Pose(const aiScene& scene, const Request& request, Handover& handover) {
    const std::span clips(scene.mAnimations, scene.mNumAnimations);
    const auto seconds_of = [](const aiAnimation* clip) {
        return std::max(clip->mDuration / ticks_per_second(*clip), 0.0);
    };
    for (const aiAnimation* clip : clips)
        handover.add("clips", {{"name", clip->mName.C_Str()}, {"seconds", seconds_of(clip)}});
    std::vector<const aiAnimation*> played;
    if (!clips.empty()) {
        const auto chosen = request.clip.empty() ? usual_clips(clips) : std::vector{find_clip(clips, request.clip)};
        handover.set("seconds", seconds_of(std::ranges::max(chosen, {}, seconds_of)));
        if (request.seconds || !request.clip.empty()) played = chosen;
    }
    for (const aiAnimation* clip : played) {
        ticks_ = request.seconds.value_or(0) * ticks_per_second(*clip);  // which is the same for all of a file's
        for (const aiNodeAnim* channel : std::span(clip->mChannels, clip->mNumChannels))
            channels_[channel->mNodeName.C_Str()] = channel;
        morph_channels_.insert(morph_channels_.end(), clip->mMorphMeshChannels,
                               clip->mMorphMeshChannels + clip->mNumMorphMeshChannels);
    }
    place(*scene.mRootNode, {});
}

void Pose::place(const aiNode& node, const aiMatrix4x4& parent) {
    aiMatrix4x4 local = node.mTransformation;
    if (const auto found = channels_.find(node.mName.C_Str()); found != channels_.end()) {
        const aiNodeAnim& channel = *found->second;
        aiVector3D scale, position;
        aiQuaternion rotation;
        local.Decompose(scale, rotation, position);
        animate(scale, std::span(channel.mScalingKeys, channel.mNumScalingKeys), ticks_);
        animate(rotation, std::span(channel.mRotationKeys, channel.mNumRotationKeys), ticks_);
        animate(position, std::span(channel.mPositionKeys, channel.mNumPositionKeys), ticks_);
        local = aiMatrix4x4(scale, rotation, position);
    }
    nodes_.try_emplace(node.mName.C_Str(), &node);
    const aiMatrix4x4& world = to_world_[&node] = parent * local;
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) place(*child, world);
}

void Pose::morph(const aiMesh& mesh, const aiNode& node, Vertices& vertices) const {
    std::vector<double> weights(mesh.mNumAnimMeshes);
    for (const aiMeshMorphAnim* each : morph_channels_) {
        const aiMeshMorphAnim& channel = *each;
        const std::string_view name = channel.mName.C_Str();  // FBX's ends in a star and a number
        if (name.substr(0, name.rfind('*')) != node.mName.C_Str() || channel.mNumKeys == 0) continue;
        const auto [before, after, share] = keys_at(std::span(channel.mKeys, channel.mNumKeys), ticks_);
        for (const auto& [key, part] : {std::pair(&before, 1 - share), std::pair(&after, share)}) {
            for (unsigned k = 0; k < key->mNumValuesAndWeights; ++k) {
                if (key->mValues[k] < weights.size()) weights[key->mValues[k]] += part * key->mWeights[k];
            }
        }
    }
    for (size_t i = 0; i < weights.size(); ++i) {
        const aiAnimMesh& target = *mesh.mAnimMeshes[i];
        const auto weight = static_cast<float>(weights[i]);
        if (weight == 0 || target.mNumVertices != mesh.mNumVertices) continue;
        for (unsigned v = 0; v < mesh.mNumVertices; ++v) {
            if (target.HasPositions()) vertices.positions[v] += (target.mVertices[v] - mesh.mVertices[v]) * weight;
            if (target.HasNormals() && mesh.HasNormals())
                vertices.normals[v] += (target.mNormals[v] - mesh.mNormals[v]) * weight;
        }
    }
}

void Pose::skin(const aiMesh& mesh, const aiNode& node, Vertices& vertices) const {
    const aiMatrix4x4 to_node = aiMatrix4x4(to_world(node)).Inverse();
    Vertices sums{std::vector<aiVector3D>(vertices.positions.size()), std::vector<aiVector3D>(vertices.normals.size())};
    std::vector<float> totals(vertices.positions.size());
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        const auto joint = nodes_.find(bone->mName.C_Str());
        if (joint == nodes_.end()) continue;
        const aiMatrix4x4 matrix = to_node * to_world(*joint->second) * bone->mOffsetMatrix;
        const aiMatrix3x3 for_normals = aiMatrix3x3(matrix).Inverse().Transpose();
        for (const auto& [vertex, weight] : std::span(bone->mWeights, bone->mNumWeights)) {
            if (vertex >= totals.size()) continue;
            totals[vertex] += weight;
            sums.positions[vertex] += matrix * vertices.positions[vertex] * weight;
            if (mesh.HasNormals()) sums.normals[vertex] += for_normals * vertices.normals[vertex] * weight;
        }
    }
    for (size_t v = 0; v < totals.size(); ++v) {
        if (!(totals[v] > 0)) continue;
        vertices.positions[v] = sums.positions[v] / totals[v];
        if (mesh.HasNormals()) vertices.normals[v] = sums.normals[v];
    }
}

Vertices Pose::deform(const aiMesh& mesh, const aiNode& node) const {
    Vertices vertices{.positions = {mesh.mVertices, mesh.mVertices + mesh.mNumVertices}};
    if (mesh.HasNormals()) vertices.normals = {mesh.mNormals, mesh.mNormals + mesh.mNumVertices};
    morph(mesh, node, vertices);
    if (mesh.HasBones()) skin(mesh, node, vertices);
    return vertices;
}

}  // namespace tintype::converters
