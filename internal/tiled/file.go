package tiled

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/salvo-sim/salvo/internal/textfile"
)

// A reader holds what the files of one map share.
type reader struct {
	parser
	open func(name string) (io.ReadCloser, error)

	// An entry is nil while its file is being read, which exposes a cycle.
	tilesets  map[string]*Tileset
	templates map[string]*Object

	files, bytes, layers, cells, objectCount, tiles, propertyCount int // so far
	zstd                                                           *zstd.Decoder

	// err is the first fault. Decoding runs on with harmless values after
	// it, so that only loops and costly steps need to check.
	err error
}

// Read decodes the map of the given slash-separated name. It calls open for
// that file and for each that it refers to, resolved against its folder.
func Read(name string, open func(name string) (io.ReadCloser, error)) (*Map, error) {
	r := &reader{open: open, tilesets: map[string]*Tileset{}, templates: map[string]*Object{}}
	f, err := r.load(name, "map")
	if err != nil {
		return nil, err
	}
	m := f.tileMap(&f.root)
	if r.zstd != nil {
		r.zstd.Close()
	}
	if r.err != nil {
		return nil, r.err
	}
	return m, nil
}

// A file is a map, a tileset or a template being decoded.
type file struct {
	*reader
	path     string
	data     []byte
	root     node
	sets     tilesets
	infinite bool
}

// load parses a file, which must hold the given kind of thing.
func (r *reader) load(name, kind string) (*file, error) {
	data, err := r.readAll(name)
	if err != nil {
		return nil, err
	}
	f := &file{reader: r, path: name, data: data}
	root, offset, err := r.parse(f.data)
	if err != nil {
		return nil, f.errorAt(offset, err)
	}
	if found := cmp.Or(root.name, root.value("type"), kind); found != kind {
		return nil, fmt.Errorf("%s: holds a %.40q, not a Tiled %s", name, found, kind)
	}
	f.root = root
	return f, nil
}

func (r *reader) readAll(name string) ([]byte, error) {
	if r.files++; r.files > maxFiles {
		return nil, fmt.Errorf("%s: the map is made of more than %d files", name, maxFiles)
	}
	in, err := r.open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }()
	data, guessed, err := textfile.Read(in, maxBytes-r.bytes)
	switch {
	case errors.Is(err, textfile.ErrTooLarge):
		err = fmt.Errorf("the map's files are larger than %d MiB", maxBytes>>20)
	case err == nil && guessed:
		err = checkDeclaration(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	r.bytes += len(data)
	return data, nil
}

// follow returns the file of the given kind that ref names, decoding it only once.
// It returns nil after a fault.
func follow[T any](f *file, ref *node, kind string, cache map[string]*T, decode func(*file) *T) *T {
	if len(ref.text) > maxPath {
		f.fail(ref, "%s path is longer than %d bytes", kind, maxPath)
	}
	if f.err != nil {
		return nil
	}
	name := strings.ReplaceAll(ref.text, `\`, "/")
	if hasDrive := strings.Index(name, ":/") == 1; !hasDrive && !path.IsAbs(name) {
		name = path.Join(path.Dir(f.path), name)
	}
	if known, ok := cache[name]; ok {
		if known == nil {
			f.fail(ref, "%s %q refers back to itself", kind, ref.text)
		}
		return known
	}
	cache[name] = nil
	target, err := f.load(name, kind)
	if err != nil {
		f.fail(ref, "%s %q: %w", kind, ref.text, err)
		return nil
	}
	if decoded := decode(target); f.err == nil {
		cache[name] = decoded
	}
	return cache[name]
}

func (f *file) errorAt(offset int, err error) error {
	line := 1 + bytes.Count(f.data[:min(offset, len(f.data))], []byte("\n"))
	return fmt.Errorf("%s:%d: %w", f.path, line, err)
}

// fail records a fault at n, unless there has been one.
func (f *file) fail(n *node, format string, args ...any) {
	if f.err == nil {
		f.err = f.errorAt(n.offset, fmt.Errorf(format, args...))
	}
}

// number returns the named child as a number, or zero if there is none.
func (f *file) number(n *node, name string) float64 {
	if c := n.child(name); c != nil {
		return f.parseNumber(c, name, c.text)
	}
	return 0
}

func (f *file) parseNumber(at *node, what, text string) float64 {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case errors.Is(err, strconv.ErrSyntax) || math.IsNaN(x):
		f.fail(at, "%s %.40q is not a number", what, text)
	case math.Abs(x) > maxNumber:
		f.fail(at, "%s %.40s is beyond ±%d", what, text, int(maxNumber))
	default:
		return x
	}
	return 0
}

func (f *file) point(n *node, x, y string) Point { return Point{f.number(n, x), f.number(n, y)} }

func (f *file) integer(n *node, name string) int {
	x := f.number(n, name)
	if x != math.Trunc(x) {
		f.fail(n.child(name), "%s %g is not a whole number", name, x)
	}
	return int(x)
}

// positive returns a whole number that must be present and above zero.
func (f *file) positive(n *node, name string) int {
	i := f.integer(n, name)
	switch {
	case n.child(name) == nil:
		f.fail(n, "%s is missing", name)
	case i < 1:
		f.fail(n.child(name), "%s %d is not above 0", name, i)
	}
	return max(i, 1)
}

func (f *file) name(n *node, key string) string {
	s := n.value(key)
	if len(s) > maxName {
		f.fail(n, "%s %.40q… is longer than %d bytes", key, s, maxName)
		return ""
	}
	return s
}
