#pragma once

#include <deque>

#include "import/mitsuba/plugin.h"
#include "scene/scene.h"

namespace tintype::mitsuba {

/// A file's plugins, with includes, parameters and references resolved and old names made current. The graph has no
/// cycles and is shallow enough to recurse over.
struct Document {
    std::deque<Plugin> plugins;  // the scene first
    std::deque<SearchPath> search_paths;

    Document() = default;
    Document(Document&&) noexcept = default;  // no copies: they would point into the original

    const Plugin& root() const { return plugins.front(); }
};

/// `defines` come before the file's defaults. Records the files that it reads among the sources of `scene`. Throws
/// Error.
Document read_document(const fs::path& file, const Defines& defines, Scene& scene, Warnings& warnings);

}  // namespace tintype::mitsuba
