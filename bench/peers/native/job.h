// What every native peer shares: reading a job, timing passes over its rays,
// and writing the answers. The formats are described in external.go.
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

// A wall, or a ray.
struct Line {
	float x1, y1, x2, y2;
	uint32_t floors; // a bit for each
	uint32_t stopsShots;
};

struct Point {
	float x, y;
};

constexpr int floorCount = 32;
constexpr float miss = -1;

inline int floorOf(const Line& ray) { return __builtin_ctz(ray.floors); }

[[noreturn]] inline void fail(const char* why) {
	fprintf(stderr, "%s\n", why);
	exit(1);
}

struct Job {
	std::vector<Line> walls, rays;
	std::vector<float> t;
	uint32_t leastPasses, leastMicros;
	struct {
		uint32_t ticks, bodies;
		float radius;
	} crowd;
	std::vector<Point> positions; // by tick, and then by body

	Job() {
		FILE* f = fopen("job", "rb");
		if (!f) fail("cannot read the job");
		auto read = [f](auto* into, size_t count) {
			if (fread(into, sizeof *into, count, f) != count) fail("the job is cut short");
		};
		uint32_t header[4];
		read(header, 4);
		walls.resize(header[0]), rays.resize(header[1]), t.resize(header[1]);
		leastPasses = header[2], leastMicros = header[3];
		read(walls.data(), walls.size());
		read(rays.data(), rays.size());
		read(&crowd, 1);
		positions.resize(size_t(crowd.ticks) * crowd.bodies);
		read(positions.data(), positions.size());
		fclose(f);
	}

	// The walls that stop shots on a floor.
	std::vector<Line> wallsOn(int floor) const {
		std::vector<Line> found;
		for (const Line& w : walls)
			if (w.stopsShots && (w.floors >> floor & 1)) found.push_back(w);
		return found;
	}

	// Times pass, which must fill in t, after one run to warm the caches.
	template <class Pass> void run(Pass pass) {
		using Clock = std::chrono::steady_clock;
		pass();
		std::vector<float> nanos;
		for (double total = 0; nanos.size() < leastPasses || total < leastMicros * 1e3; total += nanos.back()) {
			auto start = Clock::now();
			pass();
			nanos.push_back(std::chrono::duration<float, std::nano>(Clock::now() - start).count());
		}
		FILE* f = fopen("answers", "wb");
		if (!f) fail("cannot write the answers");
		fwrite(t.data(), sizeof(float), t.size(), f);
		fwrite(nanos.data(), sizeof(float), nanos.size(), f);
		if (fclose(f)) fail("cannot write the answers");
	}
};
