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

	Job() {
		FILE* f = fopen("job", "rb");
		uint32_t header[4];
		if (!f || fread(header, sizeof header, 1, f) != 1) fail("cannot read the job");
		walls.resize(header[0]), rays.resize(header[1]), t.resize(header[1]);
		leastPasses = header[2], leastMicros = header[3];
		for (auto* lines : {&walls, &rays})
			if (fread(lines->data(), sizeof(Line), lines->size(), f) != lines->size()) fail("the job is cut short");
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
