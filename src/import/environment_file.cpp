#include "import/environment_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/files.h"
#include "core/read_log.h"
#include "core/text.h"
#include "image/read_image.h"
#include "scene/environments.h"
#include "scene/geometry/mesh_ops.h"

namespace tintype {
namespace {

bool is_numbers(std::string_view text) { return text.find_first_not_of("0123456789.,+-eE ") == std::string_view::npos; }

/// "R,G,B" or one grey level.
glm::vec3 parse_radiance(std::string_view text, const std::string& where) {
    std::vector<double> values;
    for (size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
        end = std::min(text.find(',', start), text.size());
        values.push_back(parse_double(trim(text.substr(start, end - start))).value_or(-1));
    }
    if (values.size() == 1) values.resize(3, values.front());
    if (values.size() != 3 || std::ranges::min(values) < 0 || std::ranges::max(values) > max_coordinate) {
        throw Error({where, fmt::format("\"{}\" is not a colour for the environment", text),
                     "give three numbers of 0 or more, as in 0.5,0.7,1"});
    }
    return {values[0], values[1], values[2]};
}

FloatImage as_floats(Image image) {
    if (auto* floats = std::get_if<FloatImage>(&image)) return std::move(*floats);
    return to_float(image, true);
}

}  // namespace

FloatImage read_environment_image(const fs::path& file, Warnings& warnings, std::optional<Correction> if_converted) {
    return decode_environment_image(read_file(file), file.string(), warnings, if_converted);
}

FloatImage decode_environment_image(std::string_view bytes, const std::string& where, Warnings& warnings,
                                    std::optional<Correction> if_converted) {
    const ImageLayout layout = measure_image(bytes, where);
    check_expansion(bytes.size(), ImageLayout{layout.size, sizeof(glm::vec4)}.bytes(), "the environment", where);
    FloatImage image = as_floats(decode_image(bytes, where));
    size_t broken = 0;
    for (glm::vec4& texel : image.pixels) {
        bool sound = true;
        for (int i = 0; i < 3; ++i) {
            if (std::isfinite(texel[i]) && texel[i] >= 0) continue;
            texel[i] = 0;
            sound = false;
        }
        texel.a = 1;
        broken += sound ? 0 : 1;
    }
    if (broken > 0) {
        warnings.add(
            {where,
             fmt::format("negative or non-finite values are read as 0 ({} of {} texels)", broken, image.pixels.size()),
             ""});
    }
    if (layout.primaries) convert_colors(image, light_to_rec709(*layout.primaries));
    if (layout.primaries && if_converted) warnings.note(*if_converted);
    return image;
}

bool names_environment_file(const std::string& choice) {
    const std::string name = lower_case(choice);
    return name != "none" && name != "sky" && find_studio(name) == nullptr && !is_numbers(name);
}

void check_environment_choice(const std::string& choice, const std::string& where) {
    if (is_numbers(choice)) parse_radiance(choice, where);
}

LoadedEnvironment load_environment_choice(const std::string& choice, Warnings& warnings) {
    if (names_environment_file(choice)) {
        if (!is_present(choice)) {
            throw Error(
                {choice, "there is no such environment",
                 fmt::format("name an image file, R,G,B, {}, sky or none", join(studios(), ", ", &Studio::name))});
        }
        const auto now = std::chrono::system_clock::now();
        const ReadLog log;
        return {.choice = fs::absolute(choice).string(),
                .file = choice,
                .environment = Environment{.image = read_environment_image(choice, warnings)},
                .read_at = now,
                .digest = log.digest(choice).value_or("")};
    }
    const std::string name = lower_case(choice);
    if (name == "none") return {.choice = name};
    if (const Studio* studio = find_studio(name)) return {.choice = name, .environment = studio->make()};
    if (name != "sky") return {.choice = choice, .environment = Environment{.radiance = parse_radiance(choice, "")}};
    Sky sky = make_sky();
    return {.choice = name, .environment = std::move(sky.environment), .sun = sky.sun};
}

}  // namespace tintype
