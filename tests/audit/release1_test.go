package audit

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// The archive holds the first release's examples, mods and Example tests, with the files that
// they read. It is kept so that they can be run where there is no git history, as in a module zip.
const (
	release1        = "8b016c4a6a737c72f64ea532f6f9d0d2c26042cb"
	release1Archive = "testdata/release1.zip"
)

func TestRelease1ExamplesStillPass(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a copy of the library")
	}
	examples := storedExamples(t)

	// This is the one result that they pin and that has been corrected: a hit is now on the projectile's side of the wall.
	pinned := examples["systems/example_test.go"]
	pinned.Data = bytes.Replace(pinned.Data, []byte("hit at (6, 0)"), []byte("hit at (5.999999, 0)"), 1)

	dir := t.TempDir()
	for _, files := range []fs.FS{library(t), examples} {
		if err := os.CopyFS(dir, files); err != nil {
			t.Fatal(err)
		}
	}
	packages := []string{"./examples/..."}
	for name := range examples {
		if path.Base(name) == "example_test.go" {
			packages = append(packages, "./"+path.Dir(name))
		}
	}
	// The browser test needs Chromium, and the arena's other tests play the same client without it.
	passed := goTool(t, "", append([]string{"test", "-C", dir, "-v", "-vet=off", "-skip", "Chromium"}, packages...)...)
	passed += goTool(t, "", "test", "-C", filepath.Join(dir, "examples/mods"), "-v", "-vet=off", "./...")
	for _, name := range []string{"ExampleStepper", "TestBotsFightAndEveryWeaponFires", "TestGrenadeBurstsForTwoGenerations"} {
		if !strings.Contains(passed, "--- PASS: "+name+" ") {
			t.Errorf("%s did not run:\n%s", name, passed)
		}
	}
}

func TestRelease1ArchiveIsThatOfTheCommit(t *testing.T) {
	if exec.Command("git", "cat-file", "-e", release1+"^{commit}").Run() != nil {
		t.Skip("needs git, and a clone whose history reaches the first release")
	}
	archive := exec.Command("git", "-C", "../..", "-c", "core.autocrlf=false", "archive", "--format=zip", release1,
		"examples", ":(glob)**/example_test.go", "arsenal/testdata/mod", "level/testdata/house.tmx")
	data, err := archive.Output()
	if err != nil {
		t.Fatal(err)
	}
	stored, want := storedExamples(t), unzip(t, data)
	if !maps.EqualFunc(stored, want, func(a, b *fstest.MapFile) bool { return bytes.Equal(a.Data, b.Data) }) {
		t.Errorf("%s is not what this gives: %v", release1Archive, archive)
	}
}

func storedExamples(t *testing.T) fstest.MapFS {
	data, err := os.ReadFile(release1Archive)
	if err != nil {
		t.Fatal(err)
	}
	return unzip(t, data)
}

func unzip(t *testing.T, data []byte) fstest.MapFS {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	return readFiles(t, archive, func(string) bool { return false })
}

// library returns today's module without its examples and tests.
func library(t *testing.T) fstest.MapFS {
	return readFiles(t, os.DirFS("../.."), func(name string) bool {
		hidden := strings.HasPrefix(name, ".") && name != "."
		return hidden || strings.HasSuffix(name, "_test.go") || slices.Contains([]string{"examples", "testdata", "docs"}, name)
	})
}

// readFiles reads a tree, except for the files and folders whose own names are left out.
func readFiles(t *testing.T, tree fs.FS, leftOut func(name string) bool) fstest.MapFS {
	files := fstest.MapFS{}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case leftOut(path.Base(name)) && entry.IsDir():
			return fs.SkipDir
		case !leftOut(path.Base(name)) && entry.Type().IsRegular():
			files[name] = new(fstest.MapFile)
			files[name].Data, err = fs.ReadFile(tree, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
