// Box2D 2.4 at its best: a world a floor with only the walls that stop shots,
// as edges of one static body, and rays that arrive sorted by floor.
#if !__has_include(<box2d/b2_world.h>)
#error peer not installed
#else
#include <box2d/box2d.h>

#include "job.h"

struct Nearest : b2RayCastCallback {
	float t = miss;
	float ReportFixture(b2Fixture*, const b2Vec2&, const b2Vec2&, float fraction) override { return t = fraction; }
};

int main() {
	Job job;
	b2World* worlds[floorCount];
	for (int floor = 0; floor < floorCount; floor++) {
		worlds[floor] = new b2World({0, 0});
		b2BodyDef fixed;
		b2Body* body = worlds[floor]->CreateBody(&fixed);
		for (const Line& w : job.wallsOn(floor)) {
			b2EdgeShape edge;
			edge.SetTwoSided({w.x1, w.y1}, {w.x2, w.y2});
			body->CreateFixture(&edge, 0);
		}
	}
	job.run([&] {
		for (size_t i = 0; i < job.rays.size(); i++) {
			const Line& r = job.rays[i];
			Nearest nearest;
			worlds[floorOf(r)]->RayCast(&nearest, {r.x1, r.y1}, {r.x2, r.y2});
			job.t[i] = nearest.t;
		}
	});
}
#endif
