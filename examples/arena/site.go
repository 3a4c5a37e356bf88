package main

import (
	"bytes"
	"embed"
	"net/http"
	"path"
	"time"
)

//go:embed web
var web embed.FS

// site serves the page, the client, and the WebSocket on which it plays.
func site(client program, play http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /play", play)
	for name, content := range map[string][]byte{"/client.wasm": client.wasm, "/wasm_exec.js": client.loader} {
		mux.HandleFunc("GET "+name, func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
		})
	}
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'")
		http.ServeFileFS(w, r, web, path.Join("web", r.URL.Path))
	})
	return mux
}
