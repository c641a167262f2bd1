#include "support/image_magick.h"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "support/files.h"

namespace tintype::test {

bool has_image_magick() {
    static const bool found = std::system("command -v convert > /dev/null") == 0;
    return found;
}

void image_magick(const std::string& arguments) {
    const std::string command = "convert " + arguments;
    if (std::system(command.c_str()) != 0) throw Error({command, "failed", ""});
}

ByteImage read_with_image_magick(const std::filesystem::path& file) {
    const Scratch scratch;
    image_magick(
        fmt::format("'{0}' -set colorspace sRGB -depth 8 -write 'rgba:{1}/pixels' -format '%w %h' 'info:{1}/size'",
                    file.string(), scratch.path().string()));
    glm::ivec2 size(0);
    std::ifstream(scratch / "size") >> size.x >> size.y;
    ByteImage image(size);
    std::ifstream(scratch / "pixels", std::ios::binary)
        .read(reinterpret_cast<char*>(image.pixels.data()), std::ssize(image.pixels) * 4);
    return image;
}

FloatImage four_corners() {
    FloatImage image({48, 32});
    for (int y = 0; y < image.size.y; ++y) {
        for (int x = 0; x < image.size.x; ++x) image.at(x, y) = corner_colours[y / 16 * 2 + x / 24];
    }
    return image;
}

}  // namespace tintype::test
