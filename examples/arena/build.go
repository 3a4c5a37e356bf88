package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// A program is the client, ready for a browser.
type program struct {
	wasm   []byte
	loader []byte // wasm_exec.js, which must come from the Go that built wasm
}

// buildClient compiles the client to WebAssembly. Go's build cache makes
// every start but the first quick, and never serves a stale client.
func buildClient(ctx context.Context) (program, error) {
	source, err := findSource()
	if err != nil {
		return program{}, err
	}
	scratch, err := os.MkdirTemp("", "salvo-arena-")
	if err != nil {
		return program{}, err
	}
	defer os.RemoveAll(scratch)

	binary := filepath.Join(scratch, "client.wasm")
	if _, err := runGo(ctx, source, "build", "-buildvcs=false", "-ldflags=-s", "-o", binary, "."); err != nil {
		return program{}, err
	}
	root, err := runGo(ctx, source, "env", "GOROOT")
	if err != nil {
		return program{}, err
	}
	wasm, wasmErr := os.ReadFile(binary)
	loader, loaderErr := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	return program{wasm, loader}, errors.Join(wasmErr, loaderErr)
}

// findSource looks for the client beside the source of this file, and then
// below the working folder, since -trimpath hides the former.
func findSource() (string, error) {
	_, self, _, _ := runtime.Caller(0)
	for _, arena := range []string{filepath.Dir(self), filepath.Join("examples", "arena"), "."} {
		source := filepath.Join(arena, "wasm")
		if _, err := os.Stat(filepath.Join(source, "main.go")); err == nil {
			return source, nil
		}
	}
	return "", errors.New("cannot find the client's source: start the arena from Salvo's folder")
}

func runGo(ctx context.Context, dir string, args ...string) (string, error) {
	var complaints strings.Builder
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = dir, &complaints
	cmd.Env = append(cmd.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("build the client: go %s: %w\n%s", args[0], err, &complaints)
	}
	return strings.TrimSpace(string(out)), nil
}
