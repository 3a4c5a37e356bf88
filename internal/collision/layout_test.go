package collision

import (
	"testing"
	"unsafe"
)

func TestEachRecordStartsOnACacheLine(t *testing.T) {
	const cacheLine, wide = 64, 8
	if size := unsafe.Sizeof(record{}); unsafe.Sizeof(uintptr(0)) == wide && size%cacheLine != 0 {
		t.Errorf("a record takes %d bytes: change its padding", size)
	}
}
