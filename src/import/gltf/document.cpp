#include "import/gltf/document.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "core/decode_text.h"
#include "core/files.h"
#include "core/text.h"
#include "import/gltf/meshopt.h"
#include "import/gltf/uri.h"
#include "import/image_loader.h"

namespace tintype::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's binary data is copied without swapping bytes");

uint32_t word_at(std::string_view bytes, size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, bytes.data() + offset, sizeof word);
    return word;
}

bool is_glb(std::string_view bytes) { return bytes.starts_with("glTF"); }

std::string read_container(const fs::path& file) {
    std::string bytes = read_file(file);
    if (is_glb(bytes)) return bytes;
    return decode_text(std::move(bytes));
}

void check_version(const Json& root, Warnings& warnings) {
    const Json version = root["asset"]["version"];
    if (!version) root.fail("this is not glTF: it has no asset.version", "check that it is the file you meant");
    if (version.text() != "2" && !version.text().starts_with("2.")) {
        version.fail(fmt::format("glTF {} is not supported", version.text()), "convert the file to glTF 2.0");
    }
    const Json least = root["asset"]["minVersion"];
    if (least && !(parse_double(least.text()).value_or(3) <= 2)) {
        warnings.add(least.problem(
            fmt::format("the file needs glTF {:.20}, and what is newer than 2.0 is ignored", least.text()),
            "export it as glTF 2.0"));
    }
}

}  // namespace

Document::Document(const fs::path& file, Scene& scene, Warnings& warnings)
    : scene_(scene),
      warnings_(warnings),
      folder_(file.parent_path()),
      bytes_(read_container(file)),
      chunks_(split(bytes_, file.string())),
      tree_(chunks_.json, file.string()) {
    scene.sources.push_back(file);
    check_version(root(), warnings);
    if (const std::optional<std::string> place = tree_.find_null_number()) {
        warnings.add({*place, "null is not a value, so it is read as if it were left out", "export the file again"});
    }
}

Document::Chunks Document::split(std::string_view bytes, const std::string& file) {
    if (!is_glb(bytes)) return {.json = bytes};

    constexpr size_t file_header = 12, chunk_header = 8;
    const auto need = [&](size_t size) {
        if (size <= bytes.size()) return;
        throw Error({file, fmt::format("the file is cut short: it has {} of {} bytes", bytes.size(), size),
                     "copy or export it again"});
    };
    need(file_header + chunk_header);
    if (const uint32_t version = word_at(bytes, 4); version != 2) {
        throw Error({file, fmt::format("GLB version {} is not supported", version), "convert the file to glTF 2.0"});
    }
    const size_t length = word_at(bytes, 8);
    need(length);

    Chunks chunks;
    for (size_t at = file_header; at + chunk_header <= length;) {
        const size_t size = word_at(bytes, at);
        const std::string_view type = bytes.substr(at + 4, 4);
        at += chunk_header;
        need(at + size);
        if (type == "JSON" && chunks.json.empty()) chunks.json = bytes.substr(at, size);
        if (type.starts_with("BIN") && !chunks.binary) chunks.binary = bytes.substr(at, size);
        at += size;
    }
    if (chunks.json.empty()) throw Error({file, "the GLB has no JSON chunk", "export the file again"});
    return chunks;
}

std::string_view Document::buffer_bytes(const Json& reference) {
    const Json uri = root()["buffers"].follow(reference)["uri"];
    const uint64_t index = reference.integer();
    if (!uri && index == 0 && chunks_.binary) return *chunks_.binary;
    if (const auto known = buffers_.find(index); known != buffers_.end()) return known->second;

    if (std::optional<std::string> bytes = embedded_bytes(uri)) {
        return buffers_[index] = embedded_buffers_[index] = std::move(*bytes);
    }
    const std::string name = file_name(uri, folder_);
    const auto file = locate_source(scene_, folder_, name, uri.where(), warnings_);
    if (!file)
        uri.fail(fmt::format("the buffer \"{}\" is missing", name), "put it beside the scene or correct the name");
    const auto [entry, is_new] = files_.try_emplace(file->lexically_normal());
    if (is_new) entry->second = read_file(*file);
    return buffers_[index] = entry->second;
}

std::string_view Document::slice(const Json& view) {
    const std::string_view buffer = buffer_bytes(view["buffer"]);
    const uint64_t offset = view["byteOffset"].integer(0), length = view["byteLength"].integer();
    if (offset + length > buffer.size()) {
        view.fail(fmt::format("the view ends at byte {}, but buffers[{}] has only {}", offset + length,
                              view["buffer"].integer(), buffer.size()),
                  "check that the buffer's file is complete");
    }
    return buffer.substr(offset, length);
}

std::string_view Document::view_bytes(const Json& reference) {
    const Json view = root()["bufferViews"].follow(reference);
    const Json compression = meshopt_compression(view);
    if (!compression) return slice(view);
    if (decompressed_views_.empty()) check_decompressed_size(root()["bufferViews"]);
    const auto [entry, is_new] = decompressed_views_.try_emplace(reference.integer());
    if (is_new) entry->second = decode_meshopt(slice(compression), compression);
    return entry->second;
}

}  // namespace tintype::gltf
