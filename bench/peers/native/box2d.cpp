// Box2D 2.4 at its best. Among walls, that is a world a floor with only those that
// stop shots, as edges of one static body, and rays that arrive sorted by floor.
// Among moving bodies it is the bare tree, with no world to step and no pairs to find.
//
// Usage: box2d [FORESIGHT], which scales how far ahead of a moving body its box reaches.
#if !__has_include(<box2d/b2_world.h>)
#error peer not installed
#else
#include <box2d/box2d.h>

#include "job.h"

struct Nearest : b2RayCastCallback {
	float t = miss;
	float ReportFixture(b2Fixture*, const b2Vec2&, const b2Vec2&, float fraction) override { return t = fraction; }
};

static void amongWalls(Job& job) {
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

// Finds the nearest of some circles, as a callback of b2DynamicTree.
struct NearestCircle {
	const b2DynamicTree& tree;
	float t = miss;

	float RayCastCallback(const b2RayCastInput& ray, int32 proxy) {
		const b2Transform identity({0, 0}, b2Rot(0));
		b2RayCastOutput hit;
		auto* circle = static_cast<const b2CircleShape*>(tree.GetUserData(proxy));
		if (!circle->b2CircleShape::RayCast(&hit, ray, identity, 0)) return ray.maxFraction;
		return t = hit.fraction;
	}
};

static b2AABB boundsOf(const b2CircleShape& circle) {
	const b2Vec2 reach(circle.m_radius, circle.m_radius);
	return {circle.m_p - reach, circle.m_p + reach};
}

static void amongBodies(Job& job, float foresight) {
	const size_t bodies = job.crowd.bodies, raysATick = job.rays.size() / job.crowd.ticks;
	b2DynamicTree tree;
	std::vector<b2CircleShape> circles(bodies);
	std::vector<int32> proxies(bodies);
	for (size_t i = 0; i < bodies; i++) {
		const Point& last = job.positions[job.positions.size() - bodies + i];
		circles[i].m_p = {last.x, last.y};
		circles[i].m_radius = job.crowd.radius;
		proxies[i] = tree.CreateProxy(boundsOf(circles[i]), &circles[i]);
	}
	job.run([&] {
		for (size_t tick = 0; tick < job.crowd.ticks; tick++) {
			for (size_t i = 0; i < bodies; i++) {
				const Point& p = job.positions[tick * bodies + i];
				const b2Vec2 to(p.x, p.y), stride = to - circles[i].m_p;
				circles[i].m_p = to;
				tree.MoveProxy(proxies[i], boundsOf(circles[i]), foresight * stride);
			}
			for (size_t i = tick * raysATick; i < (tick + 1) * raysATick; i++) {
				const Line& r = job.rays[i];
				NearestCircle nearest{tree};
				tree.RayCast(&nearest, {{r.x1, r.y1}, {r.x2, r.y2}, 1});
				job.t[i] = nearest.t;
			}
		}
	});
}

int main(int argc, char** argv) {
	Job job;
	if (job.crowd.ticks > 0)
		amongBodies(job, argc > 1 ? atof(argv[1]) : 1);
	else
		amongWalls(job);
}
#endif
