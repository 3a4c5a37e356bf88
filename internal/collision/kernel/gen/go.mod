module github.com/salvo-sim/salvo/internal/collision/kernel/gen

go 1.26.0

require (
	github.com/mmcloughlin/avo v0.6.0
	github.com/salvo-sim/salvo v0.0.0
)

require (
	github.com/klauspost/cpuid/v2 v2.4.2 // indirect
	golang.org/x/mod v0.41.0 // indirect
	golang.org/x/sync v0.23.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/tools v0.50.0 // indirect
)

replace github.com/salvo-sim/salvo => ../../../..
