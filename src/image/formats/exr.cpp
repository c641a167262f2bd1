#include <ImfChannelList.h>
#include <ImfDoubleAttribute.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfIntAttribute.h>
#include <ImfMatrixAttribute.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStringAttribute.h>
#include <ImfVecAttribute.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.h"
#include "image/formats/exr_library.h"

namespace tintype {
namespace {

constexpr std::array<const char*, 4> rgba_names{"R", "G", "B", "A"};

class MemoryStream : public Imf::IStream {
public:
    explicit MemoryStream(std::string_view bytes) : Imf::IStream("image"), bytes_(bytes) {}

    bool read(char* destination, int count) override {
        if (position_ > bytes_.size() || static_cast<uint64_t>(count) > bytes_.size() - position_) {
            throw Iex::InputExc("It ends early.");
        }
        position_ += bytes_.copy(destination, count, position_);
        return position_ < bytes_.size();
    }
    uint64_t tellg() override { return position_; }
    void seekg(uint64_t position) override { position_ = position; }

private:
    std::string_view bytes_;
    uint64_t position_ = 0;
};

/// The full names of the channels that supply red, green, blue and alpha. A missing one is empty.
using ChannelChoice = std::array<std::string, 4>;

/// Channels by layer, then by their own name in lower case: "diffuse.R" is ["diffuse"]["r"].
using Layer = std::map<std::string, std::string>;

std::map<std::string, Layer> layers_of(const Imf::ChannelList& channels) {
    std::map<std::string, Layer> layers;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        const std::string name = channel.name();
        const size_t dot = name.rfind('.');
        const bool nested = dot != std::string::npos;
        layers[nested ? name.substr(0, dot) : ""][lower_case(nested ? name.substr(dot + 1) : name)] = name;
    }
    return layers;
}

/// A layer's colour, else its luminance. With `anything`, a vector or a lone channel of any name will do.
std::optional<ChannelChoice> picture_in(Layer layer, bool anything) {
    const std::string lone = layer.size() == 1 ? layer.begin()->second : "";
    const auto has = [&](const char* name) { return !layer[name].empty(); };
    if (has("r") && has("g")) return {{layer["r"], layer["g"], layer["b"], layer["a"]}};
    if (has("red") && has("green")) return {{layer["red"], layer["green"], layer["blue"], layer["alpha"]}};
    if (has("y") && !has("x")) return {{layer["y"], "", "", layer["a"]}};
    if (!anything) return std::nullopt;
    if (has("x") && has("y")) return {{layer["x"], layer["y"], layer["z"], ""}};
    if (!lone.empty()) return {{lone, "", "", ""}};
    return std::nullopt;
}

/// The unnamed layer, else Blender's combined pass, else the only layer that holds a picture.
ChannelChoice choose_channels(const Imf::ChannelList& channels) {
    const std::map<std::string, Layer> layers = layers_of(channels);
    std::vector<ChannelChoice> pictures;
    std::string names;
    for (const auto& [name, layer] : layers) {
        const std::optional<ChannelChoice> picture = picture_in(layer, layers.size() == 1);
        if (!picture) continue;
        if (name.empty() || name.ends_with("Combined")) return *picture;
        pictures.push_back(*picture);
        names += (names.empty() ? "" : ", ") + name;
    }
    if (pictures.size() == 1) return pictures.front();
    throw Error({"",
                 pictures.empty() ? "the EXR has no colour or luminance channels"
                                  : fmt::format("the EXR has several layers ({}) and no main one", names),
                 "save the one you want as R, G and B"});
}

Imf::Slice component_slice(const FloatImage& image, int component, const Imath::Box2i& window) {
    return Imf::Slice::Make(Imf::FLOAT, &image.pixels.front()[component], window, sizeof(glm::vec4));
}

FloatImage read_channels(Imf::InputFile& file) {
    const ChannelChoice names = choose_channels(file.header().channels());
    const Imath::Box2i window = file.header().dataWindow();
    FloatImage image(checked_size(window), {0, 0, 0, 1});
    Imf::FrameBuffer buffer;
    for (int i = 0; i < 4; ++i) {
        if (!names[i].empty()) buffer.insert(names[i], component_slice(image, i, window));
    }
    file.setFrameBuffer(buffer);
    file.readPixels(window.min.y, window.max.y);

    if (const bool grey = names[1].empty(); grey) {
        for (glm::vec4& pixel : image.pixels) pixel.g = pixel.b = pixel.r;
    }
    return image;
}

/// Only the library's RGBA interface rebuilds colour from luminance and subsampled chroma.
FloatImage read_luminance_and_chroma(std::string_view bytes) {
    MemoryStream stream(bytes);
    Imf::RgbaInputFile file(stream);
    const Imath::Box2i window = file.dataWindow();
    FloatImage image(checked_size(window));
    std::vector<Imf::Rgba> halves(image.pixels.size());
    file.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), window), 1, image.size.x);
    file.readPixels(window.min.y, window.max.y);
    std::ranges::transform(halves, image.pixels.begin(), [](const Imf::Rgba& half) {
        return glm::vec4(float{half.r}, float{half.g}, float{half.b}, float{half.a});
    });
    return image;
}

/// The picture is the display window. The stored pixels may cover less of it, which leaves it clear, or more.
FloatImage place_in_display_window(FloatImage stored, const Imf::Header& header) {
    const Imath::Box2i &data = header.dataWindow(), &display = header.displayWindow();
    if (data == display) return stored;
    FloatImage image(checked_size(display));
    for (int y = std::max(data.min.y, display.min.y); y <= std::min(data.max.y, display.max.y); ++y) {
        for (int x = std::max(data.min.x, display.min.x); x <= std::min(data.max.x, display.max.x); ++x) {
            image.at(x - display.min.x, y - display.min.y) = stored.at(x - data.min.x, y - data.min.y);
        }
    }
    return image;
}

/// A grey image has none.
std::optional<Chromaticities> primaries_of(const Imf::Header& header) {
    if (!Imf::hasChromaticities(header)) return std::nullopt;
    if (header.channels().findChannel("RY") == nullptr && choose_channels(header.channels())[1].empty())
        return std::nullopt;
    const Imf::Chromaticities& stored = Imf::chromaticities(header);
    const auto point = [](const Imath::V2f& xy) { return glm::dvec2(xy.x, xy.y); };
    const Chromaticities space{point(stored.red), point(stored.green), point(stored.blue), point(stored.white)};
    return differs_from_rec709(space) ? std::optional(space) : std::nullopt;
}

class FileStream : public Imf::OStream {
public:
    explicit FileStream(AtomicFile& file) : Imf::OStream("image"), file_(file) {}

    void write(const char* bytes, int count) override { file_.write({bytes, static_cast<size_t>(count)}); }
    uint64_t tellp() override { return file_.position(); }
    void seekp(uint64_t position) override { file_.seek(position); }

private:
    AtomicFile& file_;
};

Imf::FrameBuffer frame_buffer_of(const FloatImage& linear, const ExrExtras& extras, const Imath::Box2i& window) {
    Imf::FrameBuffer buffer;
    for (int i = 0; i < 4; ++i) buffer.insert(rgba_names[i], component_slice(linear, i, window));
    for (const auto& channel : extras.channels) {
        const auto insert = [&](const auto& values) {
            if (values.size() != linear.pixels.size()) throw Iex::ArgExc(channel.first + " has the wrong length");
            buffer.insert(channel.first, Imf::Slice::Make(type_of(values), values.data(), window));
        };
        std::visit(insert, channel.second);
    }
    return buffer;
}

void insert_attribute(Imf::Header& header, const std::string& name, const ExrAttribute& value) {
    if (const auto* whole = std::get_if<int>(&value)) header.insert(name, Imf::IntAttribute(*whole));
    if (const auto* real = std::get_if<double>(&value)) header.insert(name, Imf::DoubleAttribute(*real));
    if (const auto* text = std::get_if<std::string>(&value)) header.insert(name, Imf::StringAttribute(*text));
    if (const auto* vector = std::get_if<glm::dvec3>(&value)) {
        header.insert(name, Imf::V3dAttribute({vector->x, vector->y, vector->z}));
    }
    if (const auto* matrix = std::get_if<glm::mat4>(&value)) {
        Imath::M44f for_row_vectors;
        for (int i = 0; i < 16; ++i) for_row_vectors[i / 4][i % 4] = (*matrix)[i / 4][i % 4];
        header.insert(name, Imf::M44fAttribute(for_row_vectors));
    }
}

}  // namespace

ImageLayout measure_exr(std::string_view bytes) {
    set_up_exr_library();
    return reading_exr([&] {
        MemoryStream stream(bytes);
        const Imf::Header header = check_exr_header(stream, bytes.size());
        // Both are allocated, so the larger counts.
        const ImageLayout stored{checked_size(header.dataWindow()), sizeof(glm::vec4)};
        const ImageLayout shown{checked_size(header.displayWindow()), sizeof(glm::vec4)};
        ImageLayout layout = stored.bytes() > shown.bytes() ? stored : shown;
        layout.primaries = primaries_of(header);
        return layout;
    });
}

Image decode_exr(std::string_view bytes) {
    return reading_exr([&] {
        MemoryStream stream(bytes);
        Imf::InputFile file(stream);
        check_complete(file);
        const bool has_chroma = file.header().channels().findChannel("RY") != nullptr;
        return place_in_display_window(has_chroma ? read_luminance_and_chroma(bytes) : read_channels(file),
                                       file.header());
    });
}

void encode_exr(const FloatImage& linear, const ExrExtras& extras, AtomicFile& file) {
    set_up_exr_library();
    try {
        Imf::Header header(linear.size.x, linear.size.y);
        header.compression() = extras.compress ? Imf::ZIP_COMPRESSION : Imf::NO_COMPRESSION;
        for (const auto& [name, value] : extras.attributes) insert_attribute(header, name, value);
        const Imf::FrameBuffer buffer = frame_buffer_of(linear, extras, header.dataWindow());
        for (auto slice = buffer.begin(); slice != buffer.end(); ++slice) {
            header.channels().insert(slice.name(), Imf::Channel(slice.slice().type));
        }

        FileStream stream(file);
        Imf::OutputFile output(stream, header);  // writes its table of rows when it is destroyed
        output.setFrameBuffer(buffer);
        output.writePixels(linear.size.y);
    } catch (const Iex::BaseExc& error) {
        throw Error({"", fmt::format("cannot encode an EXR: {}", error.what()), ""});
    }
}

}  // namespace tintype
