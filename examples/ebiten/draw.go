package main

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"golang.org/x/image/font/gofont/gomedium"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
	"github.com/salvo-sim/salvo/spatial"
)

const (
	spriteSize  = 32 // pixels
	lineSpacing = 20
	flashTicks  = 24
	help        = "WASD walks     The mouse aims     Tab shows the colliders     R restarts     Save a table in data/arsenal to change the weapons"
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

func faded(c color.NRGBA, opacity float32) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

// A view draws a game.
type view struct {
	game   *game
	debug  bool
	notice string // why a table was refused

	floor, walls        *ebiten.Image
	disc, glow, crawler *ebiten.Image
	font                *text.GoTextFace
	kinds               map[salvo.KindID]style
	flashes             []flash
}

type style struct {
	colour      color.NRGBA
	blastRadius float32
}

type flash struct {
	at     salvo.Vec
	radius float32
	colour color.NRGBA
	tick   uint64
}

func newView(g *game, debug bool) (*view, error) {
	font, err := text.NewGoTextFaceSource(bytes.NewReader(gomedium.TTF))
	if err != nil {
		return nil, err
	}
	v := &view{game: g, debug: debug, font: &text.GoTextFace{Source: font, Size: 15}}
	v.paintSprites()
	v.paintMap()
	return v, nil
}

func (v *view) paintSprites() {
	const middle = spriteSize / 2
	v.disc = ebiten.NewImage(spriteSize, spriteSize)
	vector.FillCircle(v.disc, middle, middle, middle, color.White, true)
	v.glow = ebiten.NewImage(spriteSize, spriteSize)
	for radius := float32(1); radius <= middle; radius++ {
		vector.FillCircle(v.glow, middle, middle, radius, faded(rgb(0xffffff), 1/(radius+1)), true)
	}
	v.crawler = ebiten.NewImage(spriteSize, spriteSize)
	vector.FillCircle(v.crawler, middle, middle, middle, rgb(0x404040), true)
	vector.FillCircle(v.crawler, middle, middle, middle-3, color.White, true)
	vector.FillCircle(v.crawler, middle+6, middle-6, 4, color.Black, true)
	vector.FillCircle(v.crawler, middle+6, middle+6, 4, color.Black, true)
}

// paintMap draws the level's colliders, so the map needs no pictures.
func (v *view) paintMap() {
	const flagstone = 40 // pixels
	v.floor = ebiten.NewImage(screenWidth, screenHeight)
	v.floor.Fill(rgb(0x12151c))
	for x := float32(0); x < screenWidth; x += flagstone {
		for y := float32(0); y < screenHeight; y += flagstone {
			vector.FillRect(v.floor, x, y, flagstone-1, flagstone-1, rgb(0x191d26), false)
		}
	}
	v.walls = ebiten.NewImage(screenWidth, screenHeight)
	for _, c := range v.game.level.Colliders {
		fill, edge := rgb(0x2f3748), rgb(0x66738f)
		if c.Material == "wood" {
			fill, edge = rgb(0x5e4428), rgb(0xa37a48)
		}
		var path vector.Path
		outline(&path, c)
		vector.FillPath(v.walls, &path, nil, paint(fill))
		vector.StrokePath(v.walls, &path, &vector.StrokeOptions{Width: 2, MiterLimit: 2}, paint(edge))
	}
}

func paint(c color.NRGBA) *vector.DrawPathOptions {
	options := &vector.DrawPathOptions{AntiAlias: true}
	options.ColorScale.ScaleWithColor(c)
	return options
}

func outline(path *vector.Path, c spatial.Collider) {
	shape := c.Shape.Rotate(salvo.Vec{}, c.Angle).Translate(c.Position)
	for i, point := range shape.AppendPoints(nil) {
		p, radius := point.Scale(pixelsPerMetre), shape.Radius()*pixelsPerMetre
		if i == 0 {
			path.MoveTo(p.X+radius, p.Y)
		}
		if radius > 0 {
			path.Arc(p.X, p.Y, radius, 0, 2*math.Pi, vector.Clockwise)
		} else {
			path.LineTo(p.X, p.Y)
		}
	}
	path.Close()
}

// readColours takes each kind's colour from the game's own column in the table of projectiles.
func (v *view) readColours(catalog arsenal.Catalog) {
	v.kinds = map[salvo.KindID]style{}
	for _, kind := range catalog.Arsenal.Kinds {
		hex := uint32(0xffffff)
		if cell := catalog.Projectiles.Text(kind.Name, "colour"); cell != "" {
			if _, err := fmt.Sscanf(cell, "#%x", &hex); err != nil {
				v.notice = fmt.Sprintf("the colour of %s is %q, and not like #ff9040", kind.Name, cell)
			}
		}
		if id, err := v.game.world.KindID(kind.Name); err == nil {
			v.kinds[id] = style{rgb(hex), kind.BlastRadius}
		}
	}
}

// show turns an event into a flash, and a kill into a stain too.
func (v *view) show(e salvo.Event, killed bool) {
	kind, now := v.kinds[e.Kind], v.game.world.Tick()
	switch {
	case e.Type == salvo.Blast && e.Collider == 0:
		v.flashes = append(v.flashes, flash{e.Position, 1.5 * kind.blastRadius, kind.colour, now})
	case e.Type == salvo.Hit:
		v.flashes = append(v.flashes, flash{e.Position, 0.7, kind.colour, now})
	}
	if killed {
		stamp(v.floor, v.disc, e.Position, salvo.V(0.45, 0.25), e.Velocity, faded(rgb(0x2c4a30), 0.2), ebiten.BlendSourceOver)
	}
}

// stamp draws a sprite with some half-length and half-width, turned along a direction.
func stamp(dst, sprite *ebiten.Image, at, half, along salvo.Vec, c color.NRGBA, blend ebiten.Blend) {
	options := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear, Blend: blend}
	options.GeoM.Translate(-spriteSize/2, -spriteSize/2)
	options.GeoM.Scale(float64(2*half.X/spriteSize), float64(2*half.Y/spriteSize))
	options.GeoM.Rotate(math.Atan2(float64(along.Y), float64(along.X)))
	options.GeoM.Translate(float64(at.X), float64(at.Y))
	options.GeoM.Scale(pixelsPerMetre, pixelsPerMetre)
	options.ColorScale.ScaleWithColor(c)
	dst.DrawImage(sprite, &options)
}

func drawRound(dst, sprite *ebiten.Image, at salvo.Vec, radius float32, c color.NRGBA, blend ebiten.Blend) {
	stamp(dst, sprite, at, salvo.V(radius, radius), salvo.Vec{}, c, blend)
}

func (v *view) draw(screen *ebiten.Image) {
	screen.DrawImage(v.floor, nil)
	v.drawEntities(screen)
	v.drawShots(screen)
	screen.DrawImage(v.walls, nil)
	if v.debug {
		v.drawOverlay(screen)
	}
	v.drawStatus(screen)
}

func (v *view) drawEntities(screen *ebiten.Image) {
	g := v.game
	drawRound(screen, v.glow, g.player, 14, faded(rgb(0x6090ff), 0.3), ebiten.BlendLighter)
	for query := g.allEnemies.Query(&g.entities); query.Next(); {
		pose, e := query.Get()
		skin := rgb(0x5fae5a)
		if e.wounded {
			skin = rgb(0xe0604a)
		} else if e.speed > 0.04 {
			skin = rgb(0xb5d65a)
		}
		stamp(screen, v.crawler, pose.Position, salvo.V(1, 1).Scale(1.15*enemyRadius), e.heading, skin, ebiten.BlendSourceOver)
	}
	drawRound(screen, v.disc, g.player, playerRadius, rgb(0xffffff), ebiten.BlendSourceOver)
	drawRound(screen, v.disc, g.player, 0.75*playerRadius, rgb(0x3a78ff), ebiten.BlendSourceOver)
	for query := g.allDrones.Query(&g.entities); query.Next(); {
		pose, gun := query.Get()
		stamp(screen, v.disc, pose.Position, salvo.V(0.4, 0.2), gun.Aim.Dir, rgb(0xc8d8ff), ebiten.BlendSourceOver)
	}
}

// drawShots reads the projectiles straight from Salvo's columns.
func (v *view) drawShots(screen *ebiten.Image) {
	const trailSeconds = 0.08
	rows := v.game.world.Projectiles()
	for i, at := range rows.Position {
		colour, velocity := v.kinds[rows.Kind[i]].colour, rows.Velocity[i]
		half := min(velocity.Len()*trailSeconds, rows.Life[i].Flown) / 2
		stamp(screen, v.disc, at.Sub(velocity.Unit().Scale(half)), salvo.V(half, 0.09), velocity, faded(colour, 0.8), ebiten.BlendLighter)
		drawRound(screen, v.glow, at, 0.6, colour, ebiten.BlendLighter)
	}
	now := v.game.world.Tick()
	v.flashes = slices.DeleteFunc(v.flashes, func(f flash) bool { return now-f.tick >= flashTicks })
	for _, f := range v.flashes {
		drawRound(screen, v.glow, f.at, f.radius, faded(f.colour, 1-float32(now-f.tick)/flashTicks), ebiten.BlendLighter)
	}
}

// drawOverlay shows what Salvo has: the cells of its grid, and the bounds of every collider.
func (v *view) drawOverlay(screen *ebiten.Image) {
	space := v.game.world.Space()
	cell := space.CellSize() * pixelsPerMetre
	for at := float32(0); cell > 0 && at < screenWidth; at += cell {
		vector.FillRect(screen, at, 0, 1, screenHeight, faded(rgb(0xffffff), 0.15), false)
		vector.FillRect(screen, 0, at, screenWidth, 1, faded(rgb(0xffffff), 0.15), false)
	}
	for h := range space.All() {
		c, _ := space.Collider(h) // All yields no stale handle
		lo, hi := c.Shape.Rotate(salvo.Vec{}, c.Angle).Translate(c.Position).Bounds()
		corner, size := lo.Scale(pixelsPerMetre), hi.Sub(lo).Scale(pixelsPerMetre)
		vector.StrokeRect(screen, corner.X, corner.Y, size.X, size.Y, 1, faded(rgb(0x5ad7ff), 0.7), false)
	}
	v.print(screen, 430, 15, fmt.Sprintf("%d colliders     cells of %.1f m     %.0f frames a second", space.Len(), space.CellSize(), ebiten.ActualFPS()))
}

func (v *view) drawStatus(screen *ebiten.Image) {
	g := v.game
	v.print(screen, 16, 15, "Health")
	vector.FillRect(screen, 72, 17, 200, 14, rgb(0x12151c), false)
	vector.FillRect(screen, 72, 17, 200*g.health/playerHealth, 14, rgb(0xe0604a), false)
	v.print(screen, 296, 15, fmt.Sprintf("%d kills", g.kills))
	v.print(screen, 860, 15, fmt.Sprintf("%d enemies     %d projectiles     Salvo: %.2f ms a tick", g.enemyCount, g.world.Len(), 1000*g.salvoTime.Seconds()))
	v.print(screen, 16, screenHeight-25, help)
	if v.notice != "" {
		_, height := text.Measure(v.notice, v.font, lineSpacing)
		vector.FillRect(screen, 0, 48, screenWidth, float32(height)+20, rgb(0x7a2418), false)
		v.print(screen, 16, 58, v.notice)
	}
	if g.health == 0 {
		vector.FillRect(screen, 0, screenHeight/2-30, screenWidth, 60, faded(rgb(0), 0.8), false)
		v.print(screen, screenWidth/2-150, screenHeight/2-9, "The horde has got you. Press R to try again.")
	}
}

func (v *view) print(screen *ebiten.Image, x, y float64, message string) {
	var options text.DrawOptions
	options.GeoM.Translate(x, y)
	options.LineSpacing = lineSpacing
	text.Draw(screen, message, v.font, &options)
}
