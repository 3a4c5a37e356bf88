//go:build js

// Wasm puts the arena's client in a page, as the JavaScript function newSalvoClient.
package main

import (
	"encoding/json"
	"syscall/js"
	"time"

	"github.com/salvo-sim/salvo/examples/arena/internal/client"
)

func main() {
	js.Global().Set("newSalvoClient", js.FuncOf(newClient))
	select {}
}

// newClient takes a function that sends a Uint8Array to the server, and
// returns an object with the methods of a bridge.
func newClient(_ js.Value, args []js.Value) any {
	b := bridge{client.New(func(packet []byte) {
		array := js.Global().Get("Uint8Array").New(len(packet))
		js.CopyBytesToJS(array, packet)
		args[0].Invoke(array)
	})}
	object := js.Global().Get("Object").New()
	object.Set("receive", js.FuncOf(b.receive))
	object.Set("frame", js.FuncOf(b.frame))
	return object
}

type bridge struct{ client *client.Client }

// receive takes the time and a Uint8Array from the server.
func (b bridge) receive(_ js.Value, args []js.Value) any {
	packet := make([]byte, args[1].Length())
	js.CopyBytesToGo(packet, args[1])
	b.client.Receive(milliseconds(args[0]), packet)
	return nil
}

// frame takes the time and the controls, and returns what to draw. Both travel as JSON.
func (b bridge) frame(_ js.Value, args []js.Value) any {
	var controls client.Controls
	if err := json.Unmarshal([]byte(args[1].String()), &controls); err != nil {
		return failure(err)
	}
	frame, err := b.client.Frame(milliseconds(args[0]), controls)
	if err != nil {
		return failure(err)
	}
	text, err := json.Marshal(frame)
	if err != nil {
		return failure(err)
	}
	return string(text)
}

func failure(err error) string {
	text, _ := json.Marshal(client.Frame{Notice: err.Error()}) // text always encodes
	return string(text)
}

func milliseconds(v js.Value) time.Duration {
	return time.Duration(v.Float() * float64(time.Millisecond))
}
