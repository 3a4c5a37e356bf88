module example.com/salvo-mods

go 1.26.0

require github.com/salvo-sim/salvo v0.0.0

require (
	github.com/klauspost/cpuid/v2 v2.4.2 // indirect
	github.com/mlange-42/arche v0.15.3 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

replace github.com/salvo-sim/salvo => ../..
