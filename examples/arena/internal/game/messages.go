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
	Crouch      bool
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

// ReportEvery is the number of ticks between reports on how things stand.
const ReportEvery = 3

// A Report is a message from the server: how things stand, and one list.
// Where the others are is not in it, since netcode replicates their bodies.
type Report struct {
	Status
	Roster   []Vitals  // if that is the Topic
	Fighters []Fighter // otherwise
}

// A Status is the fixed part of a report.
type Status struct {
	Topic  Topic
	You    Fighter
	Inputs uint32 // how many of the player's have gone into You
	Kills  uint16
	Score  [2]uint16 // each team's kills
	TickMs float32
	Fired  uint32 // rounds in the last second
}

// A Topic says what a report lists.
type Topic uint8

// The topics of reports.
const (
	Roster  Topic = iota // the vitals of every player and bot
	Crowd                // the bots of a salvo; none when it is over
	Rewound              // the others, where they were for the player's last shot
)

// MarshalBinary encodes the report.
func (r Report) MarshalBinary() ([]byte, error) {
	data, statusErr := binary.Append(nil, binary.LittleEndian, r.Status)
	data, rosterErr := binary.Append(data, binary.LittleEndian, r.Roster)
	data, fightersErr := binary.Append(data, binary.LittleEndian, r.Fighters)
	return data, errors.Join(statusErr, rosterErr, fightersErr)
}

// UnmarshalBinary decodes a report.
func (r *Report) UnmarshalBinary(data []byte) error {
	n, err := binary.Decode(data, binary.LittleEndian, &r.Status)
	if err != nil {
		return fmt.Errorf("a report of %d bytes is cut short", len(data))
	}
	if r.Topic == Roster {
		r.Roster, err = decodeList[Vitals](data[n:])
	} else {
		r.Fighters, err = decodeList[Fighter](data[n:])
	}
	return err
}

func decodeList[T Vitals | Fighter](data []byte) ([]T, error) {
	size := binary.Size(new(T))
	if len(data)%size != 0 {
		return nil, fmt.Errorf("a report's list of %d bytes is cut short", len(data))
	}
	list := make([]T, len(data)/size)
	_, err := binary.Decode(data, binary.LittleEndian, list)
	return list, err
}
