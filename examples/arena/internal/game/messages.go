package game

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/salvo-sim/salvo/spatial"
)

// An Input is one tick of a player's controls. Shots are netcode's business.
type Input struct {
	Right, Down int8
	Heading     Heading
	Compensate  bool // rewind the world for this player's shots
	ShowRewound bool
	Salvo       bool
}

// Walk returns the direction to walk in.
func (in Input) Walk() spatial.Vec { return spatial.V(float32(in.Right), float32(in.Down)) }

// MarshalBinary encodes the input.
func (in Input) MarshalBinary() ([]byte, error) { return binary.Append(nil, binary.LittleEndian, in) }

// UnmarshalBinary decodes an input.
func (in *Input) UnmarshalBinary(data []byte) error {
	if len(data) != binary.Size(in) {
		return fmt.Errorf("an input has %d bytes, not %d", binary.Size(in), len(data))
	}
	_, err := binary.Decode(data, binary.LittleEndian, in)
	return err
}

// ReportEvery is the number of ticks between reports on the living.
const ReportEvery = 3

// A Report is a message from the server: a list of fighters, and how things stand.
type Report struct {
	Status
	Fighters []Fighter
}

// A Status is the fixed part of a report.
type Status struct {
	Topic  Topic
	You    Fighter
	Inputs uint32 // how many of the player's have gone into You
	Kills  uint16
	TickMs float32
	Fired  uint32 // rounds in the last second
}

// A Topic says which fighters a report lists.
type Topic uint8

// The topics of reports.
const (
	Living  Topic = iota // everyone else who is alive
	Crowd                // the bots of a salvo; none when it is over
	Rewound              // the others, where they were for the player's last shot
)

// MarshalBinary encodes the report.
func (r Report) MarshalBinary() ([]byte, error) {
	data, statusErr := binary.Append(nil, binary.LittleEndian, r.Status)
	data, fightersErr := binary.Append(data, binary.LittleEndian, r.Fighters)
	return data, errors.Join(statusErr, fightersErr)
}

// UnmarshalBinary decodes a report.
func (r *Report) UnmarshalBinary(data []byte) error {
	n, err := binary.Decode(data, binary.LittleEndian, &r.Status)
	list, size := data[n:], binary.Size(Fighter{})
	if err != nil || len(list)%size != 0 {
		return fmt.Errorf("a report of %d bytes is cut short", len(data))
	}
	r.Fighters = make([]Fighter, len(list)/size)
	_, err = binary.Decode(list, binary.LittleEndian, r.Fighters)
	return err
}
