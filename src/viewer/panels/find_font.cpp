#include "viewer/panels/find_font.h"

#include <fontconfig/fontconfig.h>

#include <array>
#include <memory>
#include <vector>

#include "core/files.h"
#include "core/platform.h"

namespace tintype::viewer {
namespace {

namespace fs = std::filesystem;

bool is_usable(const fs::path& file) {
    const std::string extension = lower_extension(file);
    std::error_code ignored;
    return (extension == ".otf" || extension == ".ttf") && is_regular_file(file, ignored);
}

/// Servers often have the library without its configuration, and it complains on standard error if it is used then.
bool fontconfig_is_set_up() {
    const std::unique_ptr<FcConfig, decltype(&FcConfigDestroy)> empty(FcConfigCreate(), FcConfigDestroy);
    const std::unique_ptr<FcChar8, decltype(&FcStrFree)> file(FcConfigGetFilename(empty.get(), nullptr), FcStrFree);
    return file != nullptr;
}

fs::path ask_fontconfig(Weight weight) {
    using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
    constexpr std::array weights{FC_WEIGHT_REGULAR, FC_WEIGHT_MEDIUM, FC_WEIGHT_SEMIBOLD};
    const Pattern wanted(FcNameParse(reinterpret_cast<const FcChar8*>("Inter,sans-serif")), FcPatternDestroy);
    FcPatternAddInteger(wanted.get(), FC_WEIGHT, weights[static_cast<size_t>(weight)]);
    FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
    FcDefaultSubstitute(wanted.get());
    FcResult result = FcResultNoMatch;
    const Pattern found(FcFontMatch(nullptr, wanted.get(), &result), FcPatternDestroy);
    FcChar8* file = nullptr;
    if (!found || FcPatternGetString(found.get(), FC_FILE, 0, &file) != FcResultMatch) return {};
    return reinterpret_cast<const char*>(file);
}

fs::path look_in_usual_folders(Weight weight) {
    constexpr std::array names{"Inter-Regular.otf", "Inter-Medium.otf", "Inter-SemiBold.otf"};
    std::vector<fs::path> folders{"/usr/share/fonts/opentype/inter"};
    if (const auto home = environment_variable("HOME")) {
        folders.insert(folders.end(), {fs::path(*home) / ".local/share/fonts", fs::path(*home) / ".fonts"});
    }
    for (const char* name : {names[static_cast<size_t>(weight)], names.front()}) {
        for (const fs::path& folder : folders) {
            if (is_usable(folder / name)) return folder / name;
        }
    }
    return {};
}

}  // namespace

fs::path find_font(Weight weight) {
    const fs::path file = fontconfig_is_set_up() ? ask_fontconfig(weight) : fs::path();
    return is_usable(file) ? file : look_in_usual_folders(weight);
}

}  // namespace tintype::viewer
