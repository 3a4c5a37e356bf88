// Package shared finds, for tests and benchmarks, the public data that may lie
// in a folder named shared beside the checkout.
package shared

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the path of a shared file, or skips the test if it is absent.
func Path(t testing.TB, name string) string {
	t.Helper()
	_, source, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(source), "../../../../shared", name)
	if _, err := os.Stat(path); err != nil {
		t.Skip("the shared data is not beside the checkout:", err)
	}
	return path
}
