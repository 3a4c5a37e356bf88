# Godot 3 as a multi-floor game has to use it. Its ray cast matches any bit of
# a mask, so a hit that lacks the floor or the projectile layer goes on an
# ignore list, and the ray is cast again. The formats are described in external.go.
extends SceneTree

const PIXELS = 32.0 # a metre; the broadphase is tuned for pixels
const PROJECTILE = 1 << 31 # which leaves 31 floors
const MISS = -1.0

var space = Physics2DServer.space_create()
var masks = {} # by body
var rays = []
var least_passes
var least_micros

func read_line(file):
	var a = Vector2(file.get_float(), file.get_float()) * PIXELS
	var b = Vector2(file.get_float(), file.get_float()) * PIXELS
	var floors = file.get_32()
	return [a, b, floors | (PROJECTILE if file.get_32() else 0)]

func _initialize():
	var file = File.new()
	file.open("res://job", File.READ)
	var wall_count = file.get_32()
	var ray_count = file.get_32()
	least_passes = file.get_32()
	least_micros = file.get_32()
	Physics2DServer.space_set_active(space, true)
	for _i in wall_count:
		var wall = read_line(file)
		var shape = Physics2DServer.segment_shape_create()
		Physics2DServer.shape_set_data(shape, Rect2(wall[0], wall[1]))
		var body = Physics2DServer.body_create()
		Physics2DServer.body_set_mode(body, Physics2DServer.BODY_MODE_STATIC)
		Physics2DServer.body_add_shape(body, shape)
		Physics2DServer.body_attach_object_instance_id(body, get_instance_id()) # a hit without one crashes
		Physics2DServer.body_set_collision_layer(body, wall[2])
		Physics2DServer.body_set_collision_mask(body, 0)
		Physics2DServer.body_set_space(body, space)
		masks[body] = wall[2]
	for _i in ray_count:
		rays.append(read_line(file))

func cast_all(state):
	var answers = []
	for ray in rays:
		var ignore = []
		var t = MISS
		while true:
			var hit = state.intersect_ray(ray[0], ray[1], ignore, ray[2])
			if hit.empty():
				break
			if masks[hit.rid] & ray[2] == ray[2]:
				t = ray[0].distance_to(hit.position) / ray[0].distance_to(ray[1])
				break
			ignore.append(hit.rid)
		answers.append(t)
	return answers

# The space can be queried only within a physics frame.
func _iteration(_delta):
	if rays.empty(): # a late frame may run several times before quit takes effect
		return
	var state = Physics2DServer.space_get_direct_state(space)
	var file = File.new()
	file.open("res://answers", File.WRITE)
	for t in cast_all(state):
		file.store_float(t)
	var passes = 0
	var total = 0
	while passes < least_passes or total < least_micros:
		var start = OS.get_ticks_usec()
		cast_all(state)
		var micros = OS.get_ticks_usec() - start
		file.store_float(micros * 1000.0)
		passes += 1
		total += micros
	file.close()
	rays.clear()
	quit()
