#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/files.h"

namespace tintype {

/// One value a pixel, top row first, by the channel's full name.
using ExrChannels = std::map<std::string, std::variant<std::vector<float>, std::vector<uint32_t>>>;

using ExrAttribute = std::variant<int, double, std::string, glm::dvec3, glm::mat4>;
using ExrAttributes = std::map<std::string, ExrAttribute>;

/// A larger header is refused before any of it is allocated.
inline constexpr uint64_t max_exr_header_bytes = uint64_t{64} << 20;

/// Whether `file` starts as an EXR does. Throws Error if it cannot be read.
bool is_exr(const fs::path& file);

/// An EXR's attributes and channels by name, for what read_image does not give. Failures throw Error, naming the file.
class ExrFile {
public:
    /// Reads the header, and checks that the file is long enough for its pixels.
    explicit ExrFile(const fs::path& file);
    ~ExrFile();

    glm::ivec2 size() const;

    /// Whether the stored pixels are not exactly those of the picture.
    bool is_cropped() const;

    /// Those of the types that ExrAttribute has.
    ExrAttributes attributes() const;

    bool has_channel(const std::string& name) const;

    /// Fills each of `channels`, converting the values to its type.
    void read(ExrChannels& channels);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace tintype
