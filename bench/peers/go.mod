module github.com/salvo-sim/salvo/bench/peers

go 1.26.0

require (
	github.com/salvo-sim/salvo v0.0.0
	golang.org/x/text v0.43.0
	gonum.org/v1/gonum v0.17.0
)

require github.com/klauspost/cpuid/v2 v2.4.2 // indirect

require (
	github.com/fsnotify/fsnotify v1.10.1 // indirect
	github.com/jakecoffman/cp/v2 v2.3.1
	github.com/klauspost/compress v1.20.5 // indirect
	github.com/mlange-42/arche v0.15.3 // indirect
	github.com/richardlehane/mscfb v1.0.9 // indirect
	github.com/richardlehane/msoleps v1.0.6 // indirect
	github.com/tiendc/go-deepcopy v1.7.2 // indirect
	github.com/xuri/efp v0.0.3-0.20260924042702-217b81952dec // indirect
	github.com/xuri/excelize/v2 v2.11.1 // indirect
	github.com/xuri/nfp v0.0.2-0.20250530014748-2ddeb826f9a9 // indirect
	golang.org/x/crypto v0.58.0 // indirect
	golang.org/x/net v0.62.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
)

replace github.com/salvo-sim/salvo => ../..
