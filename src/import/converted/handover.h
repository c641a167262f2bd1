#pragma once

#include <string>
#include <vector>

#include "import/gltf/json.h"

namespace tintype::converted {

using gltf::Json;

/// What a converter has written. Nothing in it is trusted: whatever is amiss throws Error.
class Handover {
public:
    /// `bytes` must outlive it. Messages name `file`.
    Handover(std::string_view bytes, const std::string& file);

    Json root() const { return tree_.root(); }
    Json operator[](std::string_view key) const { return root()[key]; }

    /// Empty if `range` is missing.
    std::string_view bytes(const Json& range) const;

    template <class Item>
    std::vector<Item> array(const Json& range) const {
        const std::string_view stored = bytes(range);
        std::vector<Item> items(stored.size() / sizeof(Item));
        stored.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(Item));
        return items;
    }

private:
    std::string_view data_;
    gltf::JsonTree tree_;
};

}  // namespace tintype::converted
