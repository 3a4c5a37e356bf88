package main

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	httppprof "net/http/pprof"
	"os"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"slices"
	"time"

	"github.com/salvo-sim/salvo/internal/tools/cli"
)

// profiles records what the profiling flags ask for.
type profiles struct {
	cpu, mem, trace, addr string
	keepCPU               bool // record the CPU profile in cpuData, even with no file

	cpuData bytes.Buffer
	stops   []func() error
}

func (p *profiles) flags(c *cli.Command) {
	c.StringVar(&p.cpu, "cpuprofile", "", "write a CPU profile, labelled by system, to this `file`")
	c.StringVar(&p.mem, "memprofile", "", "write a heap profile to this `file`")
	c.StringVar(&p.trace, "trace", "", "write an execution trace to this `file`")
	c.StringVar(&p.addr, "pprof", "", "serve live profiles at this loopback `address`, such as localhost:6060")
}

// labelled reports whether anything will read the systems' labels.
func (p *profiles) labelled() bool { return p.cpu != "" || p.keepCPU || p.addr != "" }

// start creates every file now, so that a bad path does not cost a whole run.
func (p *profiles) start(c *cli.Command) error {
	err := errors.Join(p.serve(c), p.record(p.mem, recordHeap), p.record(p.trace, recordTrace), p.recordCPU())
	if err != nil {
		return errors.Join(err, p.stop())
	}
	return nil
}

func (p *profiles) stop() (err error) {
	for _, stop := range slices.Backward(p.stops) {
		err = errors.Join(err, stop())
	}
	p.stops = nil
	return err
}

// A recorder starts to write a profile, and returns the function that ends it.
type recorder func(*os.File) (stop func() error, err error)

func (p *profiles) record(path string, start recorder) error {
	if path == "" {
		return nil
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	p.stops = append(p.stops, f.Close)
	stop, err := start(f)
	if err == nil {
		p.stops = append(p.stops, stop)
	}
	return err
}

func (p *profiles) recordCPU() error {
	err := p.record(p.cpu, func(f *os.File) (func() error, error) {
		return func() error {
			_, err := f.Write(p.cpuData.Bytes())
			return err
		}, nil
	})
	if err != nil || p.cpu == "" && !p.keepCPU {
		return err
	}
	if err := pprof.StartCPUProfile(&p.cpuData); err != nil {
		return err
	}
	p.stops = append(p.stops, func() error { pprof.StopCPUProfile(); return nil })
	return nil
}

func recordTrace(f *os.File) (func() error, error) {
	return func() error { trace.Stop(); return nil }, trace.Start(f)
}

func recordHeap(f *os.File) (func() error, error) {
	return func() error {
		runtime.GC() // the profile is as of the last collection
		return pprof.WriteHeapProfile(f)
	}, nil
}

func (p *profiles) serve(c *cli.Command) error {
	if p.addr == "" {
		return nil
	}
	host, port, err := net.SplitHostPort(p.addr)
	if err != nil {
		return fmt.Errorf("-pprof: %w", err)
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if !net.ParseIP(host).IsLoopback() {
		return fmt.Errorf("-pprof: %s is not a loopback address", host)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return fmt.Errorf("-pprof: %w", err)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/pprof/", httppprof.Index)
	mux.HandleFunc("/debug/pprof/profile", httppprof.Profile)
	mux.HandleFunc("/debug/pprof/symbol", httppprof.Symbol)
	mux.HandleFunc("/debug/pprof/trace", httppprof.Trace)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go server.Serve(listener) //nolint:errcheck // it returns when it is closed
	p.stops = append(p.stops, server.Close)
	c.Note(fmt.Sprintf("profiles at http://%s/debug/pprof/", listener.Addr()))
	return nil
}
