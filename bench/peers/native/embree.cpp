// Embree 4 at its best: a scene a floor with only the walls that stop shots,
// built at high quality, and rays that arrive sorted by floor.
//
// Usage: embree PACKET_WIDTH DEVICE_CONFIG
#if !__has_include(<embree4/rtcore.h>)
#error peer not installed
#else
#include <embree4/rtcore.h>
#if defined(__SSE3__)
#include <pmmintrin.h>
#endif

#include <algorithm>
#include <cmath>

#include "job.h"

// Walls stand this far above and below the rays. For tall walls the builder's
// surface area heuristic becomes the perimeter, which is the right one in a plane.
constexpr float height = 100;

static RTCScene build(RTCDevice device, const std::vector<Line>& walls) {
	RTCScene scene = rtcNewScene(device);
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

template <int width, class Packet, void intersect(const int*, RTCScene, Packet*, RTCIntersectArguments*)>
static void castPackets(const Floor& f, RTCIntersectArguments* args, float* t) {
	Packet q = {};
	std::fill_n(q.ray.mask, width, ~0u);
	alignas(64) int valid[width];
	for (size_t i = 0; i < f.count; i += width) {
		int n = std::min<size_t>(width, f.count - i);
		for (int k = 0; k < width; k++) {
			valid[k] = -(k < n);
			q.ray.org_x[k] = f.x[i + k], q.ray.org_y[k] = f.y[i + k];
			q.ray.dir_x[k] = f.dx[i + k], q.ray.dir_y[k] = f.dy[i + k];
			q.ray.tfar[k] = 1, q.hit.geomID[k] = RTC_INVALID_GEOMETRY_ID;
		}
		intersect(valid, f.scene, &q, args);
		for (int k = 0; k < n; k++) t[i + k] = q.hit.geomID[k] == RTC_INVALID_GEOMETRY_ID ? miss : q.ray.tfar[k];
	}
}

int main(int argc, char** argv) {
	if (argc != 3) fail("usage: embree PACKET_WIDTH DEVICE_CONFIG");
#if defined(__SSE3__)
	_MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
	_MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
	RTCDevice device = rtcNewDevice(argv[2]);
	if (!device) fail("cannot create an Embree device");

	Job job;
	std::vector<Floor> floors;
	for (size_t i = 0; i < job.rays.size(); i++) {
		const Line& r = job.rays[i];
		if (i == 0 || r.floors != job.rays[i - 1].floors) floors.push_back({build(device, job.wallsOn(floorOf(r))), i, 0});
		Floor& f = floors.back();
		f.x.push_back(r.x1), f.y.push_back(r.y1), f.dx.push_back(r.x2 - r.x1), f.dy.push_back(r.y2 - r.y1);
		f.count++;
	}
	for (Floor& f : floors)
		for (auto* column : {&f.x, &f.y, &f.dx, &f.dy}) column->resize(f.count + 16);

	RTCIntersectArguments args;
	rtcInitIntersectArguments(&args);
	args.feature_mask = RTC_FEATURE_FLAG_QUAD;
	int width = atoi(argv[1]);
	auto cast = width == 16  ? castPackets<16, RTCRayHit16, rtcIntersect16>
	            : width == 8 ? castPackets<8, RTCRayHit8, rtcIntersect8>
	                         : castSingly;
	job.run([&] {
		for (const Floor& f : floors) cast(f, &args, &job.t[f.first]);
	});
	if (rtcGetDeviceError(device) != RTC_ERROR_NONE) fail("Embree reported an error");
}
#endif
