package spatial

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
)

// A Kernel is an implementation of the batched loops. All give the same bits.
type Kernel uint8

// The kernels. Auto is the fastest that the CPU and the build have.
const (
	Auto Kernel = iota
	Portable
	AVX2
	AVX512
)

func kernelNames() []string { return []string{"auto", "portable", "avx2", "avx512"} }

// Kernels returns the kernels that can run here, slowest first.
func Kernels() []Kernel {
	return slices.DeleteFunc([]Kernel{Portable, AVX2, AVX512}, func(k Kernel) bool { return kernel.Named(k.String()) == nil })
}

// Resolve returns the kernel that k stands for, or an error if it cannot run here.
func (k Kernel) Resolve() (Kernel, error) {
	usable := Kernels()
	switch {
	case k == Auto:
		return usable[len(usable)-1], nil
	case !slices.Contains(usable, k):
		return k, fmt.Errorf("kernel %v cannot run on this CPU or in this build, which has %v", k, usable)
	}
	return k, nil
}

// String returns the kernel's name in lower case.
func (k Kernel) String() string {
	if names := kernelNames(); int(k) < len(names) {
		return names[k]
	}
	return fmt.Sprintf("Kernel(%d)", uint8(k))
}

// MarshalText returns the kernel's name.
func (k Kernel) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a kernel's name, so that a Kernel can be a flag.
func (k *Kernel) UnmarshalText(text []byte) error {
	i := slices.Index(kernelNames(), strings.ToLower(string(text)))
	if i < 0 {
		return fmt.Errorf("unknown kernel %q: choose from %s", text, strings.Join(kernelNames(), ", "))
	}
	*k = Kernel(i)
	return nil
}
