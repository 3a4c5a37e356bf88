// Package bench has only benchmarks: of each system, of whole ticks, and of
// edits, queries and snapshots.
//
//	go test ./bench -run '^$' -bench .
//
// They run on a generated building, and on the tower too if the shared data is
// beside the checkout. The module in bench/peers compares Salvo with others.
package bench
