// Package storage is where levels and arsenals, and the files that they refer
// to, are opened: on the disk, inside an [fs.FS], or nowhere.
package storage

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A Store holds files. Its names need not be valid for [fs.FS].
type Store interface {
	fs.StatFS
	// Join resolves a slash-separated name against a folder.
	Join(folder, name string) string
}

// OpenRegular opens a file, but not a pipe or a device, which could block for good.
func OpenRegular(s Store, name string) (fs.File, error) {
	if info, err := s.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("not a regular file")}
	}
	return s.Open(name)
}

// Disk returns the operating system's files, by their native paths.
func Disk() Store { return disk{} }

type disk struct{}

func (disk) Open(name string) (fs.File, error)     { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

func (disk) Join(folder, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(folder, name)
}

// Inside returns the files of fsys, which it does not trust to refuse names outside itself.
func Inside(fsys fs.FS) Store { return inside{fsys} }

type inside struct{ fsys fs.FS }

func checkInside(name string) error {
	if hasDrive := strings.Contains(name, ":/"); hasDrive || !fs.ValidPath(name) {
		return &fs.PathError{Op: "open", Path: name, Err: errors.New("not a path inside the file system")}
	}
	return nil
}

func (s inside) Open(name string) (fs.File, error) {
	if err := checkInside(name); err != nil {
		return nil, err
	}
	return s.fsys.Open(name)
}

func (s inside) Stat(name string) (fs.FileInfo, error) {
	if err := checkInside(name); err != nil {
		return nil, err
	}
	return fs.Stat(s.fsys, name)
}

func (inside) Join(folder, name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(folder, name)
}

// None returns what lies beside an [io.Reader]: nothing.
func None() Store { return none{} }

type none struct{ disk }

var errNone = errors.New("a reader has no files beside it: use Load or LoadFS")

func (none) Open(string) (fs.File, error)     { return nil, errNone }
func (none) Stat(string) (fs.FileInfo, error) { return nil, errNone }
