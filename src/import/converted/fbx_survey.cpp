#include "import/converted/fbx_survey.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/vec3.hpp>
#include <map>
#include <vector>

#include "core/text.h"
#include "import/converted/fbx_records.h"

namespace tintype {
namespace {

using Values = std::span<const std::string>;

double number_at(Values values, size_t index) {
    return index < values.size() ? parse_double(values[index]).value_or(0) : 0;
}

glm::dvec3 vector_of(Values values) { return {number_at(values, 0), number_at(values, 1), number_at(values, 2)}; }

bool differ(glm::dvec3 a, glm::dvec3 b) { return glm::any(glm::greaterThan(glm::abs(a - b), 1e-3 * glm::abs(b))); }

/// A text file has its kind before it, as in "Model::", and a binary one has the same after a zero.
std::string bare_name(std::string_view name, std::string_view kind) {
    if (name.starts_with(std::string(kind) + "::")) name.remove_prefix(kind.size() + 2);
    return std::string(name.substr(0, name.find('\0')));
}

class Survey {
public:
    void note_record(std::string_view name, Values values) {
        if (values.empty()) return;
        if (name == "Creator" && values[0].find("Blender") != std::string::npos) is_from_blender_ = true;
        if (name == "Material" && values.size() > 1) material_ = bare_name(values[1], name);
        if (name == "Model" || name == "Geometry" || name == "Deformer" || name == "NodeAttribute") {
            node_ = name == "Model" ? &nodes_[values[0]] : nullptr;
            if (node_ != nullptr && values.size() > 1) node_->name = bare_name(values[1], name);
            has_objects_ = true;
            is_smoothed_ = false;
            if (name == "Geometry" && values.back().find("Nurbs") != std::string::npos)
                found_.emplace("NURBS curves and surfaces are left out");
        } else if (name == "C" && values.size() == 3 && values[0] == "OO") {
            links_.emplace_back(values[1], values[2]);
        } else if (has_objects_) {  // before those come the defaults
            name == "P" && values.size() > 4 ? note_setting(values[0], values.subspan(4)) : note_setting(name, values);
        }
    }

    FbxSurvey finish() && {
        for (const auto& [child, parent] : links_) {
            if (!nodes_.contains(child) || !nodes_.contains(parent)) continue;
            nodes_[child].parent = &nodes_[parent];
            if (inherits_oddly(nodes_[child], nodes_[parent]))
                found_.emplace("every node takes its parent's scale, though the file says otherwise for some");
            if (nodes_[parent].geometric_steps > 1)
                found_.emplace("the children of a node whose geometry has a transform of its own may be out of place");
        }
        for (const auto& [id, node] : nodes_) {
            if (node.has_rotation_settings && !node.uses_rotation_settings)
                found_.emplace("a node's rotation settings are followed, though the file turns them off");
        }
        std::set<std::string> hidden;
        for (const auto& [id, node] : nodes_) hidden.insert(node.name);
        for (const auto& [id, node] : nodes_) {
            if (is_shown(node)) hidden.erase(node.name);
        }
        return {std::move(found_), std::move(hidden), std::move(emission_strengths_)};
    }

private:
    struct Node {
        enum Inheritance { scale_after_rotation, plain, without_scale };

        std::string name;
        const Node* parent = nullptr;
        bool is_hidden = false, hides_with_parent = true;
        double inheritance = scale_after_rotation;
        glm::dvec3 scale{1};
        int geometric_steps = 0;  // of a translation, a rotation and a scaling, which assimp can undo only alone
        bool has_rotation_settings = false, uses_rotation_settings = false;
    };

    static bool is_shown(const Node& start) {
        constexpr int deepest = 1000;  // in case the links make a ring
        const Node* node = &start;
        for (int depth = 0; depth < deepest && !node->is_hidden && node->hides_with_parent && node->parent != nullptr;
             ++depth)
            node = node->parent;
        return !node->is_hidden;
    }

    static bool inherits_oddly(const Node& child, const Node& parent) {
        if (child.inheritance == double{Node::plain}) return false;
        return differ(parent.scale, glm::dvec3(child.inheritance == double{Node::without_scale} ? 1 : parent.scale.x));
    }

    void note_setting(std::string_view name, Values values) {
        const double number = number_at(values, 0);
        if (name == "Smoothness") is_smoothed_ = number > 0;
        if (name.ends_with("DivisionLevels") && is_smoothed_ && number > 0)
            found_.emplace("subdivision surfaces are drawn as their control meshes");
        if (name == "SkinningType" && (values[0] == "DualQuaternion" || values[0] == "Blend"))
            found_.emplace("dual-quaternion skins are blended linearly");
        if (name == "DeformPercent" && number != 0)
            found_.emplace("blend shapes have no weight unless a clip is played");
        if (name == "CameraProjectionType" && number == 1)
            found_.emplace("orthographic cameras become perspective ones");
        // 3ds Max lets a map shine though it leaves the factor at zero.
        if (name == "EmissiveFactor" && (number > 0 || is_from_blender_))
            emission_strengths_[material_] = static_cast<float>(number > 0 ? std::min(number, 1e9) : 0);
        if (node_ == nullptr) return;

        constexpr double spheric = 6;
        if ((name == "Visibility" || name == "Show") && number == 0) node_->is_hidden = true;
        if (name == "Visibility Inheritance") node_->hides_with_parent = number != 0;
        if (name == "InheritType") node_->inheritance = number;
        if (name == "Lcl Scaling") node_->scale = vector_of(values);
        if (name.starts_with("Geometric") && vector_of(values) != glm::dvec3(name == "GeometricScaling" ? 1 : 0))
            ++node_->geometric_steps;
        if (name == "RotationActive") node_->uses_rotation_settings = number != 0;
        if (name == "RotationOrder" && number == spheric)
            found_.emplace("spheric rotations are taken as X, Y and then Z");
        if (name == "RotationOrder" || name == "PreRotation" || name == "PostRotation")
            node_->has_rotation_settings = node_->has_rotation_settings || vector_of(values) != glm::dvec3(0);
    }

    std::set<std::string> found_;
    std::map<std::string, Node> nodes_;                       // by their numbers
    std::vector<std::pair<std::string, std::string>> links_;  // from a child to its parent
    Node* node_ = nullptr;                                    // whose records these are
    std::string material_;                                    // the same
    std::map<std::string, float> emission_strengths_;
    bool is_from_blender_ = false, has_objects_ = false, is_smoothed_ = false;
};

}  // namespace

FbxSurvey survey_fbx(std::string_view fbx) {
    Survey survey;
    for_each_fbx_record(fbx, [&](std::string_view name, Values values) { survey.note_record(name, values); });
    return std::move(survey).finish();
}

}  // namespace tintype
