package arsenal

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// files is where tables are kept. Its names need not be valid for [fs.FS].
type files interface {
	fs.StatFS
	// join resolves a slash-separated name against a folder.
	join(folder, name string) string
}

// disk is the operating system's files, by their native paths.
type disk struct{}

func (disk) Open(name string) (fs.File, error)     { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

func (disk) join(folder, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(folder, name)
}

// confined is an [fs.FS] that is not trusted to refuse names outside itself.
type confined struct{ fsys fs.FS }

var errOutside = errors.New("not a path within the file system")

func (c confined) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, errOutside
	}
	return c.fsys.Open(name)
}

func (c confined) Stat(name string) (fs.FileInfo, error) {
	if !fs.ValidPath(name) {
		return nil, errOutside
	}
	return fs.Stat(c.fsys, name)
}

func (confined) join(folder, name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(folder, name)
}

// splitName returns a file's own name and its extension, in lower case.
func splitName(name string) (stem, ext string) {
	name = strings.ToLower(filepath.Base(name))
	ext = filepath.Ext(name)
	return strings.TrimSuffix(name, ext), ext
}

// cause strips the path from an error, for a message that has already given it.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
