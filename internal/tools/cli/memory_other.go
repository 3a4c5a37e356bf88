//go:build !linux

package cli

func memoryLeft() (bytes int64, known bool) { return 0, false }
