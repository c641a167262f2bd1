#pragma once

#include <map>
#include <string>
#include <vector>

#include "image/read_image.h"
#include "scene/scene.h"

namespace tintype {

/// While one lives, the scenes that its thread imports decode each distinct image once. An importer borrows the images
/// that it needs, and whoever places that scene inside another hands them back.
class ImagePool {
public:
    /// The places of images in one scene, each with the key that stands for its content.
    using Places = std::map<ImageId, std::string>;

    /// With `apart` it stands in for any pool that lives already, whose scene is not this import's to hand back.
    enum class Sharing { with_outer, apart };

    explicit ImagePool(Sharing sharing = Sharing::with_outer);
    ImagePool(const ImagePool&) = delete;
    ImagePool& operator=(const ImagePool&) = delete;
    ~ImagePool();

    /// The one that serves this thread, or null.
    static ImagePool* current();

    /// Moves the image into that place of `scene`, if the pool has it.
    bool lend(const std::string& key, ImageId place, Scene& scene);

    /// Notes an image that the importer has had to decode for itself.
    void note_decoded(const std::string& key, ImageId place) { lent_[place] = key; }

    /// What has been found in an image file, so that it need not be read again.
    struct KnownFile {
        std::string digest;
        ImageLayout layout;
    };
    std::map<std::string, KnownFile> known_files;  // by path

    /// Takes from `scene`, which was the last to be imported, all that it borrowed or decoded. Returns where they were.
    Places take_back(Scene& scene);

    /// The memory that its images take.
    uint64_t bytes() const { return bytes_; }

private:
    ImagePool* const outer_ = current();
    std::map<std::string, SceneImage> images_;
    Places lent_;
    uint64_t bytes_ = 0;
};

/// The images of a scene that places others, with one place for each distinct image. There must be an ImagePool.
class SharedImages {
public:
    explicit SharedImages(Scene& scene) : scene_(scene), pool_(*ImagePool::current()) {}

    /// Puts the images that the scene has just decoded in the pool, where its models can borrow them.
    void give_up_own();

    /// Takes the images of a model that has just been imported, and returns the place of each in the scene.
    std::vector<ImageId> adopt(Scene& model);

    /// Fills every place, once the last model has been adopted.
    void borrow_all();

private:
    Scene& scene_;
    ImagePool& pool_;
    std::map<std::string, ImageId> places_;
};

}  // namespace tintype
