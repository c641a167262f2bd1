#include "image/exr_file.h"

#include <ImfChannelList.h>
#include <ImfDoubleAttribute.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfIntAttribute.h>
#include <ImfMatrixAttribute.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <ImfVecAttribute.h>
#include <ImfVersion.h>

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <optional>

#include "core/files.h"
#include "image/formats/exr_library.h"

namespace tintype {
namespace {

/// Gives the library's complaints, and our own, the file's name.
void reading(const fs::path& file, const auto& action) {
    naming(file, [&] { reading_exr(action); });
}

std::optional<ExrAttribute> value_of(const Imf::Attribute* attribute) {
    if (const auto* whole = dynamic_cast<const Imf::IntAttribute*>(attribute)) return whole->value();
    if (const auto* real = dynamic_cast<const Imf::DoubleAttribute*>(attribute)) return real->value();
    if (const auto* text = dynamic_cast<const Imf::StringAttribute*>(attribute)) return text->value();
    if (const auto* vector = dynamic_cast<const Imf::V3dAttribute*>(attribute)) {
        return glm::dvec3(vector->value().x, vector->value().y, vector->value().z);
    }
    if (const auto* matrix = dynamic_cast<const Imf::M44fAttribute*>(attribute))
        return glm::make_mat4(matrix->value().getValue());
    return std::nullopt;
}

}  // namespace

bool is_exr(const fs::path& file) {
    const std::string start = read_start_of_file(file, 4);
    return start.size() == 4 && Imf::isImfMagic(start.data());
}

struct ExrFile::State {
    fs::path file;
    std::optional<Imf::StdIFStream> stream;
    std::optional<Imf::InputFile> input;
    glm::ivec2 size{0};
};

ExrFile::ExrFile(const fs::path& file) : state_(std::make_unique<State>()) {
    if (!is_exr(file)) throw Error({file.string(), "this is not an EXR file", ""});
    set_up_exr_library();
    state_->file = file;
    reading(file, [&] {
        std::error_code ignored;
        Imf::StdIFStream& stream = state_->stream.emplace(file.c_str());
        check_exr_header(stream, fs::file_size(file, ignored));
        Imf::InputFile& input = state_->input.emplace(stream);
        state_->size = checked_size(input.header().dataWindow());
        check_complete(input);
    });
}

ExrFile::~ExrFile() = default;

glm::ivec2 ExrFile::size() const { return state_->size; }

bool ExrFile::is_cropped() const {
    const Imf::Header& header = state_->input->header();
    return header.dataWindow() != header.displayWindow();
}

ExrAttributes ExrFile::attributes() const {
    const Imf::Header& header = state_->input->header();
    ExrAttributes attributes;
    for (auto entry = header.begin(); entry != header.end(); ++entry) {
        if (auto value = value_of(&entry.attribute())) attributes.emplace(entry.name(), std::move(*value));
    }
    return attributes;
}

bool ExrFile::has_channel(const std::string& name) const {
    return state_->input->header().channels().findChannel(name) != nullptr;
}

// The channels grow a strip at a time, so a file that claims more rows than it has fails before it has cost much.
void ExrFile::read(ExrChannels& channels) {
    constexpr int strip = 256;  // a whole number of every compression's blocks
    Imf::InputFile& input = *state_->input;
    const Imath::Box2i window = input.header().dataWindow();
    const glm::ivec2 size = state_->size;
    reading(state_->file, [&] {
        for (int top = 0; top < size.y; top += strip) {
            const int bottom = std::min(top + strip, size.y);
            Imf::FrameBuffer buffer;
            for (auto& channel : channels) {
                if (!has_channel(channel.first)) throw damaged_image("EXR", "it lacks the channel " + channel.first);
                const auto grow = [&](auto& values) {
                    values.resize(static_cast<size_t>(size.x) * bottom);
                    buffer.insert(channel.first, Imf::Slice::Make(type_of(values), values.data(), window));
                };
                std::visit(grow, channel.second);
            }
            input.setFrameBuffer(buffer);
            input.readPixels(window.min.y + top, window.min.y + bottom - 1);
        }
    });
}

}  // namespace tintype
