#pragma once

#if TINTYPE_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <memory>
#include <string>
#include <type_traits>

#include "core/error.h"

// Ownership of Embree's handles, and one spelling for what versions 3 and 4 spell differently.

namespace tintype::embree {

struct Release {
    void operator()(RTCDevice device) const { rtcReleaseDevice(device); }
    void operator()(RTCScene scene) const { rtcReleaseScene(scene); }
    void operator()(RTCGeometry geometry) const { rtcReleaseGeometry(geometry); }
    void operator()(RTCBVH bvh) const { rtcReleaseBVH(bvh); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Throws if this thread's last calls on `device` failed.
inline void check(RTCDevice device, const std::string& doing) {
    const RTCError error = rtcGetDeviceError(device);
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (error != RTC_ERROR_NONE)
        throw Error({"", "Embree failed with error " + std::to_string(error) + " while " + doing, ""});
}

inline Owned<RTCDevice> new_device() {
    Owned<RTCDevice> device(rtcNewDevice(nullptr));
    check(device.get(), "starting");
    return device;
}

#if TINTYPE_EMBREE_VERSION >= 4
using Context = RTCRayQueryContext;

inline void initialize(Context& context) { rtcInitRayQueryContext(&context); }

inline void intersect(RTCScene scene, Context& context, RTCRayHit& ray) {
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &context;
    rtcIntersect1(scene, &ray, &arguments);
}

inline void occluded(RTCScene scene, Context& context, RTCRay& ray) {
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.context = &context;
    rtcOccluded1(scene, &ray, &arguments);
}
#else
using Context = RTCIntersectContext;

inline void initialize(Context& context) { rtcInitIntersectContext(&context); }
inline void intersect(RTCScene scene, Context& context, RTCRayHit& ray) { rtcIntersect1(scene, &context, &ray); }
inline void occluded(RTCScene scene, Context& context, RTCRay& ray) { rtcOccluded1(scene, &context, &ray); }
#endif

}  // namespace tintype::embree
