//go:build !amd64 || purego

package kernel

// avx2 returns nil: this build has no assembly.
func avx2() *Set { return nil }

// avx512 returns nil: this build has no assembly.
func avx512() *Set { return nil }

func scanFastest(s *Scan, blocks []Block) (entered uint32, tested int) { return scan(s, blocks) }

func prefetch([]byte) {}
