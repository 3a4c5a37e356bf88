// Embree 4 at its best: a scene a floor with only the walls that stop shots,
// built at high quality, and rays that arrive sorted by floor.
//
// Usage: embree first|all PACKET_WIDTH DEVICE_CONFIG
#if !__has_include(<embree4/rtcore.h>)
#error peer not installed
#else
#include <embree4/rtcore.h>
#if defined(__SSE3__)
#include <pmmintrin.h>
#endif

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "job.h"

// Walls stand this far above and below the rays. For tall walls the builder's
// surface area heuristic becomes the perimeter, which is the right one in a plane.
constexpr float height = 100;

static RTCScene build(RTCDevice device, const std::vector<Line>& walls, RTCSceneFlags flags) {
	RTCScene scene = rtcNewScene(device);
	rtcSetSceneFlags(scene, flags);
	rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
	if (!walls.empty()) {
		RTCGeometry quads = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_QUAD);
		rtcSetGeometryBuildQuality(quads, RTC_BUILD_QUALITY_HIGH);
		auto* vertex = (float*)rtcSetNewGeometryBuffer(quads, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 3 * sizeof(float), 4 * walls.size());
		auto* index = (unsigned*)rtcSetNewGeometryBuffer(quads, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4, 4 * sizeof(unsigned), walls.size());
		for (const Line& w : walls) {
			const float corners[] = {w.x1, w.y1, -height, w.x2, w.y2, -height, w.x2, w.y2, height, w.x1, w.y1, height};
			vertex = std::copy(std::begin(corners), std::end(corners), vertex);
		}
		for (unsigned i = 0; i < 4 * walls.size(); i++) index[i] = i;
		rtcCommitGeometry(quads);
		rtcAttachGeometry(scene, quads);
		rtcReleaseGeometry(quads);
	}
	rtcCommitScene(scene);
	return scene;
}

// The rays of one floor, as columns padded to whole packets.
struct Floor {
	RTCScene scene;
	size_t first, count;
	std::vector<float> x, y, dx, dy;
};

static void castSingly(const Floor& f, RTCIntersectArguments* args, float* t) {
	for (size_t i = 0; i < f.count; i++) {
		RTCRayHit q;
		q.ray = {f.x[i], f.y[i], 0, 0, f.dx[i], f.dy[i], 0, 0, 1, ~0u, 0, 0};
		q.hit.geomID = RTC_INVALID_GEOMETRY_ID;
		rtcIntersect1(f.scene, &q, args);
		t[i] = q.hit.geomID == RTC_INVALID_GEOMETRY_ID ? miss : q.ray.tfar;
	}
}

// Loads the rays from i on into a packet, and returns how many there are.
template <int width, class Rays> static int load(const Floor& f, size_t i, Rays& rays, int* valid) {
	int n = std::min<size_t>(width, f.count - i);
	for (int k = 0; k < width; k++) {
		valid[k] = -(k < n);
		rays.org_x[k] = f.x[i + k], rays.org_y[k] = f.y[i + k];
		rays.dir_x[k] = f.dx[i + k], rays.dir_y[k] = f.dy[i + k];
		rays.tfar[k] = 1;
	}
	return n;
}

template <int width, class Packet, void intersect(const int*, RTCScene, Packet*, RTCIntersectArguments*)>
static void castPackets(const Floor& f, RTCIntersectArguments* args, float* t) {
	Packet q = {};
	std::fill_n(q.ray.mask, width, ~0u);
	alignas(64) int valid[width];
	for (size_t i = 0; i < f.count; i += width) {
		int n = load<width>(f, i, q.ray, valid);
		std::fill_n(q.hit.geomID, width, RTC_INVALID_GEOMETRY_ID);
		intersect(valid, f.scene, &q, args);
		for (int k = 0; k < n; k++) t[i + k] = q.hit.geomID[k] == RTC_INVALID_GEOMETRY_ID ? miss : q.ray.tfar[k];
	}
}

static void castForFirstHits(Job& job, const std::vector<Floor>& floors, int width) {
	RTCIntersectArguments args;
	rtcInitIntersectArguments(&args);
	args.feature_mask = RTC_FEATURE_FLAG_QUAD;
	auto cast = width == 16  ? castPackets<16, RTCRayHit16, rtcIntersect16>
	            : width == 8 ? castPackets<8, RTCRayHit8, rtcIntersect8>
	                         : castSingly;
	job.run([&] {
		for (const Floor& f : floors) cast(f, &args, &job.t[f.first]);
	});
}

// Gathers every hit of a packet in one traversal, by a filter that notes each and rejects it.
// That suits an occlusion query, which does not spend time on visiting nodes in order.
struct Collector : RTCRayQueryContext {
	struct Hit {
		float t;
		unsigned wall;
	};
	std::vector<Hit> hits[16]; // by the ray's id, which is its place in the packet

	static void filter(const RTCFilterFunctionNArguments* a) {
		for (unsigned k = 0; k < a->N; k++) {
			if (!a->valid[k]) continue;
			a->valid[k] = 0;
			auto& found = static_cast<Collector*>(a->context)->hits[RTCRayN_id(a->ray, a->N, k)];
			Hit hit = {RTCRayN_tfar(a->ray, a->N, k), RTCHitN_primID(a->hit, a->N, k)};
			// A wall may be in several leaves, and is two triangles.
			if (std::none_of(found.begin(), found.end(), [&](Hit other) { return other.wall == hit.wall; })) found.push_back(hit);
		}
	}

	// Hands over the hits of one ray, the nearest first.
	void drain(int ray, std::vector<float>& t) {
		std::sort(hits[ray].begin(), hits[ray].end(), [](Hit a, Hit b) { return a.t < b.t; });
		for (Hit hit : hits[ray]) t.push_back(hit.t);
		t.push_back(miss);
		hits[ray].clear();
	}
};

static void collectSingly(const Floor& f, RTCOccludedArguments* args, std::vector<float>& t) {
	for (size_t i = 0; i < f.count; i++) {
		RTCRay ray = {f.x[i], f.y[i], 0, 0, f.dx[i], f.dy[i], 0, 0, 1, ~0u, 0, 0};
		rtcOccluded1(f.scene, &ray, args);
		static_cast<Collector*>(args->context)->drain(0, t);
	}
}

template <int width, class Packet, void occluded(const int*, RTCScene, decltype(Packet::ray)*, RTCOccludedArguments*)>
static void collectPackets(const Floor& f, RTCOccludedArguments* args, std::vector<float>& t) {
	Packet q = {}; // with room for hits, without which a packet wider than the CPU's vectors crashes Embree
	auto& rays = q.ray;
	std::fill_n(rays.mask, width, ~0u);
	std::iota(rays.id, rays.id + width, 0);
	alignas(64) int valid[width];
	for (size_t i = 0; i < f.count; i += width) {
		int n = load<width>(f, i, rays, valid);
		occluded(valid, f.scene, &rays, args);
		for (int k = 0; k < n; k++) static_cast<Collector*>(args->context)->drain(k, t);
	}
}

static void castForAllHits(Job& job, const std::vector<Floor>& floors, int width) {
	Collector collector;
	rtcInitRayQueryContext(&collector);
	RTCOccludedArguments args;
	rtcInitOccludedArguments(&args);
	args.feature_mask = RTCFeatureFlags(RTC_FEATURE_FLAG_QUAD | RTC_FEATURE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS);
	args.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
	args.context = &collector;
	args.filter = Collector::filter;
	auto collect = width == 16  ? collectPackets<16, RTCRayHit16, rtcOccluded16>
	               : width == 8 ? collectPackets<8, RTCRayHit8, rtcOccluded8>
	                            : collectSingly;
	job.run([&] {
		job.t.clear();
		for (const Floor& f : floors) collect(f, &args, job.t);
	});
}

int main(int argc, char** argv) {
	if (argc != 4) fail("usage: embree first|all PACKET_WIDTH DEVICE_CONFIG");
	const bool all = strcmp(argv[1], "all") == 0;
	const RTCSceneFlags flags = all ? RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS : RTC_SCENE_FLAG_NONE;
#if defined(__SSE3__)
	_MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
	_MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
	RTCDevice device = rtcNewDevice(argv[3]);
	if (!device) fail("cannot create an Embree device");

	Job job;
	std::vector<Floor> floors;
	for (size_t i = 0; i < job.rays.size(); i++) {
		const Line& r = job.rays[i];
		if (i == 0 || r.floors != job.rays[i - 1].floors) floors.push_back({build(device, job.wallsOn(floorOf(r)), flags), i, 0});
		Floor& f = floors.back();
		f.x.push_back(r.x1), f.y.push_back(r.y1), f.dx.push_back(r.x2 - r.x1), f.dy.push_back(r.y2 - r.y1);
		f.count++;
	}
	for (Floor& f : floors)
		for (auto* column : {&f.x, &f.y, &f.dx, &f.dy}) column->resize(f.count + 16);

	(all ? castForAllHits : castForFirstHits)(job, floors, atoi(argv[2]));
	if (rtcGetDeviceError(device) != RTC_ERROR_NONE) fail("Embree reported an error");
}
#endif
