#pragma once

#include <map>
#include <optional>

#include "core/warnings.h"
#include "import/gltf/json.h"
#include "scene/scene.h"

namespace tintype::gltf {

/// A .gltf or .glb file: its JSON, and the binary data behind it, which is read and decompressed on first use.
class Document {
public:
    /// Records each file that it reads among `scene`'s sources.
    Document(const fs::path& file, Scene& scene, Warnings& warnings);

    Json root() const { return tree_.root(); }
    Json operator[](std::string_view key) const { return root()[key]; }
    JsonTree& tree() { return tree_; }
    const fs::path& folder() const { return folder_; }

    /// The bytes of the buffer view whose index is `reference`. They last as long as the Document.
    std::string_view view_bytes(const Json& reference);

private:
    struct Chunks {
        std::string_view json;
        std::optional<std::string_view> binary;
    };

    static Chunks split(std::string_view bytes, const std::string& file);
    std::string_view buffer_bytes(const Json& reference);
    std::string_view slice(const Json& view);

    Scene& scene_;
    Warnings& warnings_;
    fs::path folder_;
    std::string bytes_;
    Chunks chunks_;
    JsonTree tree_;
    std::map<fs::path, std::string> files_;
    std::map<uint64_t, std::string> embedded_buffers_, decompressed_views_;
    std::map<uint64_t, std::string_view> buffers_;
};

}  // namespace tintype::gltf
