#pragma once

#include <cstddef>

struct CUstream_st;  // what a cudaStream_t points to

// The part of Open Image Denoise's C interface that we call, which is the same throughout version 2. Declaring it here
// lets a program that was built without the library use it.

namespace tintype::oidn {

struct Device;
struct Filter;

inline constexpr int cpu_device = 1;                                            // OIDNDeviceType
inline constexpr int no_error = 0, cancelled = 6;                               // OIDNError
inline constexpr int three_floats = 3;                                          // OIDNFormat
inline constexpr int fast_quality = 4, balanced_quality = 5, high_quality = 6;  // OIDNQuality

struct Library {
    Device* (*new_device)(int type);
    Device* (*new_cuda_device)(const int* ids, CUstream_st* const* streams, int count);
    void (*set_device_bool)(Device*, const char* name, bool value);
    int (*get_device_int)(Device*, const char* name);
    void (*commit_device)(Device*);
    int (*get_device_error)(Device*, const char** message);  // and clears it; a null device has those of creation
    void (*release_device)(Device*);

    Filter* (*new_filter)(Device*, const char* type);
    void (*set_filter_image)(Filter*, const char* name, void* pixels, int format, size_t width, size_t height,
                             size_t offset, size_t pixel_stride, size_t row_stride);
    void (*set_filter_bool)(Filter*, const char* name, bool value);
    void (*set_filter_int)(Filter*, const char* name, int value);
    void (*set_filter_monitor)(Filter*, bool (*go_on)(void* context, double done), void* context);
    void (*commit_filter)(Filter*);
    void (*execute_filter)(Filter*);
    void (*release_filter)(Filter*);
};

/// Loads it on the first call that finds it. Throws an Error that says how to get it.
const Library& library();

}  // namespace tintype::oidn
