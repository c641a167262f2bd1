#pragma once

#include <fstream>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>

// The writing end of the format that README.md describes.

namespace tintype::converters {

using Json = nlohmann::json;

inline constexpr int library_is_absent = 127;  // an exit code

struct Request {
    std::string file;
    std::optional<double> seconds;
    std::string clip;
};

class Handover {
public:
    explicit Handover(const std::string& file) : out_(file, std::ios::binary) {}

    /// Returns its range.
    Json store_bytes(std::span<const std::byte> bytes);
    Json store(const auto& items) { return store_bytes(std::as_bytes(std::span(items))); }

    /// Appends to one of the description's lists, and returns the index.
    size_t add(const std::string& list, Json item);

    /// Adds a shape, and a mesh that is all of it. Returns the mesh.
    size_t add_mesh(Json shape) { return add("meshes", {{"shape", add("shapes", std::move(shape))}}); }

    void set(const std::string& key, Json value) { description_[key] = std::move(value); }
    void warn(const std::string& text) { add("warnings", text); }
    void finish();

private:
    std::ofstream out_;
    Json description_ = Json::object();
};

/// The whole of a converter's `main`. The message of what `convert` throws is the last line that is printed.
int run_converter(std::span<char*> arguments, const std::function<void(const Request&, Handover&)>& convert);

}  // namespace tintype::converters
