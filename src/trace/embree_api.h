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

/// Lets a query bring its own filter.
inline constexpr RTCSceneFlags filter_in_query = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;

inline void initialize(Context& context) { rtcInitRayQueryContext(&context); }

inline RTCIntersectArguments to_intersect(Context& context) {
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &context;
    return arguments;
}

inline RTCOccludedArguments to_occlude(Context& context, RTCFilterFunctionN filter) {
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.context = &context;
    arguments.filter = filter;
    if (filter != nullptr) arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    return arguments;
}

inline void intersect(RTCScene scene, Context& context, RTCRayHit& ray) {
    RTCIntersectArguments arguments = to_intersect(context);
    rtcIntersect1(scene, &ray, &arguments);
}

inline void intersect(RTCScene scene, Context& context, const int* valid, RTCRayHit8& rays) {
    RTCIntersectArguments arguments = to_intersect(context);
    rtcIntersect8(valid, scene, &rays, &arguments);
}

inline void occluded(RTCScene scene, Context& context, const int* valid, RTCRay8& rays, RTCFilterFunctionN filter) {
    RTCOccludedArguments arguments = to_occlude(context, filter);
    rtcOccluded8(valid, scene, &rays, &arguments);
}
#else
using Context = RTCIntersectContext;

inline constexpr RTCSceneFlags filter_in_query = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;

inline void initialize(Context& context) { rtcInitIntersectContext(&context); }
inline void intersect(RTCScene scene, Context& context, RTCRayHit& ray) { rtcIntersect1(scene, &context, &ray); }

inline void intersect(RTCScene scene, Context& context, const int* valid, RTCRayHit8& rays) {
    rtcIntersect8(valid, scene, &context, &rays);
}

inline void occluded(RTCScene scene, Context& context, const int* valid, RTCRay8& rays, RTCFilterFunctionN filter) {
    context.filter = filter;
    rtcOccluded8(valid, scene, &context, &rays);
}
#endif

}  // namespace tintype::embree
