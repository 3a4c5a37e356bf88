package level

import (
	"os"
	"testing"
)

func TestPublicMaps(t *testing.T) {
	const dir = "../../shared/tiled"
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the public maps are not beside the checkout:", err)
	}
	for _, c := range []struct {
		name              string
		rules             []Rule
		colliders, spawns int
	}{
		{"tiled-libtiled-java/orthogonal-outside/orthogonal-outside.tmx", []Rule{"class:Fixture", "property:static"}, 1, 1},
		{"tiled-libtiled-java/perspective_walls/perspective_walls.tmx", []Rule{"layer:Walls*"}, 79, 0},
		{"tiled-sticker-knight/map/sandbox.tmx", []Rule{"property:bodyType", "layer:bounds"}, 20, 0},
		{"rs-tiled/tiled_base64_gzip.tmx", []Rule{"layer:Tile Layer 1", "layer:Object group"}, 161 + 8, 0},
		{"rs-tiled/tiled_base64_zstandard.tmx", []Rule{"layer:Tile Layer 1", "layer:Object group"}, 161 + 8, 0},
		{"rs-tiled/tiled_base64_zlib_infinite.tmx", []Rule{"layer:Background", "layer:Ground"}, 2304 + 273, 0},
		{"rs-tiled/tiled_flipped.tmx", []Rule{"layer:Tile Layer 1"}, 4, 0},
		{"rs-tiled/templates/example.tmx", []Rule{"class:wall"}, 7627, 4},
		{"rs-tiled/tiled_object_template.tmx", []Rule{"layer:Object Layer 1"}, 5, 0},
		{"rs-tiled/tiled_object_capsule.tmx", []Rule{"layer:Object Layer 1"}, 2, 0},
		{"rs-tiled/tiled_class_property.tmx", []Rule{"property:class property.test_property_1=3"}, 1, 0},
		{"pytiled_parser/map_tests/external_tileset_dif_dir/map.json", []Rule{"shapes"}, 2, 0},
		{"pytiled_parser/map_tests/template/map.json", []Rule{"layer:Object Layer 1"}, 3, 0},
		{"pytiled_parser/layer_tests/infinite_map/map.json", []Rule{"layer:Tile Layer 1"}, 48, 0},
		{"pytiled_parser/layer_tests/b64_zstd/map.json", []Rule{"layer:Tile Layer 1", "layer:Group 1"}, 48 + 1, 0},
		{"go-tiled/test_render_objects.tmx", []Rule{"layer:Object Group 1"}, 10, 0},
		{"tmxlite/maps/platform.tmx", []Rule{"layer:Objects"}, 109, 0},
		{"bevy_ecs_tiled/maps/orthogonal/group_layers.tmx", []Rule{"layer:Collisions", "shapes"}, 7 + 56, 0},
		{"flame_tiled/map-with-same-level-tsx.tmx", []Rule{"layer:Background"}, 21, 0},
		{"DotTiled/map-with-many-layers/map-with-many-layers.tmj", []Rule{"layer:Root"}, 4 + 10 + 5, 0},
		{"kidscancode-zombie-shooter/maps/level1.tmx", []Rule{"name:wall"}, 58, 1},
		{"kidscancode-zombie-shooter/maps/level1.tmx", []Rule{"layer:Obstacles", "!name:zombie", "!name:h*", "!name:shotgun", "!name:player"}, 58, 1},
	} {
		l, err := LoadFS(os.DirFS(dir), c.name, Options{Solid: c.rules})
		if err != nil {
			t.Error(err)
		} else if len(l.Colliders) != c.colliders || len(l.Spawns) != c.spawns {
			t.Errorf("%s: %d colliders and %d spawns, want %d and %d", c.name, len(l.Colliders), len(l.Spawns), c.colliders, c.spawns)
		}
	}
	_, err := Load(dir+"/tiled-libtiled-java/isometric_grass_and_water/isometric_grass_and_water.tmx", Options{})
	wantError(t, err, "isometric maps")
	_, err = Load(dir+"/tiled-libtiled-java/test_hexagonal_tile/test_hexagonal_tile_60x60x30.tmx", Options{})
	wantError(t, err, "hexagonal maps")
}
