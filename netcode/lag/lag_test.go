package lag_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salvo-sim/salvo/netcode/lag"
)

const sent = 20_000

type arrival struct {
	number int
	delay  time.Duration
}

// trial sends a numbered packet every millisecond.
func trial(t *testing.T, c lag.Conditions, seed uint64, each func(*lag.Line, int)) (arrivals []arrival) {
	line, err := lag.NewLine(c, seed)
	if err != nil {
		t.Fatal(err)
	}
	packet := make([]byte, 4)
	for now := range sent + 1000 {
		if each != nil {
			each(line, now)
		}
		if binary.LittleEndian.PutUint32(packet, uint32(now)); now < sent {
			line.Send(packet)
		}
		line.Advance(time.Millisecond, func(packet []byte) {
			n := int(binary.LittleEndian.Uint32(packet))
			arrivals = append(arrivals, arrival{n, time.Duration(now+1-n) * time.Millisecond})
		})
	}
	return arrivals
}

func TestSharesAreThoseAskedFor(t *testing.T) {
	for _, c := range []lag.Conditions{{}, {Loss: 0.25}, {Duplicate: 0.25}, {Loss: 0.25, Duplicate: 0.25}, {Reorder: 0.1}, {Loss: 1}} {
		seen, overtaken, newest := map[int]bool{}, 0, 0
		arrivals := trial(t, c, 1, nil)
		for _, a := range arrivals {
			if a.number < newest {
				overtaken++
			}
			seen[a.number], newest = true, max(newest, a.number)
		}
		n := float64(max(len(seen), 1))
		got := lag.Conditions{Loss: 1 - float64(len(seen))/sent, Duplicate: float64(len(arrivals)-len(seen)) / n, Reorder: float64(overtaken) / n}
		if max(math.Abs(got.Loss-c.Loss), math.Abs(got.Duplicate-c.Duplicate), math.Abs(got.Reorder-c.Reorder)) > 0.01 {
			t.Errorf("got %+v, want %+v", got, c)
		}
	}
}

func TestDelayAndSeed(t *testing.T) {
	c := lag.Conditions{Latency: 300 * time.Millisecond, Jitter: 100 * time.Millisecond}
	arrivals := trial(t, c, 1, nil)
	least, most, sum := time.Hour, time.Duration(0), time.Duration(0)
	for _, a := range arrivals {
		least, most, sum = min(least, a.delay), max(most, a.delay), sum+a.delay
	}
	if least != 201*time.Millisecond || most != 400*time.Millisecond || (sum/sent-c.Latency).Abs() > 2*time.Millisecond {
		t.Errorf("delays run from %v to %v, with a mean of %v", least, most, sum/sent)
	}
	if !slices.Equal(arrivals, trial(t, c, 1, nil)) || slices.Equal(arrivals, trial(t, c, 2, nil)) {
		t.Error("the arrivals are not those of the seed alone")
	}
}

func TestBlackout(t *testing.T) {
	arrivals := trial(t, lag.Conditions{Latency: 50 * time.Millisecond}, 1, func(line *lag.Line, now int) {
		if now == 1000 {
			line.Blackout(8 * time.Second)
		}
	})
	if len(arrivals) != sent-8000 || arrivals[999].number != 999 || arrivals[1000].number != 9000 {
		t.Errorf("%d arrived, with %v after %v", len(arrivals), arrivals[1000], arrivals[999])
	}
}

func TestFullLineDrops(t *testing.T) {
	var line lag.Line
	for range 40 {
		line.Send(make([]byte, 1<<20))
	}
	n := 0
	if line.Advance(0, func([]byte) { n++ }); n != 15 {
		t.Errorf("it held %d MiB", n)
	}
}

func TestBadConditions(t *testing.T) {
	for _, c := range []lag.Conditions{{Latency: -1}, {Jitter: 2 * time.Hour}, {Loss: 25}, {Duplicate: math.NaN()}, {Reorder: -1}} {
		if _, err := lag.Wrap(new(echo), c, 1); err == nil {
			t.Errorf("%+v were taken", c)
		}
	}
}

func TestNoTransport(t *testing.T) {
	if _, err := lag.Wrap(nil, lag.Conditions{}, 1); err == nil {
		t.Error("a nil transport was taken")
	}
}

// An echo is a transport whose far end sends everything back.
type echo struct{ lag.Line }

func (e *echo) Receive(deliver func([]byte)) { e.Advance(0, deliver) }

func TestConnDelaysBothWays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn, err := lag.Wrap(new(echo), lag.Conditions{Latency: 150 * time.Millisecond}, 1)
		if err != nil {
			t.Fatal(err)
		}
		start, took := time.Now(), time.Duration(0)
		conn.Send([]byte("ping"))
		for range 50 {
			time.Sleep(10 * time.Millisecond)
			conn.Receive(func([]byte) { took += time.Since(start) })
		}
		if took != 300*time.Millisecond {
			t.Errorf("the round trip took %v", took)
		}
	})
}

func ExampleLine() {
	line, _ := lag.NewLine(lag.Conditions{Latency: 40 * time.Millisecond}, 1)
	line.Send([]byte("fire"))
	for frame := 1; frame <= 5; frame++ {
		line.Advance(time.Second/60, func(packet []byte) { fmt.Printf("%s in frame %d\n", packet, frame) })
	}
	// Output: fire in frame 3
}

func TestEndlessBlackout(t *testing.T) {
	var line lag.Line
	line.Advance(time.Second, nil)
	line.Blackout(math.MaxInt64)
	line.Send([]byte{1})
	line.Advance(time.Second, func([]byte) { t.Error("a packet got through") })
}
