// Renders a scene until its noise is below 2%, prints the middle pixel and saves the picture.

#include <tintype/tintype.h>

#include <exception>
#include <iostream>

int main(int count, char** arguments) {
    if (count != 3) {
        std::cerr << "usage: render SCENE IMAGE\n";
        return 2;
    }
    try {
        tintype::RenderOptions options;
        options.resolution = {320, 180};
        tintype::Render render(arguments[1], options);
        for (const std::string& warning : render.warnings()) std::cerr << "warning: " << warning << '\n';

        do {
            render.add_samples(16);
        } while (render.noise_percent() > 2.0 && render.samples() < 1024);

        const tintype::Pixels pixels = render.pixels();
        const float* middle = &pixels.rgba[4 * (pixels.height / 2 * pixels.width + pixels.width / 2)];
        std::cout << render.samples() << " samples; in the middle: " << middle[0] << ' ' << middle[1] << ' '
                  << middle[2] << '\n';
        render.save(arguments[2]);
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
        return 1;
    }
}
