#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scene/edit/edits.h"

namespace tintype::viewer {

/// The states that a scene's edits have been in, for undo and redo.
class EditHistory {
public:
    explicit EditHistory(SceneEdits first) : steps_{{std::move(first), ""}} {}

    const SceneEdits& current() const { return steps_[position_].edits; }

    /// Joins the last step if that is unfinished and has the same description, so that a drag is one step.
    void change(SceneEdits edits, const std::string& description);
    void finish_step();

    // The description of the step that each would take or retake; empty if there is none.
    std::string next_undo() const { return steps_[position_].description; }
    std::string next_redo() const { return position_ + 1 < steps_.size() ? steps_[position_ + 1].description : ""; }

    void undo();
    void redo();

    /// Alters every state, without making a step.
    void rewrite(const std::function<void(SceneEdits&)>& alter);

private:
    struct Step {
        SceneEdits edits;
        std::string description;  // empty for the first
    };

    std::vector<Step> steps_;
    size_t position_ = 0;
    bool unfinished_ = false;
};

}  // namespace tintype::viewer
