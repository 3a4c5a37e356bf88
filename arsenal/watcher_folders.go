package arsenal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// withLinkTargets returns the names by which events can refer to the paths:
// each in its real folder and, for a symbolic link, its target too.
func withLinkTargets(paths []string) []string {
	var all []string
	for _, path := range paths {
		all = append(all, filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path)), resolve(path))
	}
	return slices.Compact(all)
}

// resolve follows the symbolic links in as much of path as exists.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

// folders returns what to watch. Files will not do, because saving by rename
// puts a new file in the old one's place.
func (w *Watcher) folders() map[string]bool {
	wanted := map[string]bool{nearestFolder(resolve(w.path)): true}
	for _, path := range w.needed {
		wanted[nearestFolder(filepath.Dir(path))] = true
	}
	return wanted
}

func (w *Watcher) watchOnly(wanted map[string]bool) error {
	for _, folder := range w.notify.WatchList() {
		if !wanted[folder] {
			_ = w.notify.Remove(folder) // fails only if the folder took its watch with it
		}
	}
	for folder := range wanted {
		// If a folder that matters is gone or forbidden, the load will say so.
		err := w.notify.Add(folder)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return fmt.Errorf("cannot watch %s: %w", folder, err)
		}
	}
	return nil
}

// nearestFolder returns path if it is a folder, or else the closest one above it.
func nearestFolder(path string) string {
	for {
		if info, err := os.Stat(path); err == nil && info.IsDir() || path == filepath.Dir(path) {
			return path
		}
		path = filepath.Dir(path)
	}
}
