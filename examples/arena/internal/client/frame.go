package client

import (
	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// Controls are the keyboard, the mouse and the page's settings.
type Controls struct {
	Right, Down                    int8
	Target                         spatial.Vec
	Weapon                         int
	Trigger, Reload, Crouch, Salvo bool

	Latency                           float64 // of a round trip, in milliseconds
	Loss                              float64 // each way, from 0 to 1
	Prediction, Compensation, Rewound bool
}

// A Frame is all that the page needs in order to draw.
type Frame struct {
	Ready  bool   `json:"ready"` // if not, there is only a notice
	Notice string `json:"notice"`

	Me       game.Fighter   `json:"me"`
	Fighters []game.Fighter `json:"fighters,omitempty"` // with Me, if alive
	Rewound  []game.Fighter `json:"rewound,omitempty"`
	Rounds   []Round        `json:"rounds,omitempty"`
	Cues     []Cue          `json:"cues,omitempty"`

	// The walls that have come and gone since the last frame.
	Built  []Wall   `json:"built,omitempty"`
	Broken []string `json:"broken,omitempty"`

	Weapons []string  `json:"weapons"`
	Gun     Gun       `json:"gun"`
	Kills   uint16    `json:"kills"`
	Score   [2]uint16 `json:"score"` // by team
	Salvo   bool      `json:"salvo"`
	Meters  Meters    `json:"meters"`
	Sizes   Sizes     `json:"sizes"`
}

// A Round is the stretch that a projectile flew since the last frame.
type Round struct {
	From   spatial.Vec  `json:"from"`
	To     spatial.Vec  `json:"to"`
	Floor  layers.Floor `json:"floor"`
	Height float32      `json:"height"`
	Kind   string       `json:"kind"`
	Role   string       `json:"role"`
}

// A Cue is an effect to play. Its types are those of web/effects.js.
type Cue struct {
	game.Place
	Type     string      `json:"type"`
	Dir      spatial.Vec `json:"dir"`
	Kind     string      `json:"kind,omitempty"`
	Material string      `json:"material,omitempty"`
	Radius   float32     `json:"radius,omitempty"`
	Text     string      `json:"text,omitempty"`
}

// A Wall is a collider of the level.
type Wall struct {
	ID       string        `json:"id"`
	Points   []spatial.Vec `json:"points"`
	Radius   float32       `json:"radius"`
	Lo       spatial.Vec   `json:"lo"`
	Hi       spatial.Vec   `json:"hi"`
	Floors   []int         `json:"floors"`
	Material string        `json:"material"`
	Top      float32       `json:"top"`   // 0 for none
	Moves    bool          `json:"moves"` // so it is broken and built anew as it does
	Sensor   bool          `json:"sensor"`
	Link     bool          `json:"link"`
	ToFloor  layers.Floor  `json:"toFloor"`
}

// A Gun is the one in the player's hands.
type Gun struct {
	Weapon    int  `json:"weapon"`
	Ammo      int  `json:"ammo"`
	Magazine  int  `json:"magazine"`
	Reloading bool `json:"reloading"`
}

// Meters are measured over about a second. Traffic is in bytes a second.
type Meters struct {
	TickMs  float32 `json:"tickMs"`
	Fired   uint32  `json:"fired"`
	Down    float64 `json:"down"`
	Up      float64 `json:"up"`
	RoundMs int64   `json:"roundMs"` // the round trip
}

// Sizes are the game's, in metres.
type Sizes struct {
	Body    float32 `json:"body"`
	Eye     float32 `json:"eye"`  // the height above which a wall hides things from the player
	Cell    float32 `json:"cell"` // of the space's grid
	Whizz   float32 `json:"whizz"`
	Sight   float32 `json:"sight"`
	Earshot float32 `json:"earshot"`
}
