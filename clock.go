package salvo

import (
	"cmp"
	"time"
)

// A Clock turns the time between frames into fixed ticks.
// The zero value runs at 60 ticks a second.
//
//	for range clock.Advance(frameTime) {
//		handle(world.Step())
//	}
//	draw(clock.Fraction())
type Clock struct {
	// Rate is the number of ticks in a second: give it [World.Rate].
	// A value that is not above 0, or is over 4,000, means 60.
	Rate float64
	// MaxFrame is the most time that one frame counts for, so that a stall
	// is not followed by a longer one. Zero means a quarter of a second.
	MaxFrame time.Duration

	// spare is the time left over, in billionths of a tick. For a whole Rate
	// it is a whole number, so the clock does not drift.
	spare float64
}

// Advance adds a frame's time, and returns how many ticks are due.
func (c *Clock) Advance(frame time.Duration) int {
	frame = max(min(frame, cmp.Or(c.MaxFrame, time.Second/4)), 0)
	rate := c.Rate
	if !(rate > 0 && rate <= maxRate) {
		rate = defaultRate
	}
	c.spare += float64(float64(frame) * rate)
	ticks := int(c.spare / 1e9)
	c.spare = max(c.spare-float64(float64(ticks)*1e9), 0)
	return ticks
}

// Fraction returns how much of the next tick has passed, from 0 up to 1.
// Draw a projectile that far between its last two positions, or at
// Position - Velocity*(1-Fraction)/Rate.
func (c *Clock) Fraction() float32 { return min(float32(c.spare/1e9), 1-0x1p-24) }
