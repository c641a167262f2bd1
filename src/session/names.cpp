#include "session/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>

#include "core/files.h"

namespace tintype {
namespace {

struct Placeholder {
    size_t start, length, digits;
};

std::optional<Placeholder> find_placeholder(const std::string& stem) {
    if (const size_t last = stem.rfind('#'); last != std::string::npos) {
        const size_t start = stem.find_last_not_of('#', last) + 1;
        return Placeholder{start, last + 1 - start, last + 1 - start};
    }
    for (size_t digits = 1; digits <= 9; ++digits) {
        const std::string form = digits == 1 ? "%d" : fmt::format("%0{}d", digits);
        if (const size_t start = stem.rfind(form); start != std::string::npos) {
            return Placeholder{start, form.size(), digits};
        }
    }
    return std::nullopt;
}

fs::path numbered(const fs::path& output, uint32_t number, size_t digits, std::string_view unit) {
    std::string stem = output.stem().string();
    if (const std::optional<Placeholder> place = find_placeholder(stem)) {
        stem.replace(place->start, place->length, fmt::format("{:0{}}", number, place->digits));
    } else {
        stem += fmt::format("-{:0{}}{}", number, digits, unit);
    }
    return output.parent_path() / (stem + output.extension().string());
}

}  // namespace

fs::path frame_name(const fs::path& output, uint32_t frame) { return numbered(output, frame, 4, ""); }

fs::path snapshot_name(const fs::path& output, uint32_t samples) { return numbered(output, samples, 5, "spp"); }

fs::path checkpoint_name(std::span<const fs::path> outputs) {
    const auto exr = std::ranges::find(outputs, ".exr", lower_extension);
    return exr != outputs.end() ? *exr : fs::path(outputs.front()).replace_extension(".checkpoint.exr");
}

}  // namespace tintype
