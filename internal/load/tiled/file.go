package tiled

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/salvo-sim/salvo/internal/load/storage"
	"github.com/salvo-sim/salvo/internal/load/textfile"
)

// A reader holds what the files of one map share.
type reader struct {
	parser
	store storage.Store

	// An entry is nil while its file is being read, which exposes a cycle.
	tilesets  map[string]*Tileset
	templates map[string]*Object

	propertyNames, numberedEnums map[string]bool // as in Map

	files, bytes, layers, cells, objectCount, tiles, propertyCount int // so far
	zstd                                                           *zstd.Decoder

	// err is the first fault. Decoding runs on with harmless values after
	// it, so that only loops and costly steps need to check.
	err error
}

// Read decodes a map, which has the given slash-separated name. The files that
// it refers to are resolved against its folder, and opened in the store.
func Read(name string, in io.Reader, store storage.Store) (*Map, error) {
	r := &reader{
		store:         store,
		tilesets:      map[string]*Tileset{},
		templates:     map[string]*Object{},
		propertyNames: map[string]bool{},
		numberedEnums: map[string]bool{},
	}
	f, err := r.load(name, "map", in)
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

func (r *reader) open(name, kind string) (*file, error) {
	in, err := storage.OpenRegular(r.store, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }()
	return r.load(name, kind, in)
}

// load parses a file, which must hold the given kind of thing.
func (r *reader) load(name, kind string, in io.Reader) (*file, error) {
	data, err := r.readAll(name, in)
	if err != nil {
		return nil, err
	}
	f := &file{reader: r, path: name, data: data}
	root, offset, err := r.parse(f.data)
	if err != nil {
		return nil, f.errorAt(offset, err)
	}
	if err := recognise(&root); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if found := cmp.Or(root.name, root.value("type"), kind); found != kind {
		return nil, fmt.Errorf("%s: holds a %.40q, not a Tiled %s", name, found, kind)
	}
	f.root = root
	return f, nil
}

func (r *reader) readAll(name string, in io.Reader) ([]byte, error) {
	if r.files++; r.files > maxFiles {
		return nil, fmt.Errorf("%s: the map is made of more than %d files", name, maxFiles)
	}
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
	target, err := f.open(name, kind)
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
