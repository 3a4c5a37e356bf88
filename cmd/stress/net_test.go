package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestClientsAreReported(t *testing.T) {
	var stdout, stderr strings.Builder
	args := strings.Fields("-shooters 24 -clients 4 -rtt 300ms -jitter 10ms -loss 0.05 -dup 0.1 -blackout 100ms -ticks 200 -json")
	var r struct{ Net map[string]float64 }
	if status := run(t.Context(), args, &stdout, &stderr); status != 0 || json.Unmarshal([]byte(stdout.String()), &r) != nil {
		t.Fatalf("status %d: %s%s", status, &stdout, &stderr)
	}
	for key, positive := range map[string]bool{
		"shots_sent": true, "bytes_per_shot": true, "wire_bytes_per_shot": true, "bytes_per_client_s": true, "culled_share": true, "rewind_agreement": true,
		"drift_max": false, "ghosts": false, "repeated_effects": false,
	} {
		if got, ok := r.Net[key]; !ok || got > 0 != positive {
			t.Errorf("%s is wrong in %v", key, r.Net)
		}
	}
}

func TestBadNetworkFlags(t *testing.T) {
	for args, want := range map[string]string{
		"-rtt 1s":                      "needs -clients",
		"-clients 300":                 "clients",
		"-clients 9 -shooters 8":       "as many shooters",
		"-clients 1 -loss 5":           "loss 5",
		"-clients 1 -transport pigeon": "pigeon",
	} {
		var stdout, stderr strings.Builder
		if status := run(t.Context(), strings.Fields(args), &stdout, &stderr); status != 2 || !strings.Contains(stderr.String(), want) {
			t.Errorf("%s: status %d, %s", args, status, &stderr)
		}
	}
}
