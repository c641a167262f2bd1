#include "viewer/editing/edit_history.h"

#include <utility>

namespace tintype::viewer {
namespace {

constexpr size_t max_steps = 500;

}  // namespace

void EditHistory::change(SceneEdits edits, const std::string& description) {
    if (edits == current()) return;
    if (unfinished_ && description == next_undo()) {
        steps_.back().edits = std::move(edits);
        return;
    }
    finish_step();
    steps_.resize(position_ + 1);
    if (steps_.size() > max_steps) {
        steps_.erase(steps_.begin());
        steps_.front().description.clear();
    }
    steps_.push_back({std::move(edits), description});
    position_ = steps_.size() - 1;
    unfinished_ = true;
}

void EditHistory::finish_step() {
    if (std::exchange(unfinished_, false) && current() == steps_[position_ - 1].edits) {
        steps_.pop_back();  // a drag that ended where it began
        --position_;
    }
}

void EditHistory::undo() {
    finish_step();
    if (position_ > 0) --position_;
}

void EditHistory::redo() {
    finish_step();
    if (position_ + 1 < steps_.size()) ++position_;
}

void EditHistory::rewrite(const std::function<void(SceneEdits&)>& alter) {
    for (Step& step : steps_) alter(step.edits);
}

}  // namespace tintype::viewer
