//go:build !purego

package kernel

import "github.com/klauspost/cpuid/v2"

// avx2 returns the 8-wide implementation, or nil if this CPU cannot run it.
func avx2() *Set {
	if !cpuid.CPU.Supports(cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.POPCNT, cpuid.CMOV) {
		return nil
	}
	return &Set{
		width:       8,
		aim:         aimAVX2,
		launch:      launchAVX2,
		look:        lookAVX2,
		test:        testAVX2,
		testUpright: testUprightAVX2,
		advance:     advanceAVX2,
		cross:       crossAVX2,
		survey:      surveyAVX2,
		move:        moveAVX2,
		land:        landAVX2,
		list:        listAVX2,
		headings:    headingsAVX2,
		lifts:       liftsAVX2,
	}
}

// avx512 returns the 16-wide implementation, or nil if this CPU cannot run it.
func avx512() *Set {
	if avx2() == nil || !cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512VL) {
		return nil
	}
	return &Set{
		width:       16,
		aim:         aimAVX512,
		launch:      launchAVX512,
		look:        lookAVX512,
		test:        testAVX512,
		testUpright: testUprightAVX512,
		advance:     advanceAVX512,
		cross:       crossAVX512,
		survey:      surveyAVX512,
		move:        moveAVX512,
		land:        landAVX512,
		list:        listAVX2,
		headings:    headingsAVX2,
		lifts:       liftsAVX2,
	}
}

// scanFastest needs no [Set], since a single query has none and its answer is the same on all.
func scanFastest(s *Scan, blocks []Block) (entered uint32, tested int) {
	if cpuid.CPU.Has(cpuid.AVX2) && cpuid.CPU.Has(cpuid.FMA3) {
		return scanAVX2(s, blocks)
	}
	return scan(s, blocks)
}
